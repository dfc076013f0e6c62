"""The pixels that KCF looks at: a window of the grey image, which is halved for a large target."""

import math

import cv2
import numpy as np

from touchline.trackers.parts.jit import kernel
from touchline.trackers.parts.patches import Sampler

Point = tuple[float, float]

REACH = 3  # px that halving reads on either side of an output's own two


class Window:
    """Cuts patches of one size. Beyond the image's edge, the edge pixels repeat."""

    def __init__(self, width: int, height: int, colour: bool, is_halved: bool) -> None:
        self.size, self.colour, self.is_halved = (width, height), colour, is_halved
        self._resample = Sampler(width, height, colour)
        self._patches = {2: np.empty((height, width), np.uint8), 3: np.empty((height, width, 3), np.uint8)}

    def __call__(self, frame: np.ndarray, centre: Point, step: Point) -> np.ndarray:
        """The patch about `centre`, its pixels `step` apart, both in the image's px. The buffer is reused.

        At a step of 1 it is the nearest whole pixels, and otherwise bilinear.
        """
        (x, y), (width, height) = centre, self.size
        if step == (1, 1):
            left, top = round(x - width / 2), round(y - height / 2)
            cols, rows = range(left, left + width), range(top, top + height)
            part, _, _ = self._part(frame, cols, rows)
            return _extended(part, cols, rows, cv2.BORDER_REPLICATE, self._patches[part.ndim])
        across, down = width * step[0] / 2 + 1, height * step[1] / 2 + 1
        cols = range(math.floor(x - across), math.ceil(x + across))
        rows = range(math.floor(y - down), math.ceil(y + down))
        part, left, top = self._part(frame, cols, rows)
        return self._resample(part, (x - left, y - top), step)

    def _part(self, frame: np.ndarray, cols: range, rows: range) -> tuple[np.ndarray, int, int]:
        """What the image has of these columns and rows, and its corner. Only that much is converted."""
        height, width = frame.shape[:2]
        if not self.is_halved:
            across, down = _inside(cols, width), _inside(rows, height)
            return self._converted(frame[down, across]), across.start, down.start
        across, down = _inside(cols, (width + 1) // 2), _inside(rows, (height + 1) // 2)
        cols, rows = (range(2 * each.start - REACH, 2 * each.stop + REACH) for each in (across, down))
        part = self._converted(frame[_inside(rows, height), _inside(cols, width)])
        part = _extended(part, cols, rows, cv2.BORDER_REFLECT)  # as imresize does
        for _ in range(2):
            halved = np.empty((len(part) // 2 - REACH, *part.shape[1:]), np.uint8)
            _halve_rows(part.reshape(len(part), -1), halved.reshape(len(halved), -1))
            part = cv2.transpose(halved)
        return part, across.start, down.start

    def _converted(self, part: np.ndarray) -> np.ndarray:
        return part if self.colour or part.ndim == 2 else cv2.cvtColor(part, cv2.COLOR_BGR2GRAY)


def _inside(span: range, size: int) -> slice:
    """The part of a span within 0 … size, or else the nearest pixel."""
    if span.start >= 0 and span.stop <= size:  # the usual case, and quicker
        return slice(span.start, span.stop)
    return slice(min(max(span.start, 0), size - 1), max(min(span.stop, size), 1))


def _extended(
    part: np.ndarray, cols: range, rows: range, border: int, out: np.ndarray | None = None
) -> np.ndarray:
    """All of these columns and rows, from the part of them that lies in the image."""
    down, across = len(rows) - part.shape[0], len(cols) - part.shape[1]
    top, left = min(max(-rows.start, 0), down), min(max(-cols.start, 0), across)
    return cv2.copyMakeBorder(part, top, down - top, left, across - left, border, out)


@kernel
def _halve_rows(lines: np.ndarray, out: np.ndarray) -> None:
    """MATLAB's imresize along one axis: the bicubic kernel at twice its width, then rounding."""
    for y in range(len(out)):
        taps, row = lines[2 * y :], out[y]
        for x in range(len(row)):
            value = 111 * (np.int32(taps[3, x]) + np.int32(taps[4, x]))
            value += 29 * (np.int32(taps[2, x]) + np.int32(taps[5, x]))
            value -= 9 * (np.int32(taps[1, x]) + np.int32(taps[6, x]))
            value -= 3 * (np.int32(taps[0, x]) + np.int32(taps[7, x]))
            row[x] = min(max(np.int32(value + 128 >> 8), np.int32(0)), np.int32(255))
