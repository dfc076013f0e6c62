"""A benchmark's scores, speeds and raw boxes, as a notebook asks for them."""

import json
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr
from numpy.typing import ArrayLike

from touchline.benchmark import many
from touchline.benchmark.resets import MEASURES as RESET_MEASURES
from touchline.benchmark.runs import Run, load_runs
from touchline.core.errors import unknown
from touchline.core.files import read_json
from touchline.core.statistics import (
    MIN_CLUSTERS,
    Estimate,
    estimate_over,
    ratio,
    resampled,
    resampling_weights,
)
from touchline.datasets.clip import Clip
from touchline.datasets.layouts import load_clip
from touchline.datasets.rules import RESET_RULES, RULES, Rules
from touchline.study.names import path_name
from touchline.study.report.style import LABELS
from touchline.study.supervision import settings_of
from touchline.trackers.base import Tracker
from touchline.trackers.registry import create

Where = str | Sequence[str] | None  # a tag or a clip, a list of targets or clips, or everything


def _holding(table: pd.DataFrame, measure: str) -> pd.DataFrame:
    """Its headings do not name the measure, and ranking.py needs it."""
    table.attrs["measure"] = LABELS.get(measure, measure)
    return table


def spread(by_seed: ArrayLike) -> float:
    """The sample standard deviation; NaN for a single seed."""
    return float(pd.Series(by_seed, dtype=float).std())


class Results:
    """Some trackers on one dataset. Where no protocol is named, the benchmark's first is meant.

    A tracker with a grid is its best point, and the scores of one with seeds are their mean.
    """

    def __init__(self, context: dict[str, Any], name: str) -> None:
        benchmark = context["benchmarks"][name]
        self.trackers: list[str] = benchmark["trackers"]
        self.protocols = [
            each for each in benchmark["protocols"] if each != many.PROTOCOL
        ]  # of single targets
        self.dataset_name: str = benchmark["dataset"]
        self.dataset = context["datasets"][self.dataset_name]
        self.clips: list[str] = self.dataset["clips"]
        self.synthetic: bool = self.dataset.get("synthetic", False)
        files = context.get("choices", {})
        self.choices = {each: read_json(Path(files[each])) for each in self.trackers if each in files}
        self.variants = dict(context["trackers"])
        self._seeded = {each: points[0] for each, points in context.get("points", {}).items()}
        for tracker, choice in self.choices.items():
            self.variants[tracker] = self.variants[tracker] | {"settings": choice["settings"]}
            self._seeded[tracker] = context["points"][tracker][choice["best"]]
        self._folders = context["stored"][self.dataset_name]
        self._timings = context["timings"].get(self.dataset_name)
        self._stored, self.clip = cache(self._read), cache(self._clip)

    def _read(self, tracker: str, protocol: str) -> xr.Dataset:
        return xr.load_dataset(Path(self._folders[tracker]["scores"], f"{protocol}.nc"), engine="scipy")

    @property
    def rules(self) -> Rules:
        """Release 0.1.0 did not record them, and had two."""
        usual = "otb" if self.dataset.get("layout") == "otb" else "visible"
        return RULES[self.of(self.trackers[0]).attrs.get("rules", usual)]

    @property
    def withheld(self) -> bool:
        """Whether only the benchmark's server has the labels."""
        return bool(self.of(self.trackers[0]).attrs.get("withheld"))

    def measures(self, protocol: str | None = None) -> Sequence[str]:
        """Those that the benchmark reports."""
        return RESET_MEASURES if (protocol or self.protocols[0]) == "reset" else self.rules.measures

    def ranking(self, protocol: str | None = None) -> Sequence[str]:
        """The measure by which it orders trackers, and a second."""
        return ("eao", "failures") if (protocol or self.protocols[0]) == "reset" else self.rules.ranking

    def rules_used(self) -> list[str]:
        """As sentences."""
        used = (RESET_RULES if each == "reset" else self.rules for each in self.protocols)
        return [f"{self.dataset_name}: {each}." for each in used]

    def submissions(self, protocol: str) -> list[str]:
        """The zip files for the benchmark's server, one for each tracker and seed."""
        folders = (
            self._folders[each]["boxes"] for tracker in self.trackers for each in self.stored_as(tracker)
        )
        return [f"{folder}/{protocol}/submission.zip" for folder in folders]

    def mean(self, tracker: str, protocol: str | None = None) -> xr.Dataset:
        """Over the targets, weighted as the rules say."""
        scores = self.of(tracker, protocol)
        return (scores.weighted(scores["weight"]) if "weight" in scores else scores).mean("target")

    def seeds(self, tracker: str) -> list[int]:
        return self.variants[tracker].get("seeds", [])

    def stored_as(self, tracker: str) -> list[str]:
        """The names of its folders of runs, boxes and scores: one for each seed."""
        if tracker not in self._seeded and tracker not in self._folders:
            raise unknown("tracker of this benchmark", tracker, self.trackers)
        return self._seeded.get(tracker, [tracker])

    def of(self, tracker: str, protocol: str | None = None, where: Where = None) -> xr.Dataset:
        """One tracker's scores by target."""
        first, *others = (self._selected(each, protocol, where) for each in self.stored_as(tracker))
        if not others:
            return first
        return xr.concat([first, *others], "seed", coords="minimal", compat="override").mean(
            "seed", keep_attrs=True
        )

    def _selected(self, stored: str, protocol: str | None, where: Where) -> xr.Dataset:
        scores = self._stored(stored, protocol or self.protocols[0])
        if where is None:
            return scores
        if isinstance(where, str) and where in scores["tag"]:
            return scores.isel(target=scores["tagged"].sel(tag=where).values).sel(tag=where)
        names = [where] if isinstance(where, str) else list(where)
        return scores.isel(target=np.isin(scores["target"], names) | np.isin(scores["clip"], names))

    def scores(self, protocol: str | None = None, where: Where = None) -> xr.Dataset:
        """Every tracker's scores, by tracker and target."""
        each = [self.of(tracker, protocol, where) for tracker in self.trackers]
        return xr.concat(each, xr.Variable("tracker", self.trackers), coords="minimal", compat="override")

    def samples(
        self, tracker: str, measure: str, protocol: str | None = None, where: Where = None
    ) -> np.ndarray:
        """A measure under each resample. Arithmetic on these is paired; `interval` ends it."""
        return self._seed_samples(tracker, measure, protocol, where).mean(axis=0)

    def by_seed(
        self, tracker: str, measure: str, protocol: str | None = None, where: Where = None
    ) -> np.ndarray:
        return self._seed_samples(tracker, measure, protocol, where)[:, 0]

    def _seed_samples(self, tracker: str, measure: str, protocol: str | None, where: Where) -> np.ndarray:
        protocol = "reset" if measure in RESET_MEASURES else protocol
        return np.array(
            [resampled(self._selected(each, protocol, where), measure) for each in self.stored_as(tracker)]
        )

    def interval(self, samples: np.ndarray, protocol: str | None = None, where: Where = None) -> Estimate:
        """Of `samples`, or of arithmetic on them."""
        first = self.stored_as(self.trackers[0])[0]
        return estimate_over(samples, self._selected(first, protocol, where)["clip"].values)

    def estimate(
        self, tracker: str, measure: str, protocol: str | None = None, where: Where = None
    ) -> Estimate:
        return self.interval(self.samples(tracker, measure, protocol, where), protocol, where)

    def difference(
        self, a: str, b: str, measure: str, protocol: str | None = None, where: Where = None
    ) -> Estimate:
        """a - b on the same targets."""
        gap = self.samples(a, measure, protocol, where) - self.samples(b, measure, protocol, where)
        return self.interval(gap, protocol, where)

    def summary(
        self, protocol: str | None = None, measures: Sequence[str] | None = None, where: Where = None
    ) -> pd.DataFrame:
        """Estimates by tracker and measure, and where there are seeds, the spread of AUC or EAO over them."""
        measures, labels = measures or self.measures(protocol), LABELS | self.rules.labels
        table = self._table(
            {labels[m]: [self.estimate(t, m, protocol, where) for t in self.trackers] for m in measures}
        )
        if any(map(self.seeds, self.trackers)):
            main = next((each for each in ("auc", "eao") if each in measures), measures[0])
            spreads = [spread(self.by_seed(t, main, protocol, where)) for t in self.trackers]
            table.insert(list(measures).index(main) + 1, f"SD of {LABELS[main]} over seeds", spreads)
        return table

    def against(
        self,
        baseline: str,
        measures: Sequence[str] = ("auc",),
        protocol: str | None = None,
        where: Where = None,
    ) -> pd.DataFrame:
        """Each other tracker's paired difference from the baseline."""
        differences = {
            f"change in {LABELS[m]}": [
                self.difference(t, baseline, m, protocol, where) for t in self.trackers
            ]
            for m in measures
        }
        return self._table(differences).drop(index=baseline, errors="ignore")

    def by_tag(self, measure: str = "auc", protocol: str | None = None) -> pd.DataFrame:
        """Estimates over the targets that have each attribute; the heading counts them."""
        tagged = self.of(self.trackers[0], protocol)["tagged"].sum("target").to_series()
        table = self._table(
            {
                f"{tag} ({n})": [self.estimate(t, measure, protocol, tag) for t in self.trackers]
                for tag, n in tagged.items()
            }
        )
        return _holding(table, measure)

    def by_target(self, measure: str = "auc", protocol: str | None = None) -> pd.DataFrame:
        return _holding(self.scores(protocol)[measure].transpose("target", "tracker").to_pandas(), measure)

    def _table(self, columns: dict[str, list[Estimate]]) -> pd.DataFrame:
        return pd.DataFrame(columns, pd.Index(self.trackers, name="tracker"))

    @property
    def resampling(self) -> str:
        """What the intervals resample, as a sentence."""
        scores = self.of(self.trackers[0])
        targets, clips = scores.sizes["target"], len(set(scores["clip"].values))
        if clips >= MIN_CLUSTERS or clips == targets:
            return (
                f"Intervals are 95% bootstrap intervals that resample the {clips} clips ({targets} targets)."
            )
        return (
            f"Intervals are 95% bootstrap intervals that resample the {targets} runs. Runs in one clip share a "
            f"camera, kits and crossings, so the intervals are too narrow, and {clips} clips are thin evidence."
        )

    @property
    def skipped(self) -> list[str]:
        """Why each clip that could not be read was left out."""
        return json.loads(self.of(self.trackers[0]).attrs["skipped"])

    @property
    def timed(self) -> list[str]:
        """The trackers of this benchmark that were timed."""
        names = set(self._timing_rows()["tracker"]) if self._timings else set()
        return [tracker for tracker in self.trackers if tracker in names]

    def _timing_rows(self) -> pd.DataFrame:
        return pd.read_csv(
            self._timings, dtype=dict.fromkeys(("tracker", "clip", "target"), str), na_filter=False
        )

    def _fps_samples(self, tracker: str) -> np.ndarray:
        rows = self._timing_rows().loc[lambda rows: rows["tracker"] == tracker]
        weights = resampling_weights(rows["clip"].to_numpy())
        return ratio(weights @ rows["frames"].to_numpy(), weights @ rows["seconds"].to_numpy())

    def fps(self, tracker: str) -> Estimate:
        """Frames a second on one thread, without decoding or the first frame."""
        return estimate_over(self._fps_samples(tracker), self._timing_rows()["clip"])

    def speedup(self, a: str, b: str) -> Estimate:
        """How many times as fast a is as b, side by side on the same frames."""
        return estimate_over(self._fps_samples(a) / self._fps_samples(b), self._timing_rows()["clip"])

    def speeds(self, *baselines: str) -> pd.DataFrame:
        rows = {
            name: {"frames/s": self.fps(name)} | {f"× {each}": self.speedup(name, each) for each in baselines}
            for name in self.timed
        }
        return pd.DataFrame.from_dict(rows, orient="index").rename_axis("tracker")

    def _clip(self, name: str) -> Clip:
        return load_clip(self.dataset, name)

    def runs(self, tracker: str, clip: str, protocol: str | None = None) -> list[Run]:
        """Seed after seed."""
        folders = (
            Path(self._folders[each]["runs"], protocol or self.protocols[0])
            for each in self.stored_as(tracker)
        )
        return [run for folder in folders for run in load_runs(folder / f"{path_name(clip)}.npz")]

    def create(self, tracker: str) -> Tracker:
        """A new instance with this study's settings, to look inside."""
        variant = self.variants[tracker] | ({"seed": seeds[0]} if (seeds := self.seeds(tracker)) else {})
        return create(variant["tracker"], **settings_of(variant))
