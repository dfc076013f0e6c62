"""Windows of a frame, resampled to a fixed size."""

import cv2
import numpy as np


class Sampler:
    """Cuts patches of one size. Beyond the frame's edge, the edge pixels repeat."""

    def __init__(self, width: int, height: int, colour: bool) -> None:
        """Without `colour`, patches of colour frames are made grey."""
        self.size, self.colour = (width, height), colour
        self._grey = np.empty((height, width), np.uint8)
        self._bgr = np.empty((height, width, 3), np.uint8)
        self._map = np.zeros((2, 3))

    def __call__(
        self, frame: np.ndarray, centre: tuple[float, float], step: tuple[float, float]
    ) -> np.ndarray:
        """The bilinear patch about `centre`, its pixels `step` frame pixels apart, in a reused buffer.

        Pixel i covers [i, i + 1), so a box's centre is (x + w / 2, y + h / 2).
        """
        for axis in (0, 1):
            self._map[axis, axis] = step[axis]
            self._map[axis, 2] = centre[axis] - 0.5 - step[axis] * (self.size[axis] - 1) / 2
        patch = self._bgr if frame.ndim == 3 else self._grey
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        cv2.warpAffine(frame, self._map, self.size, patch, flags, cv2.BORDER_REPLICATE)
        if frame.ndim == 3 and not self.colour:
            return cv2.cvtColor(patch, cv2.COLOR_BGR2GRAY, self._grey)
        return patch
