"""Datasets by description: a dict with `layout` and `path`, and optionally `clips`, `last_frame`, `sample`."""

from importlib import import_module
from pathlib import Path
from typing import Any

from touchline.core.errors import InputError, note
from touchline.datasets.clip import Clip

Dataset = dict[str, Any]

LAYOUTS = ("otb", "vot", "mot")


def reader(layout: str) -> str:
    """The module that reads a layout. Loading by name keeps an edit to one from outdating the others."""
    return f"touchline.datasets.{layout}"


def is_clip(layout: str, folder: Path) -> bool:
    return any(folder.glob(import_module(reader(layout)).MARKER))


def find_clips(layout: str, root: Path) -> list[str]:
    """The folders under `root` that have labels. Any others beside them are named on stderr."""
    folders = sorted(root.glob("[!.]*/"))
    names = [folder.name for folder in folders if is_clip(layout, folder)]
    if names and (others := [folder.name for folder in folders if folder.name not in names]):
        note(f"{root}: skipped {len(others)} folder(s) without labels: {', '.join(others)}")
    return names


def clip_names(dataset: Dataset) -> list[str]:
    if names := dataset.get("clips") or find_clips(dataset["layout"], Path(dataset["path"])):
        return names
    raise InputError(f"{dataset['path']}: holds no sequence folders in the {dataset['layout']} layout")


def load_clip(dataset: Dataset, name: str) -> Clip:
    folder = Path(dataset["path"], name)
    if not folder.is_dir():
        raise InputError(f"{folder}: no such folder")
    options = {key: dataset[key] for key in ("last_frame", "sample") if dataset.get(key)}
    if isinstance(options.get("last_frame"), dict):
        options["last_frame"] = options["last_frame"].get(name)
    return import_module(reader(dataset["layout"])).load(folder, **options)


def load_clips(dataset: Dataset) -> list[Clip]:
    return [load_clip(dataset, name) for name in clip_names(dataset)]
