"""Success, precision and the other one-pass measures, by the rules that a target carries."""

from typing import NamedTuple

import numpy as np

from touchline.benchmark.runs import Run
from touchline.core.boxes import centres, has_area, intersect, iou
from touchline.core.errors import InputError
from touchline.datasets.clip import Target
from touchline.datasets.rules import OVERLAPS, Rules, Share

DISTANCES = np.arange(51)  # px
LOST_BELOW = 0.1  # IoU


class Errors(NamedTuple):
    """A target's scored frames, pooled over its runs. An absent frame that counts as a miss is infinitely far."""

    rows: np.ndarray
    overlap: np.ndarray
    distance: np.ndarray
    relative: np.ndarray  # the distance, in the truth's width and height
    rules: Rules

    def success(self) -> np.ndarray:
        return self.curve("overlap", OVERLAPS)

    def precision(self) -> np.ndarray:
        return self.curve("distance", DISTANCES)

    def curve(self, of: str, thresholds: np.ndarray) -> np.ndarray:
        within = np.sort(getattr(self, of)).searchsorted(thresholds, "right")
        return (len(self.rows) - within if of == "overlap" else within) / len(self.rows)

    def share(self, share: Share) -> float:
        curve = self.curve(share.of, np.array(share.thresholds))
        return float(np.trapezoid(curve) / (len(curve) - 1) if share.trapezoid else curve.mean())

    def measures(self) -> dict[str, float]:
        present = self.overlap[~np.isinf(self.distance)]
        found = {name: self.share(share) for name, share in self.rules.shares.items()}
        found |= {"mean_iou": float(present.mean()), "lost": float((present < LOST_BELOW).mean())}
        return found | ({"ao": found["mean_iou"]} if "ao" in self.rules.measures else {})


def frame_errors(target: Target, runs: list[Run]) -> Errors:
    if target.withheld:
        raise InputError(f"{target.name}: its labels after the first are withheld, so it has no scores")
    if not (target.valid & target.scored).any():
        raise InputError(f"{target.name}: no row of the truth is a valid box")
    each = [_run_errors(target, run) for run in runs]
    rows, overlap, distance, relative = (np.concatenate(parts) for parts in zip(*each, strict=True))
    return Errors(rows, overlap, distance, relative, target.rules)


def _run_errors(target: Target, run: Run) -> tuple[np.ndarray, ...]:
    boxes, truth = compared(target, run)
    valid, scored = target.valid[run.row :], target.scored[run.row :]
    x, y = (centres(boxes) - centres(truth)).T
    with np.errstate(all="ignore"):  # where the truth has no box
        errors = np.array([iou(boxes, truth), x * x + y * y, (x / truth[:, 2]) ** 2 + (y / truth[:, 3]) ** 2])
    np.sqrt(errors[1:], out=errors[1:])
    errors[:, ~valid] = 0
    if target.absent is not None:
        errors[1:, target.absent[run.row :]] = np.inf
    rows = np.arange(run.row, len(target))
    return (rows, *errors) if scored.all() else (rows[scored], *errors[:, scored])


def compared(target: Target, run: Run) -> tuple[np.ndarray, np.ndarray]:
    """A run's boxes and the truth from its start, as the rules have them. The first box is the truth's."""
    # NumPy is several times as fast along a column that lies in one piece.
    rules, boxes, truth = (
        target.rules,
        np.array(run.boxes, order="F"),
        np.asfortranarray(target.truth[run.row :]),
    )
    boxes[0] = truth[0]
    if rules.holds:
        boxes = held(boxes)
    if rules.rounds:
        boxes, truth = boxes.round(), truth.round()
    if target.size and rules.outside != "kept":
        boxes, truth = (_inside(each, target.size, rules.outside == "moved") for each in (boxes, truth))
    return boxes, truth


def held(boxes: np.ndarray) -> np.ndarray:
    """A row that is NaN or has no area repeats the one before it."""
    is_box = has_area(boxes)
    return boxes if is_box.all() else boxes[np.maximum.accumulate(np.arange(len(boxes)) * is_box)]


def _inside(boxes: np.ndarray, size: tuple[int, int], moves: bool) -> np.ndarray:
    """GOT-10k's toolkit moves a box that sticks out at the left or top, and cuts it only at the other sides."""
    if moves:
        boxes = np.hstack([boxes[:, :2].clip(0, size), boxes[:, 2:]])
    return intersect(boxes, (0, 0, *size))
