"""Where something of the target's size is fenced off from its surroundings, whatever its colours and pose."""

import cv2
import numpy as np

from touchline.trackers.general.flood import NOISE, barrier
from touchline.trackers.general.surround import Surround

FULL_HEIGHT = 1.5  # × the mean barrier in the target's box, which it does not fill


class Salience:
    """`look` takes a patch, in which `response` then searches and from which `learn` learns."""

    def __init__(self, surround: Surround) -> None:
        self._surround, self._height = surround, 0.0
        self.separation = 0.0  # mean salience on the target less that around it: 0 if it does not stand out

    def look(self, small: np.ndarray) -> None:
        """`small` has half the sides of the patches that the surround is for."""
        self._fence = cv2.resize(barrier(small), None, fx=2, fy=2)

    def response(self, places: np.ndarray) -> np.ndarray:
        return self._surround.response(self._map(), places, places) * self.separation

    def learn(self, x: float, y: float, rate: float) -> None:
        """The target's centre was at (x, y)."""
        self._height += rate * (FULL_HEIGHT * self._surround.means(self._fence, x, y)[0] - self._height)
        inside, wider = self._surround.means(self._map(), x, y)
        self.separation += rate * (max(0.0, (inside - wider) / self._surround.ring_share) - self.separation)

    def _map(self) -> np.ndarray:
        return np.minimum(self._fence / (self._height + NOISE), 1)
