"""Looks inside `blur-kcf`: the gate's reading of every frame, and the response maps behind them."""

import csv
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from touchline.core.errors import InputError
from touchline.core.files import atomic
from touchline.datasets.clip import Clip, Target
from touchline.datasets.layouts import Dataset, load_clips
from touchline.trackers.kcf.blur_kcf import BlurKcf
from touchline.trackers.kcf.confidence import Reading
from touchline.trackers.registry import load


def write_trace(*, dataset: Dataset, variant: dict[str, Any], trace: Path) -> None:
    """A row for each frame after the first of each target's one-pass run. Frames count from 1."""
    with atomic(trace) as temporary, temporary.open("w", encoding="utf-8", newline="") as file:
        table = csv.writer(file)
        table.writerow(("clip", "target", "frame", *Reading._fields))
        for clip in load_clips(dataset):
            for target in clip.targets:
                for number, frame, tracker in _steps(clip, target, variant):
                    tracker.update(frame)
                    *measures, verdict = tracker.reading
                    table.writerow((clip.name, target.name, number, *np.round(measures, 3), verdict))


def response_at(clip: Clip, number: int, variant: dict[str, Any]) -> np.ndarray:
    """The response that the gate judges in a frame of the clip's first target."""
    for reached, frame, tracker in _steps(clip, clip.targets[0], variant):
        if reached == number:
            tracker.core.detect(frame)
            return tracker.core.response
        tracker.update(frame)
    raise InputError(f"{clip.name}: the tracker searches no frame {number}")


def _steps(clip: Clip, target: Target, variant: dict[str, Any]) -> Iterator[tuple[int, np.ndarray, BlurKcf]]:
    """Each later frame with its number and a started tracker, for the caller to update until it ends."""
    tracker = load(variant["tracker"])(**variant["settings"])
    frames = clip.open().read(target.first, target.first + len(target))
    tracker.init(next(frames), target.truth[0])
    for number, frame in enumerate(frames, start=2):
        if tracker.ended:
            return
        yield number, frame, tracker
