"""Results in MOT's format: <sequence>.txt with rows of frame, id, x, y, w, h."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from touchline.analysis.when import frame_numbers
from touchline.benchmark.many.counts import Counts, count
from touchline.benchmark.many.overlaps import Overlaps
from touchline.benchmark.runs import Run
from touchline.core.box_tables import read_box_table
from touchline.core.boxes import bounding_boxes, from_centres
from touchline.core.errors import InputError, note
from touchline.core.files import read_text
from touchline.core.tables import table_files
from touchline.core.track_rows import FORMATS
from touchline.datasets.clip import Clip
from touchline.datasets.mot import Truth, repeated, track_rows

SAMPLE = 2000  # rows on which other readings of a file are tried
ON_TARGET, OFF_TARGET = 0.5, 0.1  # shares of rows that overlap a true box by half
READINGS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "frame,id,x1,y1,x2,y2": lambda rows: np.hstack([rows[:, :2], bounding_boxes(rows[:, 2:])]),
    "frame,id,cx,cy,w,h": lambda rows: np.hstack([rows[:, :2], from_centres(rows[:, 2:])]),
    "frame,id,y,x,h,w": lambda rows: rows[:, [0, 1, 3, 2, 5, 4]],
    "id,frame,x,y,w,h": lambda rows: rows[:, [1, 0, 2, 3, 4, 5]],
}


def result_file(folder: Path, sequence: str) -> Path | None:
    """In the folder, or in its data/ as TrackEval keeps a tracker's files."""
    places = [folder, *filter(Path.is_dir, [folder / "data"])]
    found = [
        path for each in places for path in table_files(each) if path.stem.casefold() == sequence.casefold()
    ]
    if len(found) > 1:
        raise InputError(f"{folder}: needs one result file for {sequence}, but has {found[0]} and {found[1]}")
    return found[0] if found else None


def required_file(folder: Path, sequence: str) -> Path:
    if path := result_file(folder, sequence):
        return path
    raise InputError(
        f"{folder}: no result for {sequence}; expected {sequence}.txt with rows of frame,id,x,y,w,h"
    )


def count_file(path: Path, truth: Truth) -> Counts:
    return count(truth.rows, read_tracks(path, truth), truth.roles)


def read_tracks(path: Path, truth: Truth | None = None) -> np.ndarray:
    """Rows of frame, id, x, y, w, h, with frames from 1. `truth` shows whether they can be what they seem."""
    if path.is_file() and path.stat().st_size < SAMPLE and read_text(path).strip() in _no_rows():
        note(f"{path}: has no rows, so every true box is a miss")
        return np.empty((0, 6))
    table, notes = read_box_table(path, eight="mot"), list[str]()
    rows = track_rows(table, None if table.frames is None else frame_numbers(table, None, notes))
    for name, unused in (("an id", ~(rows[:, 1] >= 0)), ("a box", ~np.isfinite(rows[:, 2:]).all(axis=1))):
        notes += [f"{path}: not used, rows without {name}: {unused.sum()}"] * bool(unused.any())
    rows = rows[np.isfinite(rows).all(axis=1) & (rows[:, 1] >= 0)]
    if truth:
        notes += _doubts(path, rows, truth, table.has_header)
        rows = rows[rows[:, 0] <= (truth.last_frame or np.inf)]
    if (copies := repeated(path, rows)).any():
        notes.append(f"{path}: not used, rows that repeat another: {copies.sum()}")
    for each in notes:
        note(each)
    return rows[~copies]


def _no_rows() -> set[str]:
    return {each.header.strip() for each in FORMATS.values()}


def _doubts(path: Path, rows: np.ndarray, truth: Truth, has_header: bool) -> list[str]:
    labels = truth.rows[truth.rows[:, 0].argsort()]
    sample = rows[:: len(rows) // SAMPLE + 1]

    def on_target(boxes: np.ndarray) -> float:
        overlaps = Overlaps(labels, boxes)
        return len(np.unique(overlaps.given[overlaps.iou > 0.5])) / len(boxes)

    share = on_target(sample) if len(sample) else 1
    for header, reading in READINGS.items() if share < ON_TARGET and not has_header else ():
        if on_target(reading(sample)) > max(ON_TARGET, 2 * share):
            raise InputError(
                f"{path}: fits the truth far better as {header}; add that header, or frame,id,x,y,w,h if not"
            )
    if truth.length and not truth.last_frame and (last := rows[:, 0].max(initial=0)) > truth.length:
        raise InputError(
            f"{path}: has boxes up to frame {last:g}, but {truth.name} has {truth.length} frames"
        )
    doubt = f"{path}: few of its boxes are on the truth, so it may be of another sequence or picture size"
    return [doubt] * (share < OFF_TARGET)


def tracks_of_runs(clip: Clip, runs: list[Run]) -> np.ndarray:
    """Each run gets an id of its own, so that the labels do not tell a tracker who has come back."""
    first = {target.name: target.first for target in clip.targets}
    tables = [np.empty((0, 6))]
    for identity, run in enumerate(runs, start=1):
        frames = first[run.target] + run.row + 1 + np.arange(len(run.boxes))
        tables.append(np.column_stack([frames, np.full(len(frames), identity), run.boxes]))
    rows = np.vstack(tables)
    return rows[np.isfinite(rows).all(axis=1)]


def write_tracks(path: Path, rows: np.ndarray) -> None:
    np.savetxt(path, rows[rows[:, 0].argsort(kind="stable")], fmt="%d,%d,%.3f,%.3f,%.3f,%.3f,1,-1,-1,-1")
