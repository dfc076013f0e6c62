"""A player's shape and pattern, as a regularised correlation filter."""

import cv2
import numpy as np

from touchline.trackers.parts.hog import Hog
from touchline.trackers.parts.regularised import RegularisedFilter
from touchline.trackers.soccer.crop import ACROSS, CELL, COLS, DOWN, HEIGHT, OPPONENT, ROWS, PlayerCrop

CELLS = ROWS // CELL, COLS // CELL
BODY = (6, HEIGHT // CELL)  # cells across and down
RATE = 0.03
LABEL_SIGMA, PENALTY = 1 / 9, 0.8  # a blunt filter, since limbs never repeat a pose
# Logarithms less their mean stay the same in sun and in shade. The offset calms the noise in black.
LOGARITHM = (0.65 * np.log(np.arange(256) + 20)).astype(np.float32)
COLOUR_CHANNELS = slice(28, 31)  # in place of three of HOG's texture channels
TAPER = np.outer(*(np.hanning(count + 2)[1:-1] for count in CELLS))
TO_OPPONENT = OPPONENT[:, :3] * [[3], [1], [1.5]]


def _interpolation(places: np.ndarray, count: int) -> np.ndarray:
    """The matrix that reads `count` samples at fractional places, by Catmull-Rom splines."""
    d = np.abs(places[:, None] - np.arange(count))
    near, far = (1.5 * d - 2.5) * d**2 + 1, (2 - d) ** 2 * (1 - d) / 2
    return np.where(d < 1, near, far * (d < 2)).astype(np.float32)


TO_ROWS = _interpolation((ROWS / 2 + DOWN) / CELL, CELLS[0])
TO_COLS = _interpolation((COLS / 2 + ACROSS) / CELL, CELLS[1]).T.copy()


class Template:
    def __init__(self, crop: PlayerCrop) -> None:
        self._hog = Hog(*CELLS, CELL, TAPER)
        self._filter = RegularisedFilter(*CELLS, BODY, label_sigma=LABEL_SIGMA, penalty=PENALTY)
        self.match(crop)
        self._filter.learn(1)

    def match(self, crop: PlayerCrop) -> np.ndarray:
        """The response at each shift."""
        features = self._hog(crop.patch)
        colours = cv2.transform(cv2.LUT(crop.cells, LOGARITHM), TO_OPPONENT)
        colours -= np.array(cv2.mean(colours)[:3], np.float32)
        features[..., COLOUR_CHANNELS] = colours * self._hog.weights[..., None]
        return TO_ROWS @ self._filter.respond(features) @ TO_COLS

    def learn(self, shift: np.ndarray, trust: float) -> None:
        """Learn from the crop last matched."""
        if trust:
            self._filter.learn(RATE * trust, shift[0] / CELL, shift[1] / CELL)
