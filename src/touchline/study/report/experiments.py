"""What lies behind the row of a tracker with seeds or a grid."""

from collections.abc import Sequence
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from touchline.benchmark import many
from touchline.core.statistics import Estimate
from touchline.study.jobs.grids import LOWER_IS_BETTER
from touchline.study.report.page import Page
from touchline.study.report.panels import panels
from touchline.study.report.results import Results, spread
from touchline.study.report.style import LABELS


def show_seeds(page: Page, results: Results, name: str, measures: Sequence[str], protocol: str) -> None:
    """A table of how the measures vary with the seed, if any tracker has seeds."""
    rows = {}
    for tracker, measure in product(filter(results.seeds, results.trackers), measures):
        values = results.by_seed(tracker, measure, protocol)
        rows[tracker, LABELS[measure]] = {
            "seeds": len(values),
            "mean": values.mean(),
            "SD": spread(values),
            "lowest": values.min(),
            "highest": values.max(),
        }
    if rows:
        table = pd.DataFrame.from_dict(rows, orient="index").rename_axis(["tracker", "measure"])
        page.table(table, name, "Each seed's score on the whole dataset. Other tables give their mean.")


def show_grids(page: Page) -> None:
    """For each tracker of the page that has a grid: a heat map and a table of its points, and the choice."""
    # page.benchmarks lacks those that have only the protocol mot.
    benchmarks = [Results(page.context, name) for name in page.context["benchmarks"]]
    found = {tracker: each for each in benchmarks for tracker in each.choices}
    for tracker, results in found.items():
        design, choice = results.variants[tracker], results.choices[tracker]
        label, points = (LABELS | many.MEASURES)[choice["measure"]], choice["points"]
        scores = [Estimate(*np.array(point["score"], float)) for point in points]
        values = points[choice["best"]]["values"]
        caption = (
            f"{label} of each point of `{tracker}`'s grid on {design['choose_on']}. The best has "
            f"{_settings(values)}, and only it is reported on other data."
        )
        figure = heat_map(design["grid"], [score.value for score in scores], choice["best"], label)
        page.figure(figure, f"grid_{tracker}", caption)
        table = pd.DataFrame([{key: str(value) for key, value in each["values"].items()} for each in points])
        table = table.set_index(list(values)).assign(**{label: scores})
        if "seeds" in design:
            table["SD over seeds"] = [spread(point["by_seed"]) for point in points]
        better = "lowest" if choice["measure"] in LOWER_IS_BETTER else "highest"
        page.table(table, f"grid_{tracker}", "The same points as numbers.", best={label: better})
        for key, value in values.items():
            page.metric(f"{page.context['name']}/chosen/{tracker}/{key}", value)


def heat_map(grid: dict[str, list[Any]], scores: Sequence[float], best: int, label: str) -> Figure:
    """The last setting runs across and the one before it down. Any others get a panel for each combination."""
    *outer, down, across = [""] * (2 - len(grid)) + list(grid)
    rows, columns = grid.get(down, [""]), grid[across]
    cells = np.reshape(scores, (-1, len(rows), len(columns)))
    low, high = np.nanmin(cells), np.nanmax(cells)
    figure, each_axes = panels(len(cells), 1.3 + 0.45 * len(rows))
    for axes, panel, fixed in zip(each_axes, cells, product(*map(grid.__getitem__, outer)), strict=True):
        # A mesh, because Page.figure takes any image for footage.
        mesh = axes.pcolormesh(np.ma.masked_invalid(panel), cmap="cividis", vmin=low, vmax=high)
        for (row, column), score in np.ndenumerate(panel):
            ink = "white" if mesh.norm(score) < 0.5 else "black"
            size = min(10, 50 / len(columns))  # points
            axes.text(column + 0.5, row + 0.5, f"{score:.3f}", ha="center", va="center", color=ink, size=size)
        axes.set_xticks(np.arange(len(columns)) + 0.5, map(str, columns))
        axes.set_yticks(np.arange(len(rows)) + 0.5, map(str, rows))
        title = ", ".join(filter(None, [label, _settings(dict(zip(outer, fixed, strict=True)))]))
        axes.set(title=title, xlabel=across, ylabel=down, ylim=(len(rows), 0))
        axes.grid(False)
    at, row, column = map(int, np.unravel_index(best, cells.shape))
    for edge, width in (("black", 4), ("white", 1.5)):  # One of them shows on any colour.
        each_axes[at].add_patch(
            Rectangle((column, row), 1, 1, fill=False, ec=edge, lw=width, clip_on=False, zorder=3)
        )
    return figure


def _settings(values: dict[str, Any]) -> str:
    return ", ".join(f"{key} = {value}" for key, value in values.items())
