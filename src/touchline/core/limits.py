"""Limits on input, all well above real use. Anything past one is refused at once."""

from pathlib import Path

from touchline.core.errors import InputError

MAX_SIDE = 16_384  # px
MAX_BOXES = 1_000  # followed at once
MAX_TEXT_BYTES = 512 * 2**20  # one table or JSON file


def check_frame_size(source: Path, width: int, height: int) -> None:
    if max(width, height) > MAX_SIDE:
        raise InputError(f"{source}: frames are {width} x {height}; the limit is {MAX_SIDE} pixels a side")
