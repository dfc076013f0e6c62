"""A benchmark's HOTA, IDF1 and MOTA on a page."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr
from matplotlib.figure import Figure

from touchline.benchmark.many import MEASURES, PROTOCOL
from touchline.benchmark.many.counts import ALPHAS, ERRORS, Counts
from touchline.benchmark.many.stored import resampled_counts, stored_counts
from touchline.core.statistics import MIN_CLUSTERS, Estimate
from touchline.study.report import plots
from touchline.study.report.naming import display_name
from touchline.study.report.page import Page
from touchline.study.report.panels import legend_below, panels
from touchline.study.report.results import Results, spread
from touchline.study.report.style import line

COMPARED = ("hota", "idf1")


class ManyTargets:
    """Some trackers on the clips that all of them have. The scores of a tracker with seeds are their mean."""

    def __init__(self, context: dict[str, Any], name: str) -> None:
        self.results = Results(context, name)
        self.trackers, folders = self.results.trackers, context["stored"][self.results.dataset_name]
        self._stored = {
            tracker: [
                xr.load_dataset(Path(folders[each]["scores"], f"{PROTOCOL}.nc"), engine="scipy")
                for each in self.results.stored_as(tracker)
            ]
            for tracker in self.trackers
        }
        files = [scores for seeds in self._stored.values() for scores in seeds]
        self.clips = [clip for clip in self.results.clips if all(clip in each["clip"] for each in files)]
        self.skipped = sorted({why for each in files for why in json.loads(each.attrs["skipped"])})
        self.has_ball = any(each.attrs["balls"] for each in files)

    def _seeds(self, tracker: str) -> list[xr.Dataset]:
        return [each.sel(clip=self.clips) for each in self._stored[tracker]]

    def counts(self, tracker: str) -> Counts:
        """By seed and clip."""
        return Counts.stack(map(stored_counts, self._seeds(tracker)))

    def samples(self, tracker: str, measure: str, ball: bool = False) -> np.ndarray:
        """By seed and resample of clips."""
        return np.array([resampled_counts(each, measure, ball) for each in self._seeds(tracker)])

    def estimate(self, tracker: str, measure: str, ball: bool = False) -> Estimate:
        return Estimate.of(self.samples(tracker, measure, ball).mean(axis=0))

    def summary(self) -> pd.DataFrame:
        columns: dict[str, list[Any]] = {
            label: [self.estimate(each, measure) for each in self.trackers]
            for measure, label in MEASURES.items()
        }
        if any(map(self.results.seeds, self.trackers)):
            columns["SD of HOTA over seeds"] = [
                spread(self.samples(each, "hota")[:, 0]) for each in self.trackers
            ]
        if self.has_ball:
            columns["HOTA, with the ball"] = [
                self.estimate(each, "hota", ball=True) for each in self.trackers
            ]
        return pd.DataFrame(columns, pd.Index(self.trackers, name="tracker"))

    def by_clip(self, measure: str) -> pd.DataFrame:
        columns = {each: self.counts(each).measures()[measure].mean(axis=0) for each in self.trackers}
        return pd.DataFrame(columns, pd.Index(self.clips, name="clip"))

    def errors(self) -> pd.DataFrame:
        columns = {label: self.by_clip(measure).sum() for measure, label in ERRORS.items()}
        return pd.DataFrame(columns).rename_axis("tracker")

    def against(self, baseline: str) -> pd.DataFrame:
        """Each other tracker's paired difference from the baseline."""
        others, columns = [each for each in self.trackers if each != baseline], {}
        for measure in COMPARED:
            base = self.samples(baseline, measure).mean(axis=0)
            changes = [Estimate.of(self.samples(each, measure).mean(axis=0) - base) for each in others]
            columns[f"change in {MEASURES[measure]}"] = changes
        return pd.DataFrame(columns, pd.Index(others, name="tracker"))

    def curves(self) -> Figure:
        figure, (axes,) = panels(1, 3.1 + 0.2 * len(self.trackers))
        pooled = {each: Counts(*(part.sum(axis=1) for part in self.counts(each))) for each in self.trackers}
        curves = {tracker: each.by_threshold()["hota"].mean(axis=0) for tracker, each in pooled.items()}
        for tracker, curve in sorted(curves.items(), key=lambda each: -each[1].mean()):
            label = f"{display_name(tracker)} [{curve.mean():.3f}]"
            axes.plot(ALPHAS, curve, label=label, **line(tracker, len(curve)))
        axes.set(xlabel="IoU threshold", ylabel="HOTA", xlim=(0, 1), ylim=(0, 1.02))
        legend_below(axes, 1)
        return figure


def show_many_targets(page: Page) -> list[str]:
    """Shows and records each benchmark that has the protocol, and returns a sentence on each."""
    text, outcomes = page.prose("many_targets"), []
    for key in (key for key, each in page.context["benchmarks"].items() if PROTOCOL in each["protocols"]):
        many, label = ManyTargets(page.context, key), f"{key}_{PROTOCOL}"
        dataset, (baseline, *others) = many.results.dataset_name, many.trackers
        given = [each for each in many.trackers if "results" not in many.results.variants[each]]
        is_resampled = len(many.clips) >= MIN_CLUSTERS
        page.table(many.summary(), label, text.summary(dataset, many, given, is_resampled))
        page.figure(many.curves(), label, f"HOTA on {dataset} at each threshold, and its mean.")
        formats, best = dict.fromkeys(ERRORS.values(), ",.0f"), dict.fromkeys(ERRORS.values(), "lowest")
        page.table(many.errors(), f"{label}_errors", "MOTA's errors, at IoU 0.5.", formats, best)
        by_clip = many.by_clip("hota")
        worst_first = by_clip.loc[by_clip.mean(axis=1).sort_values(kind="stable").index]
        page.table(worst_first, f"{label}_by_clip", "HOTA of each clip, the worst first.", best="highest")
        changes = many.against(baseline)
        if others and is_resampled:
            page.figure(plots.intervals(changes, reference=0), f"{label}_changes", f"Change from {baseline}.")
        if others:
            page.table(changes, f"{label}_changes", f"Change from {baseline}, on the same clips.")
        if key not in page.benchmarks and (timed := many.results.timed):
            page.table(
                many.results.speeds(timed[0]), f"{key}_speed", "One thread each.", {"frames/s": ",.0f"}
            )
        for tracker in many.trackers:
            for measure in MEASURES:
                name = f"{page.context['name']}/{key}/{tracker}/{PROTOCOL}/{measure}"
                page.metric(name, many.estimate(tracker, measure))
        outcomes.append(text.outcome(dataset, many.summary()["HOTA"]))
    return outcomes
