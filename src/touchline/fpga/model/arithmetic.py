"""The core's arithmetic on integer codes, bit for bit. A plane is int64 [2, cells]: real, then imaginary."""

from typing import Any

import numpy as np

from touchline.fpga.model.design import RATE_BITS, SEGMENT_BITS, SUM_BITS, Design
from touchline.trackers.parts.jit import inlined, kernel


@inlined
def rounded(codes: np.ndarray, shift: int) -> np.ndarray:
    """Drop `shift` bits; halves round up."""
    return (codes + (1 << shift - 1)) >> shift


@inlined
def saturated(codes: np.ndarray, bits: int) -> np.ndarray:
    return np.minimum(np.maximum(codes, -(1 << bits - 1)), (1 << bits - 1) - 1)


def blend(old: np.ndarray, new: np.ndarray, rate: int) -> None:
    old += rounded((new - old) * rate, RATE_BITS)


class FftModel:
    """A 2-D radix-2 transform by decimation in frequency, rounded and saturated once a stage."""

    def __init__(self, design: Design, halve: bool) -> None:
        """With `halve`, each stage divides by two, so the result is a mean rather than a sum."""
        self.settings = design.twiddles(halve), design.twiddle.fraction, design.word

    def __call__(self, planes: np.ndarray) -> np.ndarray:
        """Transform [2, cells] or [2, cells, planes]. Bins come out in `Design.bin_order`."""
        result = np.array(planes, np.int64, order="C")
        _transform(result[0].reshape(-1), result[1].reshape(-1), *self.settings)
        return result


@kernel
def _transform(real: np.ndarray, imag: np.ndarray, twiddles: np.ndarray, fraction: int, bits: int) -> None:
    size = 2 * len(twiddles)
    for run in (len(real) // size, len(real) // size**2):  # down the columns, then along the rows
        span = size // 2
        while span:
            for block in range(0, len(real), 2 * span * run):
                for step in range(span):
                    first, second = block + step * run, block + (step + span) * run
                    cos, sin = (
                        twiddles[step * (size // 2 // span), 0],
                        twiddles[step * (size // 2 // span), 1],
                    )
                    for i in range(run):
                        a, b = np.uint64(first + i), np.uint64(second + i)
                        re, im = real[a] - real[b], imag[a] - imag[b]
                        real[a] = saturated(rounded((real[a] + real[b]) * twiddles[0, 0], fraction), bits)
                        imag[a] = saturated(rounded((imag[a] + imag[b]) * twiddles[0, 0], fraction), bits)
                        real[b] = saturated(rounded(re * cos - im * sin, fraction), bits)
                        imag[b] = saturated(rounded(re * sin + im * cos, fraction), bits)
            span //= 2


class SpectrumCorrelatorModel:
    """Holds the template's spectra, and sums their conjugate products with a window's."""

    def __init__(self, design: Design) -> None:
        self.design = design
        self.template = np.zeros((2, design.cells, design.planes), np.int64)

    def __call__(self, window: np.ndarray, train: bool, rate: int) -> tuple[np.ndarray, int]:
        """Σ window × conj(template) as a plane, and the gap Σ |window - template|² / 2.

        Training correlates the window with itself and then blends it into the template.
        """
        sums, gap = _products(window, window if train else self.template, self.design.product_shift)
        if train:
            blend(self.template, window, rate)
        word = self.design.word
        return saturated(rounded(sums, SUM_BITS), word), int(saturated(rounded(gap, SUM_BITS + 1), word))


@kernel
def _products(window: np.ndarray, template: np.ndarray, shift: int) -> tuple[np.ndarray, Any]:
    _, cells, planes = window.shape
    sums, gap = np.empty((2, cells), np.int64), 0
    for cell in range(cells):
        real, imag = 0, 0
        for plane in range(planes):
            a, b = window[0, cell, plane], window[1, cell, plane]
            c, d = template[0, cell, plane], template[1, cell, plane]
            real += rounded(a * c + b * d, shift)
            imag += rounded(b * c - a * d, shift)
            gap += rounded((a - c) * (a - c) + (b - d) * (b - d), shift)
        sums[0, cell], sums[1, cell] = real, imag
    return sums, gap


class GaussianModel:
    """From a correlation to (kernel - 1) / gain, by a table with linear interpolation."""

    def __init__(self, design: Design) -> None:
        self.word, self.table = design.word, design.exponential().astype(np.int64)

    def __call__(self, correlation: np.ndarray, gap: int) -> np.ndarray:
        distance = saturated(np.maximum(gap + correlation[0] - correlation, 0), self.word)
        shift = self.word - 1 - SEGMENT_BITS
        segment, within = distance >> shift, distance & (1 << shift) - 1
        start = self.table[segment]
        values = start + rounded((self.table[segment + 1] - start) * within, shift)
        return np.stack([-values, np.zeros_like(values)])


class SolverModel:
    """Holds the filter alpha = label / (kernel + ridge), which is real."""

    def __init__(self, design: Design) -> None:
        self.design, self.numerators = design, design.numerators()
        self.ridge, self.alpha = design.ridge, np.zeros(design.cells, np.int64)

    def train(self, spectrum: np.ndarray, rate: int) -> None:
        divisors = np.maximum(self._with_mean(spectrum)[0], 0) + self.ridge
        blend(self.alpha, saturated(self.numerators // divisors, self.design.word), rate)

    def respond(self, spectrum: np.ndarray) -> np.ndarray:
        products = self._with_mean(spectrum) * self.alpha
        return saturated(rounded(products, self.design.response_shift), self.design.word)

    def _with_mean(self, spectrum: np.ndarray) -> np.ndarray:
        spectrum = spectrum.copy()
        spectrum[0, 0] = (spectrum[0, 0] + self.design.mean_offset) >> self.design.mean_shift
        return spectrum
