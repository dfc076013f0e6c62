"""What the columns of a file of starting boxes mean."""

import re

import numpy as np

from touchline.core.errors import InputError
from touchline.core.tables import POLYGON, Table

MOT_COLUMNS = ("frame", "id", "x", "y", "w", "h")
ID_NAMES = ("id", "trackid", "trackerid", "targetid", "objectid")
WHEN = re.compile(r".*time.*|.*frame(?!width|height|rate).*|t|ms|(milli)?sec(ond)?s?|min(ute)?s?|start|clock")
SKEW = 0.1  # of a polygon's longer side: how far it may be from a parallelogram and still count as one


def named(table: Table) -> Table:
    """The table with its frame and id columns under those names, or an error if they would be misread."""
    names, width = table.names, table.rows.shape[1]
    if not names:
        is_mot = _is_mot(table) if width == POLYGON else width >= len(MOT_COLUMNS)
        return Table(table.path, MOT_COLUMNS if is_mot else (), table.rows)
    if "frame" not in names and (when := next(filter(WHEN.fullmatch, names), None)):
        raise InputError(
            f"{table.path}: cannot start boxes by the column {when!r}; give frame numbers, from 1, "
            "in a column named frame, or remove the column and use --start"
        )
    identity = next((name for name in ID_NAMES if name in names), None)
    return Table(table.path, tuple("id" if name == identity else name for name in names), table.rows)


def _is_mot(table: Table) -> bool:
    """Whether rows of eight numbers are frame, id, x, y, w, h, confidence, class rather than four corners."""
    rows = table.rows[~np.isnan(table.rows[:, 2:6]).all(axis=1)]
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
    is_blank = (rows[:, 6:] == -1).all()  # as MOT writes columns that it does not use
    if scored and (not convex or is_blank or (confidence % 1 > 0).any()):
        return True
    if not scored and convex and (skew <= SKEW).all():
        return False
    raise InputError(
        f"{table.path}: rows of eight numbers could be MOT rows or polygons; "
        "add the header frame,id,x,y,w,h,confidence,class or x1,y1,x2,y2,x3,y3,x4,y4"
    )
