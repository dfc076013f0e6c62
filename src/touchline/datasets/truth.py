"""The targets in a folder of labels, whichever layout it has."""

from pathlib import Path

from touchline.core.errors import InputError
from touchline.core.tables import table_files
from touchline.datasets import otb
from touchline.datasets.clip import Target, refuse_other_benchmarks
from touchline.datasets.layouts import LAYOUTS, find_clips, is_clip, load_clip
from touchline.datasets.players import MIN_FRAMES


def read_truth(folder: Path) -> list[Target]:
    """A dataset, one of its sequences, or a flat folder of <target>.txt files that follow OTB's rules."""
    files = table_files(folder)
    whole = folder.resolve()
    for layout in LAYOUTS:
        root, names = folder, find_clips(layout, folder)
        if not names and is_clip(layout, whole):
            root, names = whole.parent, [whole.name]
        clips = [load_clip({"layout": layout, "path": root}, name) for name in names]
        if targets := [target for clip in clips for target in clip.targets]:
            return targets
        if clips:
            raise InputError(
                f"{folder}: nobody has a run of {MIN_FRAMES} frames, which the player protocol needs"
            )
    refuse_other_benchmarks(folder, "OTB")
    targets = [otb.read_target(path, path.stem, folder) for path in files if path.name != "attributes.csv"]
    if not targets:
        raise InputError(
            f"{folder}: holds no targets in the OTB, VOT or MOT layout, and no <target>.txt files"
        )
    return targets
