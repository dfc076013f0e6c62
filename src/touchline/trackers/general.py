"""The default tracker, for any object. It needs no weights."""

import math
from dataclasses import dataclass

import numpy as np

from touchline.boxes import Box
from touchline.trackers.base import Tracker
from touchline.trackers.locator import Locator, LocatorSettings, Sighting
from touchline.trackers.motion import Motion, scouting_place
from touchline.trackers.pose import Pose
from touchline.trackers.presence import BLANK, SURE, Exit, Trust
from touchline.trackers.settings import require_range
from touchline.trackers.shape import STEPS, ShapeFilter
from touchline.trackers.shots import CutDetector

SCOUT_AFTER = 4  # doubtful frames in a row
SCOUT_MARGIN = 1.3  # × the response nearby, which one from elsewhere must pass
CUT_FRAMES = 5  # after a suspected cut, in which a doubtful sighting confirms it


@dataclass
class General(LocatorSettings, Tracker):
    learning_rate: float = 0.025
    scale: bool = True
    aspect: bool = True
    rotation: bool = True
    gate: bool = True  # learn less from doubtful sightings
    redetect: bool = True  # while in doubt, search one more window a frame

    def __post_init__(self) -> None:
        super().__post_init__()
        require_range(self, 0, 1, "learning_rate")

    def start(self, frame: np.ndarray, box: Box) -> None:
        pose, self._size = Pose.of(box), (frame.shape[1], frame.shape[0])
        self.locator = Locator(frame, pose, self)
        axes = [axis for axis in STEPS if getattr(self, axis)]
        palette = self.locator.palette if self.colour_channels else None
        self.shape = ShapeFilter(frame, pose, axes, palette) if axes else None
        self.trust = Trust(self.locator.search(frame, pose).value)
        self.motion, self.exit, self.cuts = Motion(pose, *self._size), Exit(pose, *self._size), CutDetector()
        self.cuts.update(frame)
        self._last_sure, self._doubts, self._since_cut = pose, 0, math.inf

    def follow(self, frame: np.ndarray) -> Box:
        expected = self.motion.expected()
        pose, response = self._search(frame, expected)
        self.confidence = strength = self.trust.strength(response)
        self._doubts = self._doubts + 1 if strength < SURE else 0
        self._since_cut = 0 if self.cuts.update(frame) else self._since_cut + 1
        is_unseen = self.exit.rejects(expected, pose, strength) or strength < BLANK
        self.ended = self.exit.is_gone or (self._doubts > 0 and self._since_cut < CUT_FRAMES)
        if is_unseen:
            return self.box
        share = self.trust.share(response) if self.gate else 1.0
        if not self.exit.is_crossing(pose):  # Beyond the edge there is only smear to learn.
            self.trust.record(response)
            pose = self._learn(frame, pose, share * self.learning_rate) if share else pose
        self.motion.move(pose, share)
        if not self._doubts:
            self._last_sure = self.motion.pose
        return self.motion.pose.box_within(*self._size)

    def _search(self, frame: np.ndarray, expected: Pose) -> Sighting:
        """The best sighting, whose window is the last that the locator searched."""
        if not self.redetect or self._doubts < SCOUT_AFTER or self.exit.is_waiting:
            return self.locator.search(frame, expected)
        place = scouting_place(self._last_sure, self._doubts - SCOUT_AFTER, *self._size)
        far, near = self.locator.search(frame, place), self.locator.search(frame, expected)
        if far.value <= near.value:
            return near
        far = self.locator.search(frame, far.pose)  # centred, since the taper weakens a peak off centre
        if self.trust.strength(far.value) >= SURE and far.value > SCOUT_MARGIN * near.value:
            self.motion.jump(far.pose)
            return far
        return self.locator.search(frame, expected)

    def _learn(self, frame: np.ndarray, pose: Pose, rate: float) -> Pose:
        """Update the models, and return the pose with its new size and tilt."""
        self.locator.learn(pose, rate)
        if self.shape:
            pose = self.shape.refine(frame, pose)
            self.shape.learn(rate)
        return pose
