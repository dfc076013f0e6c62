"""What every tracker has in common, and a group of them on one video."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from enum import Enum
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from touchline.core.boxes import Box, as_box, has_area, intersect
from touchline.core.errors import InputError
from touchline.core.limits import MAX_BOXES, MAX_SIDE


class Ending(Enum):
    """Why a track ended, in the words that a user is told."""

    LEFT = "the target left the picture"
    LOST = "the tracker lost the target"
    CUT = "the broadcast cut to another shot"


def checked_frame(frame: np.ndarray) -> np.ndarray:
    """The frame as a contiguous uint8 array of shape (h, w) or (h, w, 3)."""
    if not isinstance(frame, np.ndarray) or frame.dtype != np.uint8:
        raise InputError(
            f"a frame must be a uint8 array, not {getattr(frame, 'dtype', type(frame).__name__)}"
        )
    if frame.ndim == 3 and frame.shape[2] == 1:
        frame = frame[..., 0]
    if frame.ndim < 2 or frame.shape[2:] not in ((), (3,)) or not frame.size:
        raise InputError(f"a frame must be grey (h, w) or BGR (h, w, 3), not {frame.shape}")
    if max(frame.shape) > MAX_SIDE:
        raise InputError(f"the frame is {frame.shape[1]}x{frame.shape[0]}; the limit is {MAX_SIDE} px a side")
    return np.ascontiguousarray(frame)


def checked_box(box: ArrayLike, frame: np.ndarray) -> Box:
    try:
        box = as_box(box)
    except (TypeError, ValueError) as error:
        raise InputError(f"a box must be four numbers x, y, w, h, not {box!r}") from error
    height, width = frame.shape[:2]
    name = "box " + ",".join(f"{value:g}" for value in box)
    if not has_area(box):
        raise InputError(f"{name} has no area (the frame is {width}x{height})")
    if not has_area(intersect(box, (0, 0, width, height))):
        raise InputError(f"{name} lies outside the {width}x{height} frame")
    if box[2] > 4 * width or box[3] > 4 * height:
        raise InputError(f"{name} is over four times the size of the {width}x{height} frame")
    return box


class Tracker(ABC):
    """Follows one target. A subclass is a dataclass of its settings that defines `start` and `follow`."""

    box: Box
    confidence: float = 0.0  # 0 to 1
    ended: bool = False  # whether the target has been given up
    ending: Ending | None = None  # and why
    _shape: tuple[int, ...] = ()

    def init(self, frame: np.ndarray, box: ArrayLike) -> None:
        """Start on the target at (x, y, w, h) of a uint8 BGR or grey frame."""
        frame = checked_frame(frame)
        self.box = checked_box(box, frame)
        self.confidence, self.ended, self.ending, self._shape = 1.0, False, None, frame.shape
        self.start(frame, self.box)

    def update(self, frame: np.ndarray) -> Box:
        """The target's box in the next frame: the last one once the target is gone."""
        frame = self.next_frame(frame)
        if not self.ended:
            self.accept(self.follow(frame))
        return self.box

    def next_frame(self, frame: np.ndarray) -> np.ndarray:
        """Check a later frame, and give it the first one's channels."""
        if not self._shape:
            raise InputError("call init(frame, box) before update(frame)")
        frame = checked_frame(frame)
        if frame.shape[:2] != self._shape[:2]:
            (h, w), (first_h, first_w) = frame.shape[:2], self._shape[:2]
            raise InputError(f"the frame is {w}x{h}, but the first one was {first_w}x{first_h}")
        if frame.ndim != len(self._shape):
            import cv2

            return cv2.cvtColor(frame, cv2.COLOR_GRAY2BGR if frame.ndim == 2 else cv2.COLOR_BGR2GRAY)
        return frame

    def accept(self, box: Box) -> None:
        """Take the result of `follow`. A box that has left the picture ends the track."""
        x, y, w, h = map(float, box)
        height, width = self._shape[:2]
        is_box = w > 0 and h > 0 and abs(x) + abs(y) + w + h < np.inf
        if self.ended or not is_box:
            self.end(Ending.LOST)
        elif not (-w < x < width and -h < y < height):
            self.end(Ending.LEFT)
        else:
            self.box = x, y, w, h
            self.confidence = min(1.0, max(0.0, float(self.confidence)))

    def end(self, reason: Ending) -> None:
        """Give the target up. The first reason given stands."""
        self.confidence, self.ended, self.ending = 0.0, True, self.ending or reason

    @abstractmethod
    def start(self, frame: np.ndarray, box: Box) -> None:
        """Forget any earlier target and learn this one. The input has been checked."""

    @abstractmethod
    def follow(self, frame: np.ndarray) -> Box:
        """Find the target; set `confidence`, or call `end` to give it up."""

    @classmethod
    def group(cls, make: Callable[[], Any]) -> "Group":
        """A group of trackers built by `make`. Override it to share the work on a frame."""
        return Group(make)


class Group:
    """Several targets in one video. Call `update` with each frame, then `add` those that start in it."""

    independent = True  # whether each target gets the boxes that it would get alone

    def __init__(self, make: Callable[[], Any]) -> None:
        self.make = make
        self.trackers: dict[int, Any] = {}
        self.added = 0

    def add(self, frame: np.ndarray, box: ArrayLike) -> int:
        """Start following a box, and return its id. Ids count from 1."""
        if len(self.trackers) >= MAX_BOXES:
            raise InputError(f"more than {MAX_BOXES} boxes at once")
        tracker = self.make()
        tracker.init(frame, box)
        self.added += 1
        self.trackers[self.added] = tracker
        return self.added

    def remove(self, identity: int) -> None:
        del self.trackers[identity]

    def update(self, frame: np.ndarray) -> dict[int, Box]:
        """Every target's box in the next frame, by id."""
        return {identity: tracker.update(frame) for identity, tracker in self.trackers.items()}
