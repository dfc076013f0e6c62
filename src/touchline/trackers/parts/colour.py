"""Colour histograms, and the likelihood maps made from them."""

import numpy as np

from touchline.core.boxes import Box
from touchline.trackers.parts.jit import kernel

LEVEL_BITS = 4  # 16 levels a channel
BINS = 1 << 3 * LEVEL_BITS


def colour_bins(patch: np.ndarray) -> np.ndarray:
    """The histogram bin of each pixel of a uint8 BGR or grey patch."""
    return _colour_bins(np.atleast_3d(patch))


@kernel
def _colour_bins(patch: np.ndarray) -> np.ndarray:
    rows, cols, channels = patch.shape
    bins = np.empty((rows, cols), np.uint16)
    drop, middle, last = 8 - LEVEL_BITS, channels // 2, channels - 1
    for y in range(rows):
        for x in range(cols):
            blue, green, red = patch[y, x, 0] >> drop, patch[y, x, middle] >> drop, patch[y, x, last] >> drop
            bins[y, x] = (blue << 2 * LEVEL_BITS) | (green << LEVEL_BITS) | red
    return bins


@kernel
def _span(start: float, length: float, limit: int) -> tuple[int, int]:
    """The whole pixels of an interval that lie in [0, limit)."""
    return min(max(round(start), 0), limit), min(max(round(start + length), 0), limit)


@kernel
def histogram(bins: np.ndarray, box: Box) -> np.ndarray:
    """How many pixels of each bin lie in a box, which may reach outside the patch."""
    counts = np.zeros(BINS, np.float32)
    left, right = _span(box[0], box[2], bins.shape[1])
    top, bottom = _span(box[1], box[3], bins.shape[0])
    for y in range(top, bottom):
        for x in range(left, right):
            counts[bins[y, x]] += 1
    return counts


@kernel
def posterior(target: np.ndarray, other: np.ndarray) -> np.ndarray:
    """P(target | colour) by Bayes' rule from two pixel counts. An unseen colour gets one half."""
    return (target + np.float32(1)) / (target + other + np.float32(2))


@kernel
def likelihood_map(bins: np.ndarray, table: np.ndarray) -> np.ndarray:
    """Each pixel's entry in a table of BINS values."""
    values = np.empty(bins.shape, np.float32)
    for y in range(bins.shape[0]):
        for x in range(bins.shape[1]):
            values[y, x] = table[bins[y, x]]
    return values


@kernel
def box_means(integral: np.ndarray, xs: np.ndarray, ys: np.ndarray, w: float, h: float) -> np.ndarray:
    """The mean over a w x h box centred at each (ys[i], xs[j]), from `cv2.integral`. Outside counts as 0."""
    means = np.empty((len(ys), len(xs)), np.float32)
    w, h = max(round(w), 1), max(round(h), 1)
    columns = [_span(float(round(x - w / 2)), w, integral.shape[1] - 1) for x in xs]
    for i, y in enumerate(ys):
        top, bottom = _span(float(round(y - h / 2)), h, integral.shape[0] - 1)
        for j, (left, right) in enumerate(columns):
            rows = integral[bottom, right] - integral[top, right]
            means[i, j] = (rows - integral[bottom, left] + integral[top, left]) / (w * h)
    return means
