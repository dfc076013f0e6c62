"""A player's colours from head to foot, against whatever else is at the same height."""

import numpy as np

from touchline.trackers.parts.colour import BINS, LEVEL_BITS
from touchline.trackers.parts.jit import kernel
from touchline.trackers.parts.simd import LANES, load, minimum, splat, store, total
from touchline.trackers.soccer.crop import COLS, HEIGHT, MIDDLE, PlayerCrop

BANDS = 6
HALF_CORE = 7  # px each side of the middle that are mostly body
USED_BINS = BINS // 2  # a crop's brightness has 8 levels
RATE, SURROUND_RATE = 0.02, 0.1
SURROUND_WEIGHT = np.float32(2)
RARE = np.float32(0.002)  # of a band; rarer colours count for little
SLACK = 1.2  # × the usual amount of a family of colours; more of it is no better a match


def _families() -> np.ndarray:
    """Each bin's family, one to a lane: three brightnesses of grey or of one of four hues."""
    levels = 1 << LEVEL_BITS
    brightness, red, green = np.indices((levels,) * 3).reshape(3, -1)
    red, green = red - levels // 2, green - levels // 2
    hue = 1 + (np.arctan2(red, green) / (np.pi / 2) + 2.5) // 1 % 4
    return (np.minimum(brightness // 3, 2) * 5 + hue * (np.maximum(abs(red), abs(green)) > 1)).astype(
        np.uint8
    )


FAMILIES = _families()


class Kit:
    def __init__(self, crop: PlayerCrop) -> None:
        self._own, self._surround, self._weights = np.zeros((3, BANDS, USED_BINS), np.float32)
        self._usual = np.zeros((BANDS, LANES), np.float32)
        self._seen = 0
        self._absorb(crop, np.zeros(2), 1.0, 1.0)

    def match(self, crop: PlayerCrop, across: int, down: int, shrink: int = 1) -> np.ndarray:
        """The score at each shift up to ± (across, down) px, in a crop where players are `shrink` times smaller."""
        band, half = HEIGHT // BANDS // shrink, HALF_CORE // shrink
        return _match(crop.bins, self._weights, self._usual, band, half, across, down)

    def learn(self, crop: PlayerCrop, shift: np.ndarray, trust: float) -> None:
        self._seen += 1
        mean = 1 / (self._seen + 1)
        self._absorb(crop, shift, trust * max(RATE, mean / 2), max(SURROUND_RATE, mean))

    def _absorb(self, crop: PlayerCrop, shift: np.ndarray, rate: float, surround_rate: float) -> None:
        x, y = MIDDLE + shift
        _count(crop.bins, round(x), round(y - HEIGHT / 2), self._own, self._surround, rate, surround_rate)
        _weigh(self._own, self._surround, self._weights, self._usual)


@kernel
def fade(counts: np.ndarray, rate: float) -> None:
    """Make room in a running histogram. Tiny counts are dropped, since denormal numbers are slow."""
    kept = np.float32(1 - rate)
    for i in range(len(counts)):
        counts[i] = counts[i] * kept if counts[i] > np.float32(1e-9) else np.float32(0)


@kernel
def _count(
    bins: np.ndarray,
    x: int,
    top: int,
    own: np.ndarray,
    surround: np.ndarray,
    rate: float,
    surround_rate: float,
) -> None:
    rows = HEIGHT // BANDS
    inside, outside = rate / (2 * HALF_CORE * rows), surround_rate / ((COLS - 4 * HALF_CORE) * rows)
    for band in range(BANDS):
        fade(own[band], rate)
        fade(surround[band], surround_rate)
        for y in range(max(top + band * rows, 0), min(top + (band + 1) * rows, len(bins))):
            for column in range(COLS):
                distance = abs(column + 0.5 - x)
                if distance < HALF_CORE:
                    own[band, bins[y, column]] += np.float32(inside)
                elif distance > 2 * HALF_CORE:
                    surround[band, bins[y, column]] += np.float32(outside)


@kernel
def _weigh(own: np.ndarray, surround: np.ndarray, weights: np.ndarray, usual: np.ndarray) -> None:
    """P(player | colour) in each band, and how much of it each family usually brings."""
    for band in range(BANDS):
        store(usual, band * LANES, splat(0.0))
        for i in range(USED_BINS):
            weights[band, i] = own[band, i] / (own[band, i] + SURROUND_WEIGHT * surround[band, i] + RARE)
        for i in range(USED_BINS):
            if own[band, i]:
                usual[band, FAMILIES[i]] += own[band, i] * weights[band, i]


@kernel
def _match(
    bins: np.ndarray, weights: np.ndarray, usual: np.ndarray, rows: int, half: int, across: int, down: int
) -> np.ndarray:
    """Histogram intersection, so that a white shirt is no match for a green one with white sleeves."""
    scores = np.zeros((2 * down + 1, 2 * across + 1), np.float32)
    width, area = 2 * (across + half), 2 * half * rows
    left, share = bins.shape[1] // 2 - width // 2, np.float32(1 / (area * BANDS))
    for band in range(BANDS):
        top = (len(bins) - BANDS * rows) // 2 - down + band * rows
        columns, most = np.zeros((width + 1, LANES), np.float32), load(usual, band * LANES) * (SLACK * area)
        for y in range(2 * down + rows):
            for x in range(width):
                colour = bins[top + y, left + x]
                columns[x, FAMILIES[colour]] += weights[band, colour]
            if y < rows - 1:
                continue
            found, line = splat(0.0), y - rows + 1
            for x in range(2 * half):
                found += load(columns, x * LANES)
            for x in range(2 * across + 1):
                scores[line, x] += total(minimum(found, most)) * share
                found += load(columns, (x + 2 * half) * LANES) - load(columns, x * LANES)
            for x in range(width):
                colour = bins[top + line, left + x]
                columns[x, FAMILIES[colour]] -= weights[band, colour]
    return scores
