"""From the match's clock to the time in its video."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from touchline.analysis.clock import format_time, parse_time
from touchline.core.errors import InputError, note
from touchline.fouls.clips.typed_times import ADDED, MINUTE, Cells

STARTS = {1: 0, 2: 45 * MINUTE, 3: 90 * MINUTE, 4: 105 * MINUTE}  # of a clock that runs on
MOST_ADDED = 15 * MINUTE
HALVES = {"first": 1, "second": 2, "i": 1, "ii": 2, "et1": 3, "et2": 4, "1et": 3, "2et": 4}
HALVES |= {name: half for half in STARTS for name in (f"{half}", f"{half}0")}  # 2.0, without its point


class KickOff(NamedTuple):
    video: float  # seconds
    clock: float | None  # what the table's clock shows then, if the user said

    @classmethod
    def parse(cls, text: str) -> "KickOff":
        video, _, clock = text.partition("=")
        return cls(parse_time(video), parse_time(clock) if clock else None)


def read_half(place: str, cell: str) -> int:
    name = re.sub(r"half|period|(?<=\d)(st|nd|rd|th|h|p)|^[hp](?=\d)|[\W_]", "", cell.lower())
    if name not in HALVES or cell.strip() == f"{HALVES[name]}0":
        raise InputError(f"{place}: the half must be 1 or 2, or 3 or 4 in extra time, not {cell!r}")
    return HALVES[name]


def halves_by_clock(times: Mapping[str, float], cells: Cells) -> dict[str, int]:
    """For a table that names no half: 45+1:20 is in the first, and so 46:20 is in the second."""
    added = {
        place: int(found[1]) * MINUTE for place, cell in cells.items() if (found := ADDED.fullmatch(cell))
    }
    for place, time in times.items():
        if not added and 0 <= time - STARTS[2] < MOST_ADDED:
            raise InputError(f"{place}: {cells[place]!r} may be in either half; add a column named half")
    return {place: 1 + (added.get(place, time + 1) > STARTS[2]) for place, time in times.items()}


def in_video(
    times: Mapping[str, float], halves: Mapping[str, int], kick_offs: Sequence[KickOff]
) -> dict[str, float]:
    """`kick_offs` are those of every half from the first, or of just the halves that have a time."""
    present = sorted(set(halves.values()))
    if not kick_offs and present == [1]:
        return dict(times)
    if len(kick_offs) < present[-1] and len(kick_offs) != len(present):
        place = next(place for place in times if halves[place] == present[-1])
        raise InputError(
            f"{place}: is in half {present[-1]}; give --kick-off with the video's time at the start of each "
            "half, or name the column video time if that is what it holds"
        )
    given = dict(
        enumerate(kick_offs, 1) if len(kick_offs) >= present[-1] else zip(present, kick_offs, strict=True)
    )
    shifts = {}
    for half in present:
        video, clock = given[half]
        if clock is None:
            clock = _clock_at_start(half, times, halves)
        shifts[half] = video - clock
    for place, time in times.items():
        if time + shifts[halves[place]] < given[halves[place]].video:
            raise InputError(f"{place}: is before the kick-off of half {halves[place]}")
    return {place: time + shifts[halves[place]] for place, time in times.items()}


def _clock_at_start(half: int, times: Mapping[str, float], halves: Mapping[str, int]) -> float:
    if half == 1:
        return 0
    own = sorted((time, place) for place, time in times.items() if halves[place] == half)
    (first, place), last = own[0], own[-1][0]
    before = max((time for other, time in times.items() if halves[other] < half), default=0)
    # Neither a shorter half that runs on, nor the added time of one that restarts, looks like these.
    runs_on = first >= STARTS[half] and last > STARTS[2] + MOST_ADDED
    if not runs_on and first >= min(STARTS[2], max(before - MOST_ADDED, MOST_ADDED)):
        raise InputError(
            f"{place}: the clock of half {half} may restart or run on; give its reading at the kick-off, "
            f"as in --kick-off TIME=0:00 or --kick-off TIME={format_time(STARTS[half])}"
        )
    note(f"{place}: the clock of half {half} is taken to start at {format_time(STARTS[half] * runs_on)}")
    return STARTS[half] * runs_on
