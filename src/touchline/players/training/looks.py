"""Other light, cameras, compression and graphics than the stills have. Pictures are uint8 BGR."""

import string

import cv2
import numpy as np

GREY = np.full((3, 3), 1 / 3)
TURN = np.array([(0, -1, 1), (1, 0, -1), (-1, 1, 0)]) / 3**0.5  # of hues, by a quarter
LETTERS = np.array(list(string.ascii_uppercase + string.digits))


def recoloured(picture: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    odd, swap, wide, saturation, gain, lift = rng.random(6)
    angle = rng.normal(0, 0.9 if wide < 0.05 else 0.14)
    hues = np.cos(angle) * (np.eye(3) - GREY) + np.sin(angle) * TURN
    mixing = GREY + (0 if odd < 0.04 else 0.6 + 0.7 * saturation) * hues
    if swap < 0.15:  # Red and blue kits change places, and grass stays green.
        mixing = mixing[::-1]
    contrast = 0.7 + 0.55 * gain
    mixing = mixing * contrast * rng.uniform(0.93, 1.07, (3, 1))
    return cv2.transform(picture, np.column_stack([mixing, np.full(3, (1 - contrast) * 50 + 36 * lift - 18)]))


def draw_clutter(picture: np.ndarray, rng: np.random.Generator) -> None:
    """A caption, or a line such as a post or a marking."""
    side = len(picture)
    x, y, u, v = rng.integers(side, size=4).tolist()
    colour = (
        rng.integers(256, size=3) if rng.random() < 0.5 else np.full(3, rng.integers(190, 256))
    ).tolist()
    if rng.random() < 0.5:
        end = (x + (u - x) // 10, v) if rng.random() < 0.5 else (u, v)
        cv2.line(picture, (x, y), end, colour, int(rng.integers(1, 4)), cv2.LINE_AA)
    else:
        text, size = "".join(rng.choice(LETTERS, 4)), rng.uniform(0.3, side / 90)
        cv2.putText(picture, text, (x - side // 4, y), int(rng.integers(5)), size, colour, 1, cv2.LINE_AA)


def shaded(picture: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """With the edge of a stand's shadow across it."""
    side = len(picture)
    light = np.full_like(picture, 160)
    left, right = rng.integers(side, size=2)
    corners = np.array([(0, 0), (side, 0), (side, right), (0, left)], np.int32)
    dark = rng.uniform(45, 100)
    cv2.fillConvexPoly(
        light, corners if rng.random() < 0.5 else side - corners, (1.15 * dark, dark, 0.9 * dark)
    )
    return cv2.multiply(picture, cv2.blur(light, (5, 5)), scale=1 / 128)


def degraded(picture: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """At times blurred by a pan, sharpened, or of low resolution, and compressed."""
    size = picture.shape[1::-1]
    lens, is_small, is_compressed = rng.random(3)
    if lens < 0.12:
        picture = cv2.blur(picture, (int(rng.choice([3, 3, 5])), 1))
    elif lens < 0.25:
        picture = cv2.addWeighted(picture, 1.7, cv2.blur(picture, (3, 3)), -0.7, 0)
    if is_small < 0.14:
        share = rng.uniform(0.4, 0.8)
        picture = cv2.resize(picture, None, fx=share, fy=share)
    if is_compressed < 0.2:
        _, data = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(30, 90))])
        picture = np.asarray(cv2.imdecode(data, cv2.IMREAD_COLOR))
    return cv2.resize(picture, size)
