"""The times and confidences that toolkits write beside a run's boxes."""

import math
import os
import re
from pathlib import Path

import numpy as np

from touchline.core.errors import InputError, note
from touchline.core.files import read_text
from touchline.core.tables import read_rows

CONFIDENCE_FILES = ("{run}_confidence.value", "{run}_object_presence_scores.txt")
TIME_FILES = ("{run}_time.value", "{run}_time.txt", "times/{run}_time.txt", "{folder}_time.txt")


def _beside(result: Path, patterns: tuple[str, ...]) -> Path | None:
    folder, run = result.parent, result.stem
    paths = (f"{folder}/{each.format(run=run, folder=folder.name)}" for each in patterns)
    return next(map(Path, filter(os.path.isfile, paths)), None)


def read_confidence(result: Path, rows: int) -> np.ndarray:
    """NaN without a file, and for an empty line, which is how VOT marks a frame that has none."""
    values = np.full(rows, np.nan, np.float32)
    if path := _beside(result, CONFIDENCE_FILES):
        lines = read_text(path).splitlines()
        if len(lines) < rows or any(map(str.strip, lines[rows:])):
            raise InputError(f"{path}: {len(lines)} rows, but {result.name} has {rows}")
        try:
            values[:] = [float(line.strip() or math.nan) for line in lines[:rows]]
        except ValueError as error:
            raise InputError(f"{path}: expected one number a line; {error}") from error
    return values


def seconds_a_frame(result: Path) -> float:
    """The mean after the first frame, or 0 if it is not known. A shared file has a column for each run."""
    if not (path := _beside(result, TIME_FILES)):
        return 0.0
    try:
        times = read_rows(path)
    except InputError as error:
        note(f"{error}; its times are left out")
        return 0.0
    number = int(found[1]) if (found := re.search(r"_(\d{3})$", result.stem)) else 1
    times = times[1:, number - 1 if number <= times.shape[1] else 0]
    return float(times[times > 0].mean()) if (times > 0).any() else 0.0
