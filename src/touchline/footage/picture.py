"""Turn a decoded frame into the picture that a viewer shows."""

from fractions import Fraction

import av
import cv2
import numpy as np
from av.video.reformatter import VideoReformatter

# Scaling a video to an even height leaves an aspect such as 406:405, which is not worth resampling for.
NEARLY_SQUARE = 0.01


class Picture:
    """Converts a stream's frames to upright, progressive BGR with square pixels, all one size."""

    def __init__(self, first: av.VideoFrame, pixel_aspect: Fraction) -> None:
        stretch = 1 if abs(pixel_aspect - 1) < NEARLY_SQUARE else pixel_aspect
        self._stored_size = max(round(first.width * stretch), 1), first.height
        self._transpose, self._flip_x, self._flip_y = _orientation(first)
        self._reformatter = VideoReformatter()
        width, height = self._stored_size
        self.size = (height, width) if self._transpose else (width, height)

    def is_as_decoded(self, frame: av.VideoFrame) -> bool:
        """Whether the frame is already this picture, apart from its pixel format."""
        changed = self._transpose or self._flip_x or self._flip_y or frame.interlaced_frame
        return not changed and (frame.width, frame.height) == self.size

    def __call__(self, frame: av.VideoFrame) -> np.ndarray:
        # swscale honours the frame's colour matrix and range; cv2.cvtColor knows only BT.601.
        image: np.ndarray = self._reformatter.reformat(frame, format="bgr24", threads=1).to_ndarray()
        if frame.interlaced_frame:
            _keep_top_field(image)
        if (frame.width, frame.height) != self._stored_size:
            image = cv2.resize(image, self._stored_size, interpolation=cv2.INTER_LINEAR)
        if self._transpose:
            image = cv2.transpose(image)
        if self._flip_x:
            image = cv2.flip(image, 1)
        if self._flip_y:
            image = cv2.flip(image, 0)
        return np.ascontiguousarray(image)


def _orientation(frame: av.VideoFrame) -> tuple[bool, bool, bool]:
    """Whether to transpose, then mirror left to right, then mirror top to bottom."""
    matrix = frame.side_data.get("DISPLAYMATRIX")
    if matrix is None:
        return False, False, False
    # The matrix shows the stored point (x, y) at (a x + c y, b x + d y).
    a, b, _, c, d = np.frombuffer(bytes(matrix), np.int32)[:5].tolist()
    if abs(b) > abs(a):
        return True, c < 0, b < 0
    return False, a < 0, d < 0


def _keep_top_field(image: np.ndarray) -> None:
    """Deinterlace in place. Using no other frame makes a seek give the same picture as playing."""
    top = image[::2]
    if len(top) > 1:
        image[1:-1:2] = cv2.addWeighted(top[:-1], 0.5, top[1:], 0.5, 0)
    image[-1] = top[-1]
