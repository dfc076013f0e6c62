"""From a window's pixels to HOG features, bit for bit as in the pixel core."""

from typing import Any

import numpy as np

from touchline.fpga.board.pixel_driver import CELL
from touchline.fpga.model.arithmetic import rounded
from touchline.fpga.model.pixel_design import (
    BINS,
    CLIP,
    FIRST_TEXTURE,
    GAIN_POINT,
    LEAST_ENERGY,
    MANTISSA_BITS,
    PLANES,
    POINT,
    RISES,
    ROW_POINT,
    SHARE_POINT,
    SHARES,
    VOTE_SHIFT,
    WEIGHT_POINT,
    Root,
)
from touchline.trackers.parts.jit import inlined, kernel

# In a kernel these arrays' elements are integers, but in NumPy's stubs they are not.
# mypy: disable-error-code="arg-type"


def root(numbers: np.ndarray, form: Root) -> np.ndarray:
    pairs = np.minimum((form.bits - np.frexp(numbers)[1]) // 2, form.most_pairs)
    entries = form.table[numbers << 2 * pairs >> form.bits - MANTISSA_BITS]
    return rounded(entries >> (form.most_pairs - pairs if form.is_inverse else pairs), 1)


@inlined
def _between(a: Any, b: Any, position: int) -> Any:
    weight = (position & (1 << POINT) - 1) >> POINT - WEIGHT_POINT
    return (np.int64(a) << WEIGHT_POINT) + (np.int64(b) - np.int64(a)) * weight


@kernel
def resampled(window: np.ndarray, xs: np.ndarray, ys: np.ndarray) -> np.ndarray:
    """Bilinear samples at these positions. Beyond the last pixel, it repeats."""
    last_row, last_col = window.shape[0] - 1, window.shape[1] - 1
    template = np.empty((len(ys), len(xs)), np.int64)
    for row, y in enumerate(ys):
        above, below = window[min(y >> POINT, last_row)], window[min((y >> POINT) + 1, last_row)]
        for col, x in enumerate(xs):
            left, right = min(x >> POINT, last_col), min((x >> POINT) + 1, last_col)
            upper = rounded(_between(above[left], above[right], x), WEIGHT_POINT - ROW_POINT)
            lower = rounded(_between(below[left], below[right], x), WEIGHT_POINT - ROW_POINT)
            template[row, col] = rounded(_between(upper, lower, y), WEIGHT_POINT + ROW_POINT)
    return template


@kernel
def histograms(template: np.ndarray, magnitudes: np.ndarray) -> tuple[np.ndarray, bool]:
    """[size, size, 18] votes, and whether there is any gradient. `magnitudes` is indexed by its square."""
    tiles, has_edges = (len(template) - 2) // CELL, False
    votes = np.zeros((tiles + 1, tiles + 1, 2 * BINS), np.int64)
    for y in range(tiles * CELL):
        for x in range(tiles * CELL):
            dx, dy = template[y + 1, x + 2] - template[y + 1, x], template[y + 2, x + 1] - template[y, x + 1]
            steps, magnitude = 0, magnitudes[dx * dx + dy * dy]
            for edge in range(4):
                steps += abs(dy) > RISES[abs(dx), edge]
            steps = steps if (-dx if dy < 0 else dx) > 0 else BINS - steps
            direction = (steps + BINS * (dy < 0)) % (2 * BINS)
            has_edges |= magnitude > 0
            for corner in range(4):
                vote = rounded(magnitude * SHARES[corner, y % CELL, x % CELL], VOTE_SHIFT)
                votes[y // CELL + corner // 2, x // CELL + corner % 2, direction] += vote
    return votes[1:-1, 1:-1].copy(), has_edges


def block_energies(votes: np.ndarray) -> np.ndarray:
    unsigned = votes[..., :BINS] + votes[..., BINS:]
    cells = np.einsum("ijk,ijk->ij", unsigned, unsigned)
    return cells[:-1, :-1] + cells[:-1, 1:] + cells[1:, :-1] + cells[1:, 1:] + LEAST_ENERGY


@kernel
def normalised(votes: np.ndarray, gains: np.ndarray, tapers: np.ndarray, shift: int) -> np.ndarray:
    """[2, cells, planes] features: nine planes of opposite directions, then their sums, a zero, and textures.

    The Hann window is zero in the outer cells, so no block overhangs.
    """
    size = len(votes)
    features = np.zeros((2, size * size, PLANES), np.int64)
    for row in range(1, size - 1):
        for col in range(1, size - 1):
            cell = row * size + col
            for block in range(4):
                gain = gains[row - 1 + block // 2, col - 1 + block % 2]
                for k in range(BINS):
                    low = min(votes[row, col, k] * gain >> GAIN_POINT - SHARE_POINT, CLIP)
                    high = min(votes[row, col, k + BINS] * gain >> GAIN_POINT - SHARE_POINT, CLIP)
                    features[0, cell, k] += low
                    features[1, cell, k] += high
                    features[k % 2, cell, BINS + k // 2] += min(low + high, CLIP)
                    features[block % 2, cell, FIRST_TEXTURE + block // 2] += low + high
            for part in range(2):
                for plane in range(PLANES):
                    taper = tapers[int(plane >= FIRST_TEXTURE), cell]
                    features[part, cell, plane] = rounded(features[part, cell, plane] * taper, shift)
    return features
