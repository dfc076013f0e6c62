"""The colours of a target against those of its surroundings."""

import math

import cv2
import numpy as np

from touchline.core.boxes import Box, around
from touchline.trackers.general.surround import Surround
from touchline.trackers.parts.colour import BINS, colour_bins, histogram, likelihood_map
from touchline.trackers.parts.pose import Pose, upright

CORE = 0.8  # × the box's sides: the part that is taken to be target
UNSEEN = np.float32(0.5)  # px of background in every bin, so that a new colour is not the target's
GROUND_HASTE = 4.0  # × the target's, since a moving target's surroundings change faster than it does
RARE = 10.0  # × the target's px of a colour; with so many in a scan, it counts half
TINY = np.finfo(np.float32).eps
SCAN_SIDE, SCAN_AREA = 6.0, 160 * 120  # px in a scan: the target's √area, and the most of the whole


class Palette:
    """Running histograms of a target, in patches for which `surround` is its size."""

    def __init__(self, surround: Surround) -> None:
        self._surround = surround
        self.separation = 0.0  # mean likelihood on the target less that around it: 0 if colour tells nothing
        self._inside, self._outside, self._table = np.zeros((3, BINS), np.float32)

    def likelihood(self, patch: np.ndarray) -> np.ndarray:
        """P(target | colour) for each pixel of a uint8 patch."""
        return likelihood_map(colour_bins(patch), self._table)

    def response(self, likelihood: np.ndarray, places: np.ndarray) -> np.ndarray:
        """How far a box stands out from its surroundings, centred on each row and column in `places`."""
        return self._surround.response(likelihood, places, places) * self.separation

    def scan(self, frame: np.ndarray, region: Box, pose: Pose, rank: int) -> Pose:
        """The pose, moved to where in a region it would stand out most (rank 0), or next most, and so on."""
        left, top, width, height = region
        step = max(pose.side / SCAN_SIDE, math.sqrt(width * height / SCAN_AREA))
        cols, rows = math.ceil(width / step), math.ceil(height / step)
        picture = upright(frame, Pose.of(region), (cols, rows), (cols, rows))
        surround = Surround(pose.box[2] / step, pose.box[3] / step)
        # The table knows only the target's old surroundings, so colours that abound here are discounted.
        bins, own = (
            colour_bins(picture),
            self._inside * (math.prod(surround.inner) / math.prod(self._surround.inner)),
        )
        table = self._table * own / (own + histogram(bins, (0.0, 0.0, 1.0 * cols, 1.0 * rows)) / RARE + TINY)
        scores = surround.response(likelihood_map(bins, table), np.arange(cols + 1.0), np.arange(rows + 1.0))
        w, h = map(int, surround.inner)
        for _ in range(rank + 1):
            x, y = cv2.minMaxLoc(scores)[3]
            scores[max(y - h, 0) : y + h + 1, max(x - w, 0) : x + w + 1] = -1
        return pose._replace(x=left + x * width / cols, y=top + y * height / rows)

    def learn(self, patch: np.ndarray, x: float, y: float, rate: float) -> None:
        """Blend in a patch in which the target's centre is at (x, y)."""
        (w, h), wider, bins = self._surround.inner, self._surround.outer, colour_bins(patch)
        core = histogram(bins, around(x, y, w * CORE, h * CORE))
        ring = histogram(bins, around(x, y, *wider)) - histogram(bins, around(x, y, w, h))
        # Both are scaled to the box's area, for an even prior.
        cv2.accumulateWeighted(core / CORE**2, self._inside, rate)
        ring *= 1 / self._surround.ring_share - 1
        cv2.accumulateWeighted(ring, self._outside, min(1.0, rate * GROUND_HASTE))
        np.divide(self._inside, self._inside + self._outside + UNSEEN, out=self._table)
        self.separation = max(0.0, float(self._table @ (self._inside - self._outside)) / (w * h))
