"""Frames with the trackers' boxes on them."""

from collections.abc import Sequence

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from numpy.typing import ArrayLike

from touchline.core.boxes import as_box
from touchline.core.errors import InputError
from touchline.study.report.results import Results
from touchline.study.report.style import TRUTH, WIDTH, colour


def show_frame(axes: Axes, frame: np.ndarray, title: str = "") -> None:
    """A BGR frame, placed so that pixel i covers [i, i + 1) as in a box."""
    height, width = frame.shape[:2]
    axes.imshow(frame[..., ::-1], extent=(0, width, height, 0))
    axes.set(title=title, xlim=(0, width), ylim=(height, 0))
    axes.set_axis_off()


def draw_box(axes: Axes, box: ArrayLike, label: str, edge: str | None = None, dashed: bool = False) -> None:
    """In the colour of the tracker called `label`, unless `edge` gives another."""
    x, y, w, h = as_box(box)
    style = "--" if dashed else "-"
    axes.add_patch(
        Rectangle((x, y), w, h, fill=False, ec=edge or colour(label), lw=1.6, ls=style, label=label)
    )


def strip(
    results: Results, clip: str, numbers: Sequence[int], trackers: Sequence[str] | None = None
) -> Figure:
    """The clip's first target at these frames of its run, counted from 1."""
    labelled = results.clip(clip)
    target, frames = labelled.targets[0], labelled.open()
    if not all(1 <= number <= len(target) for number in numbers):
        raise InputError(f"{clip} has frames 1 to {len(target)}, so it cannot show {list(numbers)}")
    height = WIDTH / len(numbers) * frames.size[1] / frames.size[0] + 0.7
    figure, grid = plt.subplots(1, len(numbers), figsize=(WIDTH, height), squeeze=False)
    for axes, number in zip(grid[0], numbers, strict=True):
        show_frame(axes, next(frames.read(target.first + number - 1)), f"{clip}, frame {number}")
        draw_box(axes, target.truth[number - 1], "truth", TRUTH, dashed=True)
        for tracker in trackers or results.trackers:
            draw_box(axes, results.runs(tracker, clip, "ope")[0].boxes[number - 1], tracker)
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=6, facecolor="0.8")
    return figure
