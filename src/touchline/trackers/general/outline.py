"""The edges of a target that stands out from its surroundings, by segmentation.

A pixel belongs to the target if it has the target's colours, is fenced off from the patch's border, and is joined
to the box's middle. An edge counts for as much as it is crisp, and as the same method found it in the first frame.
"""

import cv2
import numpy as np

from touchline.trackers.general.flood import NOISE, barrier, flood
from touchline.trackers.parts.colour import BINS, colour_bins
from touchline.trackers.parts.jit import kernel
from touchline.trackers.parts.pose import Pose, upright

SIDE, REACH = 64, 14  # px of the patch, and from its middle to an edge of the box
GAP = 1.3  # × the box; the background is counted beyond this
TARGET_RATE, GROUND_RATE = 0.015, 0.15
FIRST_SHARE = 0.5  # of the first frame in the target's colours
GROUND_ODDS = 2.0  # against a pixel being the target's, before its colour is seen
UNSEEN = 1 / 4000  # share of either histogram in every bin
LEVELS = np.linspace(0.2, 0.6, 5)  # × the target's typical value, at which the edges are read
TYPICAL = 0.85  # that value's quantile within the box
MARGIN = 0.5  # px that people leave around a target
CALIBRATION = 0.7  # share of an edge's first error that is taken to last
MEMORY = 0.5  # share of the last correction from which the next one starts
MOST_INWARD = -0.9  # of the way to the middle, so that the box keeps an area

# Each of these halves an edge's weight. They are shares of the distance from the middle to the edge.
BLUR = 0.2  # between the lowest and the highest level
FIRST_ERROR = 0.38  # of that edge in the first frame
FIRST_MEAN_ERROR = 0.2  # of all four

_axis = np.abs(np.arange(SIDE) - (SIDE - 1) / 2) / REACH
_radius = np.hypot(_axis[:, None], _axis)
INSIDE = np.maximum(1 - _radius**2, 0).astype(np.float32)
OUTSIDE = (np.maximum(_axis[:, None], _axis) > GAP).astype(np.float32)
BODY, MIDDLE = (255 * (_radius < share).astype(np.uint8) for share in (0.8, 0.6))


class Outline:
    """`refine` corrects a box, and `learn`, called next, updates the target's colours from it."""

    def __init__(self, frame: np.ndarray, pose: Pose) -> None:
        self._recent, self._ground = np.zeros((2, BINS), np.float32)
        self._first, self._change = self._recent, np.zeros(4)
        patch = self._look(frame, pose, 1.0)
        _blend(self._first, self._bins, INSIDE, 1.0)
        _blend(self._first, self._bins, INSIDE * self._weigh(), 1.0)
        self._recent = self._first.copy()
        self._errors = errors = self._edges(patch)[0] - 1
        self._doubt = 1 + (errors / FIRST_ERROR) ** 2 + (np.abs(errors).mean() / FIRST_MEAN_ERROR) ** 4

    def refine(self, frame: np.ndarray, pose: Pose) -> Pose:
        """The upright box around a pose, with each edge moved towards the target's."""
        box = Pose.of(pose.box)
        start = _moved(box, MEMORY * self._change)
        edges, blur = self._edges(self._look(frame, start, GROUND_RATE))
        steps = (edges - 1 - CALIBRATION * self._errors) / (self._doubt + (blur / BLUR) ** 2)
        self._change = MEMORY * self._change + steps * np.repeat((start.w / box.w, start.h / box.h), 2)
        self._change = np.maximum(self._change, MOST_INWARD)
        return _moved(box, self._change)

    def learn(self, share: float) -> None:
        """Pixels count by how likely they were, so that background inside the box stays background."""
        _blend(self._recent, self._bins, INSIDE * self._likelihood, share * TARGET_RATE)

    def _look(self, frame: np.ndarray, pose: Pose, rate: float) -> np.ndarray:
        patch = upright(frame, pose, (2 * REACH, 2 * REACH), (SIDE, SIDE))
        self._bins = colour_bins(patch)
        _blend(self._ground, self._bins, OUTSIDE, rate)
        return patch

    def _weigh(self) -> np.ndarray:
        self._likelihood = _likelihood(self._bins, self._recent, self._first, self._ground)
        return self._likelihood

    def _edges(self, patch: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Left, right, top and bottom as multiples of the box's, and the blur of each."""
        fence = barrier(patch)
        fenced = np.minimum(fence / (cv2.mean(fence, BODY)[0] + NOISE), 1)
        reaches = _reaches(flood(cv2.convertScaleAbs(fenced * self._weigh(), alpha=255), MIDDLE))
        return (reaches[1:-1].mean(axis=0) + MARGIN) / REACH, (reaches[0] - reaches[-1]) / REACH


def _moved(box: Pose, change: np.ndarray) -> Pose:
    """With its left, right, top and bottom moved outwards by shares of their distance from the middle."""
    left, right, top, bottom = ((1 + change) / 2).tolist()
    x, y, w, h, _ = box.shifted((right - left) / 2, (bottom - top) / 2)
    return Pose(x, y, w * (left + right), h * (top + bottom))


@kernel
def _blend(histogram: np.ndarray, bins: np.ndarray, weights: np.ndarray, rate: float) -> None:
    gain = np.float32(rate / weights.sum())
    histogram *= np.float32(1 - rate)
    for y in range(SIDE):
        for x in range(SIDE):
            histogram[bins[y, x]] += gain * weights[y, x]


@kernel
def _likelihood(bins: np.ndarray, recent: np.ndarray, first: np.ndarray, ground: np.ndarray) -> np.ndarray:
    values = np.empty(bins.shape, np.float32)
    for y in range(SIDE):
        for x in range(SIDE):
            at = bins[y, x]
            target = FIRST_SHARE * first[at] + (1 - FIRST_SHARE) * recent[at] + UNSEEN
            values[y, x] = target / (target + GROUND_ODDS * ground[at] + UNSEEN)
    return values


@kernel
def _reaches(mask: np.ndarray) -> np.ndarray:
    """For each level, how many px the mask reaches to the left, right, top and bottom of the middle."""
    half, peaks, counts = SIDE // 2, np.zeros((2, SIDE), np.uint8), np.zeros(256, np.int64)
    for y in range(SIDE):
        for x in range(SIDE):
            peaks[0, x], peaks[1, y] = max(peaks[0, x], mask[y, x]), max(peaks[1, y], mask[y, x])
    for y in range(half - REACH, half + REACH):
        for x in range(half - REACH, half + REACH):
            counts[mask[y, x]] += 1
    typical, below = 0, counts[0]
    while below < TYPICAL * 4 * REACH**2:
        typical += 1
        below += counts[typical]
    reaches, step = np.zeros((len(LEVELS), 4)), LEVELS[1] - LEVELS[0]
    for side in range(4):
        peak = 0.0
        for inward in range(half):
            peak = max(peak, peaks[side // 2, SIDE - 1 - inward if side % 2 else inward] / (typical + 1))
            for k in range(len(LEVELS)):
                reaches[k, side] += min(max((peak - LEVELS[k]) / step + 0.5, 0.0), 1.0)
    return reaches
