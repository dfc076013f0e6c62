"""SoccerNet-MVFoul's layout: annotations.json beside action_N/clip_M.mp4."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from touchline.core.errors import InputError
from touchline.core.files import read_json
from touchline.datasets.foul_labels import Label, label_of

ANNOTATIONS = "annotations.json"
CLIP_FPS = 25
CLIP_FRAMES = 125
FOUL_FRAME = 75
FOUL_SECONDS = FOUL_FRAME / CLIP_FPS
MAX_VIEWS = 4
SPLIT_NAMES = {
    "train": ("train",),
    "valid": ("valid", "val", "validation"),
    "test": ("test",),
    "challenge": ("challenge", "chall"),
}


@dataclass(frozen=True)
class CameraView:
    path: Path
    live: bool
    foul_seconds: float = FOUL_SECONDS


@dataclass(frozen=True)
class Action:
    """`label` is None for an action that is unlabelled or that the benchmark leaves out."""

    id: str
    views: tuple[CameraView, ...]
    label: Label | None


@dataclass(frozen=True)
class Split:
    name: str
    synthetic: bool
    actions: tuple[Action, ...]
    skipped: tuple[str, ...] = ()  # why some labels could not be read


def read_annotations(path: Path) -> dict[str, Any]:
    """An annotations or predictions file, checked as far as its `Actions` object."""
    content = read_json(path)
    if not isinstance(content, dict) or not isinstance(content.get("Actions"), dict):
        raise InputError(f'{path}: expected an object whose "Actions" maps each id to its fields')
    return content


def read_label(path: Path, action: str, record: Any) -> Label | None:
    """`label_of`, with the file and the action named in any error."""
    try:
        return label_of(record)
    except InputError as error:
        raise InputError(f"{path}: action {action}: {error}") from None


def read_split(folder: Path) -> Split:
    """The actions of one split, with the views that are listed, whether or not their files exist."""
    path = folder / ANNOTATIONS
    if not path.is_file() and (numbers := _numbers(folder, "action_*/")):
        # The challenge split's labels are withheld.
        content: dict[str, Any] = {"Actions": {str(number): {} for number in numbers}}
    else:
        content = read_annotations(path)
    actions, skipped = [], []
    for key, record in content["Actions"].items():
        if not key.isdecimal():
            raise InputError(f"{path}: action ids must be whole numbers, not {key!r}")
        if not isinstance(record, dict):
            raise InputError(f"{path}: action {key} must be an object")
        try:
            label = read_label(path, key, record)
        except InputError as error:
            label = None
            skipped.append(str(error))
        actions.append(Action(key, read_views(folder / f"action_{key}", record.get("Clips")), label))
    actions.sort(key=lambda action: int(action.id))
    name = str(content.get("Set") or folder.name)
    return Split(name, content.get("Synthetic") is True, tuple(actions), tuple(skipped))


def find_split(root: Path, split: str) -> Path | None:
    """The folder of a split, named as the zips or as the reference code name it."""
    names = {f"{name}{size}" for name in SPLIT_NAMES[split] for size in ("", "_720p")}
    return min((folder for folder in root.glob("*/") if folder.name.lower() in names), default=None)


def read_views(folder: Path, clips: Any = None) -> tuple[CameraView, ...]:
    """The views of an action's folder: those of its "Clips" list, or else those on disk."""
    if clips is None:
        numbers = _numbers(folder, "clip_*.mp4")
    elif isinstance(clips, list) and all(isinstance(clip, dict) for clip in clips):
        # A Url's prefix is not on disk; only its last part names the file.
        listed = [_number(Path(str(clip.get("Url", "")))) for clip in clips]
        numbers = [place if number < 0 else number for place, number in enumerate(listed)]
    else:
        raise InputError(f'{folder.parent / ANNOTATIONS}: "Clips" of {folder.name} must be a list of objects')
    return tuple(CameraView(folder / f"clip_{number}.mp4", live=number == 0) for number in numbers)


def _numbers(folder: Path, pattern: str) -> list[int]:
    """The numbers of a folder's actions or clips, in order."""
    found: dict[int, Path] = {}
    for path in sorted(folder.glob(pattern)):
        if (number := _number(path)) >= 0 and (twin := found.setdefault(number, path)) != path:
            raise InputError(f"{folder}: {twin.name} and {path.name} have the same number")
    return sorted(found)


def _number(path: Path) -> int:
    """N of action_N or clip_N; -1 for any other name."""
    match = re.search(r"(?:action|clip)_(\d+)$", path.stem)
    return int(match[1]) if match else -1
