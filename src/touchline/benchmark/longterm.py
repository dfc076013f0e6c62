"""VOT's long-term measures: tracking precision, recall and their F-score, over thresholds of confidence."""

import numpy as np

from touchline.benchmark.curves import compared
from touchline.benchmark.runs import Run
from touchline.core.boxes import iou
from touchline.datasets.clip import Target

THRESHOLDS = 100


def confidences(run: Run) -> np.ndarray:
    """A run that gives none is sure of every box. The first frame is no prediction, and has 0."""
    values = np.where(np.isnan(run.confidence[1:]).all(), np.isfinite(run.boxes[:, 0]), run.confidence)
    values[0] = 0
    return np.nan_to_num(values)


def thresholds(runs: list[Run]) -> np.ndarray:
    """From infinity down, evenly spaced in rank among all of a tracker's confidences, as VOT's toolkit has them."""
    values = np.sort(np.concatenate([confidences(run) for run in runs]))[::-1]
    count = THRESHOLDS - 2
    step = len(values) // count
    ranks = np.linspace(step, len(values) - max(step, 1), count).round().astype(int)
    return np.array([np.inf, *values[ranks], -np.inf])


def curves(target: Target, runs: list[Run], levels: np.ndarray) -> dict[str, np.ndarray]:
    """At each threshold, the mean over the runs. With no frame above it, precision is 1."""
    precision, recall = np.zeros((2, len(levels)))
    for run in runs:
        valid = target.valid[run.row :]
        chosen = confidences(run) >= levels[:, None]
        total, count = chosen[:, 1:] @ (iou(*compared(target, run)) * valid)[1:], chosen.sum(axis=1)
        precision += np.where(count, total / count.clip(1), 1)
        recall += total / valid.sum()
    return {"tracking_precision_curve": precision / len(runs), "tracking_recall_curve": recall / len(runs)}
