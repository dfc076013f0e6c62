"""What every page records of a benchmark, whatever its notebook shows."""

from collections.abc import Iterator

import pandas as pd

from touchline.core.statistics import Estimate
from touchline.study.report.results import Results

CURVES = {"success": "overlap", "precision": "distance"}  # and the coordinate that holds their thresholds


def main_measures(results: Results) -> Iterator[tuple[str, Estimate]]:
    """Keyed as TRACKER/PROTOCOL/MEASURE."""
    for tracker in results.trackers:
        for protocol in results.protocols:
            for measure in () if results.withheld else results.measures(protocol):
                yield f"{tracker}/{protocol}/{measure}", results.estimate(tracker, measure, protocol)


def curve_points(results: Results, protocol: str, curve: str) -> pd.DataFrame:
    """Each tracker's share of frames at each threshold, averaged over the targets."""
    rows = []
    for tracker in results.trackers:
        shares = results.mean(tracker, protocol)[f"{curve}_curve"]
        rows += [(tracker, *point) for point in zip(shares[CURVES[curve]].values, shares.values, strict=True)]
    return pd.DataFrame(rows, columns=["tracker", "threshold", "share"])
