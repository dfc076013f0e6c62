"""OTB's layout: <Name>/img/0001.jpg and groundtruth_rect.txt, with pixels counted from 1."""

import csv
import re
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from touchline.core.errors import InputError
from touchline.core.files import read_text
from touchline.core.tables import read_records
from touchline.datasets.clip import Clip, Target, require_count
from touchline.datasets.regions import read_target_labels
from touchline.datasets.rules import RULES
from touchline.footage.frames import Frames, ImageFrames
from touchline.footage.images import open_folder

MARKER = "groundtruth_rect*.txt"
FLAGS = {"1": True, "true": True, "yes": True, "0": False, "false": False, "no": False, "": False}


class TargetFacts(NamedTuple):
    """Facts about one of OTB-2015's targets (Wu, Lim and Yang, 2015)."""

    images: range  # the numbers of its labelled images
    skipped: int  # rows before the one at which runs start
    size: tuple[int, int]  # the first box's width and height
    otb2013: bool
    tb50: bool
    attributes: list[str]
    no_start: tuple[tuple[int, int], ...]  # ranges of rows from 0, before any are skipped


@cache
def table() -> dict[str, TargetFacts]:
    """All 100 targets by name."""
    return {
        row["name"]: TargetFacts(
            range(int(row["first_frame"]), int(row["last_frame"]) + 1),
            int(row["skipped"]),
            (int(row["width"]), int(row["height"])),
            row["otb2013"] == "1",
            row["tb50"] == "1",
            row["attributes"].split(),
            tuple((int(a) - 1, int(b) - 1) for a, b in re.findall(r"(\d+)-(\d+)", row["no_start"])),
        )
        for row in csv.DictReader(read_text(Path(__file__).with_name("otb.csv")).splitlines())
    }


def load(folder: Path) -> Clip:
    """One sequence. Where it has several label files, the targets are <Name>-1, <Name>-2 and so on."""
    files = [
        path for path in sorted(folder.glob(MARKER)) if read_text(path).strip()
    ]  # Human4's first is empty
    if not files:
        raise InputError(f"{folder}: has no groundtruth_rect.txt with boxes in it")
    targets = [read_target(path, target_name(path), folder.parent) for path in files]
    return Clip(folder.name, targets, partial(_frames, folder, files, targets))


def target_name(path: Path) -> str:
    return path.parent.name + path.stem.removeprefix("groundtruth_rect").replace(".", "-")


def read_target(path: Path, name: str, root: Path) -> Target:
    """A target from its label file. `root` may hold attributes.csv for sequences that OTB does not have."""
    boxes = read_target_labels(path).boxes
    entry = _entry(name, len(boxes), boxes[0])
    skipped = entry.skipped if entry else 0
    attributes = entry.attributes if entry else _own_attributes(root / "attributes.csv", name)
    no_start = np.zeros(len(boxes), bool)
    for first, last in entry.no_start if entry else ():
        no_start[first : last + 1] = True
    boxes = boxes[skipped:]
    everywhere = np.ones(len(boxes), bool)
    return Target(
        name,
        boxes - (1, 1, 0, 0),
        valid=everywhere,
        scored=everywhere,
        first=skipped,
        origin=1,
        tags=dict.fromkeys(attributes, everywhere),
        no_start=no_start[skipped:],
    ).under(RULES["otb"])


def _entry(name: str, rows: int, first_box: np.ndarray) -> TargetFacts | None:
    """The table's entry, unless these labels merely share its name."""
    entry = table().get(name)
    return entry if entry and rows == len(entry.images) and tuple(first_box[2:]) == entry.size else None


def _own_attributes(path: Path, name: str) -> list[str]:
    if not path.exists():
        return []
    own = read_records(path, "name").get(name, {})
    flags = {key: re.sub(r"[.,]0+$", "", value.lower()) for key, value in own.items()}
    for key, value in flags.items():
        if value not in FLAGS:
            raise InputError(f"{path}: {key} of {name} must be 0 or 1, not {value!r}")
    return [key for key, value in flags.items() if FLAGS[value]]


def _frames(folder: Path, files: list[Path], targets: list[Target]) -> Frames:
    frames = open_folder(folder / "img")
    boxes = read_target_labels(files[0]).boxes
    entry = _entry(targets[0].name, len(boxes), boxes[0])
    if entry and frames.count > len(boxes):
        frames = ImageFrames(
            [path for path in frames.paths if path.stem.isdigit() and int(path.stem) in entry.images]
        )
    for path, target in zip(files, targets, strict=True):
        require_count(path, target.first + len(target), frames.count)
    return frames
