"""Real two-dimensional FFTs of small many-channel maps, several times as fast as a general library's.

A map is float32 [rows, cols, channels], of any size; a multiple of 32 channels is fastest. Its spectrum is
float32 [2, cols, rows // 2 + 1, channels]: real and imaginary parts, then the two frequencies.
"""

from typing import Any, NamedTuple

import numpy as np

from touchline.trackers.parts.butterflies import (
    Signal,
    get,
    plus_minus,
    put,
    swapped,
    times,
    transform,
    twiddles,
)
from touchline.trackers.parts.jit import aligned_zeros, inlined, kernel
from touchline.trackers.parts.simd import LANES, pointer

# For plain False and True, numba would compile each pass twice.
FORWARD: Any = np.False_
INVERSE: Any = np.True_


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
    bins, group = rows // 2 + 1, LANES * (1 + rows % 2)  # floats of a row that are transformed together
    is_narrow = channels % group > 0
    row_width, column_width = -(-cols * channels // group) * group, -(-bins * channels // LANES) * LANES
    return FftPlan(
        twiddles(rows // 2),
        twiddles(rows),
        twiddles(cols),
        aligned_zeros(4, (max(rows, cols) + 1) * 2 * LANES),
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
    lines = values.reshape(len(values), -1)
    if len(plan.padded):
        _clear(plan.padded)
        _copy(lines, plan.padded, lines.shape[1])
        lines = plan.padded
    _down_rows(plan, lines, FORWARD, 0.5)
    _along_columns(plan, spectrum, FORWARD)


@kernel
def inverse(plan: FftPlan, spectrum: np.ndarray, values: np.ndarray) -> None:
    """Write the map whose spectrum is given. The spectrum is left as it was."""
    rows, cols, _ = values.shape
    lines = values.reshape(rows, -1)
    _along_columns(plan, spectrum, INVERSE)
    _down_rows(plan, plan.padded if len(plan.padded) else lines, INVERSE, 1 / (rows * cols))
    if len(plan.padded):
        _copy(plan.padded, lines, lines.shape[1])


@kernel
def _down_rows(plan: FftPlan, lines: np.ndarray, is_inverse: bool, gain: float) -> None:
    """Between `lines` and `plan.middle`. Two real signals are transformed as one complex one.

    They are the even and the odd rows or, if the rows are odd in number, two neighbouring vectors.
    """
    (rows, width), half = lines.shape, len(plan.half_rows)
    is_odd, scratch = rows % 2 == 1, pointer(plan.scratch)
    table = plan.rows if is_odd else plan.half_rows
    packed = scratch, 3 * plan.scratch.shape[1], 2 * LANES, int(LANES)  # a literal would be compiled apart
    for lane in range(0, width, 2 * LANES if is_odd else LANES):
        real = pointer(lines), lane, width if is_odd else 2 * width, LANES if is_odd else width
        bins = pointer(plan.middle), lane, width, (half + 1) * width
        if not is_inverse:
            transform(real, packed, table, scratch)
            put(packed, len(table), get(packed, 0))
        if is_odd:
            _part_vectors(packed, bins, rows, is_inverse, gain)
        else:
            _part_rows(packed, bins, plan.rows, is_inverse, gain)
        if is_inverse:
            transform(swapped(packed), swapped(real), table, scratch)


@inlined
def _part_rows(packed: Signal, bins: Signal, table: np.ndarray, is_inverse: bool, gain: float) -> None:
    """X[k] and conj X[half - k] are even ± w odd; the inverse has the same form with conj w."""
    half = len(table) // 2
    source, target = (bins, packed) if is_inverse else (packed, bins)
    for k in range(half // 2 + 1):
        mirror = get(source, half - k)
        even, odd = plus_minus(get(source, k), (mirror[0], 0.0 - mirror[1]))
        w = table[k] * np.complex64(-1j)
        low, high = plus_minus(even, times(odd, w.conjugate() if is_inverse else w))
        put(target, k, (low[0] * gain, low[1] * gain))
        put(target, half - k, (high[0] * gain, high[1] * -gain))


@inlined
def _part_vectors(packed: Signal, bins: Signal, rows: int, is_inverse: bool, gain: float) -> None:
    """With A and B the spectra of the two vectors, Z[k] and conj Z[-k] are A[k] ± i B[k]."""
    beside = bins[0], bins[1] + LANES, bins[2], bins[3]
    for k in range(rows // 2 + 1):
        if is_inverse:
            a, b = get(bins, k), get(beside, k)
            put(packed, rows - k, ((a[0] + b[1]) * gain, (b[0] - a[1]) * gain))
            put(packed, k, ((a[0] - b[1]) * gain, (b[0] + a[1]) * gain))
        else:
            a, b = get(packed, k), get(packed, rows - k)
            put(bins, k, ((a[0] + b[0]) * gain, (a[1] - b[1]) * gain))
            put(beside, k, ((a[1] + b[1]) * gain, (b[0] - a[0]) * gain))


@kernel
def _along_columns(plan: FftPlan, spectrum: np.ndarray, is_inverse: bool) -> None:
    """Between `plan.middle` and `spectrum`."""
    _, cols, bins, channels = spectrum.shape
    middle, turned, scratch = plan.middle, plan.turned, pointer(plan.scratch)
    is_narrow = len(plan.padded) > 0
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
        _clear(middle)
        _transpose(turned, middle, channels)
    elif is_narrow:
        _copy(turned.reshape(2 * cols, width), flat, bins * channels)


@inlined
def _clear(buffer: np.ndarray) -> None:
    """Padding can share a signal with real values, whose rounding would then depend on the previous call."""
    for i in range(buffer.size):
        pointer(buffer)[i] = 0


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
