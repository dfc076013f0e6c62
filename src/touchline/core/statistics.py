"""95% percentile-bootstrap intervals. The resamples are seeded, so comparisons on the same items are paired."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

RESAMPLES = 2000
MIN_CLUSTERS = 5  # with fewer clips than this, runs are resampled instead


class Estimate(NamedTuple):
    value: float
    low: float
    high: float

    @classmethod
    def exact(cls, value: float) -> "Estimate":
        return cls(value, value, value)

    @classmethod
    def of(cls, samples: ArrayLike) -> "Estimate":
        """From a statistic under each row of `resampling_weights`."""
        value, *resampled = np.asarray(samples, float)
        finite = np.array(resampled)[np.isfinite(resampled)]
        low, high = np.percentile(finite, [2.5, 97.5]) if len(finite) else (np.nan, np.nan)
        return cls(float(value), float(low), float(high))

    def __format__(self, spec: str) -> str:
        spec = spec or ".3f"
        if not np.isfinite(self.value):
            return "n/a"
        if not self.low < self.high:
            return f"{self.value:{spec}}"
        return f"{self.value:{spec}} [{self.low:{spec}}, {self.high:{spec}}]"

    def __str__(self) -> str:
        return format(self)


class Rough(Estimate):
    """From fewer than MIN_CLUSTERS independent clips: its interval is too narrow to decide anything."""


def estimate_over(samples: ArrayLike, clips: Iterable[Any]) -> Estimate:
    """`Estimate.of`, given the clip of each item."""
    return (Estimate if len(set(clips)) >= MIN_CLUSTERS else Rough).of(samples)


def resampling_weights(clusters: Sequence[Any] | np.ndarray) -> np.ndarray:
    """[1 + RESAMPLES, items] counts of each item: first the sample itself, then resamples of whole clusters.

    One item says nothing of the spread, so its resamples are NaN and it gets no interval.
    """
    names, member = np.unique(np.asarray(clusters), return_inverse=True)
    return _draws(len(names))[:, member] if len(names) >= MIN_CLUSTERS else _draws(len(member))


@lru_cache(maxsize=16)
def _draws(count: int) -> np.ndarray:
    weights = np.ones((1 + RESAMPLES, count))
    if count:
        weights[1:] = np.random.default_rng(0).multinomial(count, np.ones(count) / count, RESAMPLES)
    weights[1:] *= 1 if count > 1 else np.nan
    weights.flags.writeable = False
    return weights


def weighted_mean(weights: np.ndarray, values: ArrayLike) -> np.ndarray:
    """The mean under each row of weights, leaving out NaN values."""
    values = np.asarray(values, float)
    return ratio(weights @ np.nan_to_num(values), weights @ ~np.isnan(values))


def ratio(top: np.ndarray, bottom: np.ndarray) -> np.ndarray:
    return top / np.where(bottom > 0, bottom, np.nan)


def mean_estimate(values: ArrayLike, clips: Sequence[Any] | None = None) -> Estimate:
    """The mean of values that are independent, or else come from `clips`. Pass differences for a paired interval."""
    values = np.asarray(values, float)
    clips = range(len(values)) if clips is None else clips
    return estimate_over(weighted_mean(resampling_weights(clips), values), clips)


def resampled(scores: Any, measure: str) -> np.ndarray:
    """One tracker's measure over the targets of an xarray of scores, under each resample of clips."""
    return combined(resampling_weights(scores["clip"].values), scores, measure)


def combined(weights: np.ndarray, scores: Any, measure: str) -> np.ndarray:
    """A measure under each row of weights. `scores` maps names to arrays with a row for each target."""

    def mean(name: str) -> np.ndarray:
        return weighted_mean(weights, scores[name])

    if measure == "eao":
        curves = ratio(mean("eao_sum"), mean("eao_count"))
        return ratio(np.nansum(curves, axis=1), np.isfinite(curves).sum(axis=1))
    if measure in ("f_score", "tracking_precision", "tracking_recall", "best_threshold"):
        precision, recall = mean("tracking_precision_curve"), mean("tracking_recall_curve")
        f_score = 2 * precision * recall / (precision + recall).clip(1e-12)
        best = f_score.argmax(axis=1)
        found = {"f_score": f_score, "tracking_precision": precision, "tracking_recall": recall}
        return found[measure][np.arange(len(best)), best] if measure in found else best
    if "weight" in scores:  # Frames weigh equally.
        weights = weights * np.asarray(scores["weight"])
    return mean(measure)
