"""Real two-dimensional FFTs of small many-channel maps, several times as fast as a general library's.

A map is float32 [rows, cols, channels]; a multiple of 16 channels is fastest. Its spectrum is
float32 [2, cols, rows // 2 + 1, channels]: real and imaginary parts, then the two frequencies.
"""

from typing import NamedTuple

import numpy as np

from touchline.trackers.parts.butterflies import get, plus_minus, put, swapped, times, transform, twiddles
from touchline.trackers.parts.jit import aligned_zeros, inlined, kernel
from touchline.trackers.parts.simd import LANES, pointer

FAST_SIZES = np.array(sorted(2**a * 3**b * 5**c for a in range(1, 16) for b in range(5) for c in range(4)))[
    1:
]


def fast_size(size: float) -> int:
    """The nearest number of rows or columns that a plan takes."""
    return int(FAST_SIZES[np.abs(np.log(FAST_SIZES / size)).argmin()])


class FftPlan(NamedTuple):
    """Tables and buffers for one shape. Not for two threads at once."""

    half_rows: np.ndarray
    rows: np.ndarray
    cols: np.ndarray
    scratch: np.ndarray
    middle: np.ndarray  # [2, rows // 2 + 1, cols * channels]: transformed down the rows only
    padded: np.ndarray  # maps with few channels are copied here, to whole vectors
    turned: np.ndarray  # and their `middle` is transposed here


def plan(rows: int, cols: int, channels: int) -> FftPlan:
    if rows not in FAST_SIZES or cols not in FAST_SIZES:
        raise ValueError(f"no FFT of {rows} x {cols}: round each side with fast_size")
    bins, is_narrow = rows // 2 + 1, channels % LANES > 0
    row_width, column_width = (-(-count * channels // LANES) * LANES for count in (cols, bins))
    return FftPlan(
        twiddles(rows // 2),
        twiddles(rows),
        twiddles(cols),
        aligned_zeros(3, max(rows, cols) * 2 * LANES),
        aligned_zeros(2, bins, row_width),
        aligned_zeros(rows * is_narrow, row_width),
        aligned_zeros(2, cols * is_narrow, column_width),
    )


def zero_spectrum(rows: int, cols: int, channels: int) -> np.ndarray:
    return aligned_zeros(2, cols, rows // 2 + 1, channels)


def as_complex(spectrum: np.ndarray) -> np.ndarray:
    """A spectrum in the layout of np.fft.rfft2(map, axes=(1, 0))."""
    return (spectrum[0] + 1j * spectrum[1]).swapaxes(0, 1)


@kernel
def forward(plan: FftPlan, values: np.ndarray, spectrum: np.ndarray) -> None:
    """Write the spectrum of `values`."""
    rows, _, channels = values.shape
    lines = values.reshape(rows, -1)
    if channels % LANES:
        _copy(lines, plan.padded, lines.shape[1])
        lines = plan.padded
    _down_rows(plan, lines, False, 0.5)
    _along_columns(plan, spectrum, False)


@kernel
def inverse(plan: FftPlan, spectrum: np.ndarray, values: np.ndarray) -> None:
    """Write the map whose spectrum is given. The spectrum is left as it was."""
    rows, cols, channels = values.shape
    lines = values.reshape(rows, -1)
    _along_columns(plan, spectrum, True)
    _down_rows(plan, plan.padded if channels % LANES else lines, True, 1 / (rows * cols))
    if channels % LANES:
        _copy(plan.padded, lines, lines.shape[1])


@kernel
def _down_rows(plan: FftPlan, lines: np.ndarray, is_inverse: bool, gain: float) -> None:
    """Between `lines` and `plan.middle`. Even and odd rows form one complex signal of half the length."""
    half, width = len(plan.half_rows), lines.shape[1]
    scratch = pointer(plan.scratch)
    packed = scratch, 2 * plan.scratch.shape[1], 2 * LANES, LANES
    for lane in range(0, width, LANES):
        real = pointer(lines), lane, 2 * width, width
        bins = pointer(plan.middle), lane, width, (half + 1) * width
        if not is_inverse:
            transform(real, packed, plan.half_rows, scratch)
            put(packed, half, get(packed, 0))
        source, target = (bins, packed) if is_inverse else (packed, bins)
        for k in range(half // 2 + 1):
            # X[k] and conj X[half - k] are even ± w odd; the inverse has the same form with conj w.
            mirror = get(source, half - k)
            even, odd = plus_minus(get(source, k), (mirror[0], 0.0 - mirror[1]))
            w = plan.rows[k] * np.complex64(-1j)
            low, high = plus_minus(even, times(odd, w.conjugate() if is_inverse else w))
            put(target, k, (low[0] * gain, low[1] * gain))
            put(target, half - k, (high[0] * gain, high[1] * -gain))
        if is_inverse:
            transform(swapped(packed), swapped(real), plan.half_rows, scratch)


@kernel
def _along_columns(plan: FftPlan, spectrum: np.ndarray, is_inverse: bool) -> None:
    """Between `plan.middle` and `spectrum`."""
    _, cols, bins, channels = spectrum.shape
    middle, turned, scratch = plan.middle, plan.turned, pointer(plan.scratch)
    is_narrow = channels % LANES > 0
    flat = spectrum.reshape(2 * cols, -1)
    width = turned.shape[2]
    if is_narrow and is_inverse:
        _copy(flat, turned.reshape(2 * cols, width), flat.shape[1])
    elif is_narrow:
        _transpose(middle, turned, channels)
    for lane in range(0, width, LANES):
        if is_narrow:
            space = frequency = pointer(turned), lane, width, cols * width
        else:
            space = (
                pointer(middle),
                lane // channels * cols * channels + lane % channels,
                channels,
                cols * width,
            )
            frequency = pointer(spectrum), lane, width, cols * width
        source, target = (swapped(frequency), swapped(space)) if is_inverse else (space, frequency)
        transform(source, target, plan.cols, scratch)
    if is_narrow and is_inverse:
        _transpose(turned, middle, channels)
    elif is_narrow:
        _copy(turned.reshape(2 * cols, width), flat, bins * channels)


@inlined
def _copy(source: np.ndarray, target: np.ndarray, width: int) -> None:
    for row in range(len(source)):
        for x in range(width):
            target[row, x] = source[row, x]


@kernel
def _transpose(source: np.ndarray, target: np.ndarray, channels: int) -> None:
    step = np.uint64(channels)
    for part in range(2):
        for channel in range(step):
            for i in range(np.uint64(source.shape[1])):
                for j in range(np.uint64(target.shape[1])):
                    target[part, j, i * step + channel] = source[part, i, j * step + channel]
