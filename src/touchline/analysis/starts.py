"""Where and when each track begins."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from touchline.analysis.columns import named
from touchline.core.boxes import Box, as_box
from touchline.core.errors import InputError
from touchline.core.limits import MAX_BOXES
from touchline.core.tables import Table, read_table

IDS_LISTED = 20  # in one message


@dataclass(frozen=True)
class Start:
    """A target's box in the frame (counted from 0) where its track begins."""

    id: int
    frame: int
    box: Box


class StartPlan(NamedTuple):
    """The starts, a note on each kind of row that is not among them, and the first id not spoken for."""

    starts: list[Start]
    notes: list[str]
    next_id: int


def plan_starts(path: Path | None, boxes: Iterable[Box], first: int, stop: int | None) -> StartPlan:
    """The starts in a table, if there is one, and after them these boxes under the next free ids."""
    starts, notes, next_id = read_starts(path, first, stop) if path else StartPlan([], [], 1)
    typed = [Start(identity, first, as_box(box)) for identity, box in enumerate(boxes, start=next_id)]
    return StartPlan(starts + typed, notes, next_id + len(typed))


def read_starts(path: Path, first: int, stop: int | None = None) -> StartPlan:
    """The tracks that a table begins in frames `first` up to `stop`.

    A row without a frame number applies to `first`. An id's rows in consecutive frames are one start.
    """
    table = named(read_table(path))
    given = ~np.isnan(table.boxes()).all(axis=1)
    table = Table(path, table.names, table.rows[given])
    boxes = table.boxes()
    frames = _whole_numbers(table, "frame", lowest=1, default=np.full(len(boxes), first + 1)) - 1
    ids = _whole_numbers(table, "id", lowest=-1, default=np.full(len(boxes), -1))
    unnamed = ids < 0  # MOT's detections have no ids
    ids[unnamed] = ids.max(initial=0) + 1 + np.arange(unnamed.sum())

    early, late = frames < first, frames >= (np.inf if stop is None else stop)
    in_range = np.flatnonzero(~early & ~late)
    if not len(in_range):
        raise InputError(f"{path}: no box in frames {first + 1} to {'the end' if stop is None else stop}")
    if len(np.unique(ids[in_range])) > MAX_BOXES:
        raise InputError(f"{path}: more than the limit of {MAX_BOXES} targets")
    starts, latest = [], dict[int, int]()
    for row in in_range[np.argsort(frames[in_range], kind="stable")]:
        identity, frame = int(ids[row]), int(frames[row])
        if latest.get(identity) == frame:
            raise InputError(f"{path}: id {identity} has two boxes in frame {frame + 1}")
        if latest.get(identity) != frame - 1:
            starts.append(Start(identity, frame, as_box(boxes[row])))
        latest[identity] = frame

    unused = {
        "rows before --start": _listed(np.setdiff1d(ids[early], ids[frames == first])),
        "rows from --end on": _listed(np.setdiff1d(ids[late], ids[frames == (stop or 0) - 1])),
        "rows without a box": (~given).sum(),
        "rows that continue an id from the frame before": len(in_range) - len(starts),
    }
    notes = [f"{path}: not used, {kind}: {which}" for kind, which in unused.items() if which]
    return StartPlan(starts, notes, int(ids.max()) + 1)


def _listed(ids: np.ndarray) -> str:
    if not len(ids):
        return ""
    more = f" and {len(ids) - IDS_LISTED} more" if len(ids) > IDS_LISTED else ""
    return f"id{'s' * (len(ids) > 1)} {', '.join(map(str, ids[:IDS_LISTED]))}{more}"


def _whole_numbers(table: Table, name: str, lowest: int, default: np.ndarray) -> np.ndarray:
    column = table.columns(name)
    if column is None:
        return default
    valid = (column == column.round()) & (column >= lowest) & (column <= np.iinfo(np.int32).max)
    if not valid.all():
        raise InputError(
            f"{table.path}: {name} {column[~valid][0]:g} is not a whole number from {max(lowest, 0)} up"
        )
    return column[:, 0].astype(int)
