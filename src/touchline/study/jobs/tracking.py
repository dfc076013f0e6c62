"""The jobs that turn one clip into raw boxes."""

from pathlib import Path
from typing import Any

from touchline.benchmark.protocols import PROTOCOLS
from touchline.benchmark.resultfiles import ResultFolder
from touchline.benchmark.runner import frame_span, run_all
from touchline.benchmark.runs import save_runs
from touchline.datasets.clip import DamagedClip
from touchline.datasets.layouts import Dataset, load_clip
from touchline.study.supervision import in_time, warmed_up


def track(*, dataset: Dataset, clip: str, protocol: str, variant: dict[str, Any], runs: Path) -> None:
    labelled = load_clip(dataset, clip)
    try:
        frames = labelled.open()
    except DamagedClip as error:
        save_runs(runs, [], skipped=str(error))
        return
    starts = PROTOCOLS[protocol].plan(labelled, frames.size)
    if not starts:  # a clip in which the player protocol finds no run
        save_runs(runs, [])
        return
    first, stop = frame_span(starts)
    make_group = warmed_up(variant, starts[0], next(frames.read(first, first + 1)))
    guarded = in_time(frames.read(first, stop), variant)
    save_runs(runs, run_all(make_group, starts, guarded, PROTOCOLS[protocol]))


def read_published(
    *, dataset: Dataset, clip: str, protocol: str, variant: dict[str, Any], runs: Path
) -> None:
    folder = ResultFolder(Path(variant["results"]))
    save_runs(runs, [folder.read(target) for target in load_clip(dataset, clip).targets])
