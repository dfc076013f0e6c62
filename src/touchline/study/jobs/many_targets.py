"""The job that scores a tracker on all the targets of each clip at once."""

import json
from pathlib import Path

import numpy as np
import xarray as xr

from touchline.benchmark.many.counts import Counts, count
from touchline.benchmark.many.results import read_tracks, required_file, tracks_of_runs, write_tracks
from touchline.benchmark.runs import load_runs, why_skipped
from touchline.core.errors import InputError
from touchline.core.files import atomic
from touchline.datasets.layouts import Dataset, clip_names, load_clip
from touchline.datasets.mot import read_clip

FORMAT = 1


def score(*, dataset: Dataset, folders: list[Path], runs: list[Path], scores: Path, boxes: Path) -> None:
    """From a tracker's one folder of results, or else from its joint runs, a file for each clip."""
    counts, balls, skipped = {}, 0, []
    with atomic(boxes) as temporary:
        temporary.mkdir()
        for place, name in enumerate(clip_names(dataset)):
            if runs and (reason := why_skipped(runs[place])):
                skipped.append(reason)
                continue
            truth = read_clip(dataset, name)
            if runs:
                rows = tracks_of_runs(load_clip(dataset, name), load_runs(runs[place]))
            else:
                rows = read_tracks(required_file(folders[0], name), truth)
            write_tracks(temporary / f"{name}.txt", rows)
            counts[name] = Counts.stack(
                count(truth.rows, rows, each.roles) for each in (truth.without_ball(), truth)
            )
            balls += int(truth.is_ball.sum())
        if not counts:
            raise InputError("; ".join(skipped))
    fields = Counts.stack(counts.values())._asdict().items()
    variables = {name: (("clip", "ball", "threshold")[: np.ndim(values)], values) for name, values in fields}
    about = {"format": FORMAT, "balls": balls, "skipped": json.dumps(skipped)}
    with atomic(scores) as temporary:
        xr.Dataset(variables, {"clip": list(counts), "ball": [False, True]}, about).to_netcdf(
            temporary, engine="scipy"
        )
