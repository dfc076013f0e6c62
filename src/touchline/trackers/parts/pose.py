"""A target's place, size and tilt, and patches in which it stands upright at a fixed size."""

import math
from typing import NamedTuple

import cv2
import numpy as np

from touchline.core.boxes import Box, around

MAX_ASPECT = 3.0  # of the target in a patch; a thinner one is stretched to this
ALIASING_STEP = 2.5  # frame px to a patch px, from which each patch px averages four samples


class Pose(NamedTuple):
    """The centre and sides in px, and the clockwise angle in radians."""

    x: float
    y: float
    w: float
    h: float
    angle: float = 0.0

    @classmethod
    def of(cls, box: Box) -> "Pose":
        x, y, w, h = box
        return cls(x + w / 2, y + h / 2, w, h)

    @property
    def box(self) -> Box:
        """The upright box around the tilted ellipse, since few objects fill their corners."""
        cos, sin = math.cos(self.angle), math.sin(self.angle)
        sides = math.hypot(self.w * cos, self.h * sin), math.hypot(self.w * sin, self.h * cos)
        return around(self.x, self.y, *sides)

    def box_within(self, width: int, height: int) -> Box:
        """The part of the box that a frame of this size shows."""
        x, y, w, h = self.box
        left, top = max(x, 0.0), max(y, 0.0)
        return left, top, max(min(x + w, width) - left, 0.0), max(min(y + h, height) - top, 0.0)

    def inside(self, width: int, height: int) -> "Pose":
        """With its centre moved into a frame of this size."""
        return Pose(min(max(self.x, 0.0), width), min(max(self.y, 0.0), height), self.w, self.h, self.angle)

    def is_in(self, region: Box) -> bool:
        """Whether its centre is."""
        left, top, width, height = region
        return left <= self.x <= left + width and top <= self.y <= top + height

    @property
    def side(self) -> float:
        """The root of the area."""
        return math.sqrt(self.w * self.h)

    def offset_of(self, other: "Pose") -> tuple[float, float]:
        """The shift that would bring this centre to another's."""
        cos, sin, dx, dy = math.cos(self.angle), math.sin(self.angle), other.x - self.x, other.y - self.y
        return (dx * cos + dy * sin) / self.w, (dy * cos - dx * sin) / self.h

    def shifted(self, across: float, down: float) -> "Pose":
        """Moved along its own axes, by shares of its width and height."""
        cos, sin = math.cos(self.angle), math.sin(self.angle)
        dx, dy = across * self.w, down * self.h
        return Pose(self.x + dx * cos - dy * sin, self.y + dx * sin + dy * cos, self.w, self.h, self.angle)


def patch_sides(pose: Pose, mean_side: float) -> tuple[float, float]:
    """A width and height of about the pose's shape, with this geometric mean."""
    stretch = math.sqrt(min(max(pose.w / pose.h, 1 / MAX_ASPECT), MAX_ASPECT))
    return mean_side * stretch, mean_side / stretch


def upright(frame: np.ndarray, pose: Pose, target: tuple[float, float], size: tuple[int, int]) -> np.ndarray:
    """A patch of `size` in whose middle the pose spans `target` px. The frame's edge repeats beyond it."""
    across, down = pose.w / target[0], pose.h / target[1]
    samples = 2 if across * down > ALIASING_STEP**2 else 1
    across, down, width, height = across / samples, down / samples, size[0] * samples, size[1] * samples
    cos, sin = math.cos(pose.angle), math.sin(pose.angle)
    left, top = across * (width - 1) / 2, down * (height - 1) / 2
    placement = np.array(  # OpenCV counts from pixel centres
        [
            [across * cos, -down * sin, pose.x - 0.5 - left * cos + top * sin],
            [across * sin, down * cos, pose.y - 0.5 - left * sin - top * cos],
        ]
    )
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    patch = cv2.warpAffine(frame, placement, (width, height), None, flags, cv2.BORDER_REPLICATE)
    return patch if samples == 1 else cv2.resize(patch, size, interpolation=cv2.INTER_AREA)
