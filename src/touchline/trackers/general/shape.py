"""Scale, aspect and tilt, each from a one-dimensional correlation filter over a row of warped tiles.

Along a row, the target is resampled at even steps of one of the three. A change in it shifts the row.
"""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from touchline.trackers.general.appearance import CELL, halved, taper
from touchline.trackers.general.palette import Palette
from touchline.trackers.general.scratch import shared
from touchline.trackers.parts.hog import CHANNELS, Hog
from touchline.trackers.parts.jit import aligned_zeros, kernel
from touchline.trackers.parts.pose import Pose, patch_sides, upright

# From tile to tile: log width, log height and radians.
STEPS = {"scale": (0.09, 0.09, 0.0), "aspect": (0.09, -0.09, 0.0), "rotation": (0.0, 0.0, 0.16)}
GAINS = {"scale": 1.0, "aspect": 0.5, "rotation": 1.0}  # share of a measured change that is followed
TILES = 7
TILE_CELLS = 10  # √area
CONTEXT = 1.1  # a tile's sides over the target's
SPAN = 1.8  # the side of the patch that tiles are cut from, over the target's longer one
LIKELIHOOD_GAIN = 1.5
LABEL_SIGMA = 0.6  # tiles
RIDGE = 0.03  # × the mean power
FIRST_WEIGHT = 0.4  # of the first frame's filter, which does not drift, against 1 for the running one
CLEAR_PEAK = 0.3  # of a perfect match; the change is scaled down in proportion to a weaker one

PLACES = np.arange(TILES) - TILES // 2
WAVES = 2 * np.pi * np.arange(1, TILES // 2 + 1) / TILES  # radians per tile; the constant says nothing
SHIFTS = np.linspace(PLACES[0], PLACES[-1], 32 * (TILES - 1) + 1)  # at which the response is evaluated


class ShapeFilter:
    """`refine` corrects a pose whose centre is right, and `learn`, called next, updates the model from it."""

    def __init__(self, frame: np.ndarray, pose: Pose, axes: Sequence[str], palette: Palette | None) -> None:
        """`axes` are keys of STEPS. With a palette, its likelihood joins the HOG features."""
        self._steps, self._gains = (np.array([table[axis] for axis in axes]) for table in (STEPS, GAINS))
        self._palette = palette
        cols, rows = (round(side) for side in patch_sides(pose, TILE_CELLS))
        self._target = cols * CELL / CONTEXT, rows * CELL / CONTEXT
        self._side = round(max(self._target) * SPAN)
        stretch = (pose.w / self._target[0]) / (pose.h / self._target[1])
        self._pixels = _tile_points(self._steps, rows, cols, stretch) + np.float32((self._side - 1) / 2)
        self._cells = np.array([halved(halved(plane)) for plane in self._pixels])
        self._layout = len(axes), rows, cols, palette is not None
        self._transform, self._synthesis = _transforms()
        self._power, self._found = np.zeros((len(axes), len(WAVES))), np.zeros(len(axes))
        self._look(frame, pose)
        self._mean = aligned_zeros(*self._sample.shape)
        self.learn(1.0)
        self._first, self._first_power = self._mean.copy(), _with_ridge(self._power)

    def refine(self, frame: np.ndarray, pose: Pose) -> Pose:
        self._look(frame, pose)
        running = _cross(self._sample, self._mean) / _with_ridge(self._power)
        first = _cross(self._sample, self._first) / self._first_power
        response = ((running + FIRST_WEIGHT * first) @ self._synthesis).real / (1 + FIRST_WEIGHT)
        clarity = np.clip(response.max(axis=1) / CLEAR_PEAK, 0, 1)
        self._found = SHIFTS[response.argmax(axis=1)]
        wider, taller, turn = ((self._found * self._gains * clarity) @ self._steps).tolist()
        return Pose(pose.x, pose.y, pose.w * math.exp(wider), pose.h * math.exp(taller), pose.angle + turn)

    def learn(self, rate: float) -> None:
        """The rows are shifted by the whole measured change, so that a lagging box does not teach its lag."""
        _absorb(self._sample, np.exp(1j * np.outer(self._found, WAVES)), float(rate), self._mean, self._power)

    def _look(self, frame: np.ndarray, pose: Pose) -> None:
        patch = upright(frame, pose, self._target, (self._side, self._side))
        grey = cv2.cvtColor(patch, cv2.COLOR_BGR2GRAY) if patch.ndim == 3 else patch
        hog, self._sample = shared(_buffers, *self._layout)
        features = hog(_at(grey, self._pixels))
        if self._palette:
            likelihood = cv2.blur(self._palette.likelihood(patch), (CELL + 1, CELL + 1))
            features[..., -1] = _at(likelihood, self._cells) * LIKELIHOOD_GAIN
        np.matmul(self._transform, features.reshape(len(self._steps), TILES, -1), out=self._sample)


def _buffers(axes: int, rows: int, cols: int, _has_palette: bool) -> tuple[Hog, np.ndarray]:
    """A palette's likelihood fills the last channel, so those without one need buffers of their own."""
    weights = np.tile(np.sqrt(np.outer(taper(rows), taper(cols))), (axes * TILES, 1))
    return Hog(len(weights), cols, CELL, weights), aligned_zeros(axes, 2 * len(WAVES), rows * cols * CHANNELS)


def _at(image: np.ndarray, points: np.ndarray) -> np.ndarray:
    return cv2.remap(image, points[0], points[1], cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)


def _tile_points(steps: np.ndarray, rows: int, cols: int, stretch: float) -> np.ndarray:
    """x and y from the patch's middle for each pixel of the tiles, which are stacked one above the other."""
    y, x = (np.arange(count * CELL) - (count * CELL - 1) / 2 for count in (rows, cols))
    wider, taller, turn = (steps[:, None] * PLACES[:, None]).reshape(-1, 3).T[..., None, None]
    x, y, cos, sin = x * np.exp(wider), y[:, None] * np.exp(taller), np.cos(turn), np.sin(turn)
    points = np.stack([x * cos - y * sin / stretch, x * sin * stretch + y * cos])
    return points.reshape(2, -1, cols * CELL).astype(np.float32)


def _transforms() -> tuple[np.ndarray, np.ndarray]:
    """From a row of tiles to the real and imaginary parts of its waves; and from waves to a response."""
    window, turns = taper(TILES), np.outer(WAVES, PLACES)
    # What all tiles share would take on the window's shape and vote for no change, so it is removed first.
    centring = np.eye(TILES) - window / window.sum()
    analysis = (np.concatenate([np.cos(turns), -np.sin(turns)]) * window) @ centring
    label = np.exp(-((WAVES * LABEL_SIGMA) ** 2) / 2)
    return analysis.astype(np.float32), (label / label.sum())[:, None] * np.exp(1j * np.outer(WAVES, SHIFTS))


def _with_ridge(power: np.ndarray) -> np.ndarray:
    return power + (RIDGE / len(WAVES) * power.sum(axis=1, keepdims=True) + np.finfo(np.float32).eps)


@kernel
def _cross(sample: np.ndarray, model: np.ndarray) -> np.ndarray:
    """Σ over features of sample × conj model, for each axis and wave."""
    axes, waves = len(sample), sample.shape[1] // 2
    products = np.empty((axes, waves), np.complex128)
    for axis in range(axes):
        for k in range(waves):
            a, b, c, d = sample[axis, k], sample[axis, waves + k], model[axis, k], model[axis, waves + k]
            real = imag = np.float32(0)
            for i in range(len(a)):
                real += a[i] * c[i] + b[i] * d[i]
                imag += b[i] * c[i] - a[i] * d[i]
            products[axis, k] = complex(real, imag)
    return products


@kernel
def _absorb(sample: np.ndarray, turns: np.ndarray, rate: float, mean: np.ndarray, power: np.ndarray) -> None:
    (axes, waves), keep = turns.shape, np.float32(1 - rate)
    for axis in range(axes):
        for k in range(waves):
            a, b, c, d = sample[axis, k], sample[axis, waves + k], mean[axis, k], mean[axis, waves + k]
            turn, energy = np.complex64(turns[axis, k] * rate), np.float32(0)
            for i in range(len(a)):
                energy += a[i] * a[i] + b[i] * b[i]
                c[i] = c[i] * keep + a[i] * turn.real - b[i] * turn.imag
                d[i] = d[i] * keep + a[i] * turn.imag + b[i] * turn.real
            power[axis, k] += rate * (energy - power[axis, k])
