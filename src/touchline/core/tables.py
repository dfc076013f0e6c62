"""The one reader of text tables, as editors and spreadsheets save them."""

import math
import re
import sys
from array import array
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path

import numpy as np

from touchline.core import columns
from touchline.core.cells import (
    COMMENT,
    NESTED,
    TRUTH_VALUES,
    AmbiguousNumber,
    DecimalMarks,
    is_text,
    separator_of,
    split,
    to_number,
)
from touchline.core.columns import Names, box_columns, first_of, plain_names
from touchline.core.errors import InputError
from touchline.core.files import read_lines
from touchline.core.plain_rows import plain_rows

TEXT_SUFFIXES = frozenset({".txt", ".csv", ".tsv"})
BOX = 4  # numbers, at the least
BLOCK = 256  # lines that NumPy parses at once
OPEN_QUOTE = re.compile(r'(^|[,;\t])"[^"]*$')

Lines = Iterator[tuple[int, str]]
SpecialRow = Callable[[str], list[float] | None]  # a format's own kinds of row; None for any other line
Keep = Callable[[str], bool]  # whether the text of the column with this plain name is wanted


@dataclass(frozen=True)
class Table:
    """A file's numbers. It has `names` only if they include a box's; then other columns' text is NaN."""

    path: Path
    names: Names
    rows: np.ndarray
    text: dict[str, list[str]] = field(default_factory=dict)  # the columns that name an image or a video
    commented: int = 0  # rows that a # turned into comments
    headings: Names = ()  # the names as they are spelt
    kept: dict[int, list[str]] = field(default_factory=dict)  # the cells of the columns asked for, by place

    def column(self, name: str) -> np.ndarray:
        return self.rows[:, self.names.index(name)]


def table_files(folder: Path) -> list[Path]:
    """A folder's visible text tables."""
    if not folder.is_dir():
        raise InputError(f"{folder}: no such folder")
    return sorted(path for path in folder.glob("[!.]*") if path.suffix.lower() in TEXT_SUFFIXES)


def read_rows(path: Path) -> np.ndarray:
    """The numbers of a text table, as a float array of shape (rows, columns)."""
    return read_table(path).rows


def read_table(path: Path, special: SpecialRow | None = None, keep: Keep | None = None) -> Table:
    """Read numbers that are separated by commas, semicolons, tabs or spaces.

    Empty rows, `#` comments and titles are not data. A header must name a box's columns.
    """
    if (rows := plain_rows(Path(path), BOX)) is not None:
        return Table(path, (), rows)
    with closing(_lines(Path(path))) as lines:
        headings, separator, opening = _header(path, lines)
        return _Body(path, headings, separator, special, keep).read(chain(opening, lines))


def read_records(path: Path, key: str) -> dict[str, dict[str, str]]:
    """A table of text whose header has the column `key`: each row's other cells, by its cell in that one."""
    header, rows = read_cells(path, lambda names: names.index(key) if key in names else None)
    if not header:
        raise InputError(f"{path}: needs a header with a column called {key}")
    records: dict[str, dict[str, str]] = {}
    place = plain_names(header).index(key)
    for number, cells in rows:
        if any(cells[place : place + 1]):
            row = {name: cell for name, cell in zip(header, cells, strict=False) if name}
            if records.setdefault(row.pop(header[place]), row) != row:
                raise InputError(f"{path}, line {number}: {cells[place]} has an earlier row that differs")
    return records


def read_cells(
    path: Path, key: Callable[[Names], int | None]
) -> tuple[list[str], list[tuple[int, list[str]]]]:
    """A table of text: its header, and each row's line number and cells. Both are empty if it has no header.

    That is the first line among whose plain names `key` finds its column.
    """
    header: list[str] = []
    rows, width = [], 0
    for number, line in _lines(path):
        if not header:
            separator = separator_of(line)
            if separator == " " and ("\t" in line or key(plain_names([line])) is not None):
                separator = "\t"
            if (place := key(plain_names(cells := split(line, separator)))) is not None:
                header, width = cells, len(cells)
                if separator != " ":  # A sheet saves a separator for each unnamed column at its end.
                    width += line[len(line.rstrip(f"{separator} \n")) :].count(separator)
        elif (cells := split(line, separator)) and cells != header:
            has_key = any(cell[:1].isdigit() for cell in cells[place:][:1])  # behind a shirt's number: #7
            if COMMENT.match(line) and len(cells) != len(header) and not has_key:
                continue
            if len(cells) > width:
                raise InputError(f"{path}, line {number}: has {len(cells)} cells under {len(header)} names")
            rows.append((number, cells))
    return header + [""] * (max((len(cells) for _, cells in rows), default=0) - len(header)), rows


def _lines(path: Path) -> Generator[tuple[int, str], None, None]:
    """Numbered lines. One that ends inside a quoted cell is joined to the next."""
    lines = enumerate(read_lines(path), start=1)
    for number, line in lines:
        if '"' in line and line.count('"') % 2 and OPEN_QUOTE.search(line) and not COMMENT.match(line):
            parts = [line]
            while len(parts) == 1 or not parts[-1].count('"') % 2:
                if not (more := next(lines, None)):
                    raise InputError(f"{path}, line {number}: opens a quote that never closes")
                parts.append(more[1])
            line = "".join(parts).replace("\n", " ")
        yield number, line


def _header(path: Path, lines: Lines) -> tuple[Names, str, list[tuple[int, str]]]:
    """The columns' headings, if any; their separator; and the lines that were read but belong to the body."""
    above: list[tuple[int, str]] = []
    for number, line in lines:
        cells = split(line, separator := separator_of(line))
        if cells and not COMMENT.match(line) and not is_text(cells):
            break
        above += [(number, line)] * bool(cells)
    else:
        number, line, cells, separator = 0, "", [], ","
    first_row, width = (number, line), sum(map(bool, cells))
    if width >= BOX and list(filter(None, cells)) == list(map(str, range(width))):  # as pandas numbers them
        raise _not_understood(path, *first_row)

    for place in reversed(range(len(above))):
        if box_columns(plain_names(headings := _headings(heading := above[place][1], len(cells)))):
            # A line of units may follow, but one with a digit in it is a row, be it mistyped or behind a #.
            rows = [each for each in above[place + 1 :] if re.search(r"\d", each[1])]
            return headings, separator_of(heading), [*rows, first_row]
    for number, line in reversed(above):
        if _is_header(line, width, separator):
            raise _not_understood(path, number, line)
    return (), separator, [*(each for each in above if COMMENT.match(each[1])), first_row]


def _names(line: str, width: int) -> Names:
    return plain_names(_headings(line, width))


def _headings(line: str, width: int) -> Names:
    """A header may be a comment, as NumPy writes one, and a comment may be a sentence about the columns."""
    if not COMMENT.match(line):
        return tuple(split(line, separator_of(line)))
    names = tuple(split(line.replace("#", "", 1), separator_of(line)))
    mentioned = tuple(name for name in plain_names(re.split(r"[\s,;:]+", line)) if name in columns.KNOWN)
    return mentioned if len(mentioned) == width and box_columns(mentioned) else names


def _is_header(line: str, width: int, separator: str) -> bool:
    """Whether a line above rows of `width` cells names their columns, as opposed to being a title."""
    names, has_separators = list(filter(None, _names(line, width))), separator_of(line) != " "
    known, fits = sum(name in columns.KNOWN for name in names), len(names) == width >= BOX
    if COMMENT.match(line):
        is_words = not any(name[0].isdigit() for name in names) and not re.search(r"\w \w", line)
        return (fits and known > 1) or (has_separators and is_words and (fits or known > 1))
    if has_separators:
        return len(names) >= BOX or (len(names) > 1 and known > 0)
    return fits and (known > 0 or separator == " " or max(map(len, names)) <= 2)


def _not_understood(path: Path, number: int, line: str) -> InputError:
    missing = ", ".join(columns.missing_names(_names(line, 0)))
    return InputError(
        f"{path}, line {number}: the header {line.strip()[:80]!r} lacks {missing}; {columns.HOW_TO_NAME}"
    )


class _Body:
    """Gathers the rows in one flat array, so that memory is that of the numbers."""

    def __init__(
        self, path: Path, headings: Names, separator: str, special: SpecialRow | None, keep: Keep | None
    ) -> None:
        self.headings, names = headings, plain_names(headings)
        self.path, self.names, self.separator, self.special = path, names, separator, special
        box = layout.names if (layout := box_columns(names)) else ()
        needed = {*box, "frame", first_of(columns.ID, names)}
        if twice := next((name for name in names if name in needed and names.count(name) > 1), None):
            raise InputError(f"{path}: the header has {twice} twice; rename or remove one")
        self.box = {names.index(name) for name in box}
        self.free = {place for place, name in enumerate(names) if name not in needed}
        self.flags = {place for place, name in enumerate(names) if name in columns.IGNORE_FLAGS}
        sources = filter(None, (first_of(columns.IMAGE, names), first_of(columns.VIDEO, names)))
        self.text: dict[str, list[str]] = {name: [] for name in sources}
        self.kept: dict[int, list[str]] = {i: [] for i in sorted(self.free) if keep and keep(names[i])}
        self.texts = [*((names.index(name), cells) for name, cells in self.text.items()), *self.kept.items()]
        self.width, self.commented, self.marks = len(names), 0, DecimalMarks()
        # Semicolons take the slow way, as those files' points may group thousands.
        self.plain_separator = {" ": None, "\t": "\t"}.get(separator, ",")

    def read(self, lines: Lines) -> Table:
        values, blank_rows, size = array("d"), list[int](), 1
        while block := list(islice(lines, size)):
            if (plain := self._plain([line for _, line in block])) is not None:
                values.frombytes(plain.tobytes())
            else:
                for number, line in block:
                    row = self._numbered_row(number, line)
                    if self.width:
                        values.fromlist(row)
                    elif row:  # A row of nothing but NaN may have any length, so it sets no width.
                        blank_rows.append(len(row))
            size = BLOCK if self.width else 1
        if cell := self.marks.ambiguous():
            raise InputError(
                f"{self.path}: {cell!r} is ambiguous, as no other number has that decimal mark; "
                "save the file without thousands separators"
            )
        if not values and not blank_rows:
            behind = f", but {self.commented} behind a #, which begins a comment" * bool(self.commented)
            raise InputError(f"{self.path}: holds no rows of numbers{behind}")
        rows = np.frombuffer(values).reshape(-1, self.width or blank_rows[0])
        if blank_rows:
            rows = np.vstack([np.full((len(blank_rows), rows.shape[1]), np.nan), rows])
        if not self.names and np.isnan(rows[0, 0]):  # a sheet can begin with empty columns
            rows = rows[:, np.isnan(rows).all(axis=0).argmin() :]
        return Table(self.path, self.names, rows, self.text, self.commented, self.headings, self.kept)

    def _plain(self, lines: list[str]) -> np.ndarray | None:
        """The rows, if every line is just numbers, as most files' are."""
        if self.texts or not self.width or not any(map(str.strip, lines)):
            return None
        try:
            rows = np.loadtxt(lines, delimiter=self.plain_separator, comments=None, ndmin=2)
        except ValueError:
            return None
        return rows if rows.shape[1] == self.width else None

    def _numbered_row(self, number: int, line: str) -> list[float]:
        try:
            row = list(map(float, line.split(self.plain_separator)))  # several times faster than `_row`
        except ValueError:
            row = []
        try:
            return row if row and len(row) == self.width and not self.texts else self._row(line)
        except InputError as error:
            raise InputError(f"{self.path}, line {number}: {error}") from None

    def _row(self, line: str) -> list[float]:
        """A line's numbers, or none if it is no row."""
        cells, separator = self._cells(line)
        if not cells or (self.names and self._is_header_again(cells)):
            return []
        if COMMENT.match(line) and not (0 in self.free and self._has_box(cells, separator)):
            self.commented += len(cells) >= BOX and not is_text(cells)
            return []
        if not self.names and NESTED.search(line):
            raise InputError(
                "has several brackets of numbers; give one box a line, under a header such as x,y,w,h"
            )
        if separator == ";" or (separator == "\t" and "," in line):
            for place in self.box or range(6):  # without a header, a box is among the first six
                self.marks.see(cells[place] if place < len(cells) else "")
        row = self.special(line.strip()) if self.special and not self.names else None
        row = self._fitted(row or [self._number(cell, place, separator) for place, cell in enumerate(cells)])
        for place, texts in self.texts:
            texts.append(sys.intern(cells[place]) if place < len(cells) else "")
        return row

    def _cells(self, line: str) -> tuple[list[str], str]:
        """Lines may differ in their separator, as in some of OTB's files. A header's has the first say."""
        if self.names and len(cells := split(line, self.separator)) > max(self.box):
            return cells, self.separator
        return split(line, separator := separator_of(line)), separator

    def _is_header_again(self, cells: list[str]) -> bool:
        """Joined files repeat it."""
        place = min(self.box)
        return (
            plain_names(cells[place : place + 1]) == (self.names[place],) and plain_names(cells) == self.names
        )

    def _has_box(self, cells: list[str], separator: str) -> bool:
        """Whether a line is a whole row, whose first cell merely begins with #, as a shirt number may."""
        try:
            return len(cells) <= self.width and all(
                math.isfinite(to_number(cells[i], separator)) for i in self.box
            )
        except (ValueError, IndexError):
            return False

    def _number(self, cell: str, place: int, separator: str) -> float:
        try:
            return to_number(cell, separator)
        except ValueError as error:
            if place in self.flags:
                return TRUTH_VALUES.get(cell.lower(), math.nan)
            if place in self.free:
                return math.nan
            if isinstance(error, AmbiguousNumber):
                raise InputError(f"{cell!r} is ambiguous; write it without the comma") from None
        advice = "; a column of text needs a header, such as frame,class,id,x,y,w,h, with frames from 1"
        raise InputError(f"{cell[:40]!r} is not a number" + advice * (not self.names and cell[:1].isalpha()))

    def _fitted(self, row: list[float]) -> list[float]:
        if all(map(math.isnan, row)):
            return [math.nan] * (self.width or len(row))
        self.width = self.width or len(row)
        lacking = self.width - len(row)
        if lacking and not self.names:
            raise InputError(f"has {len(row)} numbers, but earlier rows have {self.width}")
        # One cell too many may be a row's name, which R puts first. More are MOT's columns after the box.
        if lacking < -1 and self.names == columns.MOT[:6] and row[-1] in (-1, 1):
            return row[: self.width]
        if lacking < 0 or (lacking and min(self.box) < len(row) <= max(self.box)):
            raise InputError(f"has {len(row)} cells, but the header names {self.width}")
        return row + [math.nan] * lacking
