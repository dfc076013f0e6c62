"""KCF's settings, and the window that they give a first box."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from touchline.core.boxes import Box
from touchline.core.settings import require_range
from touchline.trackers.kcf.window import Point

# No target of OTB-2015 meets these limits, so they leave the authors' results as they are.
MIN_CELLS = 6  # a side; fewer leave a tiny target no room to move
MAX_CELLS = 200  # geometric mean of the sides; a larger window is sampled more coarsely
MAX_SIDE_CELLS = 1000  # likewise, since the transform of a prime length costs its square


@dataclass
class KcfSettings:
    """The settings that all the KCF family share, at the original paper's values."""

    window: float = 2.5  # × the target's sides
    cell: int = 4  # px
    kernel_sigma: float = 0.5
    regularisation: float = 1e-4
    label_sigma: float = 0.1  # × √area
    learning_rate: float = 0.02
    halve_from: float = 100.0  # √area in px from which the image is halved
    colour: bool = False  # gradients from the strongest of three channels instead of the grey image

    def __post_init__(self) -> None:
        require_range(self, 1, 10, "window")
        require_range(self, 1, 16, "cell")
        require_range(self, 1e-9, 1e3, "kernel_sigma", "regularisation", "label_sigma")
        require_range(self, 0, 1, "learning_rate")


class Layout(NamedTuple):
    """How a target maps to patches. The image is the frame ÷ `reduction`, and its pixel i covers [i, i + 1)."""

    reduction: int  # 1 or 2
    centre: Point  # of the box, in the frame
    middle: Point  # of the first patch, in the image
    size: tuple[int, int]  # a patch's width and height
    step: Point  # image px to a patch px
    area: float  # of the target, in patch px


def authors_layout(box: Box, settings: KcfSettings, shrink: float = 1.0) -> Layout:
    """With every rounding of the authors' code. `shrink` divides the window's resolution."""
    x, y, w, h = box
    place = x + 1 + w // 2, y + 1 + h // 2  # They count pixels from 1, which matters to halving.
    reduction = 2 if math.sqrt(w * h) >= settings.halve_from else 1
    if reduction == 2:
        place, w, h = (place[0] // 2, place[1] // 2), max(w // 2, 1), max(h // 2, 1)
    cell, extent = settings.cell, (w * settings.window, h * settings.window)
    step = max(shrink, math.sqrt(math.prod(extent)) / cell / MAX_CELLS, max(extent) / cell / MAX_SIDE_CELLS)
    width, height = (max(math.floor(side / step), MIN_CELLS * cell) for side in extent)
    centre = reduction * place[0] - 1, reduction * place[1] - 1
    middle = place[0] // 1 + width % 2 / 2, place[1] // 1 + height % 2 / 2
    return Layout(reduction, centre, middle, (width, height), (step, step), w * h / step**2)


def square_layout(box: Box, settings: KcfSettings, cells: int) -> Layout:
    """The window resampled to `cells` a side, whatever the target's size and shape."""
    x, y, w, h = box
    centre, side = (x + w / 2, y + h / 2), cells * settings.cell
    step = w * settings.window / side, h * settings.window / side
    return Layout(1, centre, centre, (side, side), step, (side / settings.window) ** 2)
