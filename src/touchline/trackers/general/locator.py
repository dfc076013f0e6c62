"""Finds a target in a wide window, by a regularised filter, by its colours and by how it stands out."""

from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from touchline.core.settings import require_range
from touchline.trackers.general.appearance import CELL, Appearance, halved, taper
from touchline.trackers.general.palette import Palette
from touchline.trackers.general.salience import Salience
from touchline.trackers.general.scratch import shared
from touchline.trackers.general.surround import Surround
from touchline.trackers.parts.pose import Pose, patch_sides, upright
from touchline.trackers.parts.regularised import RegularisedFilter

CELLS = 40  # a side of the window
LEAST_WINDOW = 70.0  # px; a small target moves further for its size
LEAST_TARGET = 4.0  # cells, √area
PEAK_WIDTH, STIFFNESS = 1 / 11, 0.025  # the filter's label sigma and μ
FAR_WEIGHT = 0.5  # of a distant peak, against one where the target is expected
PLATEAU = 0.2  # a survey flattens the taper above this height
COLOUR_RATE = 1.5  # × the filter's rate
HALF_CELL = CELL / 2  # px to a cell in the halved patch, on which colours are counted


@dataclass
class LocatorSettings:
    window: float = 4.0  # × √area of the target
    colour_weight: float = 0.8  # of the colour response, against 1 for the filter's
    salience_weight: float = 1.2  # of the response to anything that is fenced off from its surroundings
    colour_channels: bool = True  # brightness, chroma and colour likelihood among the filter's features
    spatial: bool = True  # confine the filter to the target
    temporal: bool = True  # penalise features that vary over time

    def __post_init__(self) -> None:
        require_range(self, 2, 12, "window")
        require_range(self, 0, 10, "colour_weight", "salience_weight")


class Detection(NamedTuple):
    pose: Pose
    value: float  # the filter's and the colours' response there: 0 for nothing like the target


class Locator:
    """`search` finds the best place in a window, and `learn` updates the model from the last one searched."""

    def __init__(self, frame: np.ndarray, pose: Pose, settings: LocatorSettings) -> None:
        side = max(CELLS / max(settings.window, LEAST_WINDOW / pose.side), LEAST_TARGET)
        self.target = w, h = patch_sides(pose, side)  # cells
        self.colour_weight, self.salience_weight = settings.colour_weight, settings.salience_weight
        self._has_colour = settings.colour_channels
        self.filter = RegularisedFilter(
            CELLS,
            CELLS,
            self.target,
            settings.spatial,
            settings.temporal,
            label_sigma=PEAK_WIDTH,
            penalty=STIFFNESS,
        )
        surround = Surround(w * HALF_CELL, h * HALF_CELL)
        self.palette, self._salience = Palette(surround), Salience(surround)
        self._places = HALF_CELL * np.arange(CELLS)
        nearness = np.exp(-(((np.arange(CELLS) - CELLS // 2) / side) ** 2) / 2)
        self._prior = (FAR_WEIGHT + (1 - FAR_WEIGHT) * np.outer(nearness, nearness)).astype(np.float32)
        for _ in range(2):  # The filter's features need the palette, which needs a patch.
            self.search(frame, pose)
            self._learn_colours(0.0, 0.0, 1.0)
        self.filter.learn(1.0)
        self.filter.remember()

    def search(self, frame: np.ndarray, pose: Pose) -> Detection:
        """The best place in the window about a pose. The middle is preferred."""
        response = self._respond(frame, pose, is_wide=False)
        own = scores = response + self._colours
        if self.salience_weight:  # It guides the search, but says nothing of who is found.
            self._salience.look(halved(self._half))
            scores = cv2.scaleAdd(self._salience.response(self._places), self.salience_weight, own)
        self._best = divmod(int((scores * self._prior).argmax()), CELLS)
        return Detection(self._place(scores), float(own[self._best]))

    def recognition(self) -> float:
        """The value of the last sighting, had the remembered filter judged it."""
        row, col = self._best
        scores = self.filter.recall() + self._colours
        return float(scores[max(row - 1, 0) : row + 2, max(col - 1, 0) : col + 2].max())

    def survey(self, frame: np.ndarray, pose: Pose) -> Detection:
        """What the remembered filter likes best anywhere in the window. It is rougher than `search`."""
        self._respond(frame, pose, is_wide=True)
        scores = self.filter.recall() + self._colours
        self._best = divmod(int(scores.argmax()), CELLS)
        return Detection(self._place(scores), float(scores[self._best]))

    def learn(self, pose: Pose, rate: float) -> None:
        """Learn from the window last searched, in which the target's centre was that of `pose`."""
        across, down = self._searched.offset_of(pose)
        dx, dy = across * self.target[0], down * self.target[1]
        self.filter.learn(rate, dx, dy)
        self._learn_colours(dx, dy, min(1.0, rate * COLOUR_RATE))

    def _respond(self, frame: np.ndarray, pose: Pose, is_wide: bool) -> np.ndarray:
        w, h = self.target
        patch = upright(frame, pose, (w * CELL, h * CELL), (CELLS * CELL, CELLS * CELL))
        self._searched, self._half = pose, halved(patch)
        self._likelihood = self.palette.likelihood(self._half)
        self._colours = self.palette.response(self._likelihood, self._places) * self.colour_weight
        appearance = shared(_appearance, self._has_colour, is_wide)
        return self.filter.respond(appearance(patch, self._half, self._likelihood))

    def _place(self, scores: np.ndarray) -> Pose:
        (row, col), (w, h) = self._best, self.target
        dx, dy = _vertex(scores[row], col) - CELLS // 2, _vertex(scores[:, col], row) - CELLS // 2
        return self._searched.shifted(dx / w, dy / h)

    def _learn_colours(self, dx: float, dy: float, rate: float) -> None:
        x, y = (CELLS / 2 + dx) * HALF_CELL, (CELLS / 2 + dy) * HALF_CELL
        self.palette.learn(self._half, x, y, rate)
        if self.salience_weight:
            self._salience.learn(x, y, rate)


def _appearance(has_colour: bool, is_wide: bool) -> Appearance:
    return Appearance(has_colour, np.minimum(taper(CELLS) / PLATEAU, 1) if is_wide else taper(CELLS))


def _vertex(line: np.ndarray, index: int) -> float:
    """Where a parabola through a sample and its two neighbours peaks, at most a cell away."""
    before, top, after = (float(line[i % len(line)]) for i in (index - 1, index, index + 1))
    bend = 2 * top - before - after
    return index + (min(max((after - before) / (2 * bend), -1), 1) if bend > 0 else 0)
