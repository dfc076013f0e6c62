"""The job that turns one clip into raw boxes."""

from pathlib import Path
from typing import Any

from touchline.benchmark.protocols import PROTOCOLS
from touchline.benchmark.resultfiles import ResultFolder
from touchline.benchmark.runner import frame_span, run_all
from touchline.benchmark.runs import save_runs
from touchline.datasets.clip import DamagedClip
from touchline.datasets.layouts import Dataset, load_clip
from touchline.study.reads import Reads
from touchline.study.supervision import in_time, warmed_up


def track(
    *, dataset: Dataset, clip: str, protocol: str, variant: dict[str, Any], runs: Path
) -> dict[str, Any]:
    labelled, reads = load_clip(dataset, clip), Reads([variant], [Path(dataset["path"], clip)])
    if "results" in variant:
        folder = ResultFolder(Path(variant["results"]))
        save_runs(runs, [folder.read(target) for target in labelled.targets])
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
