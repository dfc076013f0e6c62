"""Where trackers fail: their worst sequences, as a table and frame by frame."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from touchline.benchmark.curves import LOST_BELOW, frame_errors
from touchline.benchmark.runs import FAILED, SKIPPED, Run
from touchline.datasets.clip import Target
from touchline.study.report.page import Page
from touchline.study.report.panels import legend_below, panels
from touchline.study.report.results import Results
from touchline.study.report.style import colour, line


class Course(NamedTuple):
    """A run frame by frame. Frames count from 1 in the clip; one without a true box has no overlap."""

    frames: np.ndarray
    overlap: np.ndarray
    confidence: np.ndarray
    lost: np.ndarray

    @classmethod
    def of(cls, target: Target, run: Run) -> "Course":
        rows, errors = np.arange(run.row, len(target)), frame_errors(target, [run])
        overlap, waiting = np.full(len(rows), np.nan), run.states == SKIPPED
        overlap[errors.rows - run.row] = errors.overlap
        overlap[waiting | ~target.valid[rows]] = np.nan
        lost = (overlap < LOST_BELOW) | (run.states == FAILED)
        return cls(target.first + rows + 1, overlap, np.where(waiting, np.nan, run.confidence), lost)

    @property
    def mean_overlap(self) -> float:
        return float(pd.Series(self.overlap).mean())

    def row(self) -> dict[str, object]:
        first = int(self.lost.argmax()) if self.lost.any() else None
        return {
            "mean IoU": self.mean_overlap,
            "frames": f"{self.frames[0]}–{self.frames[-1]}",
            "first lost frame": "never" if first is None else int(self.frames[first]),
            "confidence there": np.nan if first is None else float(self.confidence[first]),
            "lost frames": int(self.lost.sum()),
        }


def show_failures(
    page: Page,
    results: Results,
    name: str = "failures",
    trackers: Sequence[str] | None = None,
    protocol: str | None = None,
    count: int = 4,
) -> None:
    """A table of each tracker's `count` worst sequences, and a figure of that many of them over time."""
    trackers, protocol = trackers or results.trackers, protocol or results.protocols[0]
    if results.withheld:
        page.say("The labels are withheld, so failures cannot be found.")
        return
    worst = {tracker: worst_targets(results, tracker, protocol)[:count] for tracker in trackers}
    rows = {
        (tracker, target): course(results, tracker, target, protocol).row()
        for tracker in trackers
        for target in worst[tracker]
    }
    table = pd.DataFrame.from_dict(rows, orient="index").rename_axis(["tracker", "sequence"])
    order = "most failures" if protocol == "reset" else "lowest AUC"
    page.table(
        table,
        name,
        f"Each tracker's worst sequences under {protocol.upper()}, by {order}. A frame is lost if its IoU is below "
        f"{LOST_BELOW:g}. Of several starts or seeds, the run with the lowest mean IoU is given.",
        best="none",
    )
    # Every tracker's worst comes before anybody's second worst.
    by_rank = (target for rank in zip(*worst.values(), strict=True) for target in rank)
    drawn = list(dict.fromkeys(by_rank))[:count]
    page.figure(
        over_time({target: {t: course(results, t, target, protocol) for t in trackers} for target in drawn}),
        name,
        "Overlap and confidence in the worst sequences. A ring marks the first lost frame, and a gap frames "
        "without a true box or before a restart. Published boxes may have no confidence.",
    )


def worst_targets(results: Results, tracker: str, protocol: str) -> list[str]:
    """All of them, the worst first."""
    scores = results.of(tracker, protocol)
    if protocol != "reset":
        return list(scores["auc"].to_series().sort_values(kind="stable").index)
    table = scores[["failures", "accuracy"]].to_dataframe()
    return list(table.sort_values(["failures", "accuracy"], ascending=[False, True]).index)


def course(results: Results, tracker: str, target: str, protocol: str) -> Course:
    """Of the tracker's worst run on the target."""
    clip = results.of(tracker, protocol)["clip"].sel(target=target).item()
    (labels,) = (each for each in results.clip(clip).targets if each.name == target)
    courses = (
        Course.of(labels, run) for run in results.runs(tracker, clip, protocol) if run.target == target
    )
    return min(courses, key=lambda each: each.mean_overlap)


def over_time(courses: dict[str, dict[str, Course]]) -> Figure:
    """By target and tracker. Each target gets a panel, with the confidence under the overlap."""
    trackers = len(next(iter(courses.values())))
    options = {"nrows": 2, "sharex": True, "height_ratios": (3, 2)}
    figure, grid = panels(len(courses), 3.1 + 0.1 * trackers, **options)
    for (above, below), (target, by_tracker) in zip(grid, courses.items(), strict=True):
        above.axhline(LOST_BELOW, color="0.5", linewidth=0.8)
        for tracker, each in by_tracker.items():
            style = line(tracker, len(each.frames)) | {"linewidth": 1.1}
            above.plot(each.frames, each.overlap, label=tracker, **style)
            below.plot(each.frames, each.confidence, **style)
            for first in np.flatnonzero(each.lost)[:1]:
                for axes, values in ((above, each.overlap), (below, each.confidence)):
                    axes.plot(
                        each.frames[first],
                        values[first],
                        "o",
                        mec=colour(tracker),
                        mfc="none",
                        ms=10,
                        mew=1.5,
                    )
        above.set(title=target, ylabel="IoU", ylim=(-0.06, 1.06))
        below.set(xlabel="frame", ylabel="confidence", ylim=(-0.09, 1.09))
        below.locator_params(axis="x", integer=True, nbins=6)
        legend_below(above)
    return figure
