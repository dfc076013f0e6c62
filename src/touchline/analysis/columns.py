"""What the columns of a file of starting boxes mean."""

import re

from touchline.core.errors import InputError
from touchline.core.tables import POLYGON, Table, is_mot

MOT_COLUMNS = ("frame", "id", "x", "y", "w", "h")
ID_NAMES = ("id", "trackid", "trackerid", "targetid", "objectid")
WHEN = re.compile(r".*time.*|.*frame(?!width|height|rate).*|t|ms|(milli)?sec(ond)?s?|min(ute)?s?|start|clock")


def named(table: Table) -> Table:
    """The table with its frame and id columns under those names, or an error if they would be misread."""
    names, width = table.names, table.rows.shape[1]
    if not names:
        has_keys = is_mot(table.rows) if width == POLYGON else width >= len(MOT_COLUMNS)
        if has_keys is None:
            raise InputError(
                f"{table.path}: rows of eight numbers could be MOT rows or polygons; "
                "add the header frame,id,x,y,w,h,confidence,class or x1,y1,x2,y2,x3,y3,x4,y4"
            )
        return Table(table.path, MOT_COLUMNS if has_keys else (), table.rows)
    if "frame" not in names and (when := next(filter(WHEN.fullmatch, names), None)):
        raise InputError(
            f"{table.path}: cannot start boxes by the column {when!r}; give frame numbers, from 1, "
            "in a column named frame, or remove the column and use --start"
        )
    identity = next((name for name in ID_NAMES if name in names), None)
    return Table(table.path, tuple("id" if name == identity else name for name in names), table.rows)
