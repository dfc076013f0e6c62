"""The job that times trackers side by side: one CPU thread each, on the same decoded frames."""

import csv
import os
import sys
from pathlib import Path
from time import perf_counter
from typing import Any

import cv2
import numpy as np
from threadpoolctl import threadpool_limits

from touchline.benchmark.protocols import first_frame
from touchline.core.boxes import Box
from touchline.core.files import atomic
from touchline.datasets.clip import DamagedClip
from touchline.datasets.layouts import Dataset, load_clips
from touchline.study.supervision import warmed_up
from touchline.trackers.base import Group

REPEAT_BELOW = 0.1  # s; a shorter run is at the mercy of one interruption, so the best of three counts


def race(
    *, dataset: Dataset, trackers: dict[str, dict[str, Any]], frames: int, runs: int, timings: Path
) -> None:
    """Time `update` over the first `frames` frames of the first `runs` targets in each clip."""
    os.environ["CUDA_VISIBLE_DEVICES"] = ""  # before any tracker loads, or `device: auto` would take a GPU
    rows, makers = [], {}
    for clip in load_clips(dataset):
        try:
            footage = clip.open()
        except DamagedClip:  # The scores name it.
            continue
        for target in clip.targets[:runs]:
            (start,) = first_frame(target, footage.size)
            decoded = list(footage.read(target.first, target.first + min(frames, len(target))))
            for name, variant in trackers.items():
                if name not in makers:
                    makers[name] = warmed_up(variant, start, decoded[0])
                    use_one_thread()
                laps = [_lap(makers[name](), start.box, decoded)]
                while len(laps) < 3 and laps[0][1] < REPEAT_BELOW:
                    laps.append(_lap(makers[name](), start.box, decoded))
                rows.append((name, clip.name, target.name, *min(laps)))
    with atomic(timings) as temporary, temporary.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("tracker", "clip", "target", "frames", "seconds"), *rows])


def _lap(group: Group, box: Box, frames: list[np.ndarray]) -> tuple[int, float]:
    """Frames tracked and seconds taken. Frames after a track has ended cost nothing, so they do not count."""
    tracker = group.trackers[group.add(frames[0], box)]
    count, began = 0, perf_counter()
    while count + 1 < len(frames) and not tracker.ended:
        count += 1
        group.update(frames[count])
    return count, perf_counter() - began


def use_one_thread() -> None:
    """For the libraries loaded so far. A timing job reserves every core, which raises their default."""
    cv2.setNumThreads(1)
    threadpool_limits(1)
    if torch := sys.modules.get("torch"):
        torch.set_num_threads(1)
