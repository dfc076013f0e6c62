"""Kernel ridge regression over all cyclic shifts, with a Gaussian kernel (Henriques et al., 2015)."""

# In a kernel float32 is a float, but in NumPy's stubs it is not.
# mypy: disable-error-code="arg-type, operator, return-value"

import numpy as np

from touchline.trackers.parts import fft
from touchline.trackers.parts.hog import CHANNELS, FEATURES
from touchline.trackers.parts.jit import aligned_zeros, inlined, kernel
from touchline.trackers.parts.simd import LANES, load, splat, total


@inlined
def unmoved(cells: int) -> int:
    """The index of no shift along a response. KCF's shifts run from -⌈cells / 2⌉ to ⌊cells / 2⌋ - 1."""
    return (cells + 1) // 2


def gaussian_label(rows: int, cols: int, sigma: float) -> np.ndarray:
    """The response wanted of a target that has not moved: a peak of 1 at `unmoved` of the rows and columns."""
    # As in KCF's own code, the offsets of n cells are (1 … n) - ⌊n / 2⌋, which is lopsided when n is odd.
    y, x = (np.roll(np.arange(1, n + 1) - n // 2, 1 + n % 2) for n in (rows, cols))
    return np.exp(-(y[:, None] ** 2 + x**2) / (2 * sigma**2)).astype(np.float32)


class GaussianFilter:
    """The model of a target's [rows, cols, 32] features, in float32."""

    def __init__(self, label: np.ndarray, kernel_sigma: float, regularisation: float) -> None:
        rows, cols = label.shape
        self.sharpness = 1 / (kernel_sigma**2 * rows * cols * FEATURES)
        self.regularisation = regularisation
        self._wide, self._narrow = fft.plan(rows, cols, CHANNELS), fft.plan(rows, cols, 1)
        self.template, self._sample = (fft.zero_spectrum(rows, cols, CHANNELS) for _ in range(2))
        self.alpha, self._label, self._kernel = (fft.zero_spectrum(rows, cols, 1) for _ in range(3))
        self._map = aligned_zeros(rows, cols, 1)
        self._is_trained = False
        fft.forward(self._narrow, label.reshape(rows, cols, 1), self._label)

    def transform(self, features: np.ndarray) -> None:
        fft.forward(self._wide, features, self._sample)

    def train(self, features: np.ndarray, rate: float, is_searched: bool = False) -> None:
        """Blend in the model of these features. The first call sets the model, whatever the rate.

        `is_searched` says that they are the ones last responded to, whose spectrum is at hand.
        """
        if not is_searched:
            self.transform(features)
        if not _correlate(self._narrow, self._sample, self._sample, self.sharpness, self._map, self._kernel):
            return  # A blank window has nothing to teach, and its solution is all noise.
        share = np.float32(rate if self._is_trained else 1)
        _blend_solution(self.alpha, self._label, self._kernel, np.float32(self.regularisation), share)
        _blend(self.template.reshape(-1), self._sample.reshape(-1), share)
        self._is_trained = True

    def respond(self, features: np.ndarray) -> np.ndarray:
        """The [rows, cols] score of each shift, in a buffer that the next call overwrites."""
        self.transform(features)
        _correlate(self._narrow, self._sample, self.template, self.sharpness, self._map, self._kernel)
        _apply(self._narrow, self.alpha, self._kernel, self._map)
        return self._map[..., 0]


@inlined
def _expm1(x: float) -> float:
    """exp(x) - 1 for x <= 0, as a series and four squarings, which vectorise where a library call does not."""
    t = max(x, np.float32(-16)) / np.float32(16)
    series = np.float32(0)
    for order in range(8, 0, -1):
        series = (series + np.float32(1)) * t * np.float32(1 / order)
    for _ in range(4):
        series *= series + np.float32(2)
    return series


@kernel
def _correlate(
    plan: fft.FftPlan, z: np.ndarray, x: np.ndarray, sharpness: float, work: np.ndarray, out: np.ndarray
) -> bool:
    """out = FFT(exp(-sharpness * |z shifted - x|²)). Returns whether z or x has any energy."""
    _, cols, bins, channels = z.shape
    imaginary, energy = cols * bins * channels, splat(0.0)
    for col in range(cols):
        for k in range(bins):
            real, imag, squares = splat(0.0), splat(0.0), splat(0.0)
            for at in range((col * bins + k) * channels, (col * bins + k + 1) * channels, LANES):
                a, b, c, d = load(z, at), load(z, at + imaginary), load(x, at), load(x, at + imaginary)
                real += a * c + b * d
                imag += b * c - a * d
                squares += a * a + b * b + c * c + d * d
            out[0, col, k, 0], out[1, col, k, 0] = total(real), total(imag)
            energy += squares * (2.0 if 0 < 2 * k < len(work) else 1.0)  # Parseval, on half a spectrum
    fft.inverse(plan, out, work)
    products, squared_norms = work.reshape(-1), np.float32(total(energy) / work.size)
    for i in range(len(products)):
        distance = max(squared_norms - np.float32(2) * products[i], np.float32(0))
        products[i] = _expm1(-np.float32(sharpness) * distance)
    # The kernel is close to 1 everywhere. Transforming kernel - 1 keeps float32's error well under lambda.
    fft.forward(plan, work, out)
    out[0, 0, 0, 0] += work.size
    return squared_norms > 0


@kernel
def _blend_solution(alpha: np.ndarray, label: np.ndarray, k: np.ndarray, penalty: float, rate: float) -> None:
    """Move alpha towards label / (k + lambda). A kernel of a sample with itself has a real spectrum."""
    alpha, label, k = alpha.reshape(2, -1), label.reshape(2, -1), k.reshape(2, -1)
    for part in range(2):
        for i in range(k.shape[1]):
            alpha[part, i] += rate * (label[part, i] / (abs(k[0, i]) + penalty) - alpha[part, i])


@kernel
def _blend(model: np.ndarray, sample: np.ndarray, rate: float) -> None:
    for i in range(len(model)):
        model[i] += rate * (sample[i] - model[i])


@kernel
def _apply(plan: fft.FftPlan, alpha: np.ndarray, k: np.ndarray, response: np.ndarray) -> None:
    a, b = alpha.reshape(2, -1), k.reshape(2, -1)
    for i in range(a.shape[1]):
        b[0, i], b[1, i] = a[0, i] * b[0, i] - a[1, i] * b[1, i], a[0, i] * b[1, i] + a[1, i] * b[0, i]
    fft.inverse(plan, k, response)
