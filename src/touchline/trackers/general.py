"""The default tracker, for any object."""

from dataclasses import dataclass

import numpy as np

from touchline.boxes import Box
from touchline.trackers.base import Tracker
from touchline.trackers.locator import Locator
from touchline.trackers.pose import Pose
from touchline.trackers.shape import ShapeFilter


@dataclass
class General(Tracker):
    cells: int = 48
    window: float = 4.0
    learning_rate: float = 0.02
    shape_rate: float = 0.02
    colour_weight: float = 0.25
    aspect: bool = True
    rotation: bool = True

    def start(self, frame: np.ndarray, box: Box) -> None:
        self.pose = Pose.of(box)
        self.locator = Locator(frame, self.pose, self.cells, self.window, self.colour_weight)
        self.shape = ShapeFilter(frame, self.pose, self.aspect, self.rotation)

    def follow(self, frame: np.ndarray) -> Box:
        pose, self.confidence = self.locator.peak(self.locator.search(frame, self.pose))
        self.pose = self.shape.refine(frame, pose)
        self.locator.learn(self.pose, self.learning_rate)
        self.shape.learn(self.shape_rate)
        return self.pose.box
