"""What is fixed when a core is generated: its size, number formats and constant tables."""

import math
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np

from touchline.core.errors import InputError

LANE_BITS = 16  # an input beat holds two lanes
FEWEST_BITS = 4
GUARD_BITS = 8  # inner words are this much longer than the inputs; 24 bits and a carry fill a DSP48E1 port
SUM_BITS = 4  # further fraction bits while channels are summed
RATE_BITS = 15  # fraction bits of the learning rate
SEGMENT_BITS = 9  # the exponential is interpolated over 2 ** 9 segments
SIZES = (4, 8, 16, 32, 64)
KERNEL_SIGMAS = (0.1, 10.0)  # beyond these, the number formats no longer suit the kernel


class Format(NamedTuple):
    """A two's complement number in [-2 ** exponent, 2 ** exponent)."""

    bits: int
    exponent: int

    @property
    def fraction(self) -> int:
        return self.bits - 1 - self.exponent

    def encode(self, values: np.ndarray) -> np.ndarray:
        """Round to the nearest code and saturate."""
        limit = 2 ** (self.bits - 1)
        return np.clip(np.rint(values * 2.0**self.fraction), -limit, limit - 1).astype(np.int32)

    def decode(self, codes: np.ndarray) -> np.ndarray:
        return codes.astype(np.float32) * np.float32(2.0**-self.fraction)


@dataclass(frozen=True)
class Design:
    """One core. Spectra are means over the cells, so no format depends on the size."""

    step: int = 2  # 1: the products core, as in the paper; 2: the filter core, with FFTs and kernel too
    size: int = 32  # cells a side
    channels: int = 31
    bits: int = 16  # of an input
    kernel_sigma: float = 0.5
    regularisation: float = 1e-4
    label_sigma: float = 0.04  # × the window's side
    deep: ClassVar[bool] = False  # whether the RTL spends registers on a faster clock; no word depends on it

    def __post_init__(self) -> None:
        if self.step not in (1, 2):
            raise InputError(f"step must be 1 or 2, not {self.step!r}")
        if self.size not in SIZES:
            raise InputError(
                f"the cells a side must be one of {', '.join(map(str, SIZES))}, not {self.size!r}"
            )
        if not FEWEST_BITS <= self.bits <= LANE_BITS:
            raise InputError(f"bits must be from {FEWEST_BITS} to {LANE_BITS}, not {self.bits!r}")
        if not KERNEL_SIGMAS[0] <= self.kernel_sigma <= KERNEL_SIGMAS[1]:
            raise InputError(f"kernel_sigma must lie within {KERNEL_SIGMAS}, not {self.kernel_sigma!r}")
        for name in ("channels", "regularisation", "label_sigma"):
            if not 0 < getattr(self, name) < math.inf:
                raise InputError(f"{name} must be a positive number, not {getattr(self, name)!r}")

    @property
    def cells(self) -> int:
        return self.size**2

    @property
    def planes(self) -> int:
        """Two real channels travel as one complex plane."""
        return -(-self.channels // 2)

    @property
    def word(self) -> int:
        return self.bits + GUARD_BITS

    @property
    def plane_input(self) -> Format:
        """Features for the filter core, their spectra for the products core."""
        return Format(self.bits, 0 if self.step == 2 else -2)

    @property
    def kernel_input(self) -> Format:
        return Format(self.bits, -5)

    @property
    def spectrum(self) -> Format:
        return Format(self.word, 0)

    @property
    def correlation(self) -> Format:
        """Also of the kernel, and of both their spectra."""
        return Format(self.word, -1)

    @property
    def alpha(self) -> Format:
        return Format(self.word, 9)

    @property
    def response(self) -> Format:
        return Format(self.word, 2)

    @property
    def twiddle(self) -> Format:
        return Format(self.bits + 2, 1)

    @property
    def product_shift(self) -> int:
        """From a product of two spectra to a term of the sum over planes."""
        return 2 * self.spectrum.fraction - self.correlation.fraction - SUM_BITS

    @property
    def response_shift(self) -> int:
        return self.alpha.fraction + self.correlation.fraction - self.response.fraction

    @property
    def gain(self) -> float:
        """The kernel is exp(-gain × h), where h is half the mean squared distance between two maps' cells.

        It stays close to 1, so the core carries (kernel - 1) / gain, which is close to -h.
        """
        return 2 / (self.channels * self.kernel_sigma**2)

    @property
    def ridge(self) -> int:
        """The regularisation, in codes of the kernel's spectrum."""
        return max(1, int(self.correlation.encode(np.array(self.regularisation / self.gain / self.cells))))

    @property
    def mean_offset(self) -> int:
        """Puts the kernel's 1 back into bin 0 of its spectrum."""
        return round(2**self.correlation.fraction / self.gain)

    @property
    def mean_shift(self) -> int:
        """Then brings bin 0 into range. Training divides by that bin and detection multiplies, so it cancels."""
        return (1 + (self.mean_offset >> self.word - 1)).bit_length()

    def bin_order(self) -> np.ndarray:
        """The FFT emits bin `bin_order()[i]` at position i: row and column are each bit-reversed."""
        width = self.size.bit_length() - 1
        line = np.array([int(f"{i:0{width}b}"[::-1], 2) for i in range(self.size)])
        return (line[:, None] * self.size + line).ravel()

    def twiddles(self, halve: bool) -> np.ndarray:
        """[size / 2, 2] codes of exp(-2πik / size), or of half of it."""
        angles = -2 * np.pi * np.arange(self.size // 2) / self.size
        return self.twiddle.encode(np.stack([np.cos(angles), np.sin(angles)], 1) / (2 if halve else 1))

    def exponential(self) -> np.ndarray:
        """Codes of (1 - exp(-gain × h)) / gain at the ends of the segments."""
        h = np.linspace(0, 2.0**self.correlation.exponent, 2**SEGMENT_BITS + 1)
        return self.correlation.encode(-np.expm1(-self.gain * h) / self.gain)

    def numerators(self) -> np.ndarray:
        """The label's spectrum in the order of arrival, scaled so that integer division gives alpha's code."""
        shifts = np.fft.fftfreq(self.size)
        label = np.exp(-(shifts[:, None] ** 2 + shifts**2) / (2 * self.label_sigma**2))
        spectrum = np.fft.fft2(label, norm="forward").real.clip(0).ravel()
        codes = np.rint(spectrum * 2.0 ** (self.alpha.fraction + self.correlation.fraction)).astype(np.int64)
        return codes[self.bin_order()] if self.step == 2 else codes
