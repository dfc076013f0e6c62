"""HOTA (Luiten et al. 2021), IDF1 (Ristani et al. 2016) and MOTA (Bernardin and Stiefelhagen 2008).

Each comes from counts that add up over sequences, which is how TrackEval combines them.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import linear_sum_assignment

from touchline.benchmark.many.overlaps import EPS, Overlaps
from touchline.core.errors import InputError
from touchline.datasets.mot import DISTRACTOR, SCORED

ALPHAS = np.arange(0.05, 0.99, 0.05)  # the IoU thresholds that HOTA averages over
MATCH = 0.5  # the IoU threshold of IDF1 and MOTA
CONTINUES = 1000  # outweighs any overlap, so that MOTA keeps the previous frame's pairs
ERRORS = {"misses": "misses", "false_positives": "false positives", "switches": "id switches"}


class Counts(NamedTuple):
    """The last two have an entry for each of ALPHAS. All may have leading axes."""

    true_boxes: np.ndarray
    given_boxes: np.ndarray
    matches: np.ndarray
    switches: np.ndarray
    identified: np.ndarray
    detected: np.ndarray
    associated: np.ndarray

    @classmethod
    def stack(cls, sequences: Iterable["Counts"]) -> "Counts":
        return cls(*map(np.array, zip(*sequences, strict=True)))

    def total(self, weights: np.ndarray | None = None) -> "Counts":
        """Of stacked sequences; with `weights`, once for each of its rows."""
        return Counts(*(each.sum(axis=0) if weights is None else weights @ each for each in self))

    def by_threshold(self) -> dict[str, np.ndarray]:
        boxes = np.asarray(self.true_boxes + self.given_boxes)[..., None]
        detection = self.detected / np.maximum(boxes - self.detected, 1)
        association = self.associated / np.maximum(self.detected, 1)
        return {"hota": np.sqrt(detection * association), "deta": detection, "assa": association}

    def measures(self) -> dict[str, np.ndarray]:
        """The five measures, where 1 is perfect, and then MOTA's three kinds of error."""
        false_positives = self.given_boxes - self.matches
        return {name: values.mean(axis=-1) for name, values in self.by_threshold().items()} | {
            "idf1": 2 * self.identified / np.maximum(self.true_boxes + self.given_boxes, 1),
            "mota": (self.matches - false_positives - self.switches) / np.maximum(self.true_boxes, 1),
            "misses": self.true_boxes - self.matches,
            "false_positives": false_positives,
            "switches": self.switches,
        }

    def scores(self) -> dict[str, float]:
        return {name: value.item() for name, value in self.measures().items()}


def score_tracks(truth: ArrayLike, results: ArrayLike) -> dict[str, float]:
    """The scores of one sequence, from two tables whose rows begin frame, id, x, y, w, h."""
    return count(truth, results).scores()


def count(truth: ArrayLike, results: ArrayLike, roles: np.ndarray | None = None) -> Counts:
    """`roles` says how each row of the truth counts, as in datasets/mot.py; by default all are scored."""
    (truth, order), (results, _) = _by_frame(truth, "truth"), _by_frame(results, "results")
    if roles is not None:
        results, truth = _without_distractors(truth, results, roles[order]), truth[roles[order] == SCORED]
    overlaps = Overlaps(truth, results)
    links = Links.of(overlaps, truth[:, 1], results[:, 1])
    totals = len(truth), len(results), *_clear(overlaps, links), _identified(overlaps, links)
    return Counts(*map(np.asarray, (*totals, *_hota(overlaps, links))))


def _by_frame(table: ArrayLike, name: str) -> tuple[np.ndarray, np.ndarray]:
    rows = np.asarray(table, float) if np.size(table) else np.empty((0, 6))
    if rows.ndim != 2 or rows.shape[1] < 6 or not np.isfinite(rows[:, :6]).all():
        raise InputError(f"the {name} must be rows that begin with six numbers: frame, id, x, y, w, h")
    keys = rows[np.lexsort((rows[:, 1], rows[:, 0])), :2]
    if len(twice := keys[1:][(keys[1:] == keys[:-1]).all(axis=1)]):
        raise InputError(f"frame {twice[0, 0]:g} of the {name} has two boxes for id {twice[0, 1]:g}")
    order = rows[:, 0].argsort(kind="stable")
    rows = rows[order, :6]
    # Sizes as differences of corners round as TrackEval's do, which decides an IoU that is on a threshold.
    rows[:, 4:] = (rows[:, 2:4] + rows[:, 4:]) - rows[:, 2:4]
    return rows, order


def _without_distractors(truth: np.ndarray, results: np.ndarray, roles: np.ndarray) -> np.ndarray:
    """A box that is matched with a distractor, among all the true boxes, is neither right nor wrong."""
    if DISTRACTOR not in roles:
        return results
    overlaps = Overlaps(truth, results)
    chosen = overlaps.matched(overlaps.iou * (overlaps.iou >= MATCH - EPS))
    return np.delete(results, overlaps.given[chosen & (roles[overlaps.true] == DISTRACTOR)], axis=0)


class Links(NamedTuple):
    """The pairs of a true and a reported id whose boxes ever overlap. Ids are renumbered from 0."""

    of_pair: np.ndarray  # the link of each overlapping pair of boxes
    true: np.ndarray
    given: np.ndarray
    boxes: np.ndarray  # that the two ids have between them

    @classmethod
    def of(cls, overlaps: Overlaps, true_ids: np.ndarray, given_ids: np.ndarray) -> "Links":
        _, true, true_boxes = np.unique(true_ids, return_inverse=True, return_counts=True)
        _, given, given_boxes = np.unique(given_ids, return_inverse=True, return_counts=True)
        width = max(len(given_boxes), 1)
        codes, of_pair = np.unique(true[overlaps.true] * width + given[overlaps.given], return_inverse=True)
        true, given = np.divmod(codes, width)
        return cls(of_pair, true, given, true_boxes[true] + given_boxes[given])

    def sums(self, values: np.ndarray) -> np.ndarray:
        return np.bincount(self.of_pair, values, len(self.boxes))


def _hota(overlaps: Overlaps, links: Links) -> tuple[np.ndarray, np.ndarray]:
    """At each threshold, the number of matches and the sum of their association scores."""
    true, given, overlap = overlaps.true, overlaps.given, overlaps.iou
    rivals = np.bincount(given, overlap)[given] + np.bincount(true, overlap)[true] - overlap
    together = links.sums(overlap / np.maximum(rivals, EPS))
    alignment = together / (links.boxes - together)
    chosen = overlaps.matched(alignment[links.of_pair] * overlap)
    hits = np.array([links.sums(chosen & (overlap >= alpha - EPS)) for alpha in ALPHAS])
    return hits.sum(axis=1), (hits * hits / (links.boxes - hits)).sum(axis=1)


def _clear(overlaps: Overlaps, links: Links) -> tuple[int, int]:
    """MOTA's matches, and how often a true id's partner differs from its last."""
    is_close, chosen = overlaps.iou >= MATCH - EPS, np.zeros(len(overlaps.iou), bool)
    last_step = np.full(len(links.boxes), -1)
    for step, frame in enumerate(overlaps.frames(), start=1):
        here = links.of_pair[frame.pairs]
        weights = CONTINUES * (last_step[here] == step - 1) + overlaps.iou[frame.pairs]
        chosen[frame.pairs] = frame.assign(weights * is_close[frame.pairs])
        last_step[here[chosen[frame.pairs]]] = step
    used = links.of_pair[chosen]
    used = used[links.true[used].argsort(kind="stable")]
    return len(used), int(((np.diff(used) != 0) & (np.diff(links.true[used]) == 0)).sum())


def _identified(overlaps: Overlaps, links: Links) -> int:
    """The most matches that remain when each id has one partner for the whole sequence."""
    shared = links.sums(overlaps.iou >= MATCH)
    (true, rows), (given, columns) = (
        np.unique(ids[shared > 0], return_inverse=True) for ids in (links.true, links.given)
    )
    matrix = np.zeros((len(true), len(given)))
    matrix[rows, columns] = shared[shared > 0]
    return int(matrix[linear_sum_assignment(matrix, maximize=True)].sum())
