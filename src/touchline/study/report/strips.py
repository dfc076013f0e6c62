"""Frames with the trackers' boxes on them."""

import textwrap
from collections.abc import Sequence
from typing import Any

import cv2
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.patheffects import withStroke
from numpy.typing import ArrayLike

from touchline.core.boxes import as_box, centres, has_area
from touchline.core.errors import InputError
from touchline.study.report.naming import display_name
from touchline.study.report.panels import legend_below, panels
from touchline.study.report.results import Results
from touchline.study.report.style import PANEL, TITLE_LINE, TRUTH, line

MOMENTS = (0.25, 0.5, 0.75, 1)  # of a run
CORNERS = np.array([[0, 1, 1, 0, 0], [0, 0, 1, 1, 0]])
TILE = 160  # px
REPORTED = "#ff2bd6"  # A tracker's own colour may be that of the grass.


def show_frame(axes: Axes, frame: np.ndarray, title: str = "") -> None:
    """A BGR frame, placed so that pixel i covers [i, i + 1) as in a box."""
    height, width = frame.shape[:2]
    axes.imshow(frame[..., ::-1], extent=(0, width, height, 0))
    axes.set(title=title, xlim=(0, width), ylim=(height, 0))
    axes.set_axis_off()


def draw_box(axes: Axes, box: ArrayLike, label: str, edge: str | None = None, dashed: bool = False) -> None:
    """In the look of the tracker called `label`, with its marker on a corner, unless `edge` gives a colour."""
    x, y, w, h = as_box(box)
    look: dict[str, Any] = {"color": edge, "linestyle": "--" if dashed else "-"} if edge else line(label)
    look |= {"markevery": [len(axes.lines) % 4], "linewidth": 1.6, "scalex": False, "scaley": False}
    # In grey, any colour may equal the picture's.
    rim = withStroke(linewidth=2.3, foreground="black" if edge else "white")
    axes.plot(x + w * CORNERS[0], y + h * CORNERS[1], label=label, path_effects=[rim], **look)


def strip(
    results: Results, clip: str, numbers: Sequence[int], trackers: Sequence[str] | None = None
) -> Figure:
    """The clip's first target at these frames of its run, counted from 1."""
    labelled = results.clip(clip)
    target, frames = labelled.targets[0], labelled.open()
    if not all(1 <= number <= len(target) for number in numbers):
        raise InputError(f"{clip} has frames 1 to {len(target)}, so it cannot show {list(numbers)}")
    figure, grid = panels(len(numbers), PANEL * frames.size[1] / frames.size[0] + 0.8)
    for axes, number in zip(grid, numbers, strict=True):
        show_frame(axes, next(frames.read(target.first + number - 1)), f"{clip}, frame {number}")
        draw_box(axes, target.truth[number - 1], "truth", TRUTH, dashed=True)
        for tracker in trackers or results.trackers:
            draw_box(axes, results.runs(tracker, clip, "ope")[0].boxes[number - 1], tracker)
        legend_below(axes, 4, frameon=True, facecolor="0.8")
    return figure


def close_ups(results: Results, trackers: Sequence[str] | None = None) -> tuple[Figure, str]:
    """A panel for each tracker on the target where their scores differ most, and its caption."""
    trackers = trackers or results.trackers
    scores = results.by_target("accuracy" if results.protocols[0] == "reset" else "auc")[
        list(trackers)
    ].dropna()
    name = scores.std(axis=1, ddof=0).idxmax()
    clip = results.clip(results.of(trackers[0])["clip"].sel(target=name).item())
    target = next(each for each in clip.targets if each.name == name)
    runs = [next(run for run in results.runs(each, clip.name) if run.target == name) for each in trackers]
    labelled = np.flatnonzero(target.valid & (np.arange(len(target)) >= runs[0].row))
    rows = np.quantile(labelled, MOMENTS, method="nearest")
    footage = clip.open()
    frames = [next(footage.read(target.first + row)) for row in rows]
    figure, grid = panels(len(trackers), PANEL / len(rows) + 0.35)
    for axes, tracker, run in zip(grid, trackers, runs, strict=True):
        tiles = [
            _tile(frame, target.truth[row], run.boxes[row - run.row])
            for frame, row in zip(frames, rows, strict=True)
        ]
        show_frame(axes, np.hstack(tiles), textwrap.fill(display_name(tracker), TITLE_LINE))
    return figure, (
        f"Each tracker on {name}, where their scores differ most, in frames {', '.join(map(str, rows + 1))} of the "
        "run. Its box is thick and pink, the true one thin and white; a view widens to hold both."
    )


def _tile(frame: np.ndarray, truth: np.ndarray, box: np.ndarray) -> np.ndarray:
    boxes = np.array([truth, box] if has_area(box) else [truth])
    low = boxes[:, :2].min(axis=0)
    both = np.array([*low, *((boxes[:, :2] + boxes[:, 2:]).max(axis=0) - low)])
    zoom = TILE / min(1.5 * both[2:].max(), 1.5 * max(frame.shape))
    shift = TILE / 2 - zoom * centres(both)
    tile = cv2.warpAffine(
        frame, np.column_stack([zoom * np.eye(2), shift]), (TILE, TILE), borderValue=(128,) * 3
    )
    for each, edge, thickness in reversed(list(zip(boxes, (TRUTH, REPORTED), (1, 2), strict=False))):
        corners = np.clip(np.array([each[:2], each[:2] + each[2:]]) * zoom + shift, -TILE, 2 * TILE)
        start, end = corners.round().astype(int).tolist()
        if edge == REPORTED:  # In grey, pink is as light as grass.
            cv2.rectangle(tile, start, end, (0, 0, 0), thickness + 2)
        cv2.rectangle(tile, start, end, [255 * part for part in to_rgb(edge)[::-1]], thickness)
    return cv2.copyMakeBorder(tile, 0, 0, 2, 2, cv2.BORDER_CONSTANT, value=(255,) * 3)
