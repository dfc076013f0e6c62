"""Labelled footage in the one form that the benchmark knows."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from touchline.core.errors import InputError
from touchline.footage.frames import Frames

# Files that mark absent frames in benchmarks which otherwise look like OTB or VOT.
ABSENCE_FILES = {
    "full_occlusion.txt": "LaSOT",
    "out_of_view.txt": "LaSOT",
    "absent": "LaSOT",
    "absence.label": "GOT-10k",
    "cover.label": "GOT-10k",
}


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

    def __len__(self) -> int:
        return len(self.truth)


@dataclass(frozen=True)
class Clip:
    """Targets that share footage. Scoring needs no frames, so they are opened only on request."""

    name: str
    targets: list[Target]
    open: Callable[[], Frames]


def refuse_other_benchmarks(folder: Path, rules: str) -> None:
    for name, benchmark in ABSENCE_FILES.items():
        if (folder / name).exists():
            raise InputError(
                f"{folder / name}: marks {benchmark}'s absent frames, but only OTB's and VOT's rules are built in, "
                f"and they give other scores; use {benchmark}'s toolkit, or a copy without the absence files for "
                f"{rules}'s rules"
            )


def require_count(labels: object, rows: int, frames: int) -> None:
    if rows != frames:
        raise InputError(f"{labels}: {rows} rows of truth, but {frames} frames")
