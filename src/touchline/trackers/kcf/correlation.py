"""The correlation core: a window on the frame, its HOG features, and a filter that finds the target in them."""

import math
from collections.abc import Callable
from typing import NamedTuple, Protocol

import numpy as np

from touchline.core.boxes import Box, around
from touchline.trackers.kcf.layout import KcfSettings, Layout, authors_layout
from touchline.trackers.kcf.window import Point, Window
from touchline.trackers.parts.gaussian import GaussianFilter, gaussian_label, unmoved
from touchline.trackers.parts.hog import DOLLAR, Hog
from touchline.trackers.parts.jit import kernel

MIN_SIDE = 3.0  # px; scale search does not shrink a box below this
FLAT = 1e-4  # a response that varies less than this shows nothing


class Filter(Protocol):
    def train(self, features: np.ndarray, rate: float, is_searched: bool, /) -> None: ...
    def respond(self, features: np.ndarray) -> np.ndarray: ...


class Peak(NamedTuple):
    """Where a search would put the target."""

    value: float
    centre: Point
    scale: float


class WindowedFilter:
    """Holds a target's place and model. `detect` looks, `move` decides and `learn` updates."""

    def __init__(
        self,
        frame: np.ndarray,
        box: Box,
        settings: KcfSettings,
        layout: Layout | None = None,
        make_filter: Callable[[np.ndarray, float, float], Filter] = GaussianFilter,
    ) -> None:
        """The layout is by default the authors'."""
        self.layout = layout = layout or authors_layout(box, settings)
        _, _, w, h = box
        self.size, self.centre, self.scale = (w, h), layout.centre, 1.0
        self.scale_limits = min(1.0, MIN_SIDE / min(w, h)), max(1.0, 2 * max(frame.shape) / max(w, h))
        self.cell, self.rate = settings.cell, settings.learning_rate
        cols, rows = (side // self.cell for side in layout.size)
        sigma = settings.label_sigma * math.sqrt(layout.area) / self.cell
        self.filter = make_filter(
            gaussian_label(rows, cols, sigma), settings.kernel_sigma, settings.regularisation
        )
        self.window = Window(*layout.size, settings.colour, is_halved=layout.reduction == 2)
        self.hog = Hog(rows, cols, self.cell, np.outer(np.hanning(rows), np.hanning(cols)), DOLLAR)
        self.response = np.zeros((rows, cols), np.float32)  # of the latest `detect`, until the next call
        self._detected: tuple[int, Point, float] | None = None
        self.learn(frame)

    @property
    def box(self) -> Box:
        return around(*self.centre, self.size[0] * self.scale, self.size[1] * self.scale)

    def features(self, frame: np.ndarray, centre: Point, scale: float) -> np.ndarray:
        reduction, first, middle, _, step, _ = self.layout
        x, y = middle[0] + (centre[0] - first[0]) / reduction, middle[1] + (centre[1] - first[1]) / reduction
        return self.hog(self.window(frame, (x, y), (step[0] * scale, step[1] * scale)))

    def detect(self, frame: np.ndarray, factor: float = 1.0, centre: Point | None = None) -> Peak:
        """Search a window `factor` times the present one, about `centre` or else the present place."""
        x, y = centre = centre or self.centre
        scale = min(max(self.scale * factor, self.scale_limits[0]), self.scale_limits[1])
        self.response = self.filter.respond(self.features(frame, centre, scale))
        self._detected = id(frame), centre, scale
        value, dx, dy = _peak(self.response)
        pitch, step = self.cell * scale * self.layout.reduction, self.layout.step
        return Peak(value, (x + dx * pitch * step[0], y + dy * pitch * step[1]), scale)

    def move(self, peak: Peak) -> None:
        self.centre, self.scale = peak.centre, peak.scale

    def learn(self, frame: np.ndarray, rate: float | None = None) -> None:
        """Train on the present place in the frame just searched, at `rate` or else the configured one."""
        is_at_hand = self._detected == (id(frame), self.centre, self.scale)
        features = self.hog.features if is_at_hand else self.features(frame, self.centre, self.scale)
        self._detected = None
        self.filter.train(features, self.rate if rate is None else rate, is_at_hand)

    def adopt(self, frame: np.ndarray, peak: Peak) -> Box:
        """Move to a peak, learn there, and return the box."""
        self.move(peak)
        self.learn(frame)
        return self.box


@kernel
def _peak(response: np.ndarray) -> tuple[float, int, int]:
    """The highest value, and its shift in columns and rows. A flat response stays put.

    Of equal values the authors take the first, column by column from no shift.
    """
    rows, cols = response.shape
    high, low, best, first = response[0, 0], response[0, 0], (0, 0), rows * cols
    for row in range(rows):
        for col in range(cols):
            value = response[row, col]
            low = min(low, value)
            if value >= high:
                dx, dy = col - unmoved(cols), row - unmoved(rows)
                rank = (dx + cols * (dx < 0)) * rows + dy + rows * (dy < 0)
                if value > high or rank < first:
                    high, best, first = value, (dx, dy), rank
    if high - low < FLAT:
        return 0.0, 0, 0
    return float(high), best[0], best[1]
