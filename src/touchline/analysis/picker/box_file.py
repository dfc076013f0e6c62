"""The picker's file, which a spreadsheet or another picker may change at any time."""

import itertools
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from touchline.analysis.starts import Start, read_starts
from touchline.analysis.table import extended
from touchline.core.backups import set_aside
from touchline.core.errors import InputError
from touchline.core.files import atomic, read_lines
from touchline.footage.frames import Frames

HEADER = "frame,id,x,y,w,h\n"
MAX_ROWS = 5_000

Rows = dict[tuple[int, int], Start]  # by frame and id


class Synced(NamedTuple):
    rows: list[Start]  # as they were read from the file
    edited: bool  # by somebody else
    notes: list[str]


class BoxFile:
    def __init__(self, path: Path, frames: Frames, first: int) -> None:
        """Rows without a frame are for `first`."""
        self.path, self._frames, self._first = path.resolve(), frames, first

    def read(self) -> list[Start]:
        return self._read(self.path) if self.path.exists() else []

    def sync(self, base: list[Start], ours: list[Start]) -> Synced:
        """Write the changes from `base` to `ours` over whatever the file now holds."""
        found, notes = self._content(), list[str]()
        theirs = base if found is None else self.read()
        if edited := _contents(theirs) != _contents(base):
            notes.append(f"{self.path.name} was changed elsewhere, and those changes are now shown too.")
        rows, clashed = merge(base, ours, theirs)
        if _contents(rows) == _contents([] if found is None else theirs):
            return Synced(rows, edited, notes)
        with atomic(self.path) as temporary:
            temporary.write_bytes(as_text(rows).encode())
            rows = self._read(temporary)
            if self._content() != found:
                raise InputError(f"{self.path}: another program is writing to it")
            if found and clashed:
                notes.append(f"A box was changed in both places; the other version is in {self._keep()}.")
            elif found and found != as_text(theirs).encode():
                notes.append(f"The file was laid out differently, and is kept as {self._keep()}.")
        return Synced(rows, edited, notes)

    def _keep(self) -> str:
        return (set_aside(self.path) or self.path).name

    def _content(self) -> bytes | None:
        return self.path.read_bytes() if self.path.exists() else None

    def _read(self, path: Path) -> list[Start]:
        lines = list(itertools.islice(filter(str.strip, read_lines(path)), MAX_ROWS + 2))
        if len(lines) > MAX_ROWS + 1:
            raise InputError(f"{self.path}: has more than the picker's limit of {MAX_ROWS} rows")
        if lines in ([], [HEADER]):
            return []
        rows = read_starts(path, self._first, source=self._frames, every_row=True).starts
        if (last := max(row.frame for row in rows)) >= self._frames.count:
            raise InputError(
                f"{self.path}: has a box in frame {last + 1}, but the footage has {self._frames.count}; "
                "give other footage its own file"
            )
        return rows


def merge(base: list[Start], ours: list[Start], theirs: list[Start]) -> tuple[list[Start], bool]:
    """Both sides' changes, and whether any of theirs gave way to ours."""
    before, other = _contents(base), _contents(theirs)
    # Each side may have given the next free id to a target of its own.
    taken = {row.id for row in theirs} - {row.id for row in base}
    taken &= {
        identity for (frame, identity), row in _contents(ours).items() if other.get((frame, identity)) != row
    }
    free = itertools.count(max((row.id for row in (*ours, *theirs)), default=0) + 1)
    renamed = dict(zip(sorted(taken), free, strict=False))
    ours = [replace(row, id=renamed.get(row.id, row.id)) for row in ours]

    mine, rows = _contents(ours), _keyed(theirs)
    changed = {key for key in {*before, *mine} if before.get(key) != mine.get(key)}
    rows = {key: row for key, row in rows.items() if key not in changed}
    rows |= {key: row for key, row in _keyed(ours).items() if key in changed}
    clashed = any(other.get(key) not in (before.get(key), mine.get(key)) for key in changed)
    return [rows[key] for key in sorted(rows)], clashed


def as_text(rows: list[Start]) -> str:
    columns = list(dict.fromkeys(heading for row in rows for heading in row.cells))
    lines = [extended(HEADER, columns)]
    for row in rows:
        numbers = ",".join(f"{number:.12g}" for number in (row.frame + 1, row.id, *row.box))
        lines.append(extended(f"{numbers}\n", (row.cells.get(column, "") for column in columns)))
    return "".join(lines)


def _keyed(rows: list[Start]) -> Rows:
    return {(row.frame, row.id): row for row in rows}


def _contents(rows: list[Start]) -> dict[tuple[int, int], object]:
    return {
        key: (row.box, {heading: cell for heading, cell in row.cells.items() if cell})
        for key, row in _keyed(rows).items()
    }
