"""Average precision, as COCO defines it but over every recall, with no limit on a picture's detections."""

from collections.abc import Iterable

import numpy as np

from touchline.core.boxes import iou

OVERLAPS = np.linspace(0.5, 0.95, 10)
CONFIDENT = 0.4  # the score from which recall and precision are given


def summary(pictures: Iterable[tuple[np.ndarray, np.ndarray]]) -> dict[str, float]:
    """From each picture's detections and true boxes."""
    scores, matches, people = [], [], 0
    for found, truth in pictures:
        found = found[np.argsort(-found[:, 4], kind="stable")]
        scores.append(found[:, 4])
        matches.append(_matches(iou(found[:, None, :4], truth)))
        people += len(truth)
    ranked = np.concatenate(scores)
    hits = np.concatenate(matches)[np.argsort(-ranked, kind="stable")]
    precision = hits.cumsum(axis=0) / np.arange(1, len(hits) + 1)[:, None]
    averages = (np.maximum.accumulate(precision[::-1])[::-1] * hits).sum(axis=0) / people
    confident = hits[: (ranked >= CONFIDENT).sum(), 0]
    return {
        "pictures": len(scores),
        "people": people,
        "ap50": float(averages[0]),
        "ap75": float(averages[5]),
        "ap": float(averages.mean()),
        "recall": float(confident.sum() / people),
        "precision": float(confident.sum() / max(len(confident), 1)),
    }


def _matches(overlaps: np.ndarray) -> np.ndarray:
    """For each detection, best first, and each of `OVERLAPS`: whether it takes a person who is still free."""
    hits = np.zeros((len(overlaps), len(OVERLAPS)), bool)
    free = np.ones((len(OVERLAPS), overlaps.shape[1]), bool)
    for row in np.flatnonzero(overlaps.max(axis=1, initial=0) >= OVERLAPS[0]):
        offers = overlaps[row] * free
        hits[row] = offers.max(axis=1) >= OVERLAPS
        free[hits[row], offers.argmax(axis=1)[hits[row]]] = False
    return hits
