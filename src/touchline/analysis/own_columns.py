"""A user's own columns, such as a name, which go with a target from its box file to its rows."""

import re
from collections.abc import Mapping, Sequence

import numpy as np

from touchline.analysis.lookalikes import PICTURE
from touchline.analysis.when import TIME
from touchline.core import columns
from touchline.core.box_tables import BoxTable
from touchline.core.cells import unguarded

Cells = Mapping[str, str]  # by heading, as the user spelt it

# What is true of one box in one frame would be wrong in every other row of its track.
OF_ONE_ROW = re.compile(
    r"index|unnamed\d+|z|confidence|score|area|visib.*|occlu.*|truncated|keyframe"
    rf"|({'|'.join(PICTURE)})(width|height)|({'|'.join(columns.PREFIXES)})(x|y|w|h|width|height)"
)
READ = frozenset({*columns.KNOWN, *columns.IMAGE, *columns.USE_FLAGS, *columns.IGNORE_FLAGS, *TIME})
NAME = ("name", "playername", "player", "surname", "shirt", "jersey", "number", "label")


def is_own(name: str) -> bool:
    return name not in READ and not OF_ONE_ROW.fullmatch(name)


def own_columns(given: BoxTable) -> dict[str, list[str]]:
    """Each one's cells, by its heading. A heading that recurs gets a number."""
    table, own = given.table, dict[str, list[str]]()
    for place, cells in table.kept.items():
        heading, name = unguarded(table.headings[place]), table.names[place]
        is_ids = (
            name in columns.MAYBE_ID
            and given.ids is not None
            and np.array_equal(table.rows[:, place], given.ids, equal_nan=True)
        )
        if heading and is_own(name) and not is_ids:
            own[f"{heading} {place + 1}" if heading in own else heading] = cells
    return own


def heading_of(headings: Sequence[str], names: columns.Names) -> str | None:
    """The heading that spells the first of these plain names."""
    spelt = dict(zip(columns.plain_names(headings), headings, strict=True))
    return next((spelt[name] for name in names if name in spelt), None)


def cell_of(cells: Cells, names: columns.Names) -> str:
    """The first of these columns that is filled in."""
    heading = heading_of([heading for heading, cell in cells.items() if cell], names)
    return cells[heading] if heading else ""
