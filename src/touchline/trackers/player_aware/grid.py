"""A resampled window of a frame that remembers where it came from."""

from dataclasses import dataclass

import numpy as np

from touchline.core.boxes import Box
from touchline.trackers.parts.patches import Sampler


@dataclass(frozen=True)
class FrameGrid:
    """`values` [rows, cols, ...] lie on a grid with `zoom` steps to a frame pixel, from the corner (x, y)."""

    values: np.ndarray
    x: float
    y: float
    zoom: float

    def columns(self, xs: np.ndarray) -> np.ndarray:
        return (xs - self.x) * self.zoom

    def rows(self, ys: np.ndarray) -> np.ndarray:
        return (ys - self.y) * self.zoom

    def local(self, box: Box) -> Box:
        """A box of the frame, in steps of the grid."""
        x, y, w, h = box
        return (x - self.x) * self.zoom, (y - self.y) * self.zoom, w * self.zoom, h * self.zoom

    def holding(self, values: np.ndarray) -> "FrameGrid":
        """The same part of the frame with other values, which may lie on a coarser grid."""
        return FrameGrid(values, self.x, self.y, self.zoom * len(values) / len(self.values))


def cut(frame: np.ndarray, box: Box, zoom: float, cols: int, rows: int) -> FrameGrid:
    """The pixels around a box's centre. The frame's border is repeated beyond it."""
    x, y = box[0] + (box[2] - cols / zoom) / 2, box[1] + (box[3] - rows / zoom) / 2
    centre = box[0] + box[2] / 2, box[1] + box[3] / 2
    return FrameGrid(Sampler(cols, rows, colour=True)(frame, centre, (1 / zoom, 1 / zoom)), x, y, zoom)
