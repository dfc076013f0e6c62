"""Datasets by description: a dict with `layout` and `path`, and optionally `clips`, `rules`, `last_frame`, `sample`."""

from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import Any

from touchline.core.errors import InputError, note
from touchline.datasets.clip import Clip
from touchline.datasets.rules import rules_named

Dataset = dict[str, Any]

CODED = ("otb", "vot", "mot")  # The other layouts are data, and one module reads them all.


def reader(layout: str) -> str:
    """The module that reads a layout. Loading by name keeps an edit to one from outdating the others."""
    return f"touchline.datasets.{layout if layout in CODED else 'described'}"


def is_clip(layout: str, folder: Path) -> bool:
    """Whether the dataset in the folder above has labels of a clip with this folder's name."""
    module = import_module(reader(layout))
    return any(
        folder.glob(module.MARKER)
        if layout in CODED
        else module.clip_files(layout, folder.parent, folder.name)
    )


def clip_paths(dataset: Dataset, name: str) -> list[str]:
    """The files and folders that a clip is read from."""
    layout, folder = dataset["layout"], Path(dataset["path"], name)
    found = [] if layout in CODED else import_module(reader(layout)).clip_files(layout, folder.parent, name)
    own = [layout] if layout.endswith(".toml") else []
    is_within = all(path.is_relative_to(folder) for path in found)
    return [*([f"{dataset['path']}/{name}"] if is_within else map(str, found)), *own]


def find_clips(layout: str, root: Path) -> list[str]:
    """The clips under `root` that have labels. Any other folders beside them are named on stderr."""
    if layout not in CODED:
        return import_module(reader(layout)).find_clips(layout, root)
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
    return load_clips(dataset | {"clips": [name]})[0]


def load_clips(dataset: Dataset) -> list[Clip]:
    layout, names = dataset["layout"], clip_names(dataset)
    if layout in CODED:
        clips = [_load_coded(dataset, name) for name in names]
    else:
        clips = import_module(reader(layout)).load(layout, Path(dataset["path"]), names)
    return [under(clip, dataset.get("rules")) for clip in clips]


def _load_coded(dataset: Dataset, name: str) -> Clip:
    folder = Path(dataset["path"], name)
    if not folder.is_dir():
        raise InputError(f"{folder}: no such folder")
    options = {key: dataset[key] for key in ("last_frame", "sample") if dataset.get(key)}
    if isinstance(options.get("last_frame"), dict):
        options["last_frame"] = options["last_frame"].get(name)
    return import_module(reader(dataset["layout"])).load(folder, **options)


def under(clip: Clip, rules: str | None) -> Clip:
    """The clip under those rules, or its own, with the picture's size if they need it."""
    targets = [target.under(rules_named(rules)) if rules else target for target in clip.targets]
    if any(each.rules.outside != "kept" and not (each.size or each.withheld) for each in targets):
        try:
            size = clip.open().size
            targets = [replace(target, size=size) for target in targets]
        except InputError as error:
            note(f"{clip.name}: boxes are not kept inside the picture, since its size is unknown ({error})")
    return replace(clip, targets=targets)
