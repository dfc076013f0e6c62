"""Tells the target from others of its kind by colour, since the network rates any person or car highly."""

import math

import numpy as np

from touchline.core.boxes import around
from touchline.trackers.parts.colour import histogram

CORE = 0.75  # × a box's sides: where its own colours are counted
RING = 1.1, 2.0  # the same, between which those of its surroundings are
RATE = 0.03
FIRST_USUAL = 0.15  # distance from the model, before any has been seen
FLOOR = 0.01  # added to a distance, so that the ratios of a still picture stay near 1
SURPRISE = -0.3, 2.0  # its least and most


def signature(bins: np.ndarray, x: float, y: float, w: float, h: float) -> np.ndarray:
    """A box's share in each colour bin. Colours that also surround it count less, so a new background does too."""
    core, inner, outer = (histogram(bins, around(x, y, scale * w, scale * h)) for scale in (CORE, *RING))
    own = core * core / np.maximum(core + outer - inner, 1)
    return own / max(own.sum(), 1e-6)


class Identity:
    """A running signature, and how far the target's own usually lies from it."""

    def __init__(self, colours: np.ndarray) -> None:
        self._model, self._usual, self._weight = colours, FIRST_USUAL, 1.0

    def surprise(self, colours: np.ndarray) -> float:
        """The log of a signature's distance over the usual one."""
        return min(max(math.log(self._distance(colours) / self._usual), SURPRISE[0]), SURPRISE[1])

    def learn(self, colours: np.ndarray, share: float) -> None:
        """The usual distance starts as a plain mean, to forget its first guess."""
        self._weight += share
        self._usual += share * max(RATE, 1 / self._weight) * (self._distance(colours) - self._usual)
        self._model = self._model + share * RATE * (colours - self._model)

    def _distance(self, colours: np.ndarray) -> float:
        """One less the Bhattacharyya coefficient."""
        return 1 + FLOOR - float(np.sqrt(colours * self._model).sum())
