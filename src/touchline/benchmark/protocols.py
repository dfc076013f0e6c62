"""Protocols are data: where runs start, whether they restart after a failure, and whether they are joint."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from touchline.core.boxes import Box, as_box, has_area, intersect
from touchline.core.errors import InputError
from touchline.datasets.clip import Clip, Target

Size = tuple[int, int]

TRE_RUNS = 20
TRE_MIN_FRAMES = 20
SRE_SCALES = (0.8, 0.9, 1.1, 1.2)


class Start(NamedTuple):
    target: Target
    row: int
    box: Box
    suffix: str = ""

    @property
    def name(self) -> str:
        return self.target.name + self.suffix


def first_frame(target: Target, _: Size) -> list[Start]:
    if not has_area(target.truth[0]):
        raise InputError(f"{target.name}: the first row of truth has no box to start from")
    return [Start(target, 0, as_box(target.truth[0]))]


def tre_rows(target: Target) -> list[int]:
    """Twenty rows, evenly spaced among those where a run may start and has 20 frames left."""
    allowed = target.valid if target.no_start is None else target.valid & ~target.no_start
    candidates = np.flatnonzero(allowed[: max(len(target) - TRE_MIN_FRAMES + 1, 0)])
    if not len(candidates):
        raise InputError(f"{target.name}: TRE needs a valid box with {TRE_MIN_FRAMES} frames left")
    picks = np.arange(TRE_RUNS - 1) * len(candidates) // (TRE_RUNS - 1)
    return candidates[[*picks, -1]].tolist()


def temporal(target: Target, _: Size) -> list[Start]:
    rows = enumerate(tre_rows(target), start=1)
    return [Start(target, row, as_box(target.truth[row]), f"_{number:03}") for number, row in rows]


def spatial(target: Target, size: Size) -> list[Start]:
    """Four shifts, four corners moved outward and four scales of the first box."""
    x, y, w, h = first_frame(target, size)[0].box
    dx, dy = math.ceil(w / 10), math.ceil(h / 10)
    boxes = [(x - dx, y, w, h), (x + dx, y, w, h), (x, y - dy, w, h), (x, y + dy, w, h)]
    for up, left in ((True, True), (True, False), (False, True), (False, False)):
        x0, x1 = (_round(x - w / 10), x + w) if left else (x, _round(x + w + w / 10))
        y0, y1 = (_round(y - h / 10), y + h) if up else (y, _round(y + h + h / 10))
        boxes.append((x0, y0, x1 - x0, y1 - y0))
    boxes += [(x + w / 2 - s * w / 2, y + h / 2 - s * h / 2, s * w, s * h) for s in SRE_SCALES]
    clipped = intersect([[_round(value) for value in box] for box in boxes], (0, 0, *size))
    return [Start(target, 0, as_box(box), f"_{number:03}") for number, box in enumerate(clipped, start=1)]


def _round(value: float) -> int:
    """Halves go up: MATLAB's rounding of the same coordinate counted from 1."""
    return math.floor(value + 0.5)


class Protocol(NamedTuple):
    starts: Callable[[Target, Size], list[Start]]
    resets: bool = False
    joint: bool = False  # the runs of a clip may know of each other

    def plan(self, clip: Clip, size: Size) -> list[Start]:
        return [start for target in clip.targets for start in self.starts(target, size)]


PROTOCOLS = {
    "ope": Protocol(first_frame),
    "tre": Protocol(temporal),
    "sre": Protocol(spatial),
    "reset": Protocol(first_frame, resets=True),
    "joint": Protocol(first_frame, joint=True),
}
