"""People cut out of stills, to be pasted elsewhere in another kit and pose."""

import cv2
import numpy as np

from touchline.core.boxes import areas, intersect
from touchline.players.grid import LARGEST, resized

LEAST_HEIGHT = 36  # px
MARGIN = 3  # px of ground around a box
PLAIN = 22  # the most that nine tenths of that ground differ from its median, in levels
GARMENTS = (0.15, 0.5), (0.48, 0.68), (0.75, 0.93)  # shirt, shorts and socks, in heights from the top


def cut_out(picture: np.ndarray, boxes: np.ndarray, outlines: list[np.ndarray]) -> list[np.ndarray]:
    """Those who are whole and alone on plain ground, as BGRA: what is in the outline and unlike that ground."""
    found = []
    is_alone = (areas(intersect(boxes[:, None], boxes)) > 0).sum(axis=1) == 1
    size = np.array(picture.shape[1::-1])
    for index in np.flatnonzero(is_alone & (boxes[:, 3] >= LEAST_HEIGHT)):
        box = boxes[index]
        low, high = np.rint(box[:2]).astype(int) - MARGIN, np.rint(box[:2] + box[2:]).astype(int) + MARGIN
        if (low < 0).any() or (high > size).any():
            continue
        patch = picture[low[1] : high[1], low[0] : high[0]]
        rim = np.concatenate([patch[0], patch[-1], patch[:, 0], patch[:, -1]])
        ground = np.median(rim, axis=0).astype(np.float32)
        if np.quantile(np.abs(rim - ground).max(axis=1), 0.9) > PLAIN:
            continue
        inside = np.zeros(patch.shape[:2], np.uint8)
        cv2.fillPoly(inside, [np.rint(outlines[index] * size - low - 0.5).astype(np.int32)], 255)
        unlike = np.clip((np.abs(patch - ground).max(axis=2) - 12) / 22, 0, 1)
        alpha = (cv2.morphologyEx(unlike, cv2.MORPH_CLOSE, np.ones((3, 3))) * inside).astype(np.uint8)
        *_, w, h = cv2.boundingRect((alpha > 127).astype(np.uint8))
        if w > 0.8 * box[2] and h > 0.9 * box[3] and alpha.mean() > 50:
            person = np.dstack([patch, alpha])[MARGIN:-MARGIN, MARGIN:-MARGIN]
            found.append(resized(np.ascontiguousarray(person), min(1, LARGEST / len(person))))
    return found


def posed(cutout: np.ndarray, height: float, rng: np.random.Generator) -> np.ndarray:
    """At that height if upright; at times in another kit, leaning or fallen. Its box is its whole array."""
    person = resized(cutout, height / len(cutout)).copy()
    if rng.random() < 0.5:
        person = cv2.flip(person, 1)
    if rng.random() < 0.6:
        _dress(person, rng)
    if (pose := rng.random()) < 0.25:
        is_down = pose < 0.13
        angle = rng.choice([-1, 1]) * (rng.uniform(55, 115) if is_down else rng.uniform(8, 45))
        person = _turned(person, angle, rng.uniform(0.6, 1) if is_down else 1)
    return person


def paste(tile: np.ndarray, person: np.ndarray, x: int, y: int) -> None:
    """With its corner at x, y, which may be outside the tile."""
    under = tile[max(y, 0) : max(y + person.shape[0], 0), max(x, 0) : max(x + person.shape[1], 0)]
    over = person[max(-y, 0) :, max(-x, 0) :][: under.shape[0], : under.shape[1]]
    if under.size:
        alpha = over[..., 3] * np.float32(1 / 255)
        under[:] = cv2.blendLinear(cv2.cvtColor(over, cv2.COLOR_BGRA2BGR), under, alpha, 1 - alpha)


def _dress(person: np.ndarray, rng: np.random.Generator) -> None:
    """A third of the garments are as green as grass, which the stills lack."""
    for index, (top, bottom) in enumerate(GARMENTS):
        if not index or rng.random() < 0.6:
            draw = rng.random(3)
            colour = (30, 100, 40) + draw * (90, 110, 90) if rng.random() < 0.3 else 255 * draw
        garment = person[round(top * len(person)) : round(bottom * len(person))]
        if garment.size:
            change = np.eye(4, 5)  # It keeps some of the shading.
            change[:3, :3] = 0.15
            change[:3, 4] = colour - 0.15 * sum(cv2.mean(garment)[:3])
            garment[:] = cv2.transform(garment, change)


def _turned(person: np.ndarray, degrees: float, flattening: float) -> np.ndarray:
    height, width = person.shape[:2]
    side = int(np.hypot(width, height)) + 2
    placement = cv2.getRotationMatrix2D((width / 2, height / 2), degrees, 1)
    placement[:, 2] += (side - width) / 2, (side - height) / 2
    placement[1] *= flattening
    turned = cv2.warpAffine(person, placement, (side, side))
    x, y, w, h = cv2.boundingRect((turned[..., 3] > 60).astype(np.uint8))
    return turned[y : y + h, x : x + w] if w else person
