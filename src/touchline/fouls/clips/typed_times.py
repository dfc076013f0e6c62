"""A column of times, as people type them and as spreadsheets then save them.

A cell alone may have two readings. The column's name decides, or else the reading that fits the video.
"""

import re
from collections.abc import Mapping
from decimal import Decimal

from touchline.analysis.clock import parse_time
from touchline.core.cells import DecimalMarks
from touchline.core.errors import InputError, note

Cells = Mapping[str, str]  # by their place, such as "fouls.csv, line 3"

MINUTE, DAY = 60, 86_400
SCALES = {"seconds": 1, "ms": 0.001, "minutes": MINUTE, "days": DAY}
NUMBER = re.compile(r"(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d\d?)?")
DAY_FRACTION = re.compile(r"[0-5]?[.,]\d{5,}|.*e-\d+")
TWO_PARTS, NO_SECONDS = re.compile(r"\d+:\d\d"), re.compile(r"\d+:\d\d:00([.,]0+)?")
SPELT = re.compile(r"(?:(\d+) ?h ?)?(\d+) ?(?:min|m|') ?([0-5]?\d(?:[.,]\d+)?) ?(?:sec|s|\"|'')?")
QUOTES = str.maketrans("\u2032\u2019\u2033\u201d\uff1a\u00a0\u202f", "''\"\":  ")
EPOCH = re.compile(
    r"^(1899-12-3[01]|12/3[01]/1899|3[01][./]12[./]1899|1900-01-00)[ t]"
)  # day 0 of a time cell
ADDED = re.compile(r"(\d+)(?::00)?'? ?\+ ?(.+)")
TOO_COARSE = "gives only the minute, and a clip lasts five seconds; add the seconds, as in 23:10 or 45+1:20"


def tidy(cell: str) -> str:
    """Without the marks that make a spreadsheet keep a time as text."""
    return re.sub(r"^'|^=\"(.*)\"$", r"\1", cell.lower().translate(QUOTES)).strip()


def read_times(cells: Cells, unit: str, longest: float) -> dict[str, float]:
    """Each cell in seconds. `unit` is what the column's name says, and `longest` the latest time that fits."""
    texts = {place: _with_colons(place, cell) for place, cell in cells.items()}
    numbers = {place: text for place, text in texts.items() if NUMBER.fullmatch(text)}
    if numbers and (unit == "days" or (unit not in SCALES and _are_days(numbers, longest))):
        note(f"{next(iter(numbers))}: read {next(iter(numbers.values()))} and the like as fractions of a day")
        texts, numbers = texts | {place: _day_fraction(text) for place, text in numbers.items()}, {}
    clocks = {place: text for place, text in texts.items() if place not in numbers}
    return _numbers(numbers, unit, longest) | _clocks(clocks, unit, longest)


def _with_colons(place: str, cell: str) -> str:
    text = EPOCH.sub("", cell)
    if added := ADDED.fullmatch(text):
        if added[2].rstrip("'").isdecimal():
            raise InputError(f"{place}: {cell!r} {TOO_COARSE}")
        return f"{int(added[1]) * MINUTE + _parse(place, _with_colons(place, added[2]))}s"
    if re.fullmatch(r"\d+ ?('|m|min)", text):
        raise InputError(f"{place}: {cell!r} {TOO_COARSE}")
    if spelt := SPELT.fullmatch(text):
        return f"{(int(spelt[1] or 0) * 60 + int(spelt[2])) * MINUTE + _parse(place, spelt[3])}s"
    if noon := re.fullmatch(r"(\d\d?)(:.+?) ?([ap])\.?m\.?", text):
        return f"{int(noon[1]) % 12 + 12 * (noon[3] == 'p')}{noon[2]}"
    if days := re.fullmatch(r"(\d) days?,? (\d+)(:.+)", text):
        return f"{24 * int(days[1]) + int(days[2])}{days[3]}"
    if re.match(r"\d+([-/.])\d+\1\d+( |t|$)|\d+-[a-z]{3}", text):
        raise InputError(f"{place}: {cell!r} is a date; format the column as text and type its times again")
    return text


def _parse(place: str, text: str) -> float:
    try:
        return parse_time(text)
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def _value(number: str) -> float:
    return float(number.replace(",", "."))


def _are_days(numbers: Cells, longest: float) -> bool:
    """A time cell without its format. One that was typed as 12:34 holds hours and minutes."""
    latest = max(map(_value, numbers.values()))
    return any(map(DAY_FRACTION.fullmatch, numbers.values())) and latest * DAY / MINUTE <= longest


def _day_fraction(number: str) -> str:
    """As H:MM:SS, and whole if the digits that were saved allow that."""
    seconds = _value(number) * DAY
    last_digit = 10.0 ** int(Decimal(number.replace(",", ".")).as_tuple().exponent) * DAY
    whole = abs(seconds - round(seconds)) <= last_digit / 2
    minutes, milliseconds = divmod(round(seconds) * 1000 if whole else round(seconds * 1000), 60_000)
    return f"{minutes // 60}:{minutes % 60:02}:{milliseconds / 1000:06.3f}"


def _numbers(numbers: Cells, unit: str, longest: float) -> dict[str, float]:
    values, marks = {place: _value(text) for place, text in numbers.items()}, DecimalMarks()
    scale = SCALES.get(unit, 1)
    for text in numbers.values():
        marks.see(text)
    for place, text in numbers.items():
        if text == marks.ambiguous() and values[place] * 1000 * scale <= longest:
            raise InputError(f"{place}: {text!r} is ambiguous; write it without a thousands separator")
        if unit == "minutes" and all(value.is_integer() for value in values.values()):
            raise InputError(f"{place}: {text!r} {TOO_COARSE}")
        could_be_minutes = unit in ("", "minutes") and 0 < max(values.values()) * MINUTE <= longest
        if could_be_minutes and not unit:
            raise InputError(
                f"{place}: {text!r} may be seconds or minutes; write M:SS, or name the column seconds"
            )
        if could_be_minutes and all(re.fullmatch(r"\d+([.,][0-5]\d?)?", each) for each in numbers.values()):
            raise InputError(f"{place}: what follows the point may be seconds or a fraction; write M:SS")
    return {place: value * scale for place, value in values.items()}


def _clocks(clocks: Cells, unit: str, longest: float) -> dict[str, float]:
    times = {place: _parse(place, text) for place, text in clocks.items()}
    short = [place for place, text in clocks.items() if TWO_PARTS.fullmatch(text)]
    if unit == "hh:mm":
        return times | {place: times[place] * MINUTE for place in short}
    if not unit and len(short) == len(clocks) > 1 and max(times.values()) * MINUTE <= longest:
        raise InputError(
            f"{short[0]}: {clocks[short[0]]!r} may be minutes and seconds, or hours and minutes; "
            "name the column time (mm:ss) or time (hh:mm)"
        )

    # A spreadsheet takes a typed 12:34 for hours and minutes, and saves it as 12:34:00.
    padded = [place for place, text in clocks.items() if NO_SECONDS.fullmatch(text) and times[place]]
    if not padded or unit == "hh:mm:ss":
        return times
    late = [place for place in padded if times[place] > longest >= times[place] / MINUTE]
    is_uniform = not any(text.count(":") == 2 and times[place] % MINUTE for place, text in clocks.items())
    if is_uniform and (late or unit == "mm:ss"):
        first = (late or padded)[0]
        note(f"{first}: read {clocks[first]} and the like as minutes and seconds, to which :00 was added")
        return times | {place: times[place] / MINUTE for place in padded}
    if late or is_uniform:
        first = (late or padded)[0]
        remedy = "name the column time (mm:ss) or time (hh:mm:ss)" if is_uniform else "write it as 0:MM:SS"
        raise InputError(
            f"{first}: {clocks[first]!r} may be minutes and seconds to which a spreadsheet added :00; {remedy}"
        )
    return times
