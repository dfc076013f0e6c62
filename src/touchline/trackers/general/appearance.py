"""Features of a window: HOG, with its last four channels given over to brightness and colour."""

import math

import cv2
import numpy as np

from touchline.trackers.parts.hog import CHANNELS, Hog
from touchline.trackers.parts.jit import kernel

CELL = 4  # px
COLOURS = 4  # brightness, red against green, yellow against blue, and the target's colour likelihood
FIRST_COLOUR = CHANNELS - COLOURS
TEXTURE = FIRST_COLOUR - 1  # HOG's four texture channels are nearly equal, and merge into this one

# Standard deviations to which the channels are scaled; a HOG channel's is about 0.1.
BRIGHTNESS_SPREAD, CHROMA_SPREAD = 0.2, 0.3
BRIGHTNESS_NOISE, CHROMA_NOISE = 10.0, 5.0  # grey levels; keep a plain window from being amplified
LIKELIHOOD_GAIN = 1.0


def taper(count: int) -> np.ndarray:
    """A Hann window without its two zeros."""
    return np.hanning(count + 2)[1:-1]


def halved(image: np.ndarray) -> np.ndarray:
    return cv2.resize(image, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)


class Appearance:
    """Features of square patches, weighted along both axes by `window`, which has a value for each cell."""

    def __init__(self, colour: bool, window: np.ndarray) -> None:
        self.hog, self.colour = Hog(len(window), len(window), CELL, np.outer(window, window)), colour

    def __call__(self, patch: np.ndarray, half: np.ndarray, likelihood: np.ndarray) -> np.ndarray:
        """[cells, cells, 32] in a reused buffer. `half` is the halved patch, and `likelihood` its map."""
        features = self.hog(cv2.cvtColor(patch, cv2.COLOR_BGR2GRAY) if patch.ndim == 3 else patch)
        if self.colour:
            _add_colour(np.atleast_3d(halved(half)), halved(likelihood), self.hog.weights, features)
        return features


@kernel
def _add_colour(means: np.ndarray, likelihood: np.ndarray, weights: np.ndarray, features: np.ndarray) -> None:
    """The colours are standardised over the window, which cancels changes of exposure and white balance."""
    rows, cols, depth = means.shape
    sums, squares, mass = np.zeros(COLOURS), np.zeros(COLOURS), 0.0
    for r in range(rows):
        for c in range(cols):
            cell, weight = features[r, c], weights[r, c]
            blue, green, red = 1.0 * means[r, c, 0], 1.0 * means[r, c, depth // 2], 1.0 * means[r, c, -1]
            cell[TEXTURE] = (cell[TEXTURE] + cell[TEXTURE + 1] + cell[TEXTURE + 2] + cell[TEXTURE + 3]) / 2
            cell[FIRST_COLOUR] = (blue + green + red) / 3
            cell[FIRST_COLOUR + 1] = (red - green) / math.sqrt(2)
            cell[FIRST_COLOUR + 2] = (red + green - 2 * blue) / math.sqrt(6)
            cell[FIRST_COLOUR + 3] = likelihood[r, c]
            mass += weight
            for k in range(COLOURS):
                sums[k] += weight * cell[FIRST_COLOUR + k]
                squares[k] += weight * cell[FIRST_COLOUR + k] ** 2
    for k in range(COLOURS):
        sums[k] /= mass
        squares[k] = squares[k] / mass - sums[k] ** 2
    brightness = BRIGHTNESS_SPREAD / math.sqrt(squares[0] + BRIGHTNESS_NOISE**2)
    chroma = CHROMA_SPREAD / math.sqrt(squares[1] + squares[2] + CHROMA_NOISE**2)
    gains = brightness, chroma, chroma, LIKELIHOOD_GAIN
    for r in range(rows):
        for c in range(cols):
            for k in range(COLOURS):
                centred = features[r, c, FIRST_COLOUR + k] - sums[k]
                features[r, c, FIRST_COLOUR + k] = centred * gains[k] * weights[r, c]
