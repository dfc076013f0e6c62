"""The plots that several notebooks share."""

import textwrap
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter

from touchline.study.report.labels import label_points
from touchline.study.report.naming import dataset_name, display_name
from touchline.study.report.panels import legend_below, panels
from touchline.study.report.results import Results
from touchline.study.report.style import LABELS, TITLE_LINE, colour, line

SHARE = "share of frames"
# By the measure in its legend: a plot's title, the scores along y and x, and their labels.
CURVES = {
    "precision": ("Precision", "precision_curve", "distance", SHARE, "centre error threshold (px)"),
    "norm_precision": (
        "Normalised precision",
        "norm_precision_curve",
        "relative",
        SHARE,
        "normalised error threshold",
    ),
    "auc": ("Success", "success_curve", "overlap", SHARE, "IoU threshold"),
    "ao": ("Success", "success_curve", "overlap", SHARE, "IoU threshold"),
    "f_score": ("Long-term", "tracking_precision_curve", "tracking_recall_curve", "precision", "recall"),
}
NAME_LENGTH = 16  # characters; two names of this length and their scores fit across a panel


def curves(results: Results, protocols: Sequence[str] | None = None) -> Figure:
    """The benchmark's plots, such as precision and success, for each protocol, with the score in the legend."""
    protocols = protocols or [protocol for protocol in results.protocols if protocol != "reset"]
    columns = 2 if max(len(display_name(each)) for each in results.trackers) <= NAME_LENGTH else 1
    where = f" on {dataset}" if (dataset := dataset_name(results.dataset_name)) else ""
    shown = [(protocol, m) for protocol in protocols for m in CURVES if m in results.rules.measures]
    figure, grid = panels(len(shown), 3.1 + 0.2 * len(results.trackers) / columns)
    for axes, (protocol, measure) in zip(grid, shown, strict=True):
        title, y, x, ylabel, xlabel = CURVES[measure]
        scores = {tracker: results.estimate(tracker, measure, protocol).value for tracker in results.trackers}
        for tracker in sorted(scores, key=scores.__getitem__, reverse=True):
            own, name = results.mean(tracker, protocol), f"{display_name(tracker)} [{scores[tracker]:.3f}]"
            axes.plot(own[x].values, own[y].values, label=name, **line(tracker, own[y].size))
        title = textwrap.fill(f"{title}{where}, {protocol.upper()}", TITLE_LINE)
        axes.set(title=title, xlabel=xlabel, ylabel=ylabel, ylim=(0, 1.02))
        axes.margins(x=0)
        legend_below(axes, columns)
    return figure


def intervals(table: pd.DataFrame, reference: float | None = None) -> Figure:
    """A table of estimates as dots with their intervals: a panel for each column, a line for each tracker."""
    names = [textwrap.fill(display_name(str(name)), NAME_LENGTH + 6) for name in table.index]
    lines = max(name.count("\n") + 1 for name in names)
    figure, grid = panels(len(table.columns), 0.8 + (0.12 + 0.12 * lines) * len(table))
    for axes, (name, estimates) in zip(grid, table.items(), strict=True):
        for row, (tracker, (value, low, high)) in enumerate(estimates.items()):
            axes.plot([low, high], [row, row], color=colour(str(tracker)), linewidth=2)
            axes.plot(value, row, "o", color=colour(str(tracker)))
        axes.locator_params(axis="x", nbins=3)
        if reference is not None:
            axes.axvline(reference, color="0.3", linewidth=1)
        axes.set(xlabel=name, yticks=range(len(table)), yticklabels=names, ylim=(len(table) - 0.5, -0.5))
        axes.tick_params(axis="y", labelsize="small")
    return figure


def accuracy_against_speed(results: Results | Mapping[str, Results], measure: str = "auc") -> Figure:
    """Each timed tracker as a labelled point, with the measure's interval. Several benchmarks go by their titles."""
    titled = results if isinstance(results, Mapping) else {"": results}
    figure, grid = panels(len(titled), 3 + 0.15 * max(len(each.timed) for each in titled.values()))
    points = [_speed_panel(axes, *each, measure) for axes, each in zip(grid, titled.items(), strict=True)]
    speeds, scores = ([axes.viewLim.get_points()[:, axis] for axes in grid] for axis in (0, 1))
    slowest, fastest = np.min(speeds), np.max(speeds)
    for axes in grid:
        axes.set(xlim=(slowest, fastest), ylim=(np.min(scores), np.max(scores)))
        axes.xaxis.set_major_locator(LogLocator(subs=(1,) if fastest > 100 * slowest else (1, 2, 5)))
    for axes, own in zip(grid, points, strict=True):
        label_points(axes, own)
    return figure


def _speed_panel(axes: Axes, title: str, results: Results, measure: str) -> dict[str, tuple[float, float]]:
    points = {}
    for tracker in results.timed:
        speed, (value, low, high) = results.fps(tracker).value, results.estimate(tracker, measure)
        axes.plot([speed, speed], [low, high], color=colour(tracker), alpha=0.25)
        axes.plot(
            speed, value, "s" if tracker.startswith("opencv-") else "o", color=colour(tracker), markersize=6
        )
        points[tracker] = speed, value
    axes.set(xscale="log", xlabel="frames/s on one thread, decoding excluded", ylabel=LABELS[measure])
    axes.margins(x=0.15)
    axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,g}"))
    axes.xaxis.set_minor_formatter(NullFormatter())
    axes.set_title(title)
    return points
