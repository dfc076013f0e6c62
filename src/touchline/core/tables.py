"""Tables of numbers and boxes, as editors and spreadsheets save them."""

import csv
import math
import re
from array import array
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from touchline.core.errors import InputError
from touchline.core.files import read_text

MISSING = frozenset({"", "na", "n/a", "#n/a", "null", "none"})
SIZE_COLUMNS = (
    ("x", "y", "w", "h"),
    ("x", "y", "width", "height"),
    ("left", "top", "width", "height"),
    ("bbleft", "bbtop", "bbwidth", "bbheight"),
)
CORNER_COLUMNS = (
    ("x1", "y1", "x2", "y2"),
    ("xmin", "ymin", "xmax", "ymax"),
    ("left", "top", "right", "bottom"),
)
CENTRE_COLUMNS = frozenset({"cx", "xc", "xcenter", "xcentre", "centerx", "centrex"})
KEY_COLUMNS = frozenset({"frame", "id", "x3", "y3", "x4", "y4"})
RECTANGLE, POLYGON = 4, 8  # numbers in a row
SKEW = 0.1  # of a polygon's longer side: how far it may be from a parallelogram and still count as one
TEXT_SUFFIXES = frozenset({".txt", ".csv", ".tsv"})
STARTS_A_NUMBER = re.compile(r"[-+\u2212]?[.,]?\d[\d.,]*(e[-+]?\d+)?$|nan$", re.IGNORECASE)
COMMENT = re.compile(
    r"\s*#(?!N/A|[A-Z/0]+[!?]|#{3,}[,;\t])"
)  # unless it is a spreadsheet's error, such as #REF!
TYPOGRAPHY = str.maketrans({"\u2212": "-", "\u00a0": None, "\u202f": None})  # minus, thousands spaces
MAYBE_THOUSANDS = re.compile(r"-?[1-9]\d{0,2},\d{3}")


@dataclass(frozen=True)
class Table:
    """A file's numbers, and its column names in lower case without punctuation, if it has any."""

    path: Path
    names: tuple[str, ...]
    rows: np.ndarray

    def columns(self, *names: str) -> np.ndarray | None:
        """The named columns, or None unless the header has them all."""
        if not set(names) <= set(self.names):
            return None
        return self.rows[:, [self.names.index(name) for name in names]]

    def boxes(self) -> np.ndarray:
        """Rows of x, y, w, h. A polygon becomes the smallest upright rectangle around it."""
        width = self.rows.shape[1]
        for names in SIZE_COLUMNS:
            if (boxes := self.columns(*names)) is not None:
                return boxes
        for names in CORNER_COLUMNS:
            if "x3" not in self.names and (corners := self.columns(*names)) is not None:
                return bounding_boxes(corners)
        if CENTRE_COLUMNS.intersection(self.names):
            raise InputError(
                f"{self.path}: its columns give centres; convert them to the left and top, x and y"
            )
        if width == POLYGON and is_mot(self.rows):
            raise InputError(
                f"{self.path}: looks like MOT rows (frame,id,...); give it a header or keep only x,y,w,h"
            )
        if width == RECTANGLE:
            return self.rows
        if width == POLYGON:
            return bounding_boxes(self.rows)
        raise InputError(
            f"{self.path}: rows have {width} numbers; expected x,y,w,h, a polygon of eight, "
            "or a header that names the x, y, w and h columns"
        )


def is_mot(rows: np.ndarray) -> bool | None:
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


def bounding_boxes(polygons: np.ndarray) -> np.ndarray:
    """The x, y, w, h around each row of x1, y1, x2, y2, ..."""
    points = polygons.reshape(len(polygons), -1, 2)
    low, high = points.min(axis=1), points.max(axis=1)
    return np.hstack([low, high - low])


def table_files(folder: Path) -> list[Path]:
    """A folder's visible text tables."""
    if not folder.is_dir():
        raise InputError(f"{folder}: no such folder")
    return sorted(path for path in folder.glob("[!.]*") if path.suffix.lower() in TEXT_SUFFIXES)


def read_rows(path: Path) -> np.ndarray:
    """The numbers of a text table, as a float array of shape (rows, columns)."""
    return read_table(path).rows


def read_boxes(path: Path) -> np.ndarray:
    """One x, y, w, h per row of rectangles or polygons, in the file's own coordinates."""
    return read_table(path).boxes()


def read_table(path: Path) -> Table:
    """Read a table whose cells are separated by commas, semicolons, tabs or spaces.

    Empty rows, `#` comments and text above the first numbers are not data. Under a header that names
    the box's columns, any other column may hold text, which is read as NaN.
    """
    lines = read_text(Path(path)).splitlines()
    names, first = _header(lines)
    box_names = _box_names(names)
    free = {column for column, name in enumerate(names) if box_names and name not in box_names | KEY_COLUMNS}
    rows: dict[int, array[float]] = {}
    for number, line in enumerate(lines[first:], start=first + 1):
        try:
            rows[number] = array("d", map(float, line.split(",")))  # most files, several times faster
        except ValueError:
            cells = _cells(line)
            if not cells or _names(cells) == names:  # joined files repeat their header
                continue
            where = f"{path}, line {number}"
            numbers = (_number(cell, line, where, column in free) for column, cell in enumerate(cells))
            rows[number] = array("d", numbers)
        if free and free.issuperset(empty := range(len(rows[number]), len(names))):
            rows[number].extend([math.nan] * len(empty))
    table = _stack(path, rows)
    if box_names and len(names) == table.shape[1]:
        return Table(path, names, table)
    filled = ~np.isnan(table).all(axis=0)
    return Table(
        path, names if CENTRE_COLUMNS & set(names) else (), table[:, filled.argmax() :]
    )  # a sheet can begin with empty columns


def _header(lines: list[str]) -> tuple[tuple[str, ...], int]:
    """The names in the last line of text above the numbers, and the index of the line after it."""
    names: tuple[str, ...] = ()
    for index, line in enumerate(lines):
        if cells := _cells(line):
            if not _is_text(cells):
                return names, index
            names = _names(cells)
        elif _box_names(commented := _names(_cells(line.replace("#", "")))):  # as NumPy writes a header
            names = commented
    return names, len(lines)


def _names(cells: list[str]) -> tuple[str, ...]:
    return tuple(re.sub(r"\(.*\)|[\W_]", "", cell.lower()) for cell in cells)


def _box_names(names: tuple[str, ...]) -> set[str]:
    return next((set(each) for each in SIZE_COLUMNS + CORNER_COLUMNS if set(each) <= set(names)), set())


def _stack(path: Path, rows: dict[int, "array[float]"]) -> np.ndarray:
    """Rows by line number as one array. A row of nothing but NaN may have any length."""
    if not rows:
        raise InputError(f"{path}: holds no rows of numbers")
    filled = (row for row in rows.values() if not all(map(math.isnan, row)))
    width = len(next(filled, next(iter(rows.values()))))
    for number, row in rows.items():
        if len(row) != width:
            if not all(map(math.isnan, row)):
                raise InputError(
                    f"{path}, line {number}: has {len(row)} numbers, but earlier rows have {width}"
                )
            rows[number] = array("d", [math.nan] * width)
    return np.frombuffer(bytearray().join(rows.values())).reshape(-1, width)


def _cells(line: str) -> list[str]:
    """Split a line. Each is judged alone, since some of OTB's files mix separators."""
    line = line.rstrip()
    if COMMENT.match(line):
        return []
    if ";" in line.rstrip(";"):
        separator = ";"
    elif "\t" in line.strip() and not re.search(r",\s|\s,", line):
        separator = "\t"
    else:
        separator = "," if "," in line else " "
    line = line.rstrip(";") if separator != " " else " ".join(line.rstrip(";").split())
    cells = line.split(separator)
    if '"' in line and len(line) < csv.field_size_limit():
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    cells = [cell.strip().strip("'[]") for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _is_text(cells: list[str]) -> bool:
    """Whether a line is a title or header, as opposed to a row of numbers with a mistake in it."""
    words = " ".join(cells).split()
    if all(word.lower() in MISSING for word in words):
        return False
    numeric = [bool(STARTS_A_NUMBER.match(word)) for word in words]
    return sum(numeric) < RECTANGLE - 1 and (not numeric[0] or sum(numeric) < len(words) / 2)


def _number(cell: str, line: str, where: str, may_be_text: bool) -> float:
    if cell.lower() in MISSING:
        return math.nan
    text = cell.translate(TYPOGRAPHY)
    if "," in text and "." in text:  # the earlier mark groups thousands
        text = text.replace(min(",", ".", key=text.index), "")
    elif MAYBE_THOUSANDS.fullmatch(text) and ";" not in line and "\t" not in line:
        raise InputError(f"{where}: {cell!r} is ambiguous; write it without the comma")
    try:
        return float(text.replace(",", "."))
    except ValueError:
        if may_be_text:
            return math.nan
        raise InputError(f"{where}: {cell[:40]!r} is not a number") from None
