"""The default tracker, for any object. It needs no weights."""

from dataclasses import dataclass

import numpy as np

from touchline.core.boxes import Box
from touchline.core.settings import require_range
from touchline.trackers.base import Ending, Tracker
from touchline.trackers.endings import CutWatch, overdue
from touchline.trackers.general.locator import Detection, Locator, LocatorSettings
from touchline.trackers.general.motion import Motion
from touchline.trackers.general.outline import Outline
from touchline.trackers.general.presence import BLANK, SURE, WEAK, Exit, Trust
from touchline.trackers.general.scout import Scout
from touchline.trackers.general.shape import STEPS, ShapeFilter
from touchline.trackers.general.stillness import Stillness
from touchline.trackers.parts.pose import Pose


@dataclass
class General(LocatorSettings, Tracker):
    learning_rate: float = 0.035
    scale: bool = True
    aspect: bool = True
    rotation: bool = False  # for a rigid target that turns in the picture's plane
    outline: bool = True  # move the box's edges to those of a target that stands out
    gate: bool = True  # learn less from doubtful sightings
    redetect: bool = True  # search further afield while the target is missing
    cuts: bool = True  # end when the footage changes to another shot
    patience: int = 60  # frames for which a target that has left the picture is waited for

    def __post_init__(self) -> None:
        super().__post_init__()
        require_range(self, 0, 1, "learning_rate")
        require_range(self, 1, np.inf, "patience")

    def start(self, frame: np.ndarray, box: Box) -> None:
        pose, self._size = Pose.of(box), (frame.shape[1], frame.shape[0])
        self.locator = Locator(frame, pose, self)
        axes = [axis for axis in STEPS if getattr(self, axis)]
        palette = self.locator.palette if self.colour_channels else None
        self.shape = ShapeFilter(frame, pose, axes, palette) if axes else None
        self.edges = Outline(frame, pose) if self.outline else None
        self.trust = Trust(self.locator.search(frame, pose).value)
        self.motion, self.exit = Motion(pose, *self._size), Exit(pose, *self._size)
        self.scout, self.cut = Scout(self.locator, self.trust, pose), CutWatch(frame)
        self.stillness = Stillness()

    def follow(self, frame: np.ndarray) -> Box:
        if self.stillness.holds(frame):
            self._end_if_gone(frame)
            return self.box
        found, response = self._search(frame)
        expected, strength = self.motion.expected(), self.trust.strength(response)
        is_whole = not self.exit.is_crossing(found)
        self.confidence = self.scout.judge(found, strength, is_whole)
        is_blank = self.exit.rejects(expected, found, strength) or strength < BLANK
        self.confidence = 0.0 if is_blank else self.confidence
        self.exit.watch(expected, self.scout.last_sure, self.confidence >= WEAK)
        self._end_if_gone(frame)
        if is_blank:
            return self.box
        share = self.trust.share(response) if self.gate else 1.0
        if strength >= SURE or is_whole:  # Beyond the edge there is only smear.
            self.trust.record(response)
            found = self._learn(frame, found, share * self.learning_rate) if share else found
        before = self.motion.pose
        self.motion.move(found, share)
        pose = self.motion.pose
        if self.confidence >= SURE:
            self.stillness.mark(frame, before, pose)
        if self.edges and share:  # Only for the report: fed back, its errors would add up.
            pose = self.edges.refine(frame, pose).inside(*self._size)
            self.edges.learn(share)
        return pose.box_within(*self._size)

    def _search(self, frame: np.ndarray) -> Detection:
        if not self.redetect:
            return self.locator.search(frame, self.motion.expected())
        sighting, is_elsewhere = self.scout.search(
            frame, self.motion.pose, self.motion.expected(), self.exit.doorway
        )
        if is_elsewhere:
            self.motion.jump(sighting.pose)
            self.exit.reopen()
        return sighting

    def _end_if_gone(self, frame: np.ndarray) -> None:
        unseen, has_left = self.exit.unseen, self.exit.doorway is not None
        if self.cuts and self.cut.confirms(frame, unseen > 0):
            self.end(Ending.LEFT if has_left else Ending.CUT)
        elif reason := overdue(unseen, has_left, self.patience):
            self.end(reason)

    def _learn(self, frame: np.ndarray, pose: Pose, rate: float) -> Pose:
        """Update the models, and return the pose with its new size and tilt."""
        self.locator.learn(pose, rate)
        if self.shape:
            pose = self.shape.refine(frame, pose)
            self.shape.learn(rate)
        return pose
