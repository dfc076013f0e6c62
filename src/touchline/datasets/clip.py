"""Labelled footage in the one form that the benchmark knows."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from touchline.core.boxes import has_area
from touchline.core.errors import InputError
from touchline.datasets.rules import RULES, Rules

if TYPE_CHECKING:  # Scoring needs no OpenCV, which is slow to import.
    from touchline.footage.frames import Frames


class DamagedClip(InputError):
    """A clip's video cannot be read. A study leaves the clip out, and names it on each page."""


@dataclass(frozen=True, eq=False)
class Target:
    """One object over consecutive frames. The arrays have a row for each of them."""

    name: str
    truth: np.ndarray  # x, y, w, h with pixels counted from 0
    valid: np.ndarray  # rows whose box can be trusted
    scored: np.ndarray  # rows that count; one that is not valid is a miss for success and a hit for precision
    first: int = 0  # the clip's frame that row 0 describes
    origin: int = 0  # the first pixel's number in this dataset's files
    tags: dict[str, np.ndarray] = field(default_factory=dict)  # the rows to which each attribute applies
    no_start: np.ndarray | None = None  # rows at which TRE may not begin a run
    polygons: np.ndarray | None = None  # [rows, corners, 2], where the labels are finer than boxes
    rules: Rules = RULES["visible"]
    absent: np.ndarray | None = None  # rows that the dataset flags as without the target, box or not
    size: tuple[int, int] | None = None  # of the picture, where the rules need it
    labels: Path | None = None  # VOT's file, for its masks and the anchors beside it
    withheld: bool = False  # only the first row is published

    def __len__(self) -> int:
        return len(self.truth)

    def under(self, rules: Rules) -> "Target":
        """With the rows that these rules trust and score."""
        valid = has_area(self.truth)
        if rules.positive:
            valid &= (self.truth[:, 0] > -self.origin) & (self.truth[:, 1] > -self.origin)
        scored = valid.copy() if rules.no_box == "skip" else np.ones(len(self), bool)
        if self.absent is not None:
            valid &= ~self.absent
            scored[self.absent] = rules.absent == "miss"
        scored[0] &= rules.first_row
        return replace(self, rules=rules, valid=valid, scored=scored)


@dataclass(frozen=True)
class Clip:
    """Targets that share footage. Scoring needs no frames, so they are opened only on request."""

    name: str
    targets: list[Target]
    open: Callable[[], "Frames"]


def require_count(labels: object, rows: int, frames: int) -> None:
    if rows != frames:
        raise InputError(f"{labels}: {rows} rows of truth, but {frames} frames")
