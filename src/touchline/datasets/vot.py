"""VOT's layout: a folder of images (or its color/) and groundtruth.txt with rectangles or polygons."""

from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from touchline.core.boxes import has_area
from touchline.core.files import read_text
from touchline.core.tables import read_rows
from touchline.datasets.clip import Clip, Target, require_count
from touchline.datasets.regions import read_size, read_target_labels
from touchline.footage.frames import Frames
from touchline.footage.images import open_folder

MARKER = "groundtruth.txt"


def load(folder: Path) -> Clip:
    """One sequence. Rows without a box are not scored; *.tag and *.label files give attributes."""
    labels = read_target_labels(folder / MARKER)
    boxes = labels.boxes
    valid = has_area(boxes)
    tags = {}
    for path in sorted([*folder.glob("*.tag"), *folder.glob("*.label")]):
        flags = read_rows(path)[: len(boxes), 0] > 0 if read_text(path).strip() else np.zeros(0, bool)
        flags.resize(len(boxes), refcheck=False)  # VOT leaves out trailing zeros
        if flags.any():
            tags[path.stem] = flags
    target = Target(folder.name, boxes, valid, scored=valid, tags=tags, polygons=labels.polygons)
    target = replace(target, labels=folder / MARKER, size=read_size(folder / "sequence"))
    return Clip(folder.name, [target], partial(_frames, folder, len(boxes)))


def _frames(folder: Path, rows: int) -> Frames:
    frames = open_folder(folder / "color" if (folder / "color").is_dir() else folder)
    require_count(folder / MARKER, rows, frames.count)
    return frames
