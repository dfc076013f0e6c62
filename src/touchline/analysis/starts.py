"""Where and when each track begins."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np

from touchline.analysis import lookalikes
from touchline.analysis.own_columns import Cells, is_own, own_columns
from touchline.analysis.when import TIME, frame_numbers
from touchline.core.box_tables import FRACTIONS, BoxTable, are_fractions, read_box_table
from touchline.core.boxes import Box, as_box
from touchline.core.cells import unguarded
from touchline.core.errors import InputError
from touchline.core.limits import MAX_BOXES
from touchline.footage.frames import Frames

IDS_LISTED = 20  # in one message


@dataclass(frozen=True)
class Start:
    """A target's box in the frame (counted from 0) where its track begins, or is corrected."""

    id: int
    frame: int
    box: Box
    cells: Cells = field(default_factory=dict, compare=False)  # of the user's own columns


class StartPlan(NamedTuple):
    """The starts, a note on each kind of row that is not among them, and the first id not spoken for."""

    starts: list[Start]
    notes: list[str]
    next_id: int


def plan_starts(
    path: Path | None, boxes: Iterable[Box], first: int, stop: int | None, source: Frames | None = None
) -> StartPlan:
    """The starts in a table, if there is one, and after them these boxes under the next free ids."""
    starts, notes, next_id = read_starts(path, first, stop, source) if path else StartPlan([], [], 1)
    typed = [Start(identity, first, as_box(box)) for identity, box in enumerate(boxes, start=next_id)]
    if any(are_fractions(np.array([start.box])) for start in typed):
        raise InputError(f"the numbers of a --box {FRACTIONS}")
    return StartPlan(starts + typed, notes, next_id + len(typed))


def read_starts(
    path: Path, first: int, stop: int | None = None, source: Frames | None = None, *, every_row: bool = False
) -> StartPlan:
    """The tracks that a table begins in frames `first` up to `stop` of `source`.

    A row without a frame number applies to `first`. An id's rows in consecutive frames are one start,
    unless `every_row` is wanted as it is written, even before `first`.
    """
    given = read_box_table(path, eight="refuse", keep=lambda name: name in TIME or is_own(name))
    notes: list[str] = []
    numbers = frame_numbers(given, source, notes)
    blank, ignored = np.isnan(given.boxes).all(axis=1), given.ignored()
    rows = np.flatnonzero(~blank & ~ignored)
    if not len(rows) and ignored.any():
        raise InputError(f"{path}: every row is marked to be ignored, as by 0 in MOT's seventh column")
    frames = (
        whole_numbers(path, "frame", np.full(len(rows), first + 1) if numbers is None else numbers[rows], 1)
        - 1
    )
    ids = whole_numbers(path, "id", np.full(len(rows), -1) if given.ids is None else given.ids[rows], -1)
    unnamed = ids < 0
    ids[unnamed] = ids.max(initial=0) + 1 + np.arange(unnamed.sum())

    early, late = frames < first, frames >= (np.inf if stop is None else stop)
    early &= not every_row
    if not (in_range := ~early & ~late).any():
        raise InputError(f"{path}: no box in frames {first + 1} to {'the end' if stop is None else stop}")
    lookalikes.refuse_detections(path, frames[in_range & unnamed], given.boxes[rows[in_range & unnamed]])
    if len(np.unique(ids[in_range])) > MAX_BOXES:
        raise InputError(f"{path}: more than the limit of {MAX_BOXES} targets")
    begun = _beginnings(path, ids, frames, np.flatnonzero(in_range))
    begun = np.flatnonzero(in_range) if every_row else begun
    boxes = given.boxes[rows[begun]]
    if source:
        lookalikes.check_picture(given, rows[begun], source.size)
    if given.ids is None:
        lookalikes.refuse_centres(given)
    if numbers is None and given.ids is None:
        lookalikes.check_one_frame(given, boxes, source, notes)
    if numbers is None:
        lookalikes.check_unknown_columns(given, notes)
    if source and not given.has_header and given.polygons is None:
        lookalikes.check_corners(path, boxes, source.size, notes)

    unused = {
        "rows before --start": _listed(np.setdiff1d(ids[early], ids[frames == first])),
        "rows from --end on": _listed(np.setdiff1d(ids[late], ids[frames == (stop or 0) - 1])),
        "rows without a box": blank.sum(),
        "rows marked to be ignored": (ignored & ~blank).sum(),
        "rows behind a #": given.table.commented,
        "rows that continue an id from the frame before": in_range.sum() - len(begun),
    }
    notes += [f"{path}: not used, {kind}: {which}" for kind, which in unused.items() if which]
    cells = _cells(given, rows, ids, begun, inherit=not every_row)
    starts = [
        Start(int(ids[i]), int(frames[i]), as_box(box), own)
        for i, box, own in zip(begun, boxes, cells, strict=True)
    ]
    return StartPlan(starts, notes, int(ids.max()) + 1)


def _cells(
    given: BoxTable, rows: np.ndarray, ids: np.ndarray, begun: np.ndarray, inherit: bool
) -> list[Cells]:
    """An empty cell inherits from the id's start before it, or else from the first of its rows that has one."""
    found: list[dict[str, str]] = [{} for _ in begun]
    for heading, texts in own_columns(given).items():
        pairs = zip(ids[::-1].tolist(), rows[::-1].tolist(), strict=True)
        latest = {identity: texts[row] for identity, row in pairs if texts[row]}
        for cells, identity, row in zip(found, ids[begun].tolist(), rows[begun].tolist(), strict=True):
            latest[identity] = texts[row] or (latest.get(identity, "") if inherit else "")
            cells[heading] = unguarded(latest[identity])
    return list(found)


def _beginnings(path: Path, ids: np.ndarray, frames: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """Those of `rows` that do not continue an id, by frame and then in the file's order."""
    rows = rows[np.lexsort((frames[rows], ids[rows]))]
    same_id, steps = np.diff(ids[rows]) == 0, np.diff(frames[rows])
    if len(twice := rows[1:][same_id & (steps == 0)]):
        raise InputError(
            f"{path}: id {ids[twice[0]]} has two boxes in frame {frames[twice[0]] + 1}; "
            "give each its own id, or its own number in a column named frame"
        )
    begun = rows[np.append(True, ~same_id | (steps > 1))]
    return begun[np.lexsort((begun, frames[begun]))]


def _listed(ids: np.ndarray) -> str:
    if not len(ids):
        return ""
    more = f" and {len(ids) - IDS_LISTED} more" if len(ids) > IDS_LISTED else ""
    return f"id{'s' * (len(ids) > 1)} {', '.join(map(str, ids[:IDS_LISTED]))}{more}"


def whole_numbers(path: Path, name: str, values: np.ndarray, lowest: int) -> np.ndarray:
    if lowest < 0:  # an empty cell, like MOT's -1, says that there is none
        values = np.where(np.isnan(values), lowest, values)
    valid = (values == values.round()) & (values >= lowest) & (values <= np.iinfo(np.int32).max)
    if not valid.all():
        found = "an empty cell" if np.isnan(bad := values[~valid][0]) else f"{bad:g}"
        raise InputError(
            f"{path}: a box's {name} must be a whole number from {max(lowest, 0)} up, not {found}"
        )
    return values.astype(int)
