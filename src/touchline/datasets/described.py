"""Reads the clips of a layout that is described as data."""

import re
from functools import partial
from itertools import groupby, pairwise
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from touchline.core.boxes import bounding_boxes
from touchline.core.errors import InputError, note
from touchline.core.files import read_text
from touchline.core.tables import read_rows
from touchline.datasets.clip import Clip, Target, require_count
from touchline.datasets.descriptions import Entry, Layout, describe
from touchline.datasets.regions import read_size, read_target_labels
from touchline.datasets.rules import RULES

if TYPE_CHECKING:
    from touchline.footage.frames import Frames

SEPARATORS = b", \t\r\n"


def find_clips(layout: str, root: Path) -> list[str]:
    described = describe(layout)
    found = described.entries(root)
    if len(tested := described.tested(found)) < len(found):
        note(f"{root}: of its {len(found)} sequences, the {len(tested)} of the test set are taken")
    return sorted({entry.video for entry in tested})


def clip_files(layout: str, root: Path, name: str) -> list[Path]:
    described = describe(layout)
    return [path for entry in described.entries(root, name) for path in described.files(entry)]


def load(layout: str, root: Path, names: list[str]) -> list[Clip]:
    described = describe(layout)
    entries = sorted(described.entries(root, None if names[1:] else names[0]), key=lambda entry: entry.video)
    videos = {video: list(group) for video, group in groupby(entries, lambda entry: entry.video)}
    if missing := [name for name in names if name not in videos]:
        raise InputError(f"{root}: has no labels of {missing[0]} in the {layout} layout")
    return [_clip(described, videos[name]) for name in names]


def _clip(layout: Layout, entries: list[Entry]) -> Clip:
    for entry, following in pairwise(entries):
        if entry.name == following.name:
            raise InputError(
                f"{entry.labels} and {following.labels} are both labels of {entry.name}; keep one"
            )
    starts = [_start(layout, entry) for entry in entries]
    lowest = min((start for start in starts if start is not None), default=None)
    targets = [
        _target(layout, entry, 0 if start is None or lowest is None else start - lowest)
        for entry, start in zip(entries, starts, strict=True)
    ]
    return Clip(entries[0].video, targets, partial(_frames, layout, entries, targets, lowest))


def _start(layout: Layout, entry: Entry) -> int | None:
    """The number of the first labelled image, where the labels may cover only a part of the video."""
    if path := entry.beside(layout.first):
        return int(read_rows(path)[0, 0])
    return dict(layout.starts).get(entry.name, 1) if layout.starts else None


def _target(layout: Layout, entry: Entry, first: int) -> Target:
    rules, polygons = RULES[layout.rules], None
    if layout.corners:
        boxes = _corners(entry.labels, [column - 1 for column in layout.corners])
    else:
        labels = read_target_labels(entry.labels)
        boxes, polygons = labels.boxes, labels.polygons
    withheld = len(boxes) == 1
    if withheld or layout.every > 1 or layout.slack:
        boxes, polygons = _fitted(layout, entry, boxes), None
    everywhere = np.ones(len(boxes), bool)
    return Target(
        entry.name,
        boxes - (layout.origin, layout.origin, 0, 0),
        everywhere,
        everywhere,
        first,
        layout.origin,
        dict.fromkeys(_attributes(layout, entry), everywhere),
        polygons=None if polygons is None else polygons - layout.origin,
        absent=_absent(layout, entry, len(boxes)) if layout.absent and not withheld else None,
        size=read_size(path) if (path := entry.beside(layout.size)) else None,
        withheld=withheld,
    ).under(rules)


def _corners(path: Path, columns: list[int]) -> np.ndarray:
    if not (text := read_text(path).strip()):
        raise InputError(f"{path}: holds no rows of numbers")
    lines = text.replace(",", " ").splitlines()
    try:
        return bounding_boxes(np.loadtxt(lines, usecols=columns, ndmin=2))
    except ValueError as error:
        raise InputError(
            f"{path}: columns {columns[0] + 1} to {columns[-1] + 1} are not corners: {error}"
        ) from error


def _fitted(layout: Layout, entry: Entry, boxes: np.ndarray) -> np.ndarray:
    """A row for each frame, where only the frames tell how many that is."""
    from touchline.footage.images import list_images

    folder = entry.beside(*layout.frames)
    count = len(list_images(folder)) if folder else 0
    if len(boxes) == 1:
        return np.vstack([boxes, np.full((max(count - 1, 0), 4), np.nan)])
    if abs(len(boxes) - count) > layout.slack:
        boxes = boxes[:: layout.every]
    return boxes[:count] if count and len(boxes) - count <= layout.slack else boxes


def _absent(layout: Layout, entry: Entry, rows: int) -> np.ndarray:
    files = next((each for each in layout.absent if entry.beside(*each)), layout.absent[0])
    absent = np.zeros(rows, bool)
    for pattern, value in files.items():
        if len(flags := _flags(path := entry.path(pattern))) != rows:
            raise InputError(f"{path}: has {len(flags)} flags, but {entry.labels.name} has {rows} rows")
        absent |= flags == value
    return absent


def _flags(path: Path) -> np.ndarray:
    """Numbers in a row or in a column."""
    text = read_text(path).strip().encode()
    if (digits := text[::2]).isdigit() and not text[1::2].translate(None, SEPARATORS):  # 100 times as fast
        return np.frombuffer(digits, np.uint8) - ord("0")
    return read_rows(path).ravel()


def _attributes(layout: Layout, entry: Entry) -> list[str]:
    if not (path := entry.beside(layout.attribute_file)):
        return []
    if len(flags := _flags(path)) != len(layout.attributes):
        raise InputError(f"{path}: has {len(flags)} flags for {len(layout.attributes)} attributes")
    return [name for name, flag in zip(layout.attributes, flags, strict=True) if flag]


def _frames(layout: Layout, entries: list[Entry], targets: list[Target], start: int | None) -> "Frames":
    from touchline.footage.images import ImageFrames, open_folder

    if not (folder := entries[0].beside(*layout.frames)):
        raise InputError(f"{entries[0].path(layout.frames[0])}: no such folder of frames")
    frames, rows = open_folder(folder), max(target.first + len(target) for target in targets)
    if start is not None:
        numbered = {
            int(digits[-1]): path for path in frames.paths if (digits := re.findall(r"\d+", path.stem))
        }
        if missing := [number for number in range(start, start + rows) if number not in numbered]:
            raise InputError(
                f"{folder}: lacks image {missing[0]}; the labels cover {start} to {start + rows - 1}"
            )
        return ImageFrames([numbered[number] for number in range(start, start + rows)], frames.fps)
    if 0 < frames.count - rows <= layout.slack:
        frames = ImageFrames(frames.paths[:rows], frames.fps)
    for entry, target in zip(entries, targets, strict=True):
        require_count(entry.labels, len(target), frames.count)
    return frames
