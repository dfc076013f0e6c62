"""A linear correlation filter that is confined to the target and distrusts what changes over time.

With x the running mean of the samples' spectra, v their running variance and y a Gaussian, it minimises

    Σ over frequencies (|x · f − y|² + Σ over channels v |f|²) + Σ over cells penalty(cell) |f(cell)|².

The first two terms are the squared error over all past samples, if channels vary independently. ADMM alternates
between the frequencies and the cells. One step a frame is enough, since it starts from the last solution.
"""

import numpy as np

from touchline.trackers.parts import fft
from touchline.trackers.parts.gaussian import gaussian_label
from touchline.trackers.parts.hog import CHANNELS
from touchline.trackers.parts.jit import aligned_zeros, kernel
from touchline.trackers.parts.simd import LANES, load, splat, store, total

LABEL_SIGMA = 1 / 14  # × √area
COUPLING = 0.015  # ADMM's μ, per cell
VARIANCE_WEIGHT = 4.0  # above 1, because channels do vary together
RIDGE = 0.1  # × μ, in every cell
SUPPORT = 1.1  # × the ellipse in the target's box; there the penalty passes μ
STEEPNESS = 8  # the penalty grows with this power of the distance
FIRST_STEPS = 12


class RegularisedFilter:
    """The model of [rows, cols, 32] features in whose middle the target spans `target` cells, across and down."""

    def __init__(
        self,
        rows: int,
        cols: int,
        target: tuple[float, float],
        spatial: bool = True,
        temporal: bool = True,
        *,
        label_sigma: float = LABEL_SIGMA,
        penalty: float = COUPLING,
    ) -> None:
        """`spatial` and `temporal` switch the penalty on cells and the one on variance. `penalty` is μ."""
        self._wide, self._narrow = fft.plan(rows, cols, CHANNELS), fft.plan(rows, cols, 1)
        # `_free` is the solution per frequency plus ADMM's dual variable; `_filter` is that, confined.
        self._sample, self._mean, self._filter, self._free, self._remembered = (
            fft.zero_spectrum(rows, cols, CHANNELS) for _ in range(5)
        )
        self._variance = aligned_zeros(cols, rows // 2 + 1, CHANNELS)
        self._weights = float(penalty * rows * cols), VARIANCE_WEIGHT * temporal
        self._label, self._product = (fft.zero_spectrum(rows, cols, 1) for _ in range(2))
        self._taps, self._response = aligned_zeros(rows, cols, CHANNELS), aligned_zeros(rows, cols, 1)
        label = gaussian_label(rows, cols, label_sigma * np.sqrt(target[0] * target[1]))
        fft.forward(self._narrow, label.reshape(rows, cols, 1), self._label)
        # The label peaks half a cell past the window's middle, so the taps centre on 0.5, wrapped.
        y, x = (np.fft.fftfreq(count, 1 / count) - 0.5 for count in (rows, cols))
        reach = 2 * np.hypot(y[:, None] / target[1], x / target[0]) / SUPPORT
        self._kept = (1 / (1 + RIDGE + spatial * reach**STEEPNESS)).astype(np.float32).ravel()
        self._is_trained = False

    def respond(self, features: np.ndarray) -> np.ndarray:
        """The response, in a reused buffer. A target that has not moved peaks at (rows // 2, cols // 2)."""
        fft.forward(self._wide, features, self._sample)
        return self._response_of(self._filter)

    def remember(self) -> None:
        """Keep a copy of the filter as it is now."""
        np.copyto(self._remembered, self._filter)

    def recall(self) -> np.ndarray:
        """The copy's response to the features last responded to. It overwrites that response."""
        return self._response_of(self._remembered)

    def _response_of(self, filter_: np.ndarray) -> np.ndarray:
        _apply(filter_, self._sample, self._product.reshape(2, -1))
        fft.inverse(self._narrow, self._product, self._response)
        return self._response[..., 0]

    def learn(self, rate: float, dx: float = 0.0, dy: float = 0.0) -> None:
        """Learn from the features last responded to, in which the target lay (dx, dy) cells off centre.

        The first call sets the model, whatever the rate.
        """
        rows, cols, _ = self._taps.shape
        share, steps = (float(rate), 1) if self._is_trained else (1.0, FIRST_STEPS)
        self._is_trained = True
        _absorb(self._sample, dx / cols, dy / rows, share, self._mean, self._variance)
        for _ in range(steps):
            _fit(
                self._mean,
                self._variance,
                self._label.reshape(2, -1),
                self._weights,
                self._filter,
                self._free,
            )
            fft.inverse(self._wide, self._free, self._taps)
            _confine(self._taps, self._kept)
            fft.forward(self._wide, self._taps, self._filter)


@kernel
def _apply(filter_: np.ndarray, sample: np.ndarray, product: np.ndarray) -> None:
    imaginary = sample.size // 2
    for k in range(product.shape[1]):
        real = imag = splat(0.0)
        for at in range(k * CHANNELS, (k + 1) * CHANNELS, LANES):
            a, b = load(filter_, at), load(filter_, at + imaginary)
            c, d = load(sample, at), load(sample, at + imaginary)
            real, imag = real + a * c - b * d, imag + a * d + b * c
        product[0, k], product[1, k] = total(real), total(imag)


@kernel
def _absorb(
    sample: np.ndarray, across: float, down: float, share: float, mean: np.ndarray, variance: np.ndarray
) -> None:
    """Centre the sample by a turn of phase, which saves cutting it again, and update the running moments."""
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
    weights: tuple[float, float],
    filter_: np.ndarray,
    free: np.ndarray,
) -> None:
    """With D = μ + v and p = μ (filter − dual) / D: f = p + (conj x / D) (y − x · p) / (1 + Σ |x|² / D)."""
    (coupling, variance_weight), imaginary = weights, mean.size // 2
    for k in range(label.shape[1]):
        real = imag = power = splat(0.0)
        for at in range(k * CHANNELS, (k + 1) * CHANNELS, LANES):
            give = 1.0 / (load(variance, at) * variance_weight + coupling)
            g, h = load(filter_, at), load(filter_, at + imaginary)
            dual_real, dual_imag = load(free, at) - g, load(free, at + imaginary) - h
            a, b = (g - dual_real) * coupling * give, (h - dual_imag) * coupling * give
            store(free, at, a + dual_real)
            store(free, at + imaginary, b + dual_imag)
            c, d = load(mean, at), load(mean, at + imaginary)
            real, imag, power = real + a * c - b * d, imag + a * d + b * c, power + (c * c + d * d) * give
        gain = 1 / (1 + total(power))
        error_real, error_imag = (label[0, k] - total(real)) * gain, (label[1, k] - total(imag)) * gain
        for at in range(k * CHANNELS, (k + 1) * CHANNELS, LANES):
            give = 1.0 / (load(variance, at) * variance_weight + coupling)
            c, d = load(mean, at) * give, load(mean, at + imaginary) * give
            store(free, at, load(free, at) + c * error_real + d * error_imag)
            store(free, at + imaginary, load(free, at + imaginary) + c * error_imag - d * error_real)


@kernel
def _confine(taps: np.ndarray, kept: np.ndarray) -> None:
    for cell in range(len(kept)):
        for at in range(cell * CHANNELS, (cell + 1) * CHANNELS, LANES):
            store(taps, at, load(taps, at) * kept[cell])
