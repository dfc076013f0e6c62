"""Scores of one tracker on a dataset, a row for each target, as an xarray Dataset."""

from typing import Any

import numpy as np
import xarray as xr

from touchline.benchmark import resets
from touchline.benchmark.curves import DISTANCES, frame_errors
from touchline.benchmark.measures import long_term_rows, one_pass_row
from touchline.benchmark.runs import Run
from touchline.core.errors import InputError
from touchline.datasets.clip import Clip, Target
from touchline.datasets.rules import OVERLAPS

FORMAT = 1
DIMENSIONS = {
    "success_curve": ("overlap",),
    "precision_curve": ("distance",),
    "norm_precision_curve": ("relative",),
    "tagged_iou": ("tag",),
    "tracking_precision_curve": ("threshold",),
    "tracking_recall_curve": ("threshold",),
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
    rules, withheld = targets[0].rules, [target.name for target in targets if target.withheld]
    if 0 < len(withheld) < len(targets):
        raise InputError(
            f"{withheld[0]}: has only one row of labels, but other targets have one for each frame"
        )
    if with_resets:
        lengths = coordinates["length"] = resets.eao_range(targets, eao_lengths)
        rows = [resets.reset_row(target, by_target[target.name], lengths) for target in targets]
    else:
        coordinates |= {"overlap": OVERLAPS, "distance": DISTANCES}
        coordinates |= {"relative": DISTANCES / 100} if "norm_precision" in rules.shares else {}
        rows = [_curve_scores(target, by_target[target.name], tags) for target in targets]
        if rules.by_confidence:
            more = long_term_rows(targets, [by_target[target.name] for target in targets])
            rows = [row | extra for row, extra in zip(rows, more, strict=True)]
    variables = {key: (("target", *DIMENSIONS.get(key, ())), [row[key] for row in rows]) for key in rows[0]}
    return xr.Dataset(
        variables, coordinates, {"format": FORMAT, "rules": rules.name, "withheld": len(withheld)}
    )


def _curve_scores(target: Target, runs: list[Run], tags: list[str]) -> dict[str, Any]:
    if target.withheld:
        sizes = {"success_curve": len(OVERLAPS), "precision_curve": len(DISTANCES), "tagged_iou": len(tags)}
        measures = dict.fromkeys([*target.rules.shares, "mean_iou", "lost", *target.rules.measures], np.nan)
        return measures | {key: np.full(size, np.nan) for key, size in sizes.items()}
    errors = frame_errors(target, runs)
    where = {"all": target.scored, **target.tags}
    tagged = [errors.overlap[where[tag][errors.rows]] if tag in where else np.empty(0) for tag in tags]
    row = one_pass_row(errors)
    if "norm_precision" in row:
        row["norm_precision_curve"] = errors.curve("relative", DISTANCES / 100)
    return row | {
        "success_curve": errors.success(),
        "precision_curve": errors.precision(),
        "tagged_iou": [overlap.mean() if len(overlap) else np.nan for overlap in tagged],
    }
