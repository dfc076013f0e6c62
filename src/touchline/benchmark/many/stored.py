"""The counts of a study's score file, which has them by clip, without the ball and with it."""

import numpy as np
import xarray as xr

from touchline.benchmark.many.counts import Counts
from touchline.core.statistics import MIN_CLUSTERS, resampling_weights


def stored_counts(scores: xr.Dataset, ball: bool = False) -> Counts:
    return Counts(*(scores[name].isel(ball=int(ball)).values for name in Counts._fields))


def resampled_counts(scores: xr.Dataset, measure: str, ball: bool = False) -> np.ndarray:
    """A measure under each resample of clips. A few clips say too little of the spread, and are not resampled."""
    weights = resampling_weights(clips := scores["clip"].values)
    weights = weights if len(clips) >= MIN_CLUSTERS else weights[[0, 0]]
    return stored_counts(scores, ball).total(weights).measures()[measure]
