"""Features of a window: HOG, with its last channels given over to brightness and colour."""

import math

import cv2
import numpy as np

from touchline.trackers.hog import Hog
from touchline.trackers.jit import kernel

CELL = 4  # px
GREY, CHROMA, LIKE, TEX = 0.15, 0.15, 0.15, 1.0
GREY_FLOOR, CHROMA_FLOOR = 10.0, 5.0
COLOUR_HOG = False
TAPER = 1.0


class Appearance:
    def __init__(self, cells: int, colour: bool = True) -> None:
        taper = np.hanning(cells + 2)[1:-1] ** TAPER
        self.hog, self.colour = Hog(cells, cells, CELL, np.outer(taper, taper)), colour
        self._none = np.zeros((cells, cells), np.float32)

    def __call__(self, patch: np.ndarray, likelihood: np.ndarray | None = None) -> np.ndarray:
        features = self.hog(
            cv2.cvtColor(patch, cv2.COLOR_BGR2GRAY) if patch.ndim == 3 and not COLOUR_HOG else patch
        )
        if self.colour:
            means = np.atleast_3d(halved(halved(patch)))
            _add_colour(
                means,
                self._none if likelihood is None else likelihood,
                self.hog.weights,
                features,
                GREY,
                CHROMA,
                LIKE,
                TEX,
                GREY_FLOOR,
                CHROMA_FLOOR,
            )
        return features


def halved(image: np.ndarray) -> np.ndarray:
    return cv2.resize(image, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)


@kernel
def _add_colour(means, likelihood, weights, features, grey, chroma, like, tex, gf, cf):
    rows, cols, depth = means.shape
    sums, squares, mass = np.zeros(4), np.zeros(4), 0.0
    for r in range(rows):
        for c in range(cols):
            blue, green, red = (
                np.float64(means[r, c, 0]),
                np.float64(means[r, c, depth // 2]),
                np.float64(means[r, c, depth - 1]),
            )
            f = features[r, c]
            f[27] = (f[27] + f[28] + f[29] + f[30]) * 0.5 * tex
            values = (
                (blue + green + red) / 3,
                (red - green) / 1.414,
                (red + green - 2 * blue) / 2.449,
                np.float64(likelihood[r, c]),
            )
            w = weights[r, c]
            mass += w
            for k in range(4):
                f[28 + k] = values[k]
                sums[k] += w * values[k]
                squares[k] += w * values[k] ** 2
    sums /= mass
    squares = squares / mass - sums * sums
    cg = chroma / math.sqrt(squares[1] + squares[2] + cf * cf)
    gains = grey / math.sqrt(squares[0] + gf * gf), cg, cg, like / 0.2
    for r in range(rows):
        for c in range(cols):
            for k in range(4):
                features[r, c, 28 + k] = (features[r, c, 28 + k] - sums[k]) * gains[k] * weights[r, c]
