"""Somebody else's detections, from a table."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from touchline.analysis import lookalikes
from touchline.analysis.starts import whole_numbers
from touchline.analysis.when import frame_numbers
from touchline.core.box_tables import BoxTable, read_box_table
from touchline.core.boxes import has_area, intersect
from touchline.core.columns import first_of
from touchline.core.errors import InputError
from touchline.core.limits import MAX_BOXES
from touchline.footage.frames import Frames

SCORE = ("confidence", "conf", "score", "scores", "probability", "prob", "detconf", "detscore", "bboxconf")
OUTSIDE = 0.1  # the share of boxes beyond the picture from which they cannot be of this footage


@dataclass(frozen=True)
class Detections:
    """Called with a frame and its index, it gives that frame's rows of x, y, w, h and strength."""

    frames: np.ndarray  # in order, counted from 0
    rows: np.ndarray
    notes: list[str]

    def __call__(self, image: np.ndarray, index: int) -> np.ndarray:
        return self.rows[slice(*self.frames.searchsorted([index, index + 1]))]


def read_detections(path: Path, source: Frames, first: int = 0, stop: int | None = None) -> Detections:
    """Those of frames `first` up to `stop`. Ids are passed over, and the order of rows makes no difference."""
    given, notes = read_box_table(path, eight="mot"), list[str]()
    if (numbers := frame_numbers(given, source, notes)) is None:
        raise InputError(
            f"{path}: has no frames; give rows of frame,id,x,y,w,h,score as in MOT's det.txt, or name a column frame"
        )
    marked, is_box = given.ignored(), has_area(given.boxes)
    ignored = marked & ~marked.all()  # a column of zeros is one without scores
    rows = np.flatnonzero(is_box & ~ignored)
    unused = {
        "rows without a box": (~is_box).sum(),
        "rows marked to be ignored": ignored.sum(),
    }
    if not len(rows):
        raise InputError(f"{path}: no row has a box with a width and a height")
    frames = whole_numbers(path, "frame", numbers[rows], 1) - 1
    if stop is None and frames.max() >= source.count:
        raise InputError(
            f"{path}: has a box in frame {frames.max() + 1}, but the footage has {source.count} frames; "
            "if it is the right file, give --end"
        )
    lookalikes.check_picture(given, rows, source.size)
    lookalikes.refuse_centres(given)
    boxes = given.boxes[rows]
    if not given.has_header:
        lookalikes.check_corners(path, boxes, source.size, notes)
    is_inside = has_area(intersect(boxes, (0, 0, *source.size)))
    if (~is_inside).mean() > OUTSIDE:
        raise InputError(
            f"{path}: {(~is_inside).sum()} of its {len(rows)} boxes are outside the {source.size[0]}x{source.size[1]} "
            "frame, so they may be of another size of picture; scale them"
        )
    unused["boxes outside the picture"] = (~is_inside).sum()

    table = np.column_stack([frames, boxes, _strengths(_scores(given)[rows], frames)]).astype(np.float32)
    table = table[is_inside & (frames >= first) & (frames < (np.inf if stop is None else stop))]
    if not len(table):
        raise InputError(f"{path}: no box in frames {first + 1} to {'the end' if stop is None else stop}")
    table = table[np.lexsort(table.T[::-1])]
    is_last = np.append(
        (table[1:, :5] != table[:-1, :5]).any(axis=1), True
    )  # the strongest of a box's copies
    unused["rows that repeat another's box"] = (~is_last).sum()
    frames = table[is_last, 0].astype(int)
    if (counts := np.bincount(frames)).max() > MAX_BOXES:
        raise InputError(
            f"{path}: frame {counts.argmax() + 1} has {counts.max()} boxes; the limit is {MAX_BOXES}"
        )
    notes += [f"{path}: not used, {kind}: {count}" for kind, count in unused.items() if count]
    return Detections(frames, table[is_last, 1:], notes)


def _scores(given: BoxTable) -> np.ndarray:
    name = first_of(SCORE, given.table.names)
    return given.table.column(name) if name else np.full(len(given.boxes), np.nan)


def _strengths(scores: np.ndarray, frames: np.ndarray) -> np.ndarray:
    """Scores of any range as shares of a frame's usual best. A row without one counts as that good."""
    has_score = np.isfinite(scores)
    if not has_score.any():
        return np.ones(len(scores))
    scores = np.where(has_score, scores - min(scores[has_score].min(), 0), 0)
    best = np.zeros(frames.max() + 1)
    np.maximum.at(best, frames, scores)
    if not best.any():
        return np.ones(len(scores))
    return np.where(has_score, scores / np.median(best[best > 0]), 1).clip(max=1)
