"""Figures stay readable: without colour, with many trackers, and with long labels."""

from itertools import combinations

import numpy as np
import pytest
from matplotlib.colors import to_rgb
from matplotlib.ticker import LogLocator, NullFormatter
from vision import VISIONS, lab

from touchline.study.report.panels import legend_below, panels, save
from touchline.study.report.style import LOOKS, apply_style, line

DOZEN = ["kcf", "general", *(f"theirs-{number}" for number in range(10))]


@pytest.mark.parametrize("vision", VISIONS)
@pytest.mark.parametrize("trackers", [list(LOOKS), DOZEN], ids=["ours", "theirs"])
def test_any_two_trackers_differ_in_marker_and_in_what_is_seen_of_their_lines(trackers, vision):
    apply_style(trackers)
    looks = [line(tracker) for tracker in trackers]
    *seen, paper = lab([[*(to_rgb(look["color"]) for look in looks), (1, 1, 1)]], vision)[0]
    assert len({(look["marker"], look["markerfacecolor"] == "white") for look in looks}) == len(trackers)
    assert min(np.linalg.norm(ink - paper) for ink in seen) > 20
    for (one, ink), (other, other_ink) in combinations(zip(looks, seen, strict=True), 2):
        apart = np.linalg.norm(ink - other_ink)
        if vision != "grey":
            assert apart > 18
        elif one["linestyle"] == other["linestyle"]:
            assert apart > 7


def test_many_more_trackers_than_colours_still_differ_without_them():
    apply_style(trackers := [f"t{number}" for number in range(60)])
    looks = map(line, trackers)
    assert len({(each["marker"], each["markeredgewidth"], each["linestyle"]) for each in looks}) == 60


def test_a_tracker_keeps_its_look_from_page_to_page():
    apply_style(["mine", "kcf"])
    first = line("mine"), line("kcf")
    apply_style(["kcf", "mine", "sa"])
    assert (line("mine"), line("kcf")) == first


@pytest.mark.parametrize("kind", ["log", "linear", "names"])
def test_tick_labels_never_touch_and_a_legend_fits_its_panel(kind, tmp_path):
    apply_style()
    figure, (axes,) = panels(1, 4)
    for number in range(4):
        axes.plot([], [], label=f"a tracker with a long name {number}")
    legend_below(axes, 4)
    if kind == "names":
        axes.set_xticks(range(8), [f"a long name {number}" for number in range(8)])
    else:
        axes.set(xscale=kind, xlim=(900_000, 60_000_000))
        axes.xaxis.set(major_formatter="{x:,.0f}", minor_formatter=NullFormatter())
    if kind == "log":
        axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    save(figure, tmp_path / "plot.png")
    figure.draw_without_rendering()
    low, high = axes.get_xlim()
    labels = [label for label in axes.get_xticklabels() if low <= label.get_position()[0] <= high]
    boxes = [label.get_window_extent().padded(1) for label in labels]
    assert len(boxes) >= (8 if kind == "names" else 2)
    assert all(box.count_overlaps(boxes) == 1 for box in boxes)
    assert figure.subfigs[0].legends[0].get_window_extent().width < figure.bbox.width
