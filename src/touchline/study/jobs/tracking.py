"""The job that turns one clip into raw boxes."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from touchline.benchmark.protocols import PROTOCOLS, Start
from touchline.benchmark.resets import RESTART_DELAY, overlaps
from touchline.benchmark.resultfolders import ResultFolder
from touchline.benchmark.runner import frame_span, run_all
from touchline.benchmark.runs import Run, save_runs
from touchline.core.errors import InputError
from touchline.datasets.clip import DamagedClip, Target
from touchline.datasets.layouts import Dataset, clip_paths, load_clip
from touchline.study.reads import Reads
from touchline.study.seeding import Seeded, seed_generators
from touchline.study.supervision import in_time, warmed_up
from touchline.trackers.base import Group
from touchline.trackers.registry import load


def track(
    *, dataset: Dataset, clip: str, protocol: str, variant: dict[str, Any], runs: Path
) -> dict[str, Any]:
    labelled, reads = load_clip(dataset, clip), Reads([variant], map(Path, clip_paths(dataset, clip)))
    if "results" in variant:
        folder = ResultFolder(Path(variant["results"]))
        save_runs(runs, _published(folder, labelled.targets, protocol))
        return {}
    try:
        frames = labelled.open()
    except DamagedClip as error:
        save_runs(runs, [], skipped=str(error))
        return {}
    done = []
    if starts := PROTOCOLS[protocol].plan(labelled, frames.size):  # The player protocol may find no run.
        first, stop = frame_span(starts)
        make_group = _prepared(variant, starts[0], next(frames.read(first, first + 1)))
        done = run_all(make_group, starts, in_time(frames.read(first, stop), variant), PROTOCOLS[protocol])
    save_runs(runs, done)
    return reads.record()


def _prepared(variant: dict[str, Any], start: Start, frame: np.ndarray) -> Callable[[], Group]:
    if "seed" not in variant:
        return warmed_up(variant, start, frame)
    # A module may draw as it is imported, and may load torch; a network that it keeps is built in the warm-up.
    seed_generators(variant["seed"])
    load(variant["tracker"])
    seed_generators(variant["seed"])
    return partial(Seeded, warmed_up(variant, start, frame), variant["seed"])


def _published(folder: ResultFolder, targets: list[Target], protocol: str) -> list[Run]:
    runs = [run for target in targets for run in folder.read(target)]
    for run in runs:
        if run.row or (run.has_failed and not PROTOCOLS[protocol].resets):
            kind = "a later start" if run.row else "VOT's codes for a failure"
            raise InputError(
                f"{folder.folder}: {run.name} has {kind}, so it is no run of the {protocol} protocol"
            )
        if PROTOCOLS[protocol].resets and not run.has_failed and _stays_lost(targets, run):
            raise InputError(
                f"{folder.folder}: {run.name} loses its target without a restart, so it is one pass"
            )
    return runs


def _stays_lost(targets: list[Target], run: Run) -> bool:
    target = next(each for each in targets if each.name == run.target)
    return (overlaps(target, run) == 0).sum() > RESTART_DELAY
