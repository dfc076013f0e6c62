"""Times as people write them."""

import re

from touchline.core.errors import InputError

TIME = re.compile(
    r"(?:(?:(\d{1,4}):(?=[0-5]?\d:))?(\d{1,6}):(?=[0-5]?\d(?!\d)))?(\d{1,9}(?:\.\d*)?|\.\d+) ?s?"
)


def parse_time(text: str) -> float:
    """Seconds from `83.5`, `1:23.5` or `0:01:23,5`."""
    match = TIME.fullmatch(text.strip().replace(",", "."))
    if not match:
        raise InputError(f"{text!r} is not a time; write seconds, M:SS or H:MM:SS")
    hours, minutes, seconds = (float(part or 0) for part in match.groups())
    return (hours * 60 + minutes) * 60 + seconds


def format_time(seconds: float) -> str:
    """Minutes and seconds to the millisecond, which `parse_time` turns back into the same frame."""
    minutes, milliseconds = divmod(round(seconds * 1000), 60_000)
    return f"{minutes}:{milliseconds / 1000:06.3f}".rstrip("0").rstrip(".")
