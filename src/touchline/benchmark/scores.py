"""Scores of one tracker on a dataset, a row for each target, as an xarray Dataset."""

from typing import Any

import numpy as np
import xarray as xr

from touchline.benchmark import resets
from touchline.benchmark.curves import DISTANCES, OVERLAPS, frame_errors
from touchline.benchmark.runs import FAILED, Run
from touchline.core.errors import InputError
from touchline.datasets.clip import Clip, Target

FORMAT = 1
DIMENSIONS = {
    "success_curve": ("overlap",),
    "precision_curve": ("distance",),
    "tagged_iou": ("tag",),
    "eao_sum": ("length",),
    "eao_count": ("length",),
}


def score_runs(
    clips: list[Clip], runs: list[Run], with_resets: bool = False, eao_lengths: list[int] | None = None
) -> xr.Dataset:
    """EAO averages over `eao_lengths` (both ends included), or else the middle half of the targets' lengths."""
    targets = [target for clip in clips for target in clip.targets]
    if not targets:
        raise InputError(f"no target to score in {', '.join(clip.name for clip in clips)}")
    by_target: dict[str, list[Run]] = {}
    for run in runs:
        by_target.setdefault(run.target, []).append(run)
    tags = ["all", *sorted({tag for target in targets for tag in target.tags})]
    coordinates: dict[str, Any] = {
        "target": [target.name for target in targets],
        "clip": ("target", [clip.name for clip in clips for _ in clip.targets]),
        "frames": ("target", [len(target) for target in targets]),
        "tag": tags,
        "tagged": (("target", "tag"), [[tag in {"all", *target.tags} for tag in tags] for target in targets]),
    }
    if with_resets:
        low, high = eao_lengths or np.percentile([len(target) - 1 for target in targets], [25, 75]).astype(
            int
        )
        lengths = coordinates["length"] = np.arange(max(low, 1), high + 1)
        rows = [_reset_scores(target, by_target[target.name][0], lengths) for target in targets]
    else:
        coordinates |= {"overlap": OVERLAPS, "distance": DISTANCES}
        rows = [_curve_scores(target, by_target[target.name], tags) for target in targets]
    variables = {key: (("target", *DIMENSIONS.get(key, ())), [row[key] for row in rows]) for key in rows[0]}
    return xr.Dataset(variables, coordinates, {"format": FORMAT})


def _curve_scores(target: Target, runs: list[Run], tags: list[str]) -> dict[str, Any]:
    errors = frame_errors(target, runs)
    where = {"all": target.scored, **target.tags}
    tagged = [errors.overlap[where[tag][errors.rows]] if tag in where else np.empty(0) for tag in tags]
    return errors.measures() | {
        "success_curve": errors.success(),
        "precision_curve": errors.precision(),
        "tagged_iou": [overlap.mean() if len(overlap) else np.nan for overlap in tagged],
    }


def _reset_scores(target: Target, run: Run, lengths: np.ndarray) -> dict[str, Any]:
    values = resets.overlaps(target, run)
    sums, counts = resets.expected_overlap(values, run.states, lengths)
    return {
        "accuracy": resets.accuracy(values, run.states),
        "failures": float((run.states == FAILED).sum()),
        "eao_sum": sums,
        "eao_count": counts,
    }
