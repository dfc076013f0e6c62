"""Boxes as the text files that other toolkits read and write: <target>.txt with one x,y,w,h a frame."""

import re
from pathlib import Path

import numpy as np

from touchline.benchmark.runs import STARTED, TRACKED, Run
from touchline.core.errors import InputError
from touchline.core.tables import Table, read_table, table_files
from touchline.datasets.clip import Target


def _key(name: str) -> str:
    """Toolkits write Jogging-1, Jogging.1 or jogging_1, and most call Human4's one target Human4."""
    return re.sub(r"[._]", "-", name.casefold()).replace("human4-2", "human4")


class ResultFolder:
    """Somebody's one-pass results."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.files: dict[str, list[Path]] = {}
        for path in table_files(folder):
            self.files.setdefault(_key(path.stem), []).append(path)

    def candidates(self, target: Target) -> list[Path]:
        return self.files.get(_key(target.name), [])

    def read(self, target: Target) -> Run:
        paths = self.candidates(target)
        if len(paths) != 1:
            found = " and ".join(path.name for path in paths) or "none"
            raise InputError(f"{self.folder}: needs one result file for {target.name}, but has {found}")
        table = read_table(paths[0])
        boxes = _in_frame_order(table)
        if len(boxes) != len(target):
            late = f" (its runs start at frame {target.first + 1})" if target.first else ""
            raise InputError(f"{paths[0]}: {len(boxes)} rows, but the truth has {len(target)}{late}")
        # `touchline track` counts pixels from 0; other files count as the dataset does.
        origin = 0 if {"frame", "id", "confidence"} <= set(table.names) else target.origin
        run = Run.blank(target.name, target.name, 0, len(target))
        run.boxes[:], run.confidence[:] = boxes - (origin, origin, 0, 0), np.nan
        run.states[0], run.states[1:] = STARTED, TRACKED
        return run


def _in_frame_order(table: Table) -> np.ndarray:
    boxes, frames, ids = table.boxes(), table.columns("frame"), table.columns("id")
    if ids is not None and len(np.unique(ids)) > 1:
        raise InputError(f"{table.path}: has {len(np.unique(ids))} ids, but a result file is for one target")
    if frames is None:
        return boxes
    order = frames[:, 0].argsort()
    if (np.diff(frames[order, 0]) != 1).any():
        raise InputError(f"{table.path}: its frame numbers have gaps or repeats")
    return boxes[order]


def write_run(folder: Path, run: Run, origin: int, with_codes: bool) -> None:
    """`with_codes` writes VOT's 1, 2 and 0 for a start, a failure and a skipped frame."""
    boxes = (run.boxes + np.array([origin, origin, 0, 0])).tolist()
    lines = (
        str(state) if with_codes and state != TRACKED else "{:.3f},{:.3f},{:.3f},{:.3f}".format(*box)
        for box, state in zip(boxes, run.states.tolist(), strict=True)
    )
    (folder / f"{run.name}.txt").write_text("\n".join(lines) + "\n", encoding="utf-8")
