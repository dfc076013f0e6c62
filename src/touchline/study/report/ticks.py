"""Keeps the labels of an axis from touching."""

from itertools import pairwise

import numpy as np
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.ticker import AutoLocator, FixedLocator, LogLocator, MaxNLocator, NullFormatter

GAP = {"x": 4, "y": 0}  # points; a line of text brings its own leading


def separate_ticks(figure: Figure) -> bool:
    """Of a figure that has been drawn. A scale loses ticks, and names are turned. Says whether any changed."""
    changed = False
    for axes in (each for each in figure.axes if each.axison and each.name == "rectilinear"):
        for axis in (axes.xaxis, axes.yaxis):
            if not is_crowded(axis):
                continue
            changed = True
            if isinstance(axis.get_major_locator(), AutoLocator | MaxNLocator | LogLocator):
                _thin(axis)
            elif axis is axes.xaxis:
                axis.set_tick_params(labelrotation=90)
    return changed


def is_crowded(axis: Axis) -> bool:
    name = axis.axis_name  # type: ignore[attr-defined]
    labels = [label for label in _labels(axis) if label.get_rotation() % 90 == 0]
    spans = sorted(tuple(getattr(label.get_window_extent(), f"interval{name}")) for label in labels)
    gap = GAP[name] * axis.axes.figure.dpi / 72 * (not any(label.get_rotation() for label in labels))
    return any(start - end < gap for (_, end), (start, _) in pairwise(spans))


def _labels(axis: Axis) -> list[Text]:
    """Those of one side that are drawn."""
    places = np.concatenate([axis.get_majorticklocs(), axis.get_minorticklocs()])
    axis.get_ticklabels(which="both")  # brings their texts up to date
    ticks = [*axis.get_major_ticks(), *axis.get_minor_ticks()]
    labels = [
        tick.label1 if tick.label1.get_visible() else tick.label2
        for tick, is_shown in zip(ticks, _in_view(axis, places), strict=True)
        if is_shown
    ]
    return [label for label in labels if label.get_visible() and label.get_text()]


def _in_view(axis: Axis, places: np.ndarray) -> np.ndarray:
    low, high = sorted(axis.get_view_interval())
    return ((places >= low) & (places <= high)) | np.isclose(places, low) | np.isclose(places, high)


def _thin(axis: Axis) -> None:
    axis.set_minor_formatter(NullFormatter())
    places = np.asarray(axis.get_majorticklocs())
    places = places[_in_view(axis, places)]
    choices = [places[::step] for step in range(1, len(places) + 1)]
    if (
        axis.get_scale() == "log"
        and (is_decade := np.isclose(10 ** np.log10(places).round(), places)).sum() > 1
    ):
        choices.insert(1, places[is_decade])
    for kept in choices:
        axis.set_major_locator(FixedLocator(kept.tolist()))
        if not is_crowded(axis):
            break
