"""Tables of boxes: what their columns hold, with a header or without."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

import numpy as np

from touchline.core import columns
from touchline.core.boxes import bounding_boxes, from_centres
from touchline.core.columns import HOW_TO_NAME, IGNORE_FLAGS, USE_FLAGS, box_columns, first_of
from touchline.core.errors import InputError
from touchline.core.tables import BOX, Keep, SpecialRow, Table, read_table

POLYGON, MOT_ROW = 8, 6  # numbers in a row; MOT's may have more
SKEW = 0.1  # of a polygon's longer side: how far it may be from a parallelogram and still count as one
WHOLE_PICTURE = 1.5  # the most that a fraction of the picture reaches, for a box that sticks out
SAME = 1.01  # px; tools differ by one in whether a far corner is inside
SPECK = 5  # px
FRACTIONS = "look like fractions of the picture, under a pixel in size; give the left, top and size in pixels"
TO_BOXES: dict[str, Callable[[np.ndarray], np.ndarray]] = {"centre": from_centres, "points": bounding_boxes}

Eight = Literal["polygons", "mot", "refuse"]


@dataclass(frozen=True)
class BoxTable:
    """The arrays have a row for each of the file's."""

    table: Table
    has_header: bool
    boxes: np.ndarray  # x, y, w, h in the file's own coordinates
    polygons: np.ndarray | None  # [rows, 4, 2], where the boxes were drawn around these
    frames: np.ndarray | None
    ids: np.ndarray | None

    def ignored(self) -> np.ndarray:
        """The rows that are marked as not to be used: by 0 in MOT's seventh column, or in one so named."""
        names, marked = self.table.names, np.zeros(len(self.boxes), bool)
        # Among fractions, 0 is only a low confidence.
        if (name := first_of(USE_FLAGS, names)) and not (self.table.column(name) % 1 > 0).any():
            marked |= self.table.column(name) == 0
        if name := first_of(IGNORE_FLAGS, names):
            marked |= self.table.column(name) == 1
        return marked

    def one_target(self, gaps: bool = False) -> "BoxTable":
        """In order of frames. Refuses several targets, a frame twice and, without `gaps`, a missing one."""
        path = self.table.path
        if self.ids is not None and len(ids := np.unique(self.ids)) > 1:
            raise InputError(f"{path}: has {len(ids)} ids, but this file is for one target")
        if self.frames is None:
            return self
        order = self.frames.argsort()
        steps = np.diff(self.frames[order])
        if not ((steps >= 1) & (steps % 1 == 0) if gaps else steps == 1).all():
            raise InputError(f"{path}: its frame numbers have gaps or repeats; give one box a frame")
        polygons = None if self.polygons is None else self.polygons[order]
        return replace(self, boxes=self.boxes[order], frames=self.frames[order], polygons=polygons)


def read_box_table(
    path: Path, eight: Eight = "polygons", special: SpecialRow | None = None, keep: Keep | None = None
) -> BoxTable:
    """`eight` is for rows of eight numbers without a header, which may be polygons or MOT's rows."""
    table = read_table(path, special, keep)
    has_header = bool(table.names)
    if not has_header:
        table = replace(table, names=_by_position(table, eight))
    for name in set(columns.VIDEO) & set(table.text):
        if len(videos := sorted(set(table.text[name]) - {""})) > 1:
            raise InputError(
                f"{path}: its column {name} names {len(videos)} videos, such as {videos[0]} and {videos[1]}; "
                "keep the rows of one"
            )
    layout = box_columns(table.names)
    assert layout is not None
    values, boxes = _boxes(table, layout)
    if layout.names[0] == "x" and (other := columns.explicit_columns(table.names)):
        boxes = _reconciled(table, boxes, other)
    if are_fractions(boxes):
        raise InputError(f"{path}: its boxes {FRACTIONS}")
    polygons = values.reshape(len(values), -1, 2) if values.shape[1] == POLYGON else None
    frames = _numbers(table, columns.FRAME)
    return BoxTable(table, has_header, boxes, polygons, frames, _ids(table, frames))


def _boxes(table: Table, layout: columns.BoxColumns) -> tuple[np.ndarray, np.ndarray]:
    """The columns as they are, and as x, y, w, h."""
    values = table.rows[:, [table.names.index(name) for name in layout.names]]
    return values, values if layout.kind == "size" else TO_BOXES[layout.kind](values)


def _reconciled(table: Table, bare: np.ndarray, layout: columns.BoxColumns) -> np.ndarray:
    """A bare x and y may be the centre, or a place on the pitch. Columns that name a corner tell."""
    _, boxes = _boxes(table, layout)
    if not (np.abs(bare - boxes) > SAME).any() or not (boxes[:, :2] > WHOLE_PICTURE).any():
        return bare
    if not (np.abs(from_centres(bare) - boxes) > SAME).any():
        return boxes
    raise InputError(
        f"{table.path}: its columns x,y and {','.join(layout.names)} give different boxes; rename those that "
        "are not the box's"
    )


def _ids(table: Table, frames: np.ndarray | None) -> np.ndarray | None:
    """A database's export numbers its rows in `id`, and has the target's in another column."""
    ids, others = (_numbers(table, (columns.ID + columns.MAYBE_ID)[first:]) for first in (0, 1))
    if ids is None or others is None or frames is None or len(np.unique(ids)) < len(ids):
        return ids
    recur = len(np.unique(others)) < len(others) == np.unique([frames, others], axis=1).shape[1]
    return others if recur and others.min() >= 0 else ids


def are_fractions(boxes: np.ndarray) -> bool:
    """Whether x, y, w, h are all so small that they cannot be pixels."""
    if (boxes[:1] > WHOLE_PICTURE).any():  # most files, without a pass over them
        return False
    return not (boxes > WHOLE_PICTURE).any() and bool((boxes[:, 2:] % 1 > 0).any())


def _numbers(table: Table, choices: columns.Names) -> np.ndarray | None:
    """The first of these columns that has a number in it."""
    present = (table.column(name) for name in choices if name in table.names)
    return next((values for values in present if not np.isnan(values).all()), None)


def _by_position(table: Table, eight: Eight) -> columns.Names:
    path, rows, width = table.path, table.rows, table.rows.shape[1]
    if width == BOX:
        return "x", "y", "w", "h"
    for start in range(min(width - BOX + 1, 3)):  # after a class, an id or both
        four = rows[:, start : start + BOX]
        if are_fractions(four) and (four % 1 > 0).any(axis=0).all():
            raise InputError(f"{path}: its columns {start + 1} to {start + BOX} {FRACTIONS}")
    if width < MOT_ROW:
        raise InputError(
            f"{path}: rows have {width} numbers; expected x,y,w,h, frame,id,x,y,w,h, a polygon of eight, "
            "or a header that names the x, y, w and h columns"
        )
    if width == POLYGON and eight != "mot" and not (is_mot := _is_mot(rows)):
        if is_mot is None and eight == "refuse":
            raise InputError(
                f"{path}: rows of eight numbers could be MOT rows or polygons; "
                "add the header frame,id,x,y,w,h,confidence,class or x1,y1,x2,y2,x3,y3,x4,y4"
            )
        return tuple(f"{axis}{corner}" for corner in "1234" for axis in "xy")
    sizes = rows[:, 4:6]
    is_score = (sizes > 0).any(axis=0) & ~(sizes > 1).any(axis=0)
    if (rows[:, :2] % 1 > 0).any() or is_score.any():
        raise InputError(
            f"{path}: rows are not frame,id,x,y,w,h with whole frames and ids and sizes in pixels, and may be "
            f"detections with a score; add a header: {HOW_TO_NAME}"
        )
    if (rows[:, 0] > 1).all() and (rows[:, 2:4] > rows[:, :2]).all() and (sizes[:, 1] < SPECK).all():
        raise InputError(
            f"{path}: as frame,id,x,y,w,h its boxes are under {SPECK} px high, and its rows may begin with "
            f"corners; add a header: {HOW_TO_NAME}"
        )
    if _keys_come_last(rows):
        raise InputError(
            f"{path}: its rows look like x,y,w,h,frame,id, and not frame,id,x,y,w,h; add a header: {HOW_TO_NAME}"
        )
    return columns.MOT[:width]


def _keys_come_last(rows: np.ndarray) -> bool:
    """Whether what MOT's rows have as sizes are frames and ids: whole, never the same pair, and tiny or counting."""
    sizes = rows[:, 4:6]
    if not (rows[:, 0] > 1).all() or (sizes % 1 != 0).any() or len(np.unique(sizes, axis=0)) < len(rows):
        return False
    first, second = map(np.unique, sizes.T)
    counts = any(len(each) > 2 and (np.diff(each) == 1).all() for each in (first, second))
    is_full = len(first) * len(second) == len(rows)  # every id in every frame
    ids_outsize_boxes = np.median(rows[:, 1]) > np.median(sizes.min(axis=1))
    return bool(ids_outsize_boxes and (sizes.min() < SPECK or (counts and is_full)))


def _is_mot(rows: np.ndarray) -> bool | None:
    """Whether rows of eight are frame, id, x, y, w, h, confidence, class, not corners; None if in doubt."""
    one_track = len(rows) > 1 and rows[0, 0] == 1 and (np.diff(rows[:, :2], axis=0) == (1, 0)).all()
    rows = rows[~np.isnan(rows[:, 2:6]).all(axis=1)]
    keys, confidence = rows[:, :2], rows[:, 6]
    if not len(rows) or (keys % 1 > 0).any() or (keys < -1).any():
        return False
    corners = rows.reshape(-1, 4, 2)
    sides = np.roll(corners, -1, axis=1) - corners
    following = np.roll(sides, -1, axis=1)
    turns = sides[..., 0] * following[..., 1] - sides[..., 1] * following[..., 0]
    convex = (np.abs(np.sign(turns).sum(axis=1)) == 4).all()
    skew = np.abs(sides[:, 0] + sides[:, 2]).max(axis=1) / np.abs(sides).max(axis=(1, 2)).clip(1)
    scored = (np.abs(confidence) <= 1).all() and (keys[:, 0] >= 1).all()
    if not scored and convex and (skew <= SKEW).all():
        return False
    is_blank = (rows[:, 6:] == -1).all()  # as MOT writes columns that it does not use
    if one_track or (scored and (not convex or is_blank or (confidence % 1 > 0).any())):
        return True
    return None
