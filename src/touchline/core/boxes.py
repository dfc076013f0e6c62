"""Geometry of (x, y, w, h) boxes. Pixels count from 0; functions broadcast over leading axes."""

import numpy as np
from numpy.typing import ArrayLike

Box = tuple[float, float, float, float]


def as_box(values: ArrayLike) -> Box:
    x, y, w, h = np.asarray(values, float).tolist()
    return x, y, w, h


def around(cx: float, cy: float, w: float, h: float) -> Box:
    return cx - w / 2, cy - h / 2, w, h


def centres(boxes: ArrayLike) -> np.ndarray:
    boxes = np.asarray(boxes, float)
    return boxes[..., :2] + boxes[..., 2:] / 2


def from_centres(rows: np.ndarray) -> np.ndarray:
    """Boxes from rows of a centre and a size."""
    return np.hstack([rows[:, :2] - rows[:, 2:] / 2, rows[:, 2:]])


def bounding_boxes(polygons: np.ndarray) -> np.ndarray:
    """The box around each row of x1, y1, x2, y2, ..."""
    points = polygons.reshape(len(polygons), -1, 2)
    low, high = points.min(axis=1), points.max(axis=1)
    return np.hstack([low, high - low])


def areas(boxes: ArrayLike) -> np.ndarray:
    return np.asarray(boxes, float)[..., 2:].prod(axis=-1)


def has_area(boxes: ArrayLike) -> np.ndarray:
    """Whether each box is finite with a positive width and height."""
    boxes = np.asarray(boxes, float)
    return np.isfinite(boxes).all(axis=-1) & (boxes[..., 2:] > 0).all(axis=-1)


def intersect(a: ArrayLike, b: ArrayLike) -> np.ndarray:
    """The common part of two boxes, which has no area when they are apart."""
    a, b = np.asarray(a, float), np.asarray(b, float)
    low = np.maximum(a[..., :2], b[..., :2])
    high = np.minimum(a[..., :2] + a[..., 2:], b[..., :2] + b[..., 2:])
    return np.concatenate([low, np.maximum(high - low, 0)], axis=-1)


def iou(a: ArrayLike, b: ArrayLike) -> np.ndarray:
    """Intersection over union; 0 where either box is NaN or empty."""
    common = areas(intersect(a, b))
    union = areas(a) + areas(b) - common
    # Rounding can put equal boxes a hair above 1, which would pass the last success threshold.
    return np.minimum(np.divide(common, union, out=np.zeros_like(union), where=union > 0), 1)
