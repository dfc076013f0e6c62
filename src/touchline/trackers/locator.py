"""Finds a target in a wide window, by a regularised filter and by its colours."""

import math
from typing import NamedTuple

import cv2
import numpy as np

from touchline.boxes import around
from touchline.trackers import colour
from touchline.trackers.appearance import CELL, Appearance, halved
from touchline.trackers.jit import kernel
from touchline.trackers.pose import Pose, patch_sides, upright
from touchline.trackers.regularised import RegularisedFilter

COLOUR_RATE = 1.5
INNER, OUTER = 0.8, 2.0
FLAT = 1e-3


class Sighting(NamedTuple):
    pose: Pose
    value: float  # about 1 for the target as learnt, 0 for nothing like it


class Locator:
    """`search` gives a response, `peak` reads it, and `learn` updates the model from the last search."""

    def __init__(
        self,
        frame: np.ndarray,
        pose: Pose,
        cells: int = 48,
        window: float = 4.0,
        colour_weight: float = 0.25,
        colour_channels: bool = True,
        confined: bool = True,
    ) -> None:
        """The window has `cells` cells a side and spans `window` times the root of the target's area."""
        self.cells, self.colour_weight = cells, colour_weight
        self.target = patch_sides(pose, cells / window)  # cells
        self.appearance = Appearance(cells, colour_channels)
        self.filter = RegularisedFilter(cells, cells, self.target, confined)
        self._inside, self._outside = np.zeros((2, colour.BINS), np.float32)
        self._table = np.zeros(colour.BINS, np.float32)
        self._grid = 2.0 * np.arange(cells)
        self.search(frame, pose)
        self._learn_colours(0, 0, 1)
        self.search(frame, pose)
        self.filter.learn(1)

    def search(self, frame: np.ndarray, pose: Pose) -> np.ndarray:
        """The [cells, cells] response about a pose, which lies at index cells // 2."""
        self.searched = pose
        w, h = self.target
        patch = upright(frame, pose, (w * CELL, h * CELL), (self.cells * CELL,) * 2)
        self._bins = colour.colour_bins(halved(patch))
        likelihood = colour.likelihood_map(self._bins, self._table)
        self.response = self.filter.respond(self.appearance(patch, halved(likelihood)))
        if not self.colour_weight:
            return self.response
        means = colour.box_means(cv2.integral(likelihood), self._grid, self._grid, 2 * w, 2 * h)
        return cv2.addWeighted(self.response, 1 - self.colour_weight, means, self.colour_weight, 0)

    def peak(self, response: np.ndarray) -> Sighting:
        """The highest point of the last search's response, which the caller may have reweighted."""
        value, dx, dy = _peak(response)
        return Sighting(self.searched.shifted(dx / self.target[0], dy / self.target[1]), value)

    def offset(self, x: float, y: float) -> tuple[float, float]:
        """How many cells a point of the frame lies from the middle of the last search."""
        at = self.searched
        cos, sin, dx, dy = math.cos(at.angle), math.sin(at.angle), x - at.x, y - at.y
        return (dx * cos + dy * sin) * self.target[0] / at.w, (dy * cos - dx * sin) * self.target[1] / at.h

    def learn(self, pose: Pose, rate: float) -> None:
        """Learn from the window last searched, in which the target's centre was that of `pose`."""
        dx, dy = self.offset(pose.x, pose.y)
        self.filter.learn(rate, dx, dy)
        self._learn_colours(dx, dy, min(1, rate * COLOUR_RATE))

    def _learn_colours(self, dx: float, dy: float, rate: float) -> None:
        x, y, w, h = self.cells + 2 * dx, self.cells + 2 * dy, 2 * self.target[0], 2 * self.target[1]
        margin = (OUTER - 1) * math.sqrt(w * h)
        inner = colour.histogram(self._bins, around(x, y, w * INNER, h * INNER))
        ring = colour.histogram(self._bins, around(x, y, w + margin, h + margin))
        ring -= colour.histogram(self._bins, around(x, y, w, h))
        cv2.accumulateWeighted(inner / INNER**2, self._inside, rate)
        cv2.accumulateWeighted(ring * (w * h / ((w + margin) * (h + margin) - w * h)), self._outside, rate)
        self._table = self._inside / (self._inside + self._outside + np.float32(0.5))


@kernel
def _vertex(before: float, top: float, after: float) -> float:
    """Where a parabola through three even samples peaks, from the middle one."""
    bend = 2 * top - before - after
    return (after - before) / (2 * bend) if bend > 0 else 0.0


@kernel
def _peak(response: np.ndarray) -> tuple[float, float, float]:
    rows, cols = response.shape
    row, col = divmod(response.argmax(), cols)
    top = response[row, col]
    dx = _vertex(response[row, col - 1], top, response[row, (col + 1) % cols])
    dy = _vertex(response[row - 1, col], top, response[(row + 1) % rows, col])
    return float(top), col + dx - cols // 2, row + dy - rows // 2
