"""Looks inside `player-aware` during one run, and draws the moment when its two trackers disagree."""

from typing import NamedTuple, cast

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from touchline.core.boxes import Box, around, centres, iou
from touchline.datasets.clip import Clip, Target
from touchline.study.report.naming import display_name
from touchline.study.report.panels import legend_below, panels
from touchline.study.report.results import Results
from touchline.study.report.strips import draw_box, show_frame
from touchline.study.report.style import PANEL, TRUTH, line
from touchline.trackers.player_aware.body_part import Finding
from touchline.trackers.player_aware.grid import FrameGrid
from touchline.trackers.player_aware.tracker import PlayerAware, agreement

PARTS = {"whole body": "#ffb000", "upper body": "#2060ff"}  # light and dark
SIDE = 2.0  # of a panel, × the player's height
APART = 6  # frames between panels


class Step(NamedTuple):
    row: int  # of the target's truth
    findings: list[Finding]
    leader: int | None
    overlap: float  # IoU of the reported box with the truth
    occluded: bool


def trace(results: Results, tracker: str, clip: Clip, target: Target) -> list[Step]:
    """Run the tracker again over one target, keeping both parts' evidence."""
    inside = cast(PlayerAware, results.create(tracker))
    frames = clip.open().read(target.first, target.first + len(target))
    inside.init(next(frames), target.truth[0])
    steps = []
    for row, frame in enumerate(frames, start=1):
        box = inside.update(frame)
        overlap, occluded = (
            float(iou(box, target.truth[row])),
            "occluded" in target.tags and target.tags["occluded"][row],
        )
        steps.append(Step(row, inside.findings, inside.leader, overlap, bool(occluded)))
        if inside.ended:
            break
    return steps


def moment(steps: list[Step]) -> Step:
    """The first correction during an occlusion, or else at all, or else the frame of least agreement."""
    corrections = [step for step in steps if step.leader is not None]
    corrections = [step for step in corrections if step.occluded] or corrections
    return corrections[0] if corrections else min(steps, key=lambda step: agreement(step.findings))


def evidence(step: Step) -> pd.DataFrame:
    """What each part's tracker is judged on."""
    rows = [
        (finding.similarity, finding.peak, finding.moved, "yes" if part == step.leader else "no")
        for part, finding in enumerate(step.findings)
    ]
    columns = ["main-colour similarity", "peak / usual peak", "px moved", "corrects the other"]
    return pd.DataFrame(rows, pd.Index(list(PARTS), name="tracker"), columns)


def frames_and_maps(clip: Clip, target: Target, steps: list[Step]) -> Figure:
    """Frames before, at and after the moment, above the maps that each tracker made at it."""
    chosen = moment(steps)
    figure, pairs = panels(4, 2.9, ncols=2)
    pictures, maps = np.ravel(pairs[:2]), pairs[2:]
    rows = np.clip(chosen.row + APART * np.arange(-1, 3), 1, len(steps))
    for axes, row in zip(pictures, rows, strict=True):
        title = f"frame {row + 1}" + ("" if steps[row - 1].leader is None else ": correction")
        show_frame(axes, next(clip.open().read(target.first + row)), title)
        _boxes(axes, steps[row - 1], target)
    for (likelihood, response), part, finding in zip(maps, PARTS, chosen.findings, strict=True):
        _show_map(likelihood, finding.likelihood, f"{part}: likelihood", "gray")
        _show_map(response, finding.response, f"{part}: response", "magma")
        _boxes(likelihood, chosen, target)
        _boxes(response, chosen, target)
    for axes, _ in pairs:
        legend_below(axes, 3, frameon=True, facecolor="0.8")
    return figure


def _show_map(axes: Axes, view: FrameGrid, title: str, colours: str) -> None:
    height, width = np.array(view.values.shape) / view.zoom
    axes.imshow(
        view.values, colours, vmin=0, vmax=1, extent=(view.x, view.x + width, view.y + height, view.y)
    )
    axes.set(title=title, facecolor="0.5", xticks=[], yticks=[])


def _boxes(axes: Axes, step: Step, target: Target) -> None:
    truth: Box = target.truth[step.row]
    draw_box(axes, truth, "truth", TRUTH, dashed=True)
    for (part, edge), finding in zip(PARTS.items(), step.findings, strict=True):
        draw_box(axes, finding.box, part, edge)
    across, down = centres(truth)
    x, y, side, _ = around(across, down, SIDE * truth[3], SIDE * truth[3])
    axes.set(xlim=(x, x + side), ylim=(y + side, y))


def timeline(steps: list[Step], threshold: float, without: np.ndarray, names: tuple[str, str]) -> Figure:
    """Agreement and accuracy by frame. `without` is the IoU by row of a tracker with no upper body."""
    figure, (top, bottom) = plt.subplots(2, figsize=(PANEL, 5.2), sharex=True)
    numbers = [step.row + 1 for step in steps]
    top.plot(numbers, [agreement(step.findings) for step in steps], color="0.2")
    top.axhline(threshold, color="0.5", linestyle=":", label="stable above")
    for index, (part, edge) in enumerate(PARTS.items()):
        led = [step for step in steps if step.leader == index]
        agreements = [agreement(step.findings) for step in led]
        top.plot(
            [step.row + 1 for step in led], agreements, "o^"[index], color=edge, label=f"{part} corrects"
        )
    bottom.plot(
        numbers, [step.overlap for step in steps], label=display_name(names[0]), **line(names[0], len(steps))
    )
    bottom.plot(
        np.arange(len(without)) + 1, without, label=display_name(names[1]), **line(names[1], len(without))
    )
    for axes, label in ((top, "IoU of the two trackers"), (bottom, "IoU with the truth")):
        axes.set(ylabel=label, ylim=(-0.05, 1.05))
        axes.legend(loc="lower left", bbox_to_anchor=(0, 1), fontsize="small", frameon=False, borderaxespad=0)
    bottom.set(xlabel="frame of the run")
    return figure
