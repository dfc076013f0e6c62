"""Whether a result is x, y, w, h at all. A run begins on the truth, which tells."""

from pathlib import Path

import numpy as np

from touchline.core.box_tables import FRACTIONS, are_fractions
from touchline.core.boxes import bounding_boxes, from_centres, has_area, iou
from touchline.core.errors import InputError, note

READINGS = {
    "x1,y1,x2,y2": bounding_boxes,
    "cx,cy,w,h": from_centres,
    "y,x,h,w": lambda rows: rows[:, [1, 0, 3, 2]],
    "y1,x1,y2,x2": lambda rows: bounding_boxes(rows)[:, [1, 0, 3, 2]],
}
SAME = 1.01  # px; toolkits differ by one in where they count from and in whether a far corner is inside
OPENING = 6  # rows in which any tracker is still near its target
ON_TARGET, OFF_TARGET = 0.7, 0.4  # mean IoU


def as_boxes(path: Path, rows: np.ndarray, truth: np.ndarray, has_header: bool) -> np.ndarray:
    """The rows as x, y, w, h. `truth` is in the same coordinates. A header settles what is only likely."""
    opening, truth = rows[: min(OPENING, len(truth))], truth[: min(OPENING, len(rows))]

    def begins_on_truth(boxes: np.ndarray, tolerance: float = SAME) -> bool:
        return bool((np.abs(boxes[0] - truth[0]) <= tolerance).all())

    def overlap(boxes: np.ndarray) -> float:
        return float(iou(boxes, truth)[1:].mean()) if len(truth) > 1 else 0.0

    if are_fractions(rows[1:]):
        raise InputError(f"{path}: its boxes after the first {FRACTIONS}")
    if not begins_on_truth(opening, 2 * SAME):
        for header, reading in READINGS.items():
            if begins_on_truth(reading(opening)) and overlap(reading(opening)) >= overlap(opening):
                note(f"{path}: read as {header}, since row 1 is the truth's first box written that way")
                return reading(rows)
        if (np.abs(opening[0] - bounding_boxes(truth)[0]) <= SAME).all():
            raise InputError(
                f"{path}: row 1 is the truth's first row read as corners; give the truth the header x1,y1,x2,y2"
            )
    could_be_corners = not has_header and (opening[1:, 2:] > opening[1:, :2]).all()
    if could_be_corners and overlap(bounding_boxes(opening)) > ON_TARGET and overlap(opening) < OFF_TARGET:
        raise InputError(
            f"{path}: its first rows fit the truth only as corners; add the header x1,y1,x2,y2 or x,y,w,h"
        )
    if (
        not begins_on_truth(opening)
        and has_area([opening[0], truth[0]]).all()
        and not iou(opening, truth).any()
    ):
        note(f"{path}: begins away from the truth, so it may be of another target or picture size")
    return rows
