"""What HOTA does not say of everyone's tracks: their teams, and whether their confidence means anything."""

import numpy as np
from scipy.stats import rankdata

from touchline.benchmark.many.counts import MATCH
from touchline.benchmark.many.overlaps import Overlaps


def true_ids(truth: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """Whom each row is on, or NaN. Both begin frame, id, x, y, w, h, and `rows` are in order of frames."""
    truth = truth[truth[:, 0].argsort(kind="stable")]
    overlaps, ids = Overlaps(truth, rows), np.full(len(rows), np.nan)
    chosen = overlaps.matched(overlaps.iou * (overlaps.iou >= MATCH))
    ids[overlaps.given[chosen]] = truth[overlaps.true[chosen], 1]
    return ids


def right_teams(sides: np.ndarray, teams: np.ndarray) -> float:
    """The share of players' rows that have their team, under the better pairing of A and B with their sides."""
    if not len(sides):
        return np.nan
    is_first = sides == sides[0]
    return max(np.mean(teams == np.where(is_first, *names)) for names in ("AB", "BA"))


def confidence_area(ids: np.ndarray, people: np.ndarray, confidences: np.ndarray) -> float:
    """The area under the ROC curve of the rows that are on their track's usual person, against those on another."""
    is_right = np.zeros(len(ids), bool)
    for identity in np.unique(ids):
        names, counts = np.unique(people[own := ids == identity], return_counts=True)
        is_right[own] = people[own] == names[counts.argmax()]
    right, wrong = is_right.sum(), (~is_right).sum()
    if not wrong:
        return np.nan
    return float((rankdata(confidences)[is_right].sum() - right * (right + 1) / 2) / (right * wrong))
