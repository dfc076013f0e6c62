"""The colours of a target against those of its surroundings."""

import math

import cv2
import numpy as np

from touchline.core.boxes import around
from touchline.trackers.parts.colour import BINS, box_means, colour_bins, histogram, likelihood_map

CORE = 0.8  # × the box's sides: the part that is taken to be target
UNSEEN = np.float32(0.5)  # px of background in every bin, so that a new colour is not the target's
SURROUND = 0.7  # weight of the wider box, against a target-sized one


class Palette:
    """Running histograms of a target that spans `target` px of the patches it is given."""

    def __init__(self, target: tuple[float, float]) -> None:
        self.target, self.margin = target, math.sqrt(target[0] * target[1])
        self.separation = 0.0  # mean likelihood on the target less that around it: 0 if colour tells nothing
        self._inside, self._outside, self._table = np.zeros((3, BINS), np.float32)

    def likelihood(self, patch: np.ndarray) -> np.ndarray:
        """P(target | colour) for each pixel of a uint8 patch."""
        return likelihood_map(colour_bins(patch), self._table)

    def response(self, likelihood: np.ndarray, places: np.ndarray) -> np.ndarray:
        """How far a box stands out from its surroundings, centred on each row and column in `places`."""
        (w, h), integral = self.target, cv2.integral(likelihood)
        wider = box_means(integral, places, places, w + self.margin, h + self.margin)
        return (box_means(integral, places, places, w, h) - SURROUND * wider) * self.separation

    def learn(self, patch: np.ndarray, x: float, y: float, rate: float) -> None:
        """Blend in a patch in which the target's centre is at (x, y)."""
        (w, h), margin, bins = self.target, self.margin, colour_bins(patch)
        core = histogram(bins, around(x, y, w * CORE, h * CORE))
        ring = histogram(bins, around(x, y, w + margin, h + margin)) - histogram(bins, around(x, y, w, h))
        # Both are scaled to the box's area, for an even prior.
        cv2.accumulateWeighted(core / CORE**2, self._inside, rate)
        cv2.accumulateWeighted(ring * (w * h / (margin * (w + h + margin))), self._outside, rate)
        np.divide(self._inside, self._inside + self._outside + UNSEEN, out=self._table)
        self.separation = max(0.0, float(self._table @ (self._inside - self._outside)) / (w * h))
