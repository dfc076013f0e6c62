"""Turn a decoded frame into the picture that a viewer shows."""

import threading
from fractions import Fraction

import av
import cv2
import numpy as np

# Scaling a video to an even height leaves an aspect such as 406:405, which is not worth resampling for.
NEARLY_SQUARE = 0.01


class Picture:
    """Converts a stream's frames to upright, progressive BGR with square pixels, all one size."""

    def __init__(self, first: av.VideoFrame, pixel_aspect: Fraction) -> None:
        stretch = 1 if abs(pixel_aspect - 1) < NEARLY_SQUARE else pixel_aspect
        self._stored_size = max(round(first.width * stretch), 1), first.height
        self._transpose, self._flip_x, self._flip_y = _orientation(first)
        self._to_bgr = ColourConverter()
        width, height = self._stored_size
        self.size = (height, width) if self._transpose else (width, height)

    def is_as_decoded(self, frame: av.VideoFrame) -> bool:
        """Whether the frame is already this picture, apart from its pixel format."""
        changed = self._transpose or self._flip_x or self._flip_y or frame.interlaced_frame
        return not changed and (frame.width, frame.height) == self.size

    def __call__(self, frame: av.VideoFrame) -> np.ndarray:
        image = self._to_bgr(frame)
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


class ColourConverter:
    """Converts to BGR by the frame's own colour matrix and range, which cv2.cvtColor cannot.

    A filter graph recycles its buffers. `VideoFrame.reformat` allocates each one, and at 1080p the page
    faults cost more than the conversion.
    """

    def __init__(self) -> None:
        self._source = ""
        self._lock = threading.Lock()

    def __call__(self, frame: av.VideoFrame) -> np.ndarray:
        source = (
            f"video_size={frame.width}x{frame.height}:pix_fmt={frame.format.name}:time_base=1"
            f":colorspace={frame.colorspace}:range={frame.color_range}"
        )
        with self._lock:
            if source != self._source:
                self._graph, self._source = _conversion_graph(source), source
            self._graph.vpush(frame)
            return self._graph.vpull().to_ndarray()


def _conversion_graph(source: str) -> av.filter.Graph:
    graph = av.filter.Graph()
    graph.threads = 1
    graph.link_nodes(
        graph.add("buffer", source),
        graph.add("setparams", "color_primaries=unknown:color_trc=unknown"),  # scale refuses some values
        graph.add("scale", "flags=bilinear:interl=-1:threads=1"),
        graph.add("format", "bgr24"),
        graph.add("buffersink"),
    ).configure()
    return graph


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
