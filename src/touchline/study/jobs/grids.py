"""The job that picks the best point of a grid."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import xarray as xr

from touchline.benchmark import many
from touchline.benchmark.many.stored import resampled_counts
from touchline.core.errors import InputError, unknown
from touchline.core.files import write_json
from touchline.core.statistics import Estimate, resampled
from touchline.datasets.rules import RULES

FORMAT = 1
LOWER_IS_BETTER = ("lost", "failures")


def choose(*, grid: dict[str, Any], choice: Path) -> None:
    """By the mean over the seeds of the measure, or else of the benchmark's main one. The first of equals wins."""
    first = xr.load_dataset(grid["points"][0]["scores"][0], engine="scipy")
    measure = grid["measure"] or RULES[first.attrs["rules"]].ranking[0]
    known = [str(name) for name, values in first.items() if values.dims == ("target",)]
    if measure not in (*known, "eao", *many.MEASURES):
        raise unknown("choose_by for this benchmark", measure, known)
    points, scores, sample = [], [], resampled_counts if measure in many.MEASURES else resampled
    for point in grid["points"]:
        by_seed = np.array(
            [sample(xr.load_dataset(path, engine="scipy"), measure) for path in point["scores"]]
        )
        score = Estimate.of(by_seed.mean(axis=0))
        scores.append(score.value)
        points.append({"values": point["values"], "score": _json(score), "by_seed": _json(by_seed[:, 0])})
    if np.isnan(scores).all():
        raise InputError(
            f"no point of the grid has a value of {measure}, so none can be chosen; are the labels withheld?"
        )
    best = int(np.nanargmin(scores) if measure in LOWER_IS_BETTER else np.nanargmax(scores))
    settings = grid["points"][best]["settings"]
    write_json(
        choice, {"format": FORMAT, "measure": measure, "best": best, "settings": settings, "points": points}
    )


def _json(numbers: Iterable[float]) -> list[float | None]:
    return [None if np.isnan(number) else float(number) for number in numbers]
