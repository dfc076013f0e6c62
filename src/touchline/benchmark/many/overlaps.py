"""Which true and reported boxes overlap in each frame, and how they are best paired."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.optimize import linear_sum_assignment

from touchline.core.boxes import iou

REACH = 2**20  # px either side of 0; a frame's boxes are ordered along x within it
EPS = float(np.finfo(float).eps)  # TrackEval's allowance at its thresholds


class Frame(NamedTuple):
    """The overlapping pairs of one frame."""

    pairs: slice
    rows: np.ndarray  # of each pair, among the frame's true boxes
    columns: np.ndarray
    shape: tuple[int, int]

    def assign(self, weights: np.ndarray) -> np.ndarray:
        """Which pairs make the heaviest one-to-one matching. The whole matrix breaks ties as TrackEval does."""
        matrix, partner = np.zeros(self.shape), np.full(self.shape[0], -1)
        matrix[self.rows, self.columns] = -weights
        rows, columns = linear_sum_assignment(matrix)
        partner[rows] = columns
        return (partner[self.rows] == self.columns) & (weights > 0)


class Overlaps:
    """Of two arrays of frame, id, x, y, w, h, each in order of frames. Memory grows with the pairs that touch."""

    def __init__(self, truth: np.ndarray, results: np.ndarray) -> None:
        true, given = _side_by_side(truth, results)
        overlap = iou(truth[true, 2:6], results[given, 2:6])
        self.true, self.given, self.iou = true[overlap > 0], given[overlap > 0], overlap[overlap > 0]
        self._numbers = truth[:, 0], results[:, 0]

    def frames(self) -> Iterator[Frame]:
        """Every frame that has both true and reported boxes."""
        shared = np.intersect1d(*self._numbers)
        spans = [each.searchsorted(shared, side) for each in self._numbers for side in ("left", "right")]
        spans += [self.true.searchsorted(rows) for rows in spans[:2]]
        for top, bottom, left, right, first, stop in np.transpose(spans).tolist():
            pairs = slice(first, stop)
            yield Frame(pairs, self.true[pairs] - top, self.given[pairs] - left, (bottom - top, right - left))

    def matched(self, weights: np.ndarray) -> np.ndarray:
        """Which pairs are in their frame's heaviest matching."""
        chosen = np.zeros(len(weights), bool)
        for frame in self.frames():
            chosen[frame.pairs] = frame.assign(weights[frame.pairs])
        return chosen


def _side_by_side(truth: np.ndarray, results: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The rows of every pair in one frame whose spans along x may meet, in order of the truth's rows."""
    (low, high), (left, right) = _edges(truth), _edges(results)
    order = left.argsort(kind="stable")
    first = np.maximum.accumulate(right[order]).searchsorted(low, "left")
    counts = (left[order].searchsorted(high, "right") - first).clip(0)
    true = np.repeat(np.arange(len(truth)), counts)
    return true, order[np.arange(len(true)) + (first + counts - counts.cumsum())[true]]


def _edges(rows: np.ndarray) -> np.ndarray:
    """Left and right edges on one line, along which the frames follow each other."""
    edges = np.array([rows[:, 2], rows[:, 2] + rows[:, 4]]).clip(-REACH, REACH)
    return edges + 4 * REACH * rows[:, 0]
