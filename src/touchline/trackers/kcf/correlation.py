"""The correlation core: a window on the frame, its HOG features, and a filter that finds the target in them."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from touchline.core.boxes import Box, around
from touchline.core.settings import require_range
from touchline.trackers.parts.fft import fast_size
from touchline.trackers.parts.gaussian import GaussianFilter, gaussian_label
from touchline.trackers.parts.hog import Hog
from touchline.trackers.parts.jit import kernel
from touchline.trackers.parts.patches import Sampler

Point = tuple[float, float]

MIN_CELLS = 8  # a side; fewer leave a tiny target no room to move
MAX_CELLS = 200  # geometric mean of the sides; a larger window is sampled more coarsely
MIN_SIDE = 3.0  # px; scale search does not shrink a box below this
FLAT = 1e-4  # a response that varies less than this shows nothing


@dataclass
class KcfSettings:
    """The settings that all the KCF family share, at the original paper's values."""

    window: float = 2.5  # × the target's sides
    cell: int = 4  # px
    kernel_sigma: float = 0.5
    regularisation: float = 1e-4
    label_sigma: float = 0.1  # × √area
    learning_rate: float = 0.02
    halve_from: float = 100.0  # √area in px from which the image is halved
    colour: bool = False  # gradients from the strongest of three channels instead of the grey image

    def __post_init__(self) -> None:
        require_range(self, 1, 10, "window")
        require_range(self, 1, 16, "cell")
        require_range(self, 1e-9, 1e3, "kernel_sigma", "regularisation", "label_sigma")
        require_range(self, 0, 1, "learning_rate")


class Filter(Protocol):
    def train(self, features: np.ndarray, rate: float) -> None: ...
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
        shrink: float = 1.0,
        cells: int | None = None,
        make_filter: Callable[[np.ndarray, float, float], Filter] = GaussianFilter,
    ) -> None:
        """`shrink` divides the window's resolution; `cells` resamples it to that many cells a side."""
        x, y, w, h = box
        self.size, self.centre, self.scale = (w, h), (x + w / 2, y + h / 2), 1.0
        self.scale_limits = min(1.0, MIN_SIDE / min(w, h)), max(1.0, 2 * max(frame.shape) / max(w, h))
        self.cell, self.rate = settings.cell, settings.learning_rate
        extent = w * settings.window / self.cell, h * settings.window / self.cell
        if cells:
            cols = rows = cells
            self.step = extent[0] / cells, extent[1] / cells
        else:
            step = shrink * (2 if math.sqrt(w * h) >= settings.halve_from else 1)
            step = max(step, math.sqrt(extent[0] * extent[1]) / MAX_CELLS)
            cols, rows = (fast_size(max(side / step, MIN_CELLS)) for side in extent)
            self.step = step, step
        sigma = settings.label_sigma * math.sqrt(w * h / (self.step[0] * self.step[1])) / self.cell
        self.filter = make_filter(
            gaussian_label(rows, cols, sigma), settings.kernel_sigma, settings.regularisation
        )
        self.sampler = Sampler(cols * self.cell, rows * self.cell, settings.colour)
        self.hog = Hog(rows, cols, self.cell, np.outer(np.hanning(rows), np.hanning(cols)))
        self.response = np.zeros((rows, cols), np.float32)  # of the latest `detect`, until the next call
        self._detected: tuple[int, Point, float] | None = None
        self.learn(frame)

    @property
    def box(self) -> Box:
        return around(*self.centre, self.size[0] * self.scale, self.size[1] * self.scale)

    def features(self, frame: np.ndarray, centre: Point, scale: float) -> np.ndarray:
        return self.hog(self.sampler(frame, centre, (self.step[0] * scale, self.step[1] * scale)))

    def detect(self, frame: np.ndarray, factor: float = 1.0, centre: Point | None = None) -> Peak:
        """Search a window `factor` times the present one, about `centre` or else the present place."""
        x, y = centre = centre or self.centre
        scale = min(max(self.scale * factor, self.scale_limits[0]), self.scale_limits[1])
        self.response = self.filter.respond(self.features(frame, centre, scale))
        self._detected = id(frame), centre, scale
        value, dx, dy = _peak(self.response)
        pitch = self.cell * scale
        return Peak(value, (x + dx * pitch * self.step[0], y + dy * pitch * self.step[1]), scale)

    def move(self, peak: Peak) -> None:
        self.centre, self.scale = peak.centre, peak.scale

    def learn(self, frame: np.ndarray, rate: float | None = None) -> None:
        """Train on the present place in the frame just searched, at `rate` or else the configured one."""
        is_at_hand = self._detected == (id(frame), self.centre, self.scale)
        features = self.hog.features if is_at_hand else self.features(frame, self.centre, self.scale)
        self._detected = None
        self.filter.train(features, self.rate if rate is None else rate)

    def adopt(self, frame: np.ndarray, peak: Peak) -> Box:
        """Move to a peak, learn there, and return the box."""
        self.move(peak)
        self.learn(frame)
        return self.box


@kernel
def _peak(response: np.ndarray) -> tuple[float, int, int]:
    """The highest value, and its column and row counted from the centre. A flat response stays put."""
    rows, cols = response.shape
    values = response.ravel()
    best, high, low = 0, values[0], values[0]
    for i in range(len(values)):
        low = min(low, values[i])
        if values[i] > high:
            best, high = i, values[i]
    if high - low < FLAT:
        return 0.0, 0, 0
    return float(high), best % cols - cols // 2, best // cols - rows // 2
