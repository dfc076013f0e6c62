"""Boxes as the files that other toolkits read and write: mostly text, with one x,y,w,h a frame."""

from pathlib import Path

import numpy as np

from touchline.benchmark.readings import OPENING, as_boxes
from touchline.benchmark.runs import FAILED, STARTED, TRACKED, Run
from touchline.benchmark.sidecars import read_confidence, seconds_a_frame
from touchline.core.box_tables import BoxTable, read_box_table
from touchline.core.boxes import has_area
from touchline.core.errors import InputError, note
from touchline.core.track_rows import is_track_output
from touchline.datasets.clip import Target
from touchline.datasets.regions import Regions, read_binary


def read_runs(path: Path, target: Target) -> list[Run]:
    """With pixels counted from 0."""
    if path.suffix == ".mat":
        return _matlab_runs(path, target)
    regions, shift = Regions(), np.array([target.origin, target.origin, 0, 0])
    boxes = (
        read_binary(path, regions) - shift if path.suffix == ".bin" else _text_boxes(path, target, regions)
    )
    if regions.masks:
        note(f"{path}: masks are scored by the boxes around them")
    run = _run(path, target, 0, boxes)
    rows = min(len(boxes), len(run.boxes))
    run.confidence[:rows] = read_confidence(path, len(boxes))[:rows]
    run.seconds = seconds_a_frame(path) * (len(run.boxes) - 1)
    if FAILED in regions.codes or STARTED in regions.codes[int(np.isnan(boxes[0, 0])) :]:
        coded = np.flatnonzero(np.isnan(boxes[:rows, 0]))
        if len(coded) != len(regions.codes):
            raise InputError(
                f"{path}: has VOT's codes for a failure or a restart, and also rows without a box"
            )
        run.states[coded] = regions.codes
        if (run.states == STARTED).sum() > (run.states == FAILED).sum() + 1:
            raise InputError(f"{path}: has VOT's code for a restart, but no failure before it")
    return [run]


def _run(path: Path, target: Target, row: int, boxes: np.ndarray) -> Run:
    # Without its frames, a sequence whose labels are withheld has no known length.
    rows = len(boxes) if target.withheld and len(target) == 1 else len(target) - row
    if len(boxes) > rows and target.rules.trims:
        note(f"{path}: has {len(boxes)} rows; by {target.rules.title} rules, the first {rows} are scored")
    # OTB's Board and Twinnings end in a row without a box, which no result can change.
    elif len(boxes) != rows and (
        len(boxes) > rows or target.withheld or has_area(target.truth[len(boxes) :]).any()
    ):
        late = f" (its runs start at frame {target.first + 1})" if target.first else ""
        raise InputError(f"{path}: {len(boxes)} rows, but the truth has {len(target)}{late}")
    run = Run.blank(target.name, target.name, row, rows)
    run.boxes[: len(boxes)], run.confidence[:] = boxes[:rows], np.nan
    run.states[0], run.states[1:] = STARTED, TRACKED
    return run


def _matlab_runs(path: Path, target: Target) -> list[Run]:
    """TRE's runs all end with the target, so their lengths tell where they start."""
    from touchline.datasets.matlab import read_matlab  # SciPy is slow to import.

    stored, runs = read_matlab(path), []
    longest = max((len(boxes) for boxes, _ in stored), default=0)
    for boxes, fps in stored:
        row = max(len(target) - len(boxes), 0) if len(boxes) < longest else 0
        runs.append(_run(path, target, row, boxes - (target.origin, target.origin, 0, 0)))
        runs[-1].seconds = (len(boxes) - 1) / fps if fps > 0 else 0.0
    return runs


def _text_boxes(path: Path, target: Target, regions: Regions) -> np.ndarray:
    result = read_box_table(path, special=regions)
    is_track = result.frames is not None and result.ids is not None
    result = result.one_target(gaps=is_track)
    # `touchline track` counts pixels from 0; other files count as the dataset does.
    is_ours = {"frame", "id", "confidence"} <= set(result.table.names) or (is_track and is_track_output(path))
    shift = np.array([1, 1, 0, 0]) * (0 if is_ours else target.origin)
    boxes = _by_frame(result, target) if is_track else result.boxes
    if result.polygons is None:
        boxes = as_boxes(path, boxes, target.truth[:OPENING] + shift, result.has_header)
    return boxes - shift


def _by_frame(track: BoxTable, target: Target) -> np.ndarray:
    """A track has no rows while it is not live. Those frames get NaN, which repeats the last box."""
    assert track.frames is not None
    path, first, last = track.table.path, track.frames[0], track.frames[-1]
    if len(track.frames) == last - first + 1 == len(target):
        return track.boxes
    if first != target.first + 1 or last > target.first + len(target):
        raise InputError(
            f"{path}: has {len(track.frames)} rows for frames {first:g} to {last:g}, but the truth has "
            f"{len(target)} for frames {target.first + 1} to {target.first + len(target)}"
        )
    note(f"{path}: has rows for {len(track.frames)} of {len(target)} frames; the others hold the last box")
    boxes = np.full((len(target), 4), np.nan)
    boxes[(track.frames - first).astype(int)] = track.boxes
    return boxes


def as_lines(boxes: np.ndarray, origin: int) -> str:
    shifted = boxes + np.array([origin, origin, 0, 0])
    return "".join("{:.3f},{:.3f},{:.3f},{:.3f}\n".format(*box) for box in shifted.tolist())


def write_run(folder: Path, run: Run, origin: int, with_codes: bool) -> None:
    """`with_codes` writes VOT's 1, 2 and 0 for a start, a failure and a skipped frame."""
    rows = zip(as_lines(run.boxes, origin).splitlines(), run.states.tolist(), strict=True)
    lines = (str(state) if with_codes and state != TRACKED else line for line, state in rows)
    (folder / f"{run.name}.txt").write_text("\n".join(lines) + "\n", encoding="utf-8")
