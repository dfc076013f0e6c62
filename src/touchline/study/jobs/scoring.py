"""The job that scores one tracker's runs on a dataset and writes them out as text."""

import json
from pathlib import Path

from touchline.benchmark.protocols import PROTOCOLS
from touchline.benchmark.resultfiles import write_run
from touchline.benchmark.runs import load_runs, why_skipped
from touchline.benchmark.scores import score_runs
from touchline.benchmark.submission import write_submission
from touchline.core.errors import InputError
from touchline.core.files import atomic
from touchline.datasets.layouts import Dataset, load_clips


def score(*, dataset: Dataset, protocol: str, runs: list[Path], scores: Path, boxes: Path) -> None:
    reasons = [why_skipped(path) for path in runs]
    clips = [clip for clip, reason in zip(load_clips(dataset), reasons, strict=True) if not reason]
    if not clips:
        raise InputError("; ".join(reasons))
    done, resets = [run for path in runs for run in load_runs(path)], PROTOCOLS[protocol].resets
    scored = score_runs(clips, done, resets, dataset.get("eao_lengths")).assign_attrs(
        skipped=json.dumps(list(filter(None, reasons)))
    )
    with atomic(scores) as temporary:
        scored.to_netcdf(temporary, engine="scipy")
    origins = {target.name: target.origin for clip in clips for target in clip.targets}
    with atomic(boxes) as temporary:
        temporary.mkdir()
        for run in done:
            write_run(temporary, run, origins[run.target], with_codes=resets)
        if withheld := [target for clip in clips for target in clip.targets if target.withheld]:
            own = [[run for run in done if run.target == target.name] for target in withheld]
            write_submission(temporary / "submission.zip", withheld, own)
