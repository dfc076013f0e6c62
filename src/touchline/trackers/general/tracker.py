"""The default tracker, for any object. It needs no weights."""

import math
from dataclasses import dataclass

import numpy as np

from touchline.core.boxes import Box
from touchline.core.settings import require_range
from touchline.footage.shots import CutDetector
from touchline.trackers.base import Ending, Tracker
from touchline.trackers.general.locator import Detection, Locator, LocatorSettings
from touchline.trackers.general.motion import Motion
from touchline.trackers.general.presence import BLANK, SURE, WEAK, Exit, Trust
from touchline.trackers.general.scout import Scout
from touchline.trackers.general.shape import STEPS, ShapeFilter
from touchline.trackers.parts.pose import Pose

CUT_FRAMES = 5  # after a suspected cut, in which a weak sighting confirms it


@dataclass
class General(LocatorSettings, Tracker):
    learning_rate: float = 0.025
    scale: bool = True
    aspect: bool = True
    rotation: bool = True
    gate: bool = True  # learn less from doubtful sightings
    redetect: bool = True  # search further afield while the target is missing
    cuts: bool = True  # end when the footage changes to another shot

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
        self.motion, self.exit, self.shots = Motion(pose, *self._size), Exit(pose, *self._size), CutDetector()
        self.shots.update(frame)
        self.scout, self._since_cut = Scout(self.locator, self.trust, pose), math.inf

    def follow(self, frame: np.ndarray) -> Box:
        expected = self.motion.expected()
        pose, response = self._search(frame, expected)
        self.confidence = strength = self.trust.strength(response)
        self.scout.judge(pose, strength)
        self._since_cut = 0 if self.cuts and self.shots.update(frame) else self._since_cut + 1
        is_cut = strength < WEAK and self._since_cut < CUT_FRAMES
        is_unseen = self.exit.rejects(expected, pose, strength) or strength < BLANK
        if is_cut:
            self.end(Ending.CUT)
        elif self.exit.is_gone(self.scout.last_sure):
            self.end(Ending.LEFT if self.exit.has_left(self.scout.last_sure) else Ending.LOST)
        if is_unseen:
            return self.box
        share = self.trust.share(response) if self.gate else 1.0
        if strength >= SURE or not self.exit.is_crossing(pose):  # Beyond the edge there is only smear.
            self.trust.record(response)
            pose = self._learn(frame, pose, share * self.learning_rate) if share else pose
        self.motion.move(pose, share)
        return self.motion.pose.box_within(*self._size)

    def _search(self, frame: np.ndarray, expected: Pose) -> Detection:
        # A match elsewhere for a target that has left would be a lookalike.
        if not self.redetect or self.exit.has_left(self.scout.last_sure):
            return self.locator.search(frame, expected)
        sighting, is_elsewhere = self.scout.search(frame, expected)
        if is_elsewhere:
            self.motion.jump(sighting.pose)
        return sighting

    def _learn(self, frame: np.ndarray, pose: Pose, rate: float) -> Pose:
        """Update the models, and return the pose with its new size and tilt."""
        self.locator.learn(pose, rate)
        if self.shape:
            pose = self.shape.refine(frame, pose)
            self.shape.learn(rate)
        return pose
