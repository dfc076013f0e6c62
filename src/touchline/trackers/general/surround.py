"""A box against a wider one around it, on maps of how likely each pixel is to be the target's."""

import math

import cv2
import numpy as np

from touchline.trackers.parts.colour import box_means

WIDER_WEIGHT = 0.7  # against 1 for the target's box


class Surround:
    """For a target of w × h px. Sides are rounded to even numbers, so that boxes centre on whole pixels."""

    def __init__(self, w: float, h: float) -> None:
        margin = math.sqrt(w * h)
        self.inner, self.outer = ((_even(w + more), _even(h + more)) for more in (0, margin))
        self.ring_share = 1 - math.prod(self.inner) / math.prod(self.outer)

    def response(self, image: np.ndarray, xs: np.ndarray, ys: np.ndarray) -> np.ndarray:
        """How far a box stands out, centred on each of these columns and rows."""
        inside, wider = self._means(image, xs, ys)
        return inside - WIDER_WEIGHT * wider

    def means(self, image: np.ndarray, x: float, y: float) -> tuple[float, float]:
        """In the target's box and in the wider one."""
        inside, wider = self._means(image, np.array([x]), np.array([y]))
        return inside.item(), wider.item()

    def _means(self, image: np.ndarray, xs: np.ndarray, ys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        integral = cv2.integral(image)
        return box_means(integral, xs, ys, *self.inner), box_means(integral, xs, ys, *self.outer)


def _even(side: float) -> float:
    return 2.0 * max(round(side / 2), 1)
