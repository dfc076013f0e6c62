"""The regions of VOT's files as the pixels that they cover."""

from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from touchline.core.errors import InputError
from touchline.core.limits import MAX_SIDE
from touchline.datasets.regions import CODE, MASK, region_lines

Size = tuple[int, int]


class Pixels(NamedTuple):
    x: int
    y: int
    mask: np.ndarray
    area: int

    def window(self, left: int, top: int, right: int, bottom: int) -> np.ndarray:
        rows, columns = (
            slice(top - self.y, max(bottom - self.y, 0)),
            slice(left - self.x, max(right - self.x, 0)),
        )
        return self.mask[rows, columns]

    def overlap(self, other: "Pixels") -> float:
        """Two empty regions agree."""
        left, top = max(self.x, other.x), max(self.y, other.y)
        right = min(each.x + each.mask.shape[1] for each in (self, other))
        bottom = min(each.y + each.mask.shape[0] for each in (self, other))
        common = np.count_nonzero(
            self.window(left, top, right, bottom) & other.window(left, top, right, bottom)
        )
        return common / (self.area + other.area - common) if self.area or other.area else 1.0


def read_pixels(path: Path, size: Size | None) -> list[Pixels]:
    """Those inside a picture of that size. A code or a row of NaN has none."""
    regions = []
    for number, line in enumerate(region_lines(path), start=1):
        try:
            x, y, mask = _drawn(line)
        except ValueError as error:
            raise InputError(f"{path}, line {number}: not a rectangle, polygon or mask ({error})") from error
        if size:
            mask = Pixels(x, y, mask, 0).window(max(x, 0), max(y, 0), *size)
            x, y = max(x, 0), max(y, 0)
        regions.append(Pixels(x, y, mask, int(np.count_nonzero(mask))))
    return regions


def _drawn(line: str) -> tuple[int, int, np.ndarray]:
    values = np.array([] if CODE.fullmatch(line) else line.removeprefix("m").split(","), float).round()
    if not len(values) or np.isnan(values).any():
        return 0, 0, np.zeros((0, 0), bool)
    if not (is_mask := MASK.fullmatch(line)) and len(values) > 4:
        points = values.reshape(-1, 2).clip(-MAX_SIDE, MAX_SIDE).astype(np.int32)
        x, y, w, h = cv2.boundingRect(points)
        return x, y, cv2.fillPoly(np.zeros((h, w), np.uint8), [points - (x, y)], (1,)).astype(bool)
    x, y, w, h = values[:4].astype(int).tolist()
    if max(w, h) > 2 * MAX_SIDE or values[4:].sum() > max(w * h, 0):
        raise ValueError(f"it is too large, or has more pixels than its {w} x {h}")
    if not is_mask:
        return x, y, np.broadcast_to(True, (max(h, 0), max(w, 0)))
    flat = np.repeat(np.arange(len(values) - 4) % 2 == 1, values[4:].astype(int))
    return x, y, np.pad(flat, (0, w * h - len(flat))).reshape(h, w)
