"""Where and when each track begins."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from touchline.boxes import Box, as_box
from touchline.datasets.boxfiles import POLYGON, RECTANGLE, Table, read_table
from touchline.errors import InputError
from touchline.limits import MAX_BOXES

MOT_COLUMNS = ("frame", "id", "x", "y", "w", "h")


@dataclass(frozen=True)
class Start:
    """A target's box in the frame (counted from 0) where its track begins."""

    id: int
    frame: int
    box: Box


def with_boxes(starts: list[Start], boxes: Iterable[Box], frame: int) -> list[Start]:
    """The starts, and after them these boxes under the next free ids."""
    first_id = max((start.id for start in starts), default=0) + 1
    return starts + [Start(first_id + offset, frame, as_box(box)) for offset, box in enumerate(boxes)]


def read_starts(path: Path, first: int, stop: int | None = None) -> list[Start]:
    """The tracks that a table begins in frames `first` up to `stop`.

    A row without a frame number applies to `first`. An id with several rows begins at its earliest in range.
    """
    table = read_table(path)
    if not table.names and table.rows.shape[1] not in (RECTANGLE, POLYGON):
        table = Table(path, MOT_COLUMNS if table.rows.shape[1] >= len(MOT_COLUMNS) else (), table.rows)
    given = ~np.isnan(table.boxes()).all(axis=1)
    table = Table(path, table.names, table.rows[given])
    boxes = table.boxes()
    frames = _whole_numbers(table, "frame", lowest=1, default=np.full(len(boxes), first + 1)) - 1
    ids = _whole_numbers(table, "id", lowest=-1, default=np.full(len(boxes), -1))
    if (ids < 0).any():  # MOT's detections have no ids
        ids = np.arange(1, len(boxes) + 1)

    starts: dict[int, Start] = {}
    in_range = np.flatnonzero((frames >= first) & (frames < (np.inf if stop is None else stop)))
    for row in in_range[np.argsort(frames[in_range], kind="stable")]:
        identity, frame = int(ids[row]), int(frames[row])
        if identity not in starts:
            starts[identity] = Start(identity, frame, as_box(boxes[row]))
        elif starts[identity].frame == frame:
            raise InputError(f"{path}: id {identity} has two boxes in frame {frame + 1}")
        if len(starts) > MAX_BOXES:
            raise InputError(f"{path}: more than the limit of {MAX_BOXES} targets")
    if not starts:
        raise InputError(f"{path}: no box in frames {first + 1} to {'the end' if stop is None else stop}")
    return list(starts.values())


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
