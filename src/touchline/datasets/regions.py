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


def read_binary(path: Path, regions: Regions) -> np.ndarray:
    """The boxes of a .bin file of VOT's toolkit: a version, a count, and each region after a byte for its kind."""
    data, rows = io.BytesIO(path.read_bytes()), []

    def take(layout: str) -> tuple[Any, ...]:
        return struct.unpack(f"<{layout}", data.read(struct.calcsize(f"<{layout}")))

    try:
        for _ in range(take("hI")[1]):
            match take("B")[0]:
                case 0:
                    rows.append(regions(str(take("I")[0])))
                case 1:
                    rows.append(list(take("4f")))
                case 2:
                    rows.append(bounding_boxes(np.array([take(f"{2 * take('H')[0]}f")]))[0].tolist())
                case 3:
                    *box, count = take("hhHHH")
                    rows.append(_mask_box(*box, *take(f"{count}H")))
                    regions.masks += 1
                case kind:
                    raise ValueError(f"a region of kind {kind}")
        return np.array(rows, float).reshape(max(len(rows), 1), 4)
    except (struct.error, ValueError) as error:
        raise InputError(f"{path}: not a whole result of VOT's toolkit ({error})") from error


def read_target_labels(path: Path) -> BoxTable:
    """One target's box in each frame, in the file's own coordinates."""
    labels = read_box_table(path, special=(regions := Regions())).one_target()
    if any(regions.codes):
        raise InputError(f"{path}: has the code of a start or a failure, so it is a result, not labels")
    if regions.masks:
        note(f"{path}: masks are read as the boxes around them")
    return labels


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
