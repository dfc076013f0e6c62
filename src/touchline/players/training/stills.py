"""Labelled stills as Roboflow exports them for YOLO: PART/images/NAME.jpg and PART/labels/NAME.txt."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from touchline.core.boxes import bounding_boxes, has_area
from touchline.core.errors import InputError
from touchline.core.files import read_lines


@dataclass(frozen=True)
class Still:
    path: Path
    outlines: list[np.ndarray]  # for each person, rows of x and y as shares of the picture's sides

    def boxes(self, width: int, height: int) -> np.ndarray:
        boxes = [bounding_boxes((each * (width, height)).reshape(1, -1))[0] for each in self.outlines]
        return np.reshape(boxes, (-1, 4))


def read_stills(folder: Path, ball: int) -> list[Still]:
    """Of all the export's parts, which put one match on both sides. Every class but `ball` is a person."""
    paths = sorted(folder.glob("*/images/[!.]*.jpg"), key=lambda path: path.name)
    if not paths:
        raise InputError(f"{folder}: holds no stills, such as train/images/NAME.jpg")
    return [Still(path, _outlines(path.parents[1] / "labels" / f"{path.stem}.txt", ball)) for path in paths]


def split(stills: list[Still], held_out: list[str]) -> tuple[list[Still], list[Still]]:
    """Those to train on, and those whose name starts with one of `held_out`."""
    for start in held_out:
        if not any(each.path.name.startswith(start) for each in stills):
            raise InputError(f"{stills[0].path.parents[2]}: has no still {start}... to hold out")
    sides: tuple[list[Still], list[Still]] = [], []
    for still in stills:
        sides[still.path.name.startswith(tuple(held_out))].append(still)
    return sides


def _outlines(path: Path, ball: int) -> list[np.ndarray]:
    """A line is a class, and then a box's centre and sides or a polygon's corners."""
    outlines = []
    for number, line in enumerate(read_lines(path), start=1):
        if not (words := line.split()):
            continue
        try:
            kind, points = int(words[0]), np.array(words[1:], float).reshape(-1, 2)
            if len(points) < 2 or not (np.abs(points - 0.5) < 1).all():
                raise ValueError
        except ValueError:
            raise InputError(
                f"{path}, line {number}: expected a class, then a box or a polygon in numbers from 0 to 1"
            ) from None
        if len(points) == 2:
            points = points[0] + points[1] * np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) / 2
        if kind != ball and has_area(bounding_boxes(points.reshape(1, -1)))[0]:
            outlines.append(points)
    return outlines
