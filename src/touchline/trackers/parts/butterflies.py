"""Sixteen complex FFTs of one length at once (Stockham's algorithm). The length may be any.

A signal is a tuple (pointer, start, step, imaginary): sample n has its real lanes at
start + n * step, and its imaginary lanes `imaginary` floats further on.
"""

import math
from typing import Any

import numpy as np

from touchline.trackers.parts.jit import inlined, kernel
from touchline.trackers.parts.simd import LANES, load, splat, store

Signal = tuple[Any, int, int, int]
Complex = tuple[Any, Any]

SIN_60 = math.sin(math.pi / 3)
COS_72, SIN_72 = math.cos(2 * math.pi / 5), math.sin(2 * math.pi / 5)
COS_144, SIN_144 = math.cos(4 * math.pi / 5), math.sin(4 * math.pi / 5)


def twiddles(length: int) -> np.ndarray:
    return np.exp(-2j * np.pi * np.arange(length) / length).astype(np.complex64)


@inlined
def get(signal: Signal, n: int) -> Complex:
    data, start, step, imaginary = signal
    return load(data, start + n * step), load(data, start + n * step + imaginary)


@inlined
def put(signal: Signal, n: int, value: Complex) -> None:
    data, start, step, imaginary = signal
    store(data, start + n * step, value[0])
    store(data, start + n * step + imaginary, value[1])


@inlined
def swapped(signal: Signal) -> Signal:
    """Real and imaginary parts exchanged. Doing so on both sides makes an FFT an unscaled inverse."""
    data, start, step, imaginary = signal
    return data, start + imaginary, step, -imaginary


@inlined
def times(a: Complex, w: complex) -> Complex:
    return a[0] * w.real - a[1] * w.imag, a[0] * w.imag + a[1] * w.real


@inlined
def plus_minus(a: Complex, b: Complex) -> tuple[Complex, Complex]:
    return (a[0] + b[0], a[1] + b[1]), (a[0] - b[0], a[1] - b[1])


@inlined
def minus_plus_i(a: Complex, b: Complex) -> tuple[Complex, Complex]:
    """a - ib and a + ib."""
    return (a[0] + b[1], a[1] - b[0]), (a[0] - b[1], a[1] + b[0])


@inlined
def _mix(a: Complex, p: float, b: Complex, q: float) -> Complex:
    return a[0] * p + b[0] * q, a[1] * p + b[1] * q


@inlined
def _butterfly(radix: int, x: Signal, y: Signal, table: np.ndarray, turn: int) -> None:
    """y[k] = table[k * turn] * DFT(x)[k] for the first `radix` samples."""
    if radix == 4:
        even_sum, even_difference = plus_minus(get(x, 0), get(x, 2))
        odd_sum, odd_difference = plus_minus(get(x, 1), get(x, 3))
        y0, y2 = plus_minus(even_sum, odd_sum)
        y1, y3 = minus_plus_i(even_difference, odd_difference)
        put(y, 2, times(y2, table[2 * turn]))
        put(y, 3, times(y3, table[3 * turn]))
    elif radix == 2:
        y0, y1 = plus_minus(get(x, 0), get(x, 1))
    elif radix == 3:
        x0 = get(x, 0)
        s, d = plus_minus(get(x, 1), get(x, 2))
        y0 = _mix(x0, 1.0, s, 1.0)
        y1, y2 = minus_plus_i(_mix(x0, 1.0, s, -0.5), (d[0] * SIN_60, d[1] * SIN_60))
        put(y, 2, times(y2, table[2 * turn]))
    else:
        x0 = get(x, 0)
        s1, d1 = plus_minus(get(x, 1), get(x, 4))
        s2, d2 = plus_minus(get(x, 2), get(x, 3))
        y0 = _mix(x0, 1.0, _mix(s1, 1.0, s2, 1.0), 1.0)
        y1, y4 = minus_plus_i(
            _mix(x0, 1.0, _mix(s1, COS_72, s2, COS_144), 1.0), _mix(d1, SIN_72, d2, SIN_144)
        )
        y2, y3 = minus_plus_i(
            _mix(x0, 1.0, _mix(s1, COS_144, s2, COS_72), 1.0), _mix(d1, SIN_144, d2, -SIN_72)
        )
        put(y, 2, times(y2, table[2 * turn]))
        put(y, 3, times(y3, table[3 * turn]))
        put(y, 4, times(y4, table[4 * turn]))
    put(y, 0, y0)
    put(y, 1, times(y1, table[turn]))


@inlined
def _dense(radix: int, x: Signal, y: Signal, table: np.ndarray, turn: int, folded: Signal) -> None:
    """`_butterfly` for any odd radix, by the definition of the DFT.

    x[j] and x[-j] share a cosine and a sine, as do y[k] and y[-k], which leaves radix² real products.
    """
    length, x0 = len(table), get(x, 0)
    y0 = x0
    for j in range(1, radix // 2 + 1):
        both, difference = plus_minus(get(x, j), get(x, radix - j))
        put(folded, 2 * j - 2, both)
        put(folded, 2 * j - 1, difference)
        y0 = y0[0] + both[0], y0[1] + both[1]
    put(y, 0, y0)
    for k in range(1, radix // 2 + 1):
        even, odd, angle, advance = x0, (splat(0.0), splat(0.0)), 0, k * (length // radix)
        for j in range(radix // 2):
            angle += advance - length if angle + advance >= length else advance
            w, both, difference = table[np.uint64(angle)], get(folded, 2 * j), get(folded, 2 * j + 1)
            even = even[0] + both[0] * w.real, even[1] + both[1] * w.real
            odd = odd[0] + difference[0] * w.imag, odd[1] + difference[1] * w.imag
        high, low = minus_plus_i(even, odd)
        put(y, k, times(low, table[k * turn]))
        put(y, radix - k, times(high, table[(radix - k) * turn]))


@inlined
def _radix(length: int) -> int:
    """4 if that divides the length, or else its least prime factor."""
    if length % 4 == 0:
        return 4
    factor = 2
    while factor * factor <= length:
        if length % factor == 0:
            return factor
        factor += 1
    return length


@kernel
def transform(source: Signal, target: Signal, table: np.ndarray, scratch: Any) -> None:
    """The FFT of len(table) samples. `scratch` points to room for three times as many; in place is fine."""
    left, stride, half, room = len(table), 1, 0, len(table) * 2 * LANES
    while True:
        radix = _radix(left)
        left //= radix
        sink = target if left == 1 else (scratch, half * room, 2 * LANES, LANES)
        for p in range(left):
            for q in range(stride):
                x = source[0], source[1] + (q + stride * p) * source[2], stride * left * source[2], source[3]
                y = sink[0], sink[1] + (q + stride * p * radix) * sink[2], stride * sink[2], sink[3]
                if 2 <= radix <= 5:
                    _butterfly(radix, x, y, table, p * stride)
                else:
                    _dense(radix, x, y, table, p * stride, (scratch, 2 * room, 2 * LANES, LANES))
        if left == 1:
            return
        source, stride, half = sink, stride * radix, 1 - half
