"""Felzenszwalb's 31-channel histograms of oriented gradients."""

import math

import numpy as np

from touchline.trackers.parts.jit import aligned_zeros, inlined, kernel
from touchline.trackers.parts.simd import LANES, load, minimum, store, total

FEATURES = 31  # 18 signed directions, 9 unsigned, 4 of texture
CHANNELS = 32  # the last is zero, which fills two vectors
DIRECTIONS = 18
CLIP = 0.2
TEXTURE_GAIN = np.float32(0.2357)  # 1 / sqrt(18)
TANGENTS = tuple(np.float32(math.tan(math.radians(edge))) for edge in (10, 30, 50, 70))
LAST_DIRECTIONS = (np.arange(LANES) < DIRECTIONS - LANES).astype(np.float32)


class Hog:
    """Features of uint8 patches of rows × cols cells. A colour patch uses each pixel's strongest channel."""

    def __init__(self, rows: int, cols: int, cell: int = 4, weights: np.ndarray | None = None) -> None:
        """`weights` multiplies each cell's features, as a window function does."""
        self.shape = rows * cell, cols * cell
        self.weights = np.ascontiguousarray(np.ones((rows, cols)) if weights is None else weights, np.float32)
        self.features = aligned_zeros(rows, cols, CHANNELS)
        self._gradients = aligned_zeros(5, 3 * cols * cell)
        self._directions = np.zeros(cols * cell, np.uint32)
        self._line = aligned_zeros((cols + 2) * CHANNELS)
        self._energy = aligned_zeros(rows + 2, cols + 2)

    def __call__(self, patch: np.ndarray) -> np.ndarray:
        """[rows, cols, 32] features, in a buffer that the next call overwrites."""
        if patch.shape not in (self.shape, (*self.shape, 3)):
            raise ValueError(f"expected a patch of {self.shape}, not {patch.shape}")
        lines = patch.reshape(self.shape[0], -1)
        _histograms(lines, self._gradients, self._directions, self._line, self.features)
        _normalise(self.features, self._energy, self.weights)
        return self.features


@kernel
def _differences(lines: np.ndarray, y: int, depth: int, dx: np.ndarray, dy: np.ndarray) -> None:
    """Central differences along one row of interleaved channels, with the edge pixels repeated."""
    above, row, below = lines[max(y - 1, 0)], lines[y], lines[min(y + 1, len(lines) - 1)]
    for i in range(len(row)):
        dy[i] = np.float32(below[i]) - np.float32(above[i])
    right, inner = row[2 * depth :], dx[depth:]
    for i in range(len(right)):
        inner[i] = np.float32(right[i]) - np.float32(row[i])
    for i in range(depth):
        last = len(row) - 1 - i
        dx[i] = np.float32(row[i + depth]) - np.float32(row[i])
        dx[last] = np.float32(row[last]) - np.float32(row[last - depth])


@inlined
def _longer(a: tuple[float, float], b: tuple[float, float]) -> tuple[float, float]:
    is_second = b[0] * b[0] + b[1] * b[1] > a[0] * a[0] + a[1] * a[1]
    return b[0] if is_second else a[0], b[1] if is_second else a[1]


@inlined
def _direction(dx: float, dy: float) -> np.uint32:
    """The nearest multiple of 20°, found by folding into one quadrant."""
    run, rise = abs(dx), abs(dy)
    steps = np.float32(rise > run * TANGENTS[0]) + np.float32(rise > run * TANGENTS[1])
    steps += np.float32(rise > run * TANGENTS[2]) + np.float32(rise > run * TANGENTS[3])
    steps = steps if (-dx if dy < 0 else dx) > 0 else np.float32(9) - steps
    steps += np.float32(9) if dy < 0 else np.float32(0)
    return np.uint32(np.int32(steps if steps < np.float32(DIRECTIONS) else np.float32(0)))


@kernel
def _strongest(dx: np.ndarray, dy: np.ndarray, best_dx: np.ndarray, best_dy: np.ndarray) -> None:
    """Of each pixel's three gradients, the longest. Choosing at every offset keeps the first loop in vectors."""
    for i in range(len(dx) - 2):
        a, b = _longer(_longer((dx[i], dy[i]), (dx[i + 1], dy[i + 1])), (dx[i + 2], dy[i + 2]))
        best_dx[i], best_dy[i] = a, b
    for x in range(np.uint64(len(dx) // 3)):
        best_dx[x], best_dy[x] = best_dx[np.uint64(3) * x], best_dy[np.uint64(3) * x]


@kernel
def _polar(gradients: np.ndarray, depth: int, directions: np.ndarray) -> None:
    dx, dy, magnitudes = gradients[0], gradients[1], gradients[2]
    if depth == 3:
        dx, dy = gradients[3], gradients[4]
        _strongest(gradients[0], gradients[1], dx, dy)
    for x in range(len(directions)):
        magnitudes[x], directions[x] = math.sqrt(dx[x] * dx[x] + dy[x] * dy[x]), _direction(dx[x], dy[x])


@kernel
def _histograms(
    lines: np.ndarray, gradients: np.ndarray, directions: np.ndarray, line: np.ndarray, cells: np.ndarray
) -> None:
    """Each pixel votes for its direction in the four nearest cells: first along its row, then down."""
    rows, cols, _ = cells.shape
    cell, depth = len(lines) // rows, lines.shape[1] // len(directions)
    magnitudes, stride = gradients[2], np.uint64(CHANNELS)
    cells.reshape(-1)[:] = 0
    for y in range(len(lines)):
        _differences(lines, y, depth, gradients[0], gradients[1])
        _polar(gradients, depth, directions)
        line[:] = 0
        for phase in range(cell):  # Neighbours often vote alike, so visiting them apart avoids stalls.
            position = (phase + 0.5) / cell + 0.5
            share = np.float32(position % 1)
            x, start = np.uint64(phase), np.uint64(position) * stride
            for _ in range(cols):
                index, right = start + directions[x], magnitudes[x] * share
                line[index] += magnitudes[x] - right
                line[index + stride] += right
                x, start = x + np.uint64(cell), start + stride
        position = (y + 0.5) / cell - 0.5
        for row in range(max(math.floor(position), 0), min(math.floor(position) + 2, rows)):
            weight = 1 - abs(position - row)
            for i in range(0, cols * CHANNELS, LANES):
                at = row * cols * CHANNELS + i
                store(cells, at, load(cells, at) + load(line, CHANNELS + i) * weight)


@kernel
def _normalise(cells: np.ndarray, energy: np.ndarray, weights: np.ndarray) -> None:
    """Divide each cell by the energy of its four 2 × 2 blocks, clip, and sum."""
    rows, cols, _ = cells.shape
    for r in range(rows):
        for c in range(cols):
            squares = np.float32(0)
            for k in range(DIRECTIONS // 2):
                unsigned = cells[r, c, k] + cells[r, c, k + DIRECTIONS // 2]
                cells[r, c, DIRECTIONS + k] = unsigned
                squares += unsigned * unsigned
            energy[r + 1, c + 1] = squares
        energy[r + 1, 0], energy[r + 1, cols + 1] = energy[r + 1, 1], energy[r + 1, cols]
    for c in range(cols + 2):
        energy[0, c], energy[rows + 1, c] = energy[1, c], energy[rows, c]
    for r in range(rows + 1):
        for c in range(cols + 1):
            block = energy[r, c] + energy[r, c + 1] + energy[r + 1, c] + energy[r + 1, c + 1]
            energy[r, c] = np.float32(1) / math.sqrt(block + np.float32(1))  # 1 grey level², against 0 / 0
    last_directions = load(LAST_DIRECTIONS, 0)
    for r in range(rows):
        for c in range(cols):
            at, weight = (r * cols + c) * CHANNELS, weights[r, c]
            low, high = load(cells, at), load(cells, at + LANES)
            gains = energy[r, c], energy[r, c + 1], energy[r + 1, c], energy[r + 1, c + 1]
            low_sum, high_sum = minimum(low * gains[0], CLIP), minimum(high * gains[0], CLIP)
            for block in range(1, 4):
                low_sum += minimum(low * gains[block], CLIP)
                high_sum += minimum(high * gains[block], CLIP)
            store(cells, at, low_sum * (weight / 2))
            store(cells, at + LANES, high_sum * (weight / 2))
            for block in range(4):
                signed = (
                    minimum(low * gains[block], CLIP) + minimum(high * gains[block], CLIP) * last_directions
                )
                cells[r, c, FEATURES - 4 + block] = total(signed) * TEXTURE_GAIN * weight
