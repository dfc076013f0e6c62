"""What is fixed when the pixel core is generated, beyond its filter: formats and tables of HOG and the measures."""

from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np

from touchline.core.errors import InputError
from touchline.core.settings import require_range
from touchline.fpga.board.pixel_driver import CELL, MARGIN, ONE, WINDOW_PER_CELL
from touchline.fpga.model.design import Design
from touchline.trackers.kcf.confidence import MIN_DEVIATION, GateSettings
from touchline.trackers.kcf.correlation import FLAT
from touchline.trackers.parts import hog

# Fraction bits.
POINT = ONE.bit_length() - 1  # of positions, and of the reply's numbers
WEIGHT_POINT = 12  # of a bilinear weight
ROW_POINT = 8  # of a grey level between two pixels of a row
MAGNITUDE_POINT = 6
VOTE_POINT = 5  # of votes and histograms
GAIN_POINT = 24  # of a histogram × its block's gain
SHARE_POINT = 16  # of that product once clipped
TAPER_POINT = 18  # of the Hann window
LEVEL_POINT = 15  # of the response, as the measures read it

MAGNITUDE_BITS, HISTOGRAM_BITS, GAIN_BITS, LEVEL_BITS = 15, 18, 18, 18
MANTISSA_BITS = 11  # that address a table of roots
BINS = hog.DIRECTIONS // 2  # each holds two opposite directions
PLANES, FIRST_TEXTURE = hog.CHANNELS // 2, hog.CHANNELS // 2 - 2
VOTE_SHIFT = MAGNITUDE_POINT + 6 - VOTE_POINT  # a pixel's share in a cell is in 64ths
LEAST_ENERGY = round(hog.DOLLAR.least_energy * 4**VOTE_POINT)
CLIP = round(hog.CLIP * 2**SHARE_POINT)
LEAST_RANGE = round(FLAT * 2**LEVEL_POINT)
LEAST_DEVIATION = round(MIN_DEVIATION * 2**LEVEL_POINT)

# [run, 4]: a gradient is steeper than 10°, 30°, 50° or 70° if its rise exceeds these.
RISES = np.minimum(np.outer(np.arange(256), hog.TANGENTS), 255).astype(np.int64)
# [corner, row, column]: the shares of a tile's pixels in the cells up left, up right, down left and down right.
_TOWARDS = np.array([[7, 5, 3, 1], [1, 3, 5, 7]])
SHARES = np.array([np.outer(down, across) for down in _TOWARDS for across in _TOWARDS])


class Root(NamedTuple):
    """A square root, or its inverse, by table.

    The number is shifted left by pairs of bits, its top addresses the table, and the entry is shifted back.
    """

    bits: int  # of the number
    most_pairs: int
    is_inverse: bool
    table: np.ndarray  # with one more fraction bit than the result


def _root(bits: int, most_pairs: int, power: float, point: int) -> Root:
    tops = np.arange(2**MANTISSA_BITS)
    if power < 0:  # Its numbers are never so small that the shifts run out.
        tops, point = np.maximum(tops, 2**MANTISSA_BITS // 4), point + most_pairs
    table = np.rint((tops * 2.0 ** (bits - MANTISSA_BITS)) ** power * 2.0 ** (point + 1))
    return Root(bits, most_pairs, power < 0, table.astype(np.int64))


MAGNITUDE = _root(18, 7, 0.5, MAGNITUDE_POINT)
GAIN = _root(38, (38 - LEAST_ENERGY.bit_length()) // 2, -0.5, GAIN_POINT)


@dataclass(frozen=True)
class PixelDesign(Design):
    """The filter core, with resampling and HOG before it and the peak, PSR and APCE after it."""

    peak_radius: float = GateSettings.peak_radius
    deep: ClassVar[bool] = True

    def __post_init__(self) -> None:
        super().__post_init__()
        require_range(self, 8, 64, "size")
        require_range(self, 0, 0.35, "peak_radius")
        if (self.step, self.channels) != (2, hog.FEATURES):
            raise InputError(f"the pixel core has the whole filter and {hog.FEATURES} channels")

    @property
    def longest(self) -> int:
        """The most pixels on a window's side."""
        return WINDOW_PER_CELL * self.size

    @property
    def position_bits(self) -> int:
        return self.longest.bit_length() - 1 + POINT

    @property
    def side(self) -> int:
        """Samples on the template's side."""
        return CELL * self.size + 2 * MARGIN

    @property
    def feature_shift(self) -> int:
        return SHARE_POINT + TAPER_POINT - self.plane_input.fraction

    @property
    def reach(self) -> int:
        """Cells on either side of the peak that are no part of the sidelobe."""
        return round(self.peak_radius * self.size)

    @property
    def sidelobe(self) -> int:
        return self.cells - (2 * self.reach + 1) ** 2

    def tapers(self) -> np.ndarray:
        """[2, cells] codes of the Hann window, times the gain of a direction's feature and of a texture's."""
        window = np.outer(np.hanning(self.size), np.hanning(self.size)).ravel()
        return np.rint(np.outer([0.5, hog.TEXTURE_GAIN], window) * 2**TAPER_POINT).astype(np.int64)
