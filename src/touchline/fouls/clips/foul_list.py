"""A table with a row for each foul of one video."""

import math
import re
from collections.abc import Sequence
from itertools import count, pairwise
from pathlib import Path
from typing import NamedTuple

from touchline.core.cells import COMMENT, MISSING
from touchline.core.columns import Names, first_of, plain_names
from touchline.core.errors import InputError, note
from touchline.core.files import read_text
from touchline.core.tables import read_cells
from touchline.fouls.clips.match_clock import (
    MOST_ADDED,
    STARTS,
    KickOff,
    halves_by_clock,
    in_video,
    read_half,
)
from touchline.fouls.clips.typed_times import ADDED, read_times, tidy

UNITS = {
    "seconds": "s|secs?|seconds?",
    "ms": "ms|milliseconds",
    "minutes": "mins?|minutes?",
    "days": "days?",
    "mm:ss": "m?mss|minsec",
    "hh:mm": "h?hmm",
    "hh:mm:ss": "h?hmmss",
}
TIME = re.compile(
    r"(?P<video>video)?(?:match|game|foul)?(?P<word>time(?:s|stamp|code)?|clock|t)?(?P<in>invideo)?(?:in)?"
    rf"(?P<unit>{'|'.join(UNITS.values())})?"
)
HALF = ("half", "period", "halfno", "periodid", "matchperiod")
MATCH = ("video", "videofile", "file", "filename", "match", "matchid", "game", "gameid")
WITH_HALF = re.compile(r"([1-4]) [-–] (\d+:\d\d)")  # SoccerNet's gameTime
WORKBOOKS = (".xlsx", ".xls", ".xlsm", ".ods", ".numbers")


class ListedFoul(NamedTuple):
    place: str
    cells: dict[str, str]
    seconds: float | None  # in the video; None for a row without a time


class _TimeColumn(NamedTuple):
    position: int
    unit: str
    of_video: bool
    rank: int


def read_fouls(path: Path, duration: float | None, kick_offs: Sequence[KickOff] = ()) -> list[ListedFoul]:
    """Every row, in the table's order. `duration` is the video's, which rules out some readings of a time."""
    header, rows = _rows(path)
    names = plain_names(header)
    columns = _time_columns(path, names)
    if kick_offs and columns[0].of_video:
        raise InputError(f"{path}: has the video's own times, so leave out --kick-off")
    if (match := first_of(MATCH, names)) and len(
        {row[names.index(match)] for row in rows.values()} - {""}
    ) > 1:
        raise InputError(
            f"{path}: its column {match} names several; keep this video's rows, or rename that column"
        )
    cells = {place: _joined([tidy(row[each.position]) for each in columns]) for place, row in rows.items()}
    cells = {place: cell for place, cell in cells.items() if cell not in {*MISSING, "-"}}
    if not cells:
        raise InputError(f"{path}: no row has a time")

    halves = {}
    for place, cell in cells.items():
        if both := WITH_HALF.fullmatch(cell):
            halves[place], cells[place] = int(both[1]), both[2]
        elif (half := first_of(HALF, names)) and not columns[0].of_video:
            halves[place] = read_half(place, rows[place][names.index(half)])
    longest = duration or math.inf
    if kick_offs:  # A clock may be ahead of a video that has only the second half.
        longest += max(each.clock or 0 for each in kick_offs) or STARTS[2] * (2 in halves.values())
    times = read_times(cells, "mm:ss" if columns[1:] else columns[0].unit, longest)
    if len(halves) < len(times) and (kick_offs[1:] or any(map(ADDED.fullmatch, cells.values()))):
        halves = halves_by_clock(times, cells) | halves
    elif not halves:
        _doubt_restart([(place, times[place]) for place in cells])
    times = in_video(times, dict.fromkeys(times, 1) | halves, kick_offs)
    titles = distinct(header)
    return [ListedFoul(at, dict(zip(titles, row, strict=True)), times.get(at)) for at, row in rows.items()]


def distinct(header: Sequence[str]) -> list[str]:
    """A name of its own for each column, so that none hides another."""
    names: list[str] = []
    for number, cell in enumerate(header, 1):
        name = cell or f"column {number}"
        names.append(next(n for i in count(1) if (n := name + f" ({i})" * (i > 1)) not in names))
    return names


def _rows(path: Path) -> tuple[list[str], dict[str, list[str]]]:
    """The header and, by their place, rows of its length. A bare list of times needs no header."""
    if path.suffix.lower() in WORKBOOKS:
        raise InputError(f"{path}: is a workbook; save its sheet as CSV UTF-8")
    header, rows = read_cells(path, lambda names: next((each.position for each in _candidates(names)), None))
    if not header:
        lines = enumerate(read_text(path).splitlines(), 1)
        header, rows = ["time"], [(n, [t.strip()]) for n, t in lines if t.strip() and not COMMENT.match(t)]
        if not all(re.fullmatch(r"\d[\d:.+'\"hms]*", tidy(row[0])) for _, row in rows):
            raise InputError(f"{path}: needs a header with a column named time, between commas or semicolons")
    return header, {f"{path}, line {n}": row + [""] * (len(header) - len(row)) for n, row in rows}


def _candidates(names: Names) -> list[_TimeColumn]:
    """The best first: the video's time, any other time, and then bare units."""
    columns = []
    for index, name in enumerate(names):
        if (found := TIME.fullmatch(name)) and (found["word"] or len(found["unit"] or "") > 1):
            unit = next((key for key, each in UNITS.items() if re.fullmatch(each, found["unit"] or "")), "")
            of_video = bool(found["video"] or found["in"])
            if found["word"] or (unit != "days" and name not in ("videos", "games", "fouls")):
                columns.append(
                    _TimeColumn(index, unit, of_video, 0 if of_video else 1 if found["word"] else 2)
                )
    return sorted(columns, key=lambda column: column.rank)


def _time_columns(path: Path, names: Names) -> list[_TimeColumn]:
    """One column, or those of minutes and of seconds."""
    found = _candidates(names)
    best = sorted((each for each in found if each.rank == found[0].rank), key=lambda each: each.unit)
    if best[1:] and (best[0].rank < 2 or [each.unit for each in best] != ["minutes", "seconds"]):
        listed = " and ".join(names[each.position] for each in best)
        raise InputError(f"{path}: has the times {listed}; rename all but the one to cut at")
    return best


def _joined(parts: list[str]) -> str:
    if len(parts) == 1 or not any(parts):
        return parts[0]
    return f"{parts[0]}:{parts[1].zfill(2)}" if parts[1] else f"{parts[0]}'"


def _doubt_restart(times: list[tuple[str, float]]) -> None:
    falls = [(place, earlier - time) for (_, earlier), (place, time) in pairwise(times) if time < earlier]
    if len(falls) == 1 and falls[0][1] > MOST_ADDED and len(times) > 2:
        note(f"{falls[0][0]}: the times start over; if a half begins here, add a column named half")
