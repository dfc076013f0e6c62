"""Which pixels are joined to which: grey-level reconstruction, and the barrier distance made from it."""

from functools import cache

import cv2
import numpy as np

from touchline.trackers.parts.jit import kernel

ROUNDS = 2  # of four sweeps; a path that turns more often is rare
CONTRAST = np.array([[1, 2, 2]], np.float32)  # weights of the barriers in brightness and in chroma
NOISE = 15.0  # grey levels of barrier that plain ground reaches


def flood(image: np.ndarray, seeds: np.ndarray) -> np.ndarray:
    """For each pixel and channel of a uint8 image, the lowest value on the best path from a seed.

    `seeds` has the image's shape, and is 255 at a seed and 0 elsewhere.
    """
    level, turned = np.minimum(image, seeds), cv2.transpose(image)
    for ceiling in (image, turned) * ROUNDS:
        _sweep(level.reshape(len(level), -1), ceiling.reshape(len(level), -1))
        level = cv2.transpose(level)
    return level


def barrier(patch: np.ndarray) -> np.ndarray:
    """How high a fence parts each pixel of a BGR or grey patch from its border, in grey levels.

    This is the least rise plus the least fall on the way there, after the minimum barrier distance.
    """
    image = cv2.cvtColor(patch, cv2.COLOR_BGR2YCrCb) if patch.ndim == 3 else patch
    seeds = _border(image.shape)
    heights = (~flood(cv2.bitwise_not(image), seeds) - flood(image, seeds)).astype(np.float32)
    return cv2.transform(heights, CONTRAST) if patch.ndim == 3 else heights


@cache
def _border(shape: tuple[int, ...]) -> np.ndarray:
    seeds = np.full(shape, 255, np.uint8)
    seeds[1:-1, 1:-1] = 0
    return seeds


@kernel
def _sweep(level: np.ndarray, ceiling: np.ndarray) -> None:
    """Down and up again, a row at a time, which vectorises."""
    last = len(level) - 1
    for step in range(1, 2 * last + 1):
        row, before = last - abs(last - step), last - abs(last - step + 1)
        line, source, limit = level[row], level[before], ceiling[row]
        for i in range(len(line)):
            line[i] = min(max(line[i], source[i]), limit[i])
