"""The same trackers on several datasets, apart and together."""

from collections.abc import Collection, Sequence

import numpy as np
import pandas as pd
import xarray as xr

from touchline.core.statistics import Estimate, estimate_over, resampled
from touchline.study.report.naming import dataset_name
from touchline.study.report.results import Results

TOGETHER = "together"


class Sets:
    """Benchmarks of one protocol. Together, targets weigh equally, whichever dataset they are from."""

    def __init__(self, *benchmarks: Results) -> None:
        apart = {dataset_name(each.dataset_name) or each.dataset_name: [each] for each in benchmarks}
        self.apart = {name: each for name, (each,) in apart.items()}
        self.groups = apart | ({TOGETHER: list(benchmarks)} if len(apart) > 1 else {})
        self.whole = list(self.groups)[-1]

    def trackers(self, group: str | None = None) -> list[str]:
        """Those that ran on all of a group, by default the whole."""
        first, *others = self.groups[group or self.whole]
        return [name for name in first.trackers if all(name in each.trackers for each in others)]

    def scores(
        self, tracker: str, measure: str, group: str | None = None, clips: Collection[str] | None = None
    ) -> xr.Dataset:
        """A measure by target, in all of a group's clips or in those that are named."""
        where = None if clips is None else list(clips)
        parts = [each.of(tracker, where=where)[[measure]] for each in self.groups[group or self.whole]]
        return xr.concat(parts, "target")

    def estimate(
        self,
        tracker: str,
        measure: str = "auc",
        group: str | None = None,
        clips: Collection[str] | None = None,
        less: str | None = None,
    ) -> Estimate:
        """With `less`, the paired difference from that tracker."""

        def samples(name: str) -> np.ndarray:
            return resampled(self.scores(name, measure, group, clips), measure)

        sources = self.scores(tracker, measure, group, clips)["clip"].values
        return estimate_over(samples(tracker) - (samples(less) if less else 0), sources)

    def table(self, measure: str, heading: str, baselines: dict[str, str] | None = None) -> pd.DataFrame:
        """A column for each group. With `baselines`, a row for each of its keys, less the tracker that it gives."""
        names: Sequence[str] = list(
            baselines or dict.fromkeys(name for group in self.groups for name in self.trackers(group))
        )
        columns = {
            f"{heading}, {group}": [
                self.estimate(name, measure, group, less=(baselines or {}).get(name))
                if name in self.trackers(group)
                else None
                for name in names
            ]
            for group in self.groups
        }
        return pd.DataFrame(columns, pd.Index(names, name="tracker"))
