"""Where the grass is, which tells those on the pitch from the crowd and the bench."""

import cv2
import numpy as np

WIDTH = 160  # px of the picture that is searched
GREEN = (25, 45, 30), (85, 255, 255)  # OpenCV's hue, saturation and value, from dry grass to a bluish turf
SUNLIT = (28, 30, 220), (45, 170, 255)  # burnt out to a pale yellow, where the camera exposes for the shade
HUE_RANGE = 10  # either side of the commonest
LEAST_SHARE = 0.12  # of the picture
PATCH = 0.2  # of the largest stretch of grass; a smaller one is a board or a shirt
OPENING = np.ones((3, 3), np.uint8)


def depth_on_pitch(image: np.ndarray, boxes: np.ndarray) -> np.ndarray:
    """How far each box's feet are inside the grass, in its heights: negative outside, NaN without a pitch."""
    height, width = image.shape[:2]
    size = WIDTH, max(round(WIDTH * height / width), 1)
    outline = _outline(cv2.resize(image, size, interpolation=cv2.INTER_LINEAR))
    if outline is None:
        return np.full(len(boxes), np.nan)
    # The picture's own border is no edge of the pitch.
    start, end = outline, np.roll(outline, -1, axis=0)
    is_border = ((start == end) & ((start == 0) | (start == np.subtract(size, 1)))).any(axis=1)
    start, end = ((each[~is_border] + 0.5) * width / WIDTH for each in (start, end))
    inwards = (end - start)[:, ::-1] * (-1, 1) / np.hypot(*(end - start).T)[:, None]
    feet = np.minimum(boxes[:, :2] + boxes[:, 2:] * (0.5, 1), (width, height))
    return (feet @ inwards.T - (start * inwards).sum(axis=1)).min(axis=1, initial=height) / boxes[:, 3]


def _outline(small: np.ndarray) -> np.ndarray | None:
    """The corners of the grass, clockwise on screen. A pitch is convex from wherever it is seen."""
    hsv = cv2.cvtColor(small, cv2.COLOR_BGR2HSV)
    green = cv2.inRange(hsv, *GREEN)
    hue = int(cv2.calcHist([hsv], [0], green, [180], [0, 180]).argmax())
    usual = cv2.inRange(hsv, (hue - HUE_RANGE, 0, 0), (hue + HUE_RANGE, 255, 255))
    grass = cv2.bitwise_or(cv2.bitwise_and(green, usual), cv2.inRange(hsv, *SUNLIT))
    grass = cv2.morphologyEx(grass, cv2.MORPH_OPEN, OPENING)
    patches, _ = cv2.findContours(grass, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    areas = np.array([cv2.contourArea(patch) for patch in patches])
    if areas.sum() < LEAST_SHARE * grass.size:
        return None
    large = [patch for patch, area in zip(patches, areas, strict=True) if area >= PATCH * areas.max()]
    return cv2.convexHull(np.vstack(large)).reshape(-1, 2)
