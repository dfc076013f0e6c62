"""The plots that several notebooks share."""

from collections.abc import Sequence

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter
from matplotlib.transforms import Bbox

from touchline.study.report.results import Results
from touchline.study.report.style import LABELS, WIDTH, colour

CURVES = (
    ("precision_curve", "distance", "precision", "centre error threshold (px)", "lower right"),
    ("success_curve", "overlap", "auc", "IoU threshold", "lower left"),
)
LEGEND_INSIDE = 4  # trackers; a longer legend would cover the curves
LABEL_OFFSETS = [
    (side * dx, dy) for dx, dy in ((7, 0), (5, 9), (5, -9), (12, 19), (12, -19), (20, 30)) for side in (1, -1)
]


def curves(results: Results, protocols: Sequence[str] | None = None) -> Figure:
    """Precision and success plots, a row for each protocol, with the score in the legend."""
    protocols = protocols or [protocol for protocol in results.protocols if protocol != "reset"]
    is_crowded = len(results.trackers) > LEGEND_INSIDE
    height = 3.5 + 0.1 * len(results.trackers) if is_crowded else 3.1
    figure, grid = plt.subplots(len(protocols), 2, figsize=(WIDTH, height * len(protocols)), squeeze=False)
    for protocol, row in zip(protocols, grid, strict=True):
        means = results.scores(protocol).mean("target")
        for axes, (curve, threshold, measure, label, corner) in zip(row, CURVES, strict=True):
            for tracker in means[measure].to_series().sort_values(ascending=False).index:
                own = means.sel(tracker=tracker)
                name = f"{tracker} [{float(own[measure]):.3f}]"
                sns.lineplot(
                    x=own[threshold].values, y=own[curve].values, label=name, color=colour(tracker), ax=axes
                )
            title = f"{curve.partition('_')[0].capitalize()}, {protocol.upper()}"
            axes.set(title=title, xlabel=label, ylabel="share of frames", ylim=(0, 1.02))
            axes.margins(x=0)
            below = {"loc": "upper center", "bbox_to_anchor": (0.5, -0.2), "ncols": 2, "frameon": False}
            axes.legend(fontsize="small", **(below if is_crowded else {"loc": corner}))
    return figure


def intervals(table: pd.DataFrame, reference: float | None = None) -> Figure:
    """A table of estimates as dots with their intervals: a panel for each column, a line for each tracker."""
    size = WIDTH, 0.9 + 0.3 * len(table)
    figure, grid = plt.subplots(1, len(table.columns), figsize=size, sharey=True, squeeze=False)
    for axes, (name, estimates) in zip(grid[0], table.items(), strict=True):
        for line, (tracker, (value, low, high)) in enumerate(estimates.items()):
            axes.plot([low, high], [line, line], color=colour(str(tracker)), linewidth=2)
            axes.plot(value, line, "o", color=colour(str(tracker)))
        axes.locator_params(axis="x", nbins=5)
        if reference is not None:
            axes.axvline(reference, color="0.3", linewidth=1)
        axes.set(
            xlabel=name, yticks=range(len(table)), yticklabels=table.index, ylim=(len(table) - 0.5, -0.5)
        )
    return figure


def accuracy_against_speed(results: Results, measure: str = "auc", axes: Axes | None = None) -> Figure:
    """Each timed tracker as a labelled point, with the measure's interval."""
    axes = axes or plt.subplots(figsize=(WIDTH, 4.6))[1]
    points = {}
    for tracker in results.timed:
        speed, (value, low, high) = results.fps(tracker).value, results.estimate(tracker, measure)
        axes.plot([speed, speed], [low, high], color=colour(tracker), alpha=0.3)
        axes.plot(
            speed, value, "s" if tracker.startswith("opencv-") else "o", color=colour(tracker), markersize=8
        )
        points[tracker] = speed, value
    axes.set(xscale="log", xlabel="frames/s on one thread, decoding excluded", ylabel=LABELS[measure])
    axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,g}"))
    axes.xaxis.set_minor_formatter(NullFormatter())
    axes.margins(x=0.12)
    label_points(axes, points)
    return plt.gcf()


def label_points(axes: Axes, points: dict[str, tuple[float, float]]) -> None:
    """Put each name at the first nearby spot that covers no point or earlier name."""
    axes.figure.canvas.draw()
    dots = axes.transData.transform(np.reshape(list(points.values()), (-1, 2)))
    taken: list[Bbox] = []
    for name, point in points.items():
        for offset in LABEL_OFFSETS:
            side = "left" if offset[0] > 0 else "right"
            text = axes.annotate(
                name, point, offset, textcoords="offset points", ha=side, va="center", size="small"
            )
            extent = text.get_window_extent().padded(2)
            is_clear = not extent.count_overlaps(taken) and not extent.padded(3).count_contains(dots)
            if (is_clear and axes.bbox.count_contains(extent.corners()) == 4) or offset == LABEL_OFFSETS[-1]:
                break
            text.remove()
        taken.append(extent)
