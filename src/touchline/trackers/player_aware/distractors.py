"""The distractor-aware colour model: which pixels belong to the target, and not to its surround or rivals."""

import math

import cv2
import numpy as np

from touchline.core.boxes import Box, around
from touchline.trackers.parts.colour import box_means, colour_bins, histogram, likelihood_map, posterior
from touchline.trackers.parts.jit import kernel
from touchline.trackers.player_aware.grid import FrameGrid, cut
from touchline.trackers.player_aware.settings import PlayerSettings

DIAGONAL = 75  # px of the target in the window
SURROUND = 1.9  # × the target's sides
CANDIDATE_STEP = 0.25  # × the target's sides
MOST_CANDIDATES = 20  # in each direction
MOST_DISTRACTORS = 8


def colour_window(frame: np.ndarray, box: Box) -> FrameGrid:
    """Colour bins of the search region: the box, widened on every side by its longer side."""
    _, _, w, h = box
    zoom, margin = DIAGONAL / math.hypot(w, h), 2 * max(w, h)
    window = cut(frame, box, zoom, math.ceil((w + margin) * zoom), math.ceil((h + margin) * zoom))
    return window.holding(colour_bins(window.values))


@kernel
def other_peaks(scores: np.ndarray, xs: np.ndarray, ys: np.ndarray, box: Box, threshold: float) -> list[Box]:
    """Boxes on the peaks other than the target's, above `threshold` of the way from median to best score."""
    x, y, w, h = box
    floor = np.median(scores)
    least = floor + threshold * (scores.max() - floor)
    taken = [(x, y, w, h)]
    for index in np.argsort(-scores.ravel()):
        i, j = divmod(index, len(xs))
        if scores[i, j] <= least or len(taken) > MOST_DISTRACTORS:
            break
        left, top = xs[j] - w / 2, ys[i] - h / 2
        is_peak = scores[i, j] >= scores[max(i - 1, 0) : i + 2, max(j - 1, 0) : j + 2].max()
        for other in taken:
            is_peak &= abs(left - other[0]) > w / 2 or abs(top - other[1]) > h / 2
        if is_peak:
            taken.append((left, top, w, h))
    return taken[1:]


def box_and_ring(bins: FrameGrid, box: Box) -> tuple[np.ndarray, np.ndarray]:
    """Histograms of a box and of the ring around it."""
    x, y, w, h = local = bins.local(box)
    target = histogram(bins.values, local)
    return target, histogram(bins.values, around(x + w / 2, y + h / 2, SURROUND * w, SURROUND * h)) - target


def mean_likelihood(likelihood: FrameGrid, xs: np.ndarray, ys: np.ndarray, w: float, h: float) -> np.ndarray:
    """The colour response [y, x] for a w × h box at each centre."""
    integral, zoom = cv2.integral(likelihood.values, sdepth=cv2.CV_32F), likelihood.zoom
    return box_means(integral, likelihood.columns(xs), likelihood.rows(ys), w * zoom, h * zoom)


class ColourModel:
    """Running histograms of the target, its surround and its distractors."""

    def __init__(self, bins: FrameGrid, box: Box, settings: PlayerSettings) -> None:
        self.settings = settings
        self.first, self.surround = box_and_ring(bins, box)
        self.target = self.first.copy()
        self.rivals: np.ndarray | None = None
        self.distractors: list[Box] = []
        self.table = posterior(self.target, self.surround)
        self.main_colours = np.flatnonzero(self.first > self.surround)
        self.learn(bins, self.likelihood(bins, box), box)

    def likelihood(self, bins: FrameGrid, expected: Box) -> FrameGrid:
        """P(target | colour) of each pixel.

        A colour that is far commoner in the expected box than on the target is marked down as an occluder's.
        """
        table = self.table
        if self.settings.occluder_ratio:
            usual = self.settings.occluder_ratio * (self.target + 1)
            table = table * (usual / np.maximum(histogram(bins.values, bins.local(expected)), usual))
        return bins.holding(likelihood_map(bins.values, table))

    def similarity(self, bins: FrameGrid, box: Box) -> float:
        """How much of the first frame's main colours, those commoner in the box than around it, a box holds."""
        if not len(self.main_colours):
            return 1.0
        first, now = (
            counts[self.main_colours] / max(counts.sum(), 1)
            for counts in (self.first, histogram(bins.values, bins.local(box)))
        )
        return float(np.minimum(first, now).sum() / first.sum())

    def learn(self, bins: FrameGrid, likelihood: FrameGrid, box: Box) -> None:
        rate, anchor, weight = (
            self.settings.colour_rate,
            self.settings.anchor,
            self.settings.distractor_weight,
        )
        x, y, w, h = box
        self.distractors = self._find_distractors(likelihood, box) if weight else []
        self.crowded = any(abs(other[0] - x) < w and abs(other[1] - y) < h for other in self.distractors)
        if not self.crowded:
            target, surround = box_and_ring(bins, box)
            self.target += rate * (anchor * self.first + (1 - anchor) * target - self.target)
            self.surround += rate * (surround - self.surround)
        if self.distractors:
            rivals = np.mean([histogram(bins.values, bins.local(other)) for other in self.distractors], 0)
            self.rivals = rivals if self.rivals is None else self.rivals + rate * (rivals - self.rivals)
        self.table = posterior(self.target, self.surround)
        if self.rivals is not None:
            self.table += weight * (posterior(self.target, self.rivals) - self.table)

    def _find_distractors(self, likelihood: FrameGrid, box: Box) -> list[Box]:
        x, y, w, h = box
        xs, ys = (_candidates(start, side, max(w, h)) for start, side in ((x, w), (y, h)))
        scores = mean_likelihood(likelihood, xs, ys, w, h)
        return other_peaks(scores, xs, ys, box, self.settings.distractor_threshold)


def _candidates(start: float, side: float, reach: float) -> np.ndarray:
    """Centres along one axis, up to `reach` either side of the target's."""
    count = min(round(reach / (CANDIDATE_STEP * side)), MOST_CANDIDATES)
    return start + side / 2 + np.linspace(-reach, reach, 2 * count + 1)
