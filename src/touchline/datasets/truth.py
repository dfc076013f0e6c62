"""The targets in a folder of labels, whichever layout it has."""

from collections.abc import Callable
from itertools import product
from pathlib import Path

from touchline.core.errors import InputError, unknown
from touchline.core.tables import table_files
from touchline.datasets.clip import Target
from touchline.datasets.descriptions import built_in, describe
from touchline.datasets.layouts import CODED, Dataset, find_clips, is_clip, load_clips
from touchline.datasets.rules import rules_named

DEEPEST = 3  # folders from a benchmark's root to a video's frames


def recognised(folder: Path) -> dict[str, list[str]]:
    """The described layouts that a folder certainly has, with their targets. Of two that agree, the first."""
    found: dict[tuple[object, ...], tuple[str, list[str]]] = {}
    for name in built_in():
        layout = describe(name)
        entries = layout.entries(folder) if layout.signs or layout.names else []
        if layout.is_certain(entries):
            found.setdefault(tuple(entries), (name, [entry.name for entry in layout.tested(entries)]))
    return dict(found.values())


def dataset_of_frames(folder: Path) -> Dataset | None:
    """The benchmark that keeps a video's frames in this folder, where its labels lie elsewhere."""
    whole = folder.resolve()
    for root, name in product(whole.parents[:DEEPEST], built_in()):
        layout = describe(name)
        entries = layout.entries(root, whole.name)
        frames = entries[0].beside(*layout.frames) if layout.is_certain(entries) else None
        if frames and frames.resolve() == whole:
            return {"layout": name, "path": root}
    return None


def check_layout(layout: str, rules: str | None = None) -> None:
    if rules:
        rules_named(rules)
    if not layout.endswith(".toml") and layout not in {*CODED, *built_in()}:
        raise unknown("layout", layout, {*CODED, *built_in()})
    if layout not in CODED:
        describe(layout)


def require_own_rules(dataset: Dataset) -> None:
    """LaSOT's and GOT-10k's folders pass for VOT's, whose rules give them other scores."""
    if (
        dataset["layout"] == "vot"
        and not dataset.get("rules")
        and (found := recognised(Path(dataset["path"])))
    ):
        raise InputError(
            f"{dataset['path']}: is in the {next(iter(found))} layout, which has rules of its own; name that "
            "layout, or the rules that you want"
        )


def read_truth(
    folder: Path,
    layout: str | None = None,
    rules: str | None = None,
    has_result: Callable[[str], object] = bool,
) -> list[Target]:
    """A dataset, one of its sequences, or a flat folder of <target>.txt files that follow OTB's rules.

    Where a folder holds several benchmarks, `has_result` of each target's name may tell which is meant.
    """
    files, whole = table_files(folder), folder.resolve()
    if layout:
        check_layout(layout)
        require_own_rules({"layout": layout, "path": folder, "rules": rules})
    layout = layout or _only(folder, recognised(folder), has_result)
    for each in [layout] if layout else CODED:
        root, names = folder, find_clips(each, folder)
        if not names and each in CODED and is_clip(each, whole):
            root, names = whole.parent, [whole.name]
        if names:
            clips = load_clips({"layout": each, "path": root, "clips": names, "rules": rules})
            if targets := [target for clip in clips for target in clip.targets]:
                return targets
            from touchline.datasets.players import MIN_FRAMES

            raise InputError(
                f"{folder}: nobody has a run of {MIN_FRAMES} frames, which the player protocol needs"
            )
    if (folder / "sequences").is_dir():  # a workspace of VOT's toolkit
        return read_truth(folder / "sequences", layout, rules, has_result)
    if layout not in (None, "otb"):
        raise InputError(f"{folder}: holds no labels in the {layout} layout")
    from touchline.datasets import otb  # imports OpenCV, which the other layouts spare

    targets = [otb.read_target(path, path.stem, folder) for path in files if path.name != "attributes.csv"]
    if not targets:
        raise InputError(
            f"{folder}: holds no targets in a layout that is recognised, and no <target>.txt files; "
            "--layout names one"
        )
    return [target.under(rules_named(rules)) for target in targets] if rules else targets


def _only(folder: Path, layouts: dict[str, list[str]], has_result: Callable[[str], object]) -> str | None:
    answered = [layout for layout, names in layouts.items() if all(map(has_result, names))]
    if len(choices := answered or list(layouts)) > 1:
        raise InputError(f"{folder}: holds {' and '.join(choices)}; choose with --layout")
    return choices[0] if choices else None
