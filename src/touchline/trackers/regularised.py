"""A linear correlation filter that is confined to the target and changes slowly."""

import operator

import numpy as np

from touchline.trackers import fft
from touchline.trackers.gaussian import gaussian_label
from touchline.trackers.hog import CHANNELS
from touchline.trackers.jit import aligned_zeros, kernel
from touchline.trackers.simd import LANES, _define, load, splat, store, total

_define("fdiv", operator.truediv)

LABEL_SIGMA = 1 / 14  # × √area
PENALTY = 0.1
FIRST_STEPS = 12
STEPS = 1
EDGE = 1.0
FLOOR = 0.01
POWER = 8.0
VARIANCE = 1.0
INERTIA = 0.0


class RegularisedFilter:
    """The model of [rows, cols, 32] features in whose middle the target spans `target` = (cols, rows) cells."""

    def __init__(self, rows: int, cols: int, target: tuple[float, float], confined: bool = True) -> None:
        self._wide, self._narrow = fft.plan(rows, cols, CHANNELS), fft.plan(rows, cols, 1)
        self._sample, self._mean, self._filter, self._dual, self._work = (
            fft.zero_spectrum(rows, cols, CHANNELS) for _ in range(5)
        )
        self._variance = aligned_zeros(cols, rows // 2 + 1, CHANNELS)
        self._label, self._product = (fft.zero_spectrum(rows, cols, 1) for _ in range(2))
        self._taps, self._response = aligned_zeros(rows, cols, CHANNELS), aligned_zeros(rows, cols, 1)
        label = gaussian_label(rows, cols, LABEL_SIGMA * np.sqrt(target[0] * target[1]))
        fft.forward(self._narrow, label.reshape(rows, cols, 1), self._label)
        y, x = (np.abs(np.fft.fftfreq(n, 1 / n) - 0.5) for n in (rows, cols))
        reach = np.maximum(y[:, None] / target[1], x / target[0]) * 2 / EDGE
        self._kept = (1 / (1 + FLOOR + confined * reach**POWER)).astype(np.float32)
        self._seen = 0.0

    def respond(self, features: np.ndarray) -> np.ndarray:
        """The response, in a reused buffer. A target that has not moved peaks at (rows // 2, cols // 2)."""
        fft.forward(self._wide, features, self._sample)
        _apply(self._filter, self._sample, self._product)
        fft.inverse(self._narrow, self._product, self._response)
        return self._response[..., 0]

    def learn(self, rate: float, dx: float = 0.0, dy: float = 0.0) -> None:
        """Learn from the features last responded to, in which the target lay (dx, dy) cells off centre."""
        rows, cols, _ = self._taps.shape
        steps = STEPS if self._seen else FIRST_STEPS
        self._seen += 1
        share = max(rate, 1 / (self._seen + WARM) if self._seen > 1 else 1)
        _absorb(self._sample, dx / cols, dy / rows, share, self._mean, self._variance)
        for _ in range(steps):
            _fit(
                self._mean,
                self._variance,
                self._label,
                self._filter,
                self._dual,
                self._work,
                PENALTY * rows * cols,
                VARIANCE,
                INERTIA * rows * cols,
            )
            fft.inverse(self._wide, self._work, self._taps)
            _confine(self._taps, self._kept)
            fft.forward(self._wide, self._taps, self._filter)


WARM = 10


@kernel
def _apply(filter_: np.ndarray, sample: np.ndarray, product: np.ndarray) -> None:
    out, imaginary = product.reshape(2, -1), sample.size // 2
    for k in range(out.shape[1]):
        real = imag = splat(0.0)
        for at in range(k * CHANNELS, (k + 1) * CHANNELS, LANES):
            a, b = load(filter_, at), load(filter_, at + imaginary)
            c, d = load(sample, at), load(sample, at + imaginary)
            real, imag = real + a * c - b * d, imag + a * d + b * c
        out[0, k], out[1, k] = total(real), total(imag)


@kernel
def _absorb(
    sample: np.ndarray, across: float, down: float, share: float, mean: np.ndarray, variance: np.ndarray
) -> None:
    _, cols, bins, _ = sample.shape
    imaginary, row_turn = sample.size // 2, np.exp(2j * np.pi * down)
    for u in range(cols):
        turn = np.exp(2j * np.pi * across * (u if 2 * u < cols else u - cols))
        for k in range(u * bins, (u + 1) * bins):
            for at in range(k * CHANNELS, (k + 1) * CHANNELS, LANES):
                a, b = load(sample, at), load(sample, at + imaginary)
                c, d = load(mean, at), load(mean, at + imaginary)
                real, imag = a * turn.real - b * turn.imag - c, a * turn.imag + b * turn.real - d
                store(mean, at, c + real * share)
                store(mean, at + imaginary, d + imag * share)
                store(variance, at, (load(variance, at) + (real * real + imag * imag) * share) * (1 - share))
            turn *= row_turn


@kernel
def _fit(
    mean: np.ndarray,
    variance: np.ndarray,
    label: np.ndarray,
    filter_: np.ndarray,
    dual: np.ndarray,
    work: np.ndarray,
    penalty: float,
    doubt: float,
    inertia: float,
) -> None:
    wanted, imaginary = label.reshape(2, -1), mean.size // 2
    for k in range(wanted.shape[1]):
        real = imag = power = splat(0.0)
        for at in range(k * CHANNELS, (k + 1) * CHANNELS, LANES):
            give = 1.0 / (load(variance, at) * doubt + (penalty + inertia))
            g, h = load(filter_, at), load(filter_, at + imaginary)
            u, v = load(work, at) - g, load(work, at + imaginary) - h
            a, b = ((g - u) * penalty + g * inertia) * give, ((h - v) * penalty + h * inertia) * give
            store(work, at, a + u)
            store(work, at + imaginary, b + v)
            c, d = load(mean, at), load(mean, at + imaginary)
            real, imag, power = real + a * c - b * d, imag + a * d + b * c, power + (c * c + d * d) * give
        gain = np.float32(1) / (np.float32(1) + total(power))
        p, q = (wanted[0, k] - total(real)) * gain, (wanted[1, k] - total(imag)) * gain
        for at in range(k * CHANNELS, (k + 1) * CHANNELS, LANES):
            give = 1.0 / (load(variance, at) * doubt + (penalty + inertia))
            c, d = load(mean, at) * give, load(mean, at + imaginary) * give
            store(work, at, load(work, at) + c * p + d * q)
            store(work, at + imaginary, load(work, at + imaginary) + c * q - d * p)


@kernel
def _confine(taps: np.ndarray, kept: np.ndarray) -> None:
    for cell, share in enumerate(kept.ravel()):
        for at in range(cell * CHANNELS, (cell + 1) * CHANNELS, LANES):
            store(taps, at, load(taps, at) * share)
