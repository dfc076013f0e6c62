"""Finds a target in a wide window, by a regularised filter and by its colours."""

from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from touchline.trackers.appearance import CELL, Appearance, halved
from touchline.trackers.palette import Palette
from touchline.trackers.pose import Pose, patch_sides, upright
from touchline.trackers.regularised import RegularisedFilter
from touchline.trackers.settings import require_range

CELLS = 48  # a side of the window
LEAST_WINDOW = 80.0  # px; a small target moves further for its size
LEAST_TARGET = 4.0  # cells, √area
FAR_WEIGHT = 0.5  # of a distant peak, against one where the target is expected
COLOUR_RATE = 1.5  # × the filter's rate
HALF_CELL = CELL / 2  # px to a cell in the halved patch, on which colours are counted


@dataclass
class LocatorSettings:
    window: float = 4.5  # × √area of the target
    colour_weight: float = 0.8  # of the colour response, against 1 for the filter's
    colour_channels: bool = True  # brightness, chroma and colour likelihood among the filter's features
    spatial: bool = True  # confine the filter to the target
    temporal: bool = True  # penalise features that vary over time

    def __post_init__(self) -> None:
        require_range(self, 2, CELLS / LEAST_TARGET, "window")
        require_range(self, 0, 10, "colour_weight")


class Sighting(NamedTuple):
    pose: Pose
    value: float  # the filter's response there: near 1 for the target as learnt, 0 for nothing like it


class Locator:
    """`search` finds the best place in a window, and `learn` updates the model from the last one searched."""

    def __init__(self, frame: np.ndarray, pose: Pose, settings: LocatorSettings) -> None:
        side = max(CELLS / max(settings.window, LEAST_WINDOW / pose.side), LEAST_TARGET)
        self.target = w, h = patch_sides(pose, side)  # cells
        self.colour_weight = settings.colour_weight
        self.appearance = Appearance(CELLS, settings.colour_channels)
        self.filter = RegularisedFilter(CELLS, CELLS, self.target, settings.spatial, settings.temporal)
        self.palette = Palette((w * HALF_CELL, h * HALF_CELL))
        self._places = HALF_CELL * np.arange(CELLS)
        nearness = np.exp(-(((np.arange(CELLS) - CELLS // 2) / side) ** 2) / 2)
        self._prior = (FAR_WEIGHT + (1 - FAR_WEIGHT) * np.outer(nearness, nearness)).astype(np.float32)
        for _ in range(2):  # The filter's features need the palette, which needs a patch.
            self.search(frame, pose)
            self._learn_colours(0.0, 0.0, 1.0)
        self.filter.learn(1.0)

    def search(self, frame: np.ndarray, pose: Pose) -> Sighting:
        w, h = self.target
        patch = upright(frame, pose, (w * CELL, h * CELL), (CELLS * CELL, CELLS * CELL))
        self._searched, self._half = pose, halved(patch)
        likelihood = self.palette.likelihood(self._half)
        scores = response = self.filter.respond(self.appearance(patch, self._half, likelihood))
        if self.colour_weight:
            scores = cv2.scaleAdd(self.palette.response(likelihood, self._places), self.colour_weight, scores)
        row, col = divmod(int((scores * self._prior).argmax()), CELLS)
        dx, dy = _vertex(scores[row], col) - CELLS // 2, _vertex(scores[:, col], row) - CELLS // 2
        return Sighting(pose.shifted(dx / w, dy / h), float(response[row, col]))

    def learn(self, pose: Pose, rate: float) -> None:
        """Learn from the window last searched, in which the target's centre was that of `pose`."""
        across, down = self._searched.offset_of(pose)
        dx, dy = across * self.target[0], down * self.target[1]
        self.filter.learn(rate, dx, dy)
        self._learn_colours(dx, dy, min(1.0, rate * COLOUR_RATE))

    def _learn_colours(self, dx: float, dy: float, rate: float) -> None:
        self.palette.learn(self._half, (CELLS / 2 + dx) * HALF_CELL, (CELLS / 2 + dy) * HALF_CELL, rate)


def _vertex(line: np.ndarray, index: int) -> float:
    """Where a parabola through a sample and its two neighbours peaks, at most a cell away."""
    before, top, after = (float(line[i % len(line)]) for i in (index - 1, index, index + 1))
    bend = 2 * top - before - after
    return index + (min(max((after - before) / (2 * bend), -1), 1) if bend > 0 else 0)
