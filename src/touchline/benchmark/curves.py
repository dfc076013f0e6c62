"""Success and precision by the rules of OTB's original toolkit."""

from typing import NamedTuple

import numpy as np

from touchline.benchmark.runs import Run
from touchline.core.boxes import centres, has_area, iou
from touchline.core.errors import InputError
from touchline.datasets.clip import Target

OVERLAPS = np.arange(21) / 20
DISTANCES = np.arange(51)  # px
PRECISION_AT = 20  # px
LOST_BELOW = 0.1  # IoU


class Errors(NamedTuple):
    """A target's scored frames, pooled over its runs."""

    rows: np.ndarray
    overlap: np.ndarray
    distance: np.ndarray

    def success(self) -> np.ndarray:
        return (self.overlap[:, None] > OVERLAPS).mean(axis=0)

    def precision(self) -> np.ndarray:
        return (self.distance[:, None] <= DISTANCES).mean(axis=0)

    def measures(self) -> dict[str, float]:
        return {
            "precision": float((self.distance <= PRECISION_AT).mean()),
            "auc": float(self.success().mean()),
            "mean_iou": float(self.overlap.mean()),
            "lost": float((self.overlap < LOST_BELOW).mean()),
        }


def frame_errors(target: Target, runs: list[Run]) -> Errors:
    if not target.valid.any():
        raise InputError(f"{target.name}: no row of the truth is a valid box")
    rows = np.concatenate([np.arange(run.row, len(target)) for run in runs])
    boxes = np.concatenate([_repaired(run.boxes, target.truth[run.row]) for run in runs])
    truth, valid, scored = target.truth[rows], target.valid[rows], target.scored[rows]
    overlap = np.where(valid, iou(boxes, truth), 0)
    distance = np.where(valid, np.hypot(*(centres(boxes) - centres(truth)).T), 0)
    return Errors(rows[scored], overlap[scored], distance[scored])


def _repaired(boxes: np.ndarray, first_truth: np.ndarray) -> np.ndarray:
    """A row that is NaN or has no area repeats the one before it, and the first row is the truth."""
    boxes = np.vstack([first_truth, boxes[1:]])
    return boxes[np.maximum.accumulate(np.arange(len(boxes)) * has_area(boxes))]
