"""VOT's reset protocol: accuracy, failures and expected average overlap (EAO)."""

from typing import Any

import cv2
import numpy as np

from touchline.benchmark.runs import FAILED, STARTED, TRACKED, Run
from touchline.core.boxes import Box, iou
from touchline.datasets.clip import Target

RESTART_DELAY = 5  # frames from a failure to the restart
MEASURES = ("accuracy", "failures", "eao")
BURN_IN = 10  # frames that accuracy skips, counted from each start


def region_overlap(target: Target, row: int, box: Box) -> float:
    """IoU with the row's polygon where the labels have one, and otherwise with its box."""
    if target.polygons is None:
        return float(iou(box, target.truth[row]))
    x, y, w, h = box
    corners = np.array([(x, y), (x + w, y), (x + w, y + h), (x, y + h)], np.float32)
    polygon = cv2.convexHull(target.polygons[row].astype(np.float32))
    common = max(cv2.intersectConvexConvex(corners, polygon)[0], 0.0)
    return common / (w * h + cv2.contourArea(polygon) - common)


def overlaps(target: Target, run: Run) -> np.ndarray:
    """Overlap in each frame that was tracked and has a label; NaN elsewhere."""
    values = np.full(len(target), np.nan)
    for row in np.flatnonzero((run.states >= FAILED) & target.valid):
        values[row] = region_overlap(target, int(row), run.boxes[row])
    return values


def accuracy(values: np.ndarray, states: np.ndarray) -> float:
    """Mean overlap while tracking; NaN for a run that never outlasts its burn-in."""
    counts = (states == TRACKED) & ~np.isnan(values)
    for start in np.flatnonzero(states == STARTED):
        counts[start : start + BURN_IN] = False
    return float(values[counts].mean()) if counts.any() else np.nan


def expected_overlap(
    values: np.ndarray, states: np.ndarray, lengths: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """For each length, the sum of the pieces' average overlaps and the number of pieces that reach it.

    A piece runs from the frame after a start. One that fails is padded with zeros and so reaches every length.
    """
    sums, counts = np.zeros(len(lengths)), np.zeros(len(lengths))
    starts = np.flatnonzero(states == STARTED)
    for start, stop in zip(starts, [*starts[1:], len(states)], strict=True):
        piece = values[start:stop]
        running = np.concatenate([[0], np.cumsum(piece[~np.isnan(piece)])])
        reaches = (lengths < len(running)) | (states[start:stop] == FAILED).any()
        sums += reaches * running[np.minimum(lengths, len(running) - 1)] / lengths
        counts += reaches
    return sums, counts


def eao_range(targets: list[Target], given: list[int] | None) -> np.ndarray:
    """The lengths over which EAO averages: as given, both ends included, or the middle half of the targets'."""
    low, high = given or np.percentile([len(target) - 1 for target in targets], [25, 75]).astype(int)
    return np.arange(max(low, 1), high + 1)


def reset_row(target: Target, runs: list[Run], lengths: np.ndarray) -> dict[str, Any]:
    """The mean over repeated runs."""
    each = [(overlaps(target, run), run.states) for run in runs]
    accuracies = [found for run in each if not np.isnan(found := accuracy(*run))]
    sums, counts = np.mean([expected_overlap(*run, lengths) for run in each], axis=0)
    return {
        "accuracy": float(np.mean(accuracies)) if accuracies else np.nan,
        "failures": float(np.mean([(run.states == FAILED).sum() for run in runs])),
        "eao_sum": sums,
        "eao_count": counts,
    }
