"""Boxes as the text files that other toolkits read and write: <target>.txt with one x,y,w,h a frame."""

import re
from pathlib import Path

import numpy as np

from touchline.benchmark.readings import as_boxes
from touchline.benchmark.runs import FAILED, STARTED, TRACKED, Run
from touchline.core.box_tables import BoxTable, read_box_table
from touchline.core.boxes import has_area
from touchline.core.errors import InputError, note
from touchline.core.tables import TEXT_SUFFIXES, table_files
from touchline.core.track_rows import is_track_output
from touchline.datasets.clip import Target
from touchline.datasets.regions import Regions

SEARCHED = ("*", "*/*", "*/*/*")  # for a result in a form or place that is not read


def _key(name: str) -> str:
    """Toolkits write Jogging-1, Jogging.1 or jogging_1, and most call Human4's one target Human4."""
    return re.sub(r"[._]", "-", name.casefold()).replace("human4-2", "human4")


class ResultFolder:
    """Somebody's one-pass results: <target>.txt, or <target>/<target>_001.txt as VOT and GOT-10k keep them."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.files: dict[str, list[Path]] = {}
        for path in table_files(folder):
            self.files.setdefault(_key(path.stem), []).append(path)
        for inner in sorted(folder.glob("[!.]*/")):
            for path in inner.glob("*.txt"):
                if re.fullmatch(re.escape(key := _key(inner.name)) + r"(-\d{3})?", _key(path.stem)):
                    self.files.setdefault(key, []).append(path)

    def candidates(self, target: Target) -> list[Path]:
        return sorted(self.files.get(_key(target.name), []))

    def advice(self, target: Target) -> str:
        """How to give a target's missing result, and what may have been meant for it."""
        wanted, name = (
            f"expected {target.name}.txt with an x,y,w,h row for each frame",
            _key(target.name) + "-",
        )
        for path in (path for pattern in SEARCHED for path in sorted(self.folder.glob(pattern))):
            stem, found = _key(path.stem) + "-", path.relative_to(self.folder)
            if not path.is_file() or not (stem.startswith(name) or name.startswith(stem)):
                continue
            if path.suffix.lower() not in TEXT_SUFFIXES:
                return f"{found} is there, but {path.suffix or 'such'} files are not read: {wanted}"
            if stem == name:
                return f"{found} is there: give the folder that holds it"
            if name.startswith(stem):
                return f"{found} is there, but results for a whole clip are not scored: {wanted}"
            return f"{found} is there, but under another name: {wanted}"
        return wanted

    def read(self, target: Target) -> Run:
        paths = self.candidates(target)
        if not paths:
            raise InputError(f"{self.folder}: no result for {target.name}; {self.advice(target)}")
        if len(paths) > 1:
            found = " and ".join(str(path.relative_to(self.folder)) for path in paths[:2])
            raise InputError(
                f"{self.folder}: needs one result file for {target.name}, but has {len(paths)}, such as {found}"
            )
        return read_run(paths[0], target)


def read_run(path: Path, target: Target) -> Run:
    run = Run.blank(target.name, target.name, 0, len(target))
    run.boxes[:], run.confidence[:] = _boxes(path, target), np.nan
    run.states[0], run.states[1:] = STARTED, TRACKED
    return run


def _boxes(path: Path, target: Target) -> np.ndarray:
    """A box for each of the target's rows, with pixels counted from 0."""
    result = read_box_table(path, special=(regions := Regions()))
    if FAILED in regions.codes or STARTED in regions.codes[int(np.isnan(result.boxes[0, 0])) :]:
        raise InputError(
            f"{path}: has VOT's codes for a failure or a restart, so it is no one-pass run and cannot be "
            "scored as one"
        )
    if regions.masks:
        note(f"{path}: masks are scored by the boxes around them")
    is_track = result.frames is not None and result.ids is not None
    result = result.one_target(gaps=is_track)
    # `touchline track` counts pixels from 0; other files count as the dataset does.
    is_ours = {"frame", "id", "confidence"} <= set(result.table.names) or (is_track and is_track_output(path))
    shift = np.array([1, 1, 0, 0]) * (0 if is_ours else target.origin)
    boxes = _by_frame(result, target) if is_track else result.boxes
    if result.polygons is None:
        boxes = as_boxes(path, boxes, target.truth + shift, result.has_header)
    # OTB's Board and Twinnings end in a row without a box, which no result can change.
    if len(boxes) > len(target) or has_area(target.truth[len(boxes) :]).any():
        late = f" (its runs start at frame {target.first + 1})" if target.first else ""
        raise InputError(f"{path}: {len(boxes)} rows, but the truth has {len(target)}{late}")
    return np.vstack([boxes - shift, np.full((len(target) - len(boxes), 4), np.nan)])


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


def write_run(folder: Path, run: Run, origin: int, with_codes: bool) -> None:
    """`with_codes` writes VOT's 1, 2 and 0 for a start, a failure and a skipped frame."""
    boxes = (run.boxes + np.array([origin, origin, 0, 0])).tolist()
    lines = (
        str(state) if with_codes and state != TRACKED else "{:.3f},{:.3f},{:.3f},{:.3f}".format(*box)
        for box, state in zip(boxes, run.states.tolist(), strict=True)
    )
    (folder / f"{run.name}.txt").write_text("\n".join(lines) + "\n", encoding="utf-8")
