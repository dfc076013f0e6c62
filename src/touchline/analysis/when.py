"""The frame that each row of a file of starting boxes is for."""

import re
from pathlib import Path, PureWindowsPath

import numpy as np

from touchline.analysis.clock import parse_time
from touchline.core import columns
from touchline.core.box_tables import BoxTable
from touchline.core.columns import first_of
from touchline.core.errors import InputError
from touchline.footage.frames import Frames, ImageFrames

WHEN = re.compile(
    r".*time.*|.*frame(?!width|height|rate).*|t|ts|ms|(milli)?sec(ond)?s?|min(ute)?s?|start|clock"
    r"|f|fr|frm|f(no|num|id|idx)|step|tick|(image|img)(no|nr|num(ber)?|idx|index)"
)
TIME = ("time", "times", "timesec", "timeseconds", "seconds")  # any other may be in another unit
FROM_ZERO = ("frameidx", "frameindex")  # more often than not


def frame_numbers(given: BoxTable, source: Frames | None, notes: list[str]) -> np.ndarray | None:
    """Each row's frame, counted from 1; None if the file does not say. A frame's number outranks a time."""
    table, name = given.table, first_of(TIME, given.table.names)
    if not source or not name or not any(times := table.kept.get(table.names.index(name), [])):
        return _stated(given, source, notes)
    numbers = np.full(len(times), np.nan)
    if given.frames is not None:
        numbers[:] = _stated(given, source, notes)
    for row in np.flatnonzero(np.isnan(numbers)):
        if times[row]:
            numbers[row] = _at_time(table.path, times[row], source)
    return numbers


def _at_time(path: Path, text: str, source: Frames) -> int:
    try:
        index = source.index_at(parse_time(text))
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    if index and index == source.count:
        raise InputError(f"{path}: the time {text} is after the last frame; write seconds, M:SS or H:MM:SS")
    return index + 1


def _stated(given: BoxTable, source: Frames | None, notes: list[str]) -> np.ndarray | None:
    path, names, frames = given.table.path, given.table.names, given.frames
    if frames is not None:
        name, lowest = first_of(columns.FRAME, names), np.nanmin(frames)
        if lowest == 0 and given.has_header:
            notes.append(f"{path}: has a frame 0, so its frames are taken to count from 0")
            return frames + 1
        if lowest == 0:
            raise InputError(
                f"{path}: its first column has a 0, but frames count from 1; add a header such as "
                "frame,id,x,y,w,h if they do count from 0, or one that names the column otherwise"
            )
        if name == "frame" or (lowest == 1 and name not in FROM_ZERO):
            return frames
    images = given.table.text.get(first_of(columns.IMAGE, names) or "", [])
    if images and (numbers := _of_images(path, images, source)) is not None:
        return numbers
    if when := next((name for name in names if WHEN.fullmatch(name)), None):
        raise InputError(
            f"{path}: cannot start boxes by the column {when!r}; give frame numbers, from 1, "
            "in a column named frame, or seconds in one named time, or remove the column and use --start"
        )
    return None


def _of_images(path: Path, images: list[str], source: Frames | None) -> np.ndarray | None:
    """The frames that file names stand for. Rows of one other picture apply wherever tracking starts."""
    files = source.paths if isinstance(source, ImageFrames) else []
    known = {name: number for number, file in enumerate(files, start=1) for name in (file.stem, file.name)}
    # A Windows path splits at either kind of slash.
    numbers = {image: known.get(PureWindowsPath(image).name) for image in sorted(set(images) - {""})}
    if len(numbers) == len(set(numbers.values()) - {None}) > 0:
        return np.array([numbers.get(image, np.nan) for image in images], float)
    if len(numbers) > 1:
        raise InputError(
            f"{path}: has boxes of {len(numbers)} images, such as {' and '.join(list(numbers)[:2])}, which are "
            "not each a frame of the source; keep one image's rows, or add a column named frame"
        )
    return None
