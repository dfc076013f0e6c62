"""The rows that VOT's files have besides rectangles and polygons: masks, and codes in place of a box."""

import io
import math
import re
import struct
from pathlib import Path
from typing import Any

import numpy as np

from touchline.core.box_tables import BoxTable, read_box_table
from touchline.core.boxes import bounding_boxes
from touchline.core.errors import InputError, note
from touchline.core.files import read_ini, read_lines

CODE = re.compile(r"([012])(\.0*)?[,;\s]*")  # no region, a start, a failure
MASK = re.compile(r"m-?\d{1,9},-?\d{1,9}(,\d{1,9}){2,}")
NO_BOX = [math.nan] * 4


class Regions:
    """Give one to `read_table` for those rows. It remembers what it met."""

    def __init__(self) -> None:
        self.codes: list[int] = []
        self.masks = 0

    def __call__(self, line: str) -> list[float] | None:
        if code := CODE.fullmatch(line):
            self.codes.append(int(code[1]))
            return NO_BOX
        if MASK.fullmatch(line):
            self.masks += 1
            return _mask_box(*map(int, line[1:].split(",")))
        return None


def region_lines(path: Path) -> list[str]:
    """A line for each region. A .bin file has a version, a count, and each region after a byte for its kind."""
    if path.suffix != ".bin":
        return list(filter(None, map(str.strip, read_lines(path))))
    data = io.BytesIO(path.read_bytes())

    def take(layout: str) -> tuple[Any, ...]:
        return struct.unpack(f"<{layout}", data.read(struct.calcsize(f"<{layout}")))

    def line(kind: int) -> str:
        if kind == 3:
            *box, count = take("hhHHH")
            return "m" + ",".join(map(str, (*box, *take(f"{count}H"))))
        return ",".join(map(str, take(f"{2 * take('H')[0]}f" if kind == 2 else ("I", "4f")[kind])))

    try:
        return [line(*take("B")) for _ in range(take("hI")[1])]
    except (struct.error, IndexError) as error:
        raise InputError(f"{path}: not a whole result of VOT's toolkit") from error


def read_binary(path: Path, regions: Regions) -> np.ndarray:
    """The box around each region of a .bin file."""

    def box(line: str) -> Any:
        if special := regions(line):
            return special
        values = np.array([line.split(",")], float)
        return values[0] if values.size == 4 else bounding_boxes(values)[0]

    try:
        return np.vstack([box(line) for line in region_lines(path)])
    except InputError:
        raise
    except ValueError as error:
        raise InputError(f"{path}: holds no regions, or an unknown code") from error


def read_target_labels(path: Path) -> BoxTable:
    """One target's box in each frame, in the file's own coordinates."""
    labels = read_box_table(path, special=(regions := Regions())).one_target()
    if any(regions.codes):
        raise InputError(f"{path}: has the code of a start or a failure, so it is a result, not labels")
    if regions.masks:
        note(f"{path}: masks are read as the boxes around them, except for runs from anchors")
    return labels


def read_size(path: Path) -> tuple[int, int] | None:
    """The picture's, from a file of keys that may be absent or may not give it."""
    keys = read_ini(path)
    found = re.findall(r"\d+", keys.get("resolution") or f"{keys.get('width')} {keys.get('height')}")
    return (int(found[0]), int(found[1])) if len(found) == 2 else None


def _mask_box(x: int, y: int, w: int, h: int, *runs: int) -> list[float]:
    """The box around a mask whose runs, of background and target in turn, fill x, y, w, h row by row."""
    if sum(runs) > w * h:
        raise InputError(f"the mask has {sum(runs)} pixels, but its box only {w} x {h}")
    lengths = np.array(runs[1::2], int)
    ends = np.cumsum(runs, dtype=int)[1::2][lengths > 0]
    if not len(ends):
        return NO_BOX
    (top, left), (bottom, right) = np.divmod(ends - lengths[lengths > 0], w), np.divmod(ends - 1, w)
    low, high = (0, w - 1) if (top != bottom).any() else (left.min(), right.max())
    return [float(value) for value in (x + low, y + top[0], high - low + 1, bottom[-1] - top[0] + 1)]
