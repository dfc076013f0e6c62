"""Draw several trackers' stored boxes and the truth on the same frames, above a legend."""

import math
from itertools import pairwise
from typing import NamedTuple

import cv2
import numpy as np

from touchline.analysis.overlay import FONT, REFERENCE_HEIGHT, Colour, draw_label, label_size, line_width
from touchline.core.boxes import has_area, intersect
from touchline.core.errors import InputError

# Okabe and Ito's orange, sky blue, yellow, reddish purple, vermilion and blue, in BGR. Their green is the pitch's.
COLOURS: tuple[Colour, ...] = (
    (0, 159, 230),
    (233, 180, 86),
    (66, 228, 240),
    (167, 121, 204),
    (0, 94, 213),
    (178, 114, 0),
)
WHITE, BLACK, BACKDROP = (255, 255, 255), (0, 0, 0), 40
DASH, ROW, SWATCH, GAP = 8, 26, 34, 8  # in line widths
TEXT_SCALE = 0.55


class Layer(NamedTuple):
    name: str
    rows: np.ndarray  # frame (from 1), id, x, y, w, h
    has_ids: bool = False  # of its own making, and so worth showing


class Pen(NamedTuple):
    """No tracker is told by colour alone: each has a number, and a colour's second use is dashed."""

    number: int  # 0 for the truth
    colour: Colour
    dashed: bool

    def stroke(self, image: np.ndarray, corners: np.ndarray, line: int) -> None:
        """On a black edge, so that it shows against anything."""
        pieces = [corners]
        if self.dashed:
            sides = (
                np.linspace(a, b, 2 * max(round(math.dist(a, b) / (2 * DASH * line)), 1) + 2)
                for a, b in pairwise(corners)
            )
            pieces = [dash for side in sides for dash in side.reshape(-1, 2, 2)]
        points = [piece.round().astype(np.int32) for piece in pieces]
        cv2.polylines(image, points, False, BLACK, max(line, 2) + 2)
        cv2.polylines(image, points, False, self.colour, max(line, 2))

    def tag(self, image: np.ndarray, corners: np.ndarray, text: str) -> None:
        """Each tracker has its own place around a box, so that equal boxes show all their tags."""
        (width, height), (ring, corner) = label_size(image, text), divmod(self.number - 1, 4)
        x, y = corners[corner]
        is_left, is_above = corner in (0, 1), corner in (0, 3)
        draw_label(
            image, text, (x - width * is_left, y + height * (-ring if is_above else ring + 1)), self.colour
        )


class Versus:
    def __init__(self, size: tuple[int, int], trackers: list[Layer], truth: Layer | None) -> None:
        if len(trackers) > 2 * len(COLOURS):
            raise InputError(f"at most {2 * len(COLOURS)} trackers can be told apart, not {len(trackers)}")
        self.zoom = max(round(REFERENCE_HEIGHT / min(size)), 1)  # so that text is readable on small frames
        width, height = (self.zoom * side for side in size)
        self._line = line_width(np.broadcast_to(0, (height, width)))
        self._layers = [(Pen(0, WHITE, True), truth)] if truth else []
        for place, layer in enumerate(trackers):
            self._layers.append((Pen(place + 1, COLOURS[place % len(COLOURS)], place >= len(COLOURS)), layer))
        self._layers = [(pen, each._replace(rows=_drawable(each.rows))) for pen, each in self._layers]
        self._legend = self._draw_legend(width)
        self.size = width, height + len(self._legend)

    def draw(self, frame: np.ndarray, number: int) -> np.ndarray:
        image, tags = cv2.resize(frame, None, fx=self.zoom, fy=self.zoom), []
        # The truth comes last, and the others show between its dashes.
        for pen, layer in reversed(self._layers):
            rows = layer.rows[slice(*layer.rows[:, 0].searchsorted([number, number + 1]))]
            boxes = intersect(rows[:, 2:] * self.zoom, (0, 0, *image.shape[1::-1]))
            for identity, (x, y, w, h) in zip(rows[has_area(boxes), 1], boxes[has_area(boxes)], strict=True):
                corners = np.array([(0, 0), (0, 1), (1, 1), (1, 0), (0, 0)]) * (w - 1, h - 1) + (x, y)
                pen.stroke(image, corners, self._line)
                if pen.number:
                    tags.append((pen, corners, f"{pen.number}" + f":{identity:.0f}" * layer.has_ids))
        for pen, corners, text in tags:
            pen.tag(image, corners, text)
        draw_label(image, f"frame {number}", (0, 0), WHITE)
        return np.vstack([image, self._legend])

    def _draw_legend(self, width: int) -> np.ndarray:
        line, x, row, places = self._line, 0, 0, []
        names = [f"{pen.number}  {layer.name}" if pen.number else layer.name for pen, layer in self._layers]
        for name in names:
            needed = cv2.getTextSize(name, FONT, TEXT_SCALE * line, line)[0][0] + (SWATCH + 3 * GAP) * line
            if x and x + needed > width:
                x, row = 0, row + 1
            places.append((x + GAP * line, round((row + 0.5) * ROW * line)))
            x += needed
        legend = np.full(((row + 1) * ROW * line, width, 3), BACKDROP, np.uint8)
        for (pen, _), name, (x, y) in zip(self._layers, names, places, strict=True):
            pen.stroke(legend, np.array([(x, y), (x + SWATCH * line, y)]), line)
            origin = x + (SWATCH + GAP) * line, y + 5 * line
            cv2.putText(legend, name, origin, FONT, TEXT_SCALE * line, WHITE, line, cv2.LINE_AA)
        return legend


def _drawable(rows: np.ndarray) -> np.ndarray:
    rows = rows[has_area(rows[:, 2:])]
    return rows[rows[:, 0].argsort(kind="stable")]
