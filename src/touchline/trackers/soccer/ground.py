"""What lies behind a player, learned from the footage, and so which pixels are the player's."""

import math
from typing import NamedTuple

import cv2
import numpy as np

from touchline.core.boxes import Box
from touchline.trackers.parts import colour
from touchline.trackers.parts.jit import kernel
from touchline.trackers.soccer.crop import COLS, HEIGHT, MIDDLE, ROWS, PlayerCrop
from touchline.trackers.soccer.kit import fade

MEDIAN = 11  # cells; over twice a player's width, so that the median is the grass, in sun or in shade
SHADOW, PLATE_SHADOW, GLARE = 0.35, 0.1, 0.15  # the shares by which light may fall or rise on the ground
FORGIVEN = np.float32(0.8)  # of such a change
LEAST_CONTRAST, CONTRAST_SHARE = 12.0, 0.3  # of a body's edge: in levels, and against its trunk
TRUNK = np.s_[ROWS // 2 - HEIGHT // 3 : ROWS // 2 + HEIGHT // 6, COLS // 2 - 5 : COLS // 2 + 5]
PLATE_RATE, INSIDE_RATE, OUTSIDE_RATE = 0.25, 0.05, 0.3
MARGIN = 3  # px about the box that count as neither player nor ground
OUTSIDE_WEIGHT, UNSEEN = np.float32(3), np.float32(1e-3)
NOT_OWN, OWN = np.float32(0.3), np.float32(0.7)  # P(player | colour) at which a pixel counts 0 and 1


class Masks(NamedTuple):
    body: np.ndarray  # 1 where a pixel seems to be this player's
    clutter: np.ndarray  # 1 where it is anything but plain ground


class Ground:
    """Three models of the background: the local median, a remembered picture, and the colours around."""

    def __init__(self, crop: PlayerCrop, box: Box, remembers: bool) -> None:
        self._inside, self._outside = np.zeros((2, colour.BINS), np.float32)
        self._remembers, self._seen = remembers, 0
        # Boards and lines run across the picture, so each row's median is a first guess at what is hidden.
        self._plate = np.repeat(np.median(crop.patch, axis=1).astype(np.uint8)[:, None], COLS, axis=1)
        self._placement = _placement(crop)
        self.learn(crop, box, 1.0)

    def separate(self, crop: PlayerCrop, camera: np.ndarray) -> Masks:
        """Call once a frame, with the camera's motion since the last."""
        pad = MEDIAN // 2
        padded = cv2.copyMakeBorder(crop.cells, pad, pad, pad, pad, cv2.BORDER_REFLECT)
        plain = cv2.resize(cv2.medianBlur(padded, MEDIAN)[pad:-pad, pad:-pad], (COLS, ROWS))
        contrast = _contrast(crop.patch, plain, SHADOW)
        level = max(LEAST_CONTRAST, CONTRAST_SHARE * cv2.mean(contrast[TRUNK])[0])
        clutter = _solid(contrast, level)
        if not self._remembers:
            return Masks(clutter, clutter)
        before, self._placement = self._placement, _placement(crop)
        back = cv2.invertAffineTransform((camera @ before)[:2]) @ self._placement
        flags, fresh = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP, crop.patch.copy()
        self._plate = cv2.warpAffine(self._plate, back, (COLS, ROWS), fresh, flags, cv2.BORDER_TRANSPARENT)
        new = _solid(np.minimum(contrast, _contrast(crop.patch, self._plate, PLATE_SHADOW)), level)
        return Masks(new * colour.likelihood_map(crop.bins, _ownership(self._inside, self._outside)), clutter)

    def learn(self, crop: PlayerCrop, box: Box, trust: float) -> None:
        """`box` is the player's, in crop px."""
        if not self._remembers:
            return
        self._seen += 1
        x, y, w, h = box
        kept = x - MARGIN, y - MARGIN, w + 2 * MARGIN, h + 2 * MARGIN
        outside = colour.histogram(crop.bins, (0.0, 0.0, float(COLS), float(ROWS)))
        outside -= colour.histogram(crop.bins, kept)
        _blend(self._outside, outside, max(OUTSIDE_RATE, 1 / self._seen))
        _blend(self._inside, colour.histogram(crop.bins, box), INSIDE_RATE * trust if self._seen > 1 else 1.0)
        left, top, right, bottom = (max(round(v), 0) for v in (*kept[:2], x + w + MARGIN, y + h + MARGIN))
        rate, hidden = max(PLATE_RATE, 1 / self._seen), self._plate[top:bottom, left:right]
        self._plate = cv2.addWeighted(self._plate, 1 - rate, crop.patch, rate, 0)
        self._plate[top:bottom, left:right] = hidden


def _placement(crop: PlayerCrop) -> np.ndarray:
    """The map from a crop's pixels to the frame's."""
    x, y = crop.point(0.5 - MIDDLE)
    return np.array([[crop.step, 0, x], [0, crop.step, y], [0, 0, 1]])


@kernel
def _solid(contrast: np.ndarray, level: float) -> np.ndarray:
    """1 well above the level and 0 well below. Anything under three rows tall is a line, and is dropped."""
    eroded, opened = np.zeros((ROWS + 2, COLS), np.float32), np.empty((ROWS, COLS), np.float32)
    gain = np.float32(1 / level)
    for y in range(ROWS):
        above, row, below = contrast[max(y - 1, 0)], contrast[y], contrast[min(y + 1, ROWS - 1)]
        for x in range(COLS):
            eroded[y + 1, x] = min(above[x], row[x], below[x]) * gain - np.float32(0.5)
    for y in range(ROWS):
        for x in range(COLS):
            opened[y, x] = min(
                max(eroded[y, x], eroded[y + 1, x], eroded[y + 2, x], np.float32(0)), np.float32(1)
            )
    return opened


@kernel
def _contrast(patch: np.ndarray, ground: np.ndarray, shadow: float) -> np.ndarray:
    """Each pixel's distance from the ground's colour, less most of what a change of light explains."""
    out = np.empty((ROWS, COLS), np.float32)
    seen, behind, flat = patch.reshape(-1), ground.reshape(-1), out.reshape(-1)
    for i in range(ROWS * COLS):
        b, g, r = np.float32(behind[3 * i]), np.float32(behind[3 * i + 1]), np.float32(behind[3 * i + 2])
        db, dg, dr = (
            np.float32(seen[3 * i]) - b,
            np.float32(seen[3 * i + 1]) - g,
            np.float32(seen[3 * i + 2]) - r,
        )
        light = (db * b + dg * g + dr * r) / (b * b + g * g + r * r + np.float32(1))
        light = min(max(light, np.float32(-shadow)), np.float32(GLARE)) * FORGIVEN
        db, dg, dr = db - light * b, dg - light * g, dr - light * r
        flat[i] = math.sqrt(db * db + dg * dg + dr * dr)
    return out


@kernel
def _blend(running: np.ndarray, counts: np.ndarray, rate: float) -> None:
    fade(running, rate)
    share = np.float32(rate / max(counts.sum(), 1))
    for i in range(len(running)):
        running[i] += counts[i] * share


@kernel
def _ownership(inside: np.ndarray, outside: np.ndarray) -> np.ndarray:
    """How far each colour is the player's. One never seen is, since a limb may have been hidden."""
    table = np.empty(len(inside), np.float32)
    for i in range(len(table)):
        chance = (inside[i] + UNSEEN) / (inside[i] + UNSEEN + OUTSIDE_WEIGHT * outside[i])
        table[i] = min(max((chance - NOT_OWN) / (OWN - NOT_OWN), np.float32(0)), np.float32(1))
    return table
