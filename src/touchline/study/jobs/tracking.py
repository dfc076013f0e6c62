"""The job that turns one clip into raw boxes."""

from pathlib import Path
from typing import Any

from touchline.benchmark.protocols import PROTOCOLS
from touchline.benchmark.resets import RESTART_DELAY, overlaps
from touchline.benchmark.resultfolders import ResultFolder
from touchline.benchmark.runner import frame_span, run_all
from touchline.benchmark.runs import Run, save_runs
from touchline.core.errors import InputError
from touchline.datasets.clip import DamagedClip, Target
from touchline.datasets.layouts import Dataset, clip_paths, load_clip
from touchline.study.reads import Reads
from touchline.study.supervision import in_time, warmed_up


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
        make_group = warmed_up(variant, starts[0], next(frames.read(first, first + 1)))
        done = run_all(make_group, starts, in_time(frames.read(first, stop), variant), PROTOCOLS[protocol])
    save_runs(runs, done)
    return reads.record()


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
