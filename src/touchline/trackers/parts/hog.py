"""Felzenszwalb's 31-channel histograms of oriented gradients."""

import math
from typing import NamedTuple

import numpy as np

from touchline.trackers.parts.jit import aligned_zeros, inlined, kernel
from touchline.trackers.parts.simd import LANES, load, minimum, splat, store, total

FEATURES = 31  # 18 signed directions, 9 unsigned, 4 of texture
CHANNELS = 32  # the last is zero, which fills two vectors
DIRECTIONS = 18
CLIP = 0.2
TEXTURE_GAIN = np.float32(0.2357)  # 1 / sqrt(18)
TANGENTS = tuple(np.float32(math.tan(math.radians(edge))) for edge in (10, 30, 50, 70))
LAST_DIRECTIONS = (np.arange(LANES) < DIRECTIONS - LANES).astype(np.float32)


class Conventions(NamedTuple):
    """What implementations of HOG differ in: the patch's border, and the guard against 0 / 0."""

    edge_slope: float  # × a difference at the border, which spans one pixel where the others span two
    edge_votes: float  # × the outer cells' histograms, which no pixel beyond the border votes in
    whole_blocks: bool  # whether a block that overhangs takes the next one's energy, or repeats its own cells
    least_energy: float  # added to a block's, in grey levels²


REPEATED_EDGES = Conventions(1.0, 1.0, False, 1.0)
# Piotr Dollár's toolbox, which KCF's authors use. Its 1e-4 / (4 cell⁴) is for votes ÷ (2 × 255 × cell²).
DOLLAR = Conventions(2.0, 8 / 7, True, 1e-4 * 255**2)


class Hog:
    """Features of uint8 patches of rows × cols cells. A colour patch uses each pixel's strongest channel."""

    def __init__(
        self,
        rows: int,
        cols: int,
        cell: int = 4,
        weights: np.ndarray | None = None,
        conventions: Conventions = REPEATED_EDGES,
    ) -> None:
        """`weights` multiplies each cell's features, as a window function does."""
        self.cell, self.conventions = cell, conventions
        self.weights = np.ascontiguousarray(np.ones((rows, cols)) if weights is None else weights, np.float32)
        self.features = aligned_zeros(rows, cols, CHANNELS)
        band = cell * (cols + 1) * cell  # px in a row of cells, with those beyond the last
        self._gradients, self._directions = aligned_zeros(5, 3 * band), np.zeros(band, np.uint32)
        self._votes = aligned_zeros(rows + 3, ((cols + 2) * DIRECTIONS // LANES + 1) * LANES)
        self._energy = aligned_zeros(rows + 2, cols + 2)

    def __call__(self, patch: np.ndarray) -> np.ndarray:
        """[rows, cols, 32] features, in a buffer that the next call overwrites.

        Pixels beyond the last whole cell cast no vote, but count in their neighbours' gradients.
        """
        (height, width, *depth), cell, cells = patch.shape, self.cell, self.features
        if (height // cell, width // cell) != self.weights.shape or depth not in ([], [3]):
            raise ValueError(
                f"expected a patch of {self.weights.shape} cells of {cell} px, not {patch.shape}"
            )
        slope, votes, whole_blocks, least_energy = self.conventions
        lines = patch.reshape(height, -1)
        _histograms(
            lines, width, (cell, cells.shape[1]), slope, self._gradients, self._directions, self._votes
        )
        _lay_out(self._votes, votes, cells)
        _normalise(cells, self._energy, self.weights, whole_blocks, least_energy)
        return cells


@inlined
def _subtract(
    pixels: np.ndarray, span: tuple[int, int], offsets: tuple[int, int], out: np.ndarray, origin: int
) -> None:
    """out[i - origin] = pixels[i + ahead] - pixels[i - behind] over a span. Unsigned indices vectorise."""
    (start, stop), (ahead, behind) = span, offsets
    at, plus, minus = np.uint64(start - origin), np.uint64(start + ahead), np.uint64(start - behind)
    for i in range(np.uint64(max(stop - start, 0))):
        out[at + i] = np.float32(pixels[plus + i]) - np.float32(pixels[minus + i])


@kernel
def _differences(
    lines: np.ndarray, top: int, count: int, depth: int, edge: float, dx: np.ndarray, dy: np.ndarray
) -> None:
    """Central differences in `count` rows of interleaved channels. At the border, one-sided ones × `edge`.

    The rows are taken as one run, since a single one is too short to fill vectors.
    """
    (height, width), pixels = lines.shape, lines.reshape(-1)
    start, stop = top * width, (top + count) * width
    _subtract(pixels, (start + depth, stop - depth), (depth, depth), dx, start)
    _subtract(pixels, (max(start, width), min(stop, len(pixels) - width)), (width, width), dy, start)
    for y in range(top, top + count):
        at = (y - top) * width
        for i in range(depth):
            last = width - 1 - i
            dx[at + i] = (np.float32(lines[y, i + depth]) - np.float32(lines[y, i])) * edge
            dx[at + last] = (np.float32(lines[y, last]) - np.float32(lines[y, last - depth])) * edge
        if y == 0 or y == height - 1:
            above = max(y - 1, 0)
            for i in range(width):
                dy[at + i] = (np.float32(lines[above + 1, i]) - np.float32(lines[above, i])) * edge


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
    lines: np.ndarray,
    width: int,
    grid: tuple[int, int],
    edge_slope: float,
    gradients: np.ndarray,
    directions: np.ndarray,
    votes: np.ndarray,
) -> None:
    """Each pixel votes for its direction in the four nearest cells: first along its row, then down.

    `votes` gets 18 floats a cell, with a margin of one cell all round. Its last row is for work.
    """
    (cell, cols), depth, (rows, length) = grid, lines.shape[1] // width, votes.shape
    magnitudes, line, stride = gradients[2], votes[rows - 1], np.uint64(DIRECTIONS)
    for i in range(0, votes.size, LANES):
        store(votes, i, splat(0.0))
    for y in range((rows - 3) * cell):
        if y % cell == 0:
            _differences(lines, y, cell, depth, edge_slope, gradients[0], gradients[1])
            _polar(gradients, depth, directions)
        for phase in range(cell):  # Neighbours often vote alike, so visiting them apart avoids stalls.
            position = (phase + 0.5) / cell + 0.5
            share = np.float32(position % 1)
            x, start = np.uint64(y % cell * width + phase), np.uint64(position) * stride
            for _ in range(cols):
                index, right = start + directions[x], magnitudes[x] * share
                line[index] += magnitudes[x] - right
                line[index + stride] += right
                x, start = x + np.uint64(cell), start + stride
        position = (y + 0.5) / cell - 0.5
        row = math.floor(position)
        upper, lower, at = 1 - abs(position - row), 1 - abs(position - (row + 1)), (row + 1) * length
        for i in range(0, length, LANES):
            sums = load(line, i)
            store(line, i, splat(0.0))
            store(votes, at + i, load(votes, at + i) + sums * upper)
            store(votes, at + length + i, load(votes, at + length + i) + sums * lower)


@kernel
def _lay_out(votes: np.ndarray, edge: float, cells: np.ndarray) -> None:
    """Give each cell's histogram two whole vectors, and multiply the outer rows and columns by `edge`."""
    rows, cols, _ = cells.shape
    last_directions = load(LAST_DIRECTIONS, 0)
    for r in range(rows):
        for c in range(cols):
            gain = (1.0 if 0 < r < rows - 1 else edge) * (1.0 if 0 < c < cols - 1 else edge)
            source, at = (r + 1) * votes.shape[1] + (c + 1) * DIRECTIONS, (r * cols + c) * CHANNELS
            store(cells, at, load(votes, source) * gain)
            store(cells, at + LANES, load(votes, source + LANES) * last_directions * gain)


@kernel
def _normalise(
    cells: np.ndarray, energy: np.ndarray, weights: np.ndarray, whole_blocks: bool, least_energy: float
) -> None:
    """Divide each cell by the energy of its four 2 × 2 blocks, clip, and sum."""
    rows, cols, _ = cells.shape
    inset = int(
        whole_blocks
    )  # Mirroring about the outer cells makes an overhanging block equal the next one.
    for r in range(rows):
        for c in range(cols):
            squares = np.float32(0)
            for k in range(DIRECTIONS // 2):
                unsigned = cells[r, c, k] + cells[r, c, k + DIRECTIONS // 2]
                cells[r, c, DIRECTIONS + k] = unsigned
                squares += unsigned * unsigned
            energy[r + 1, c + 1] = squares
        energy[r + 1, 0], energy[r + 1, cols + 1] = energy[r + 1, 1 + inset], energy[r + 1, cols - inset]
    for c in range(cols + 2):
        energy[0, c], energy[rows + 1, c] = energy[1 + inset, c], energy[rows - inset, c]
    for r in range(rows + 1):
        for c in range(cols + 1):
            block = energy[r, c] + energy[r, c + 1] + energy[r + 1, c] + energy[r + 1, c + 1]
            energy[r, c] = np.float32(1) / math.sqrt(block + np.float32(least_energy))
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
