"""The job that times trackers side by side: one thread each, on the same decoded frames."""

import csv
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

import cv2
from threadpoolctl import threadpool_limits

from touchline.benchmark.protocols import PROTOCOLS, first_frame
from touchline.benchmark.runner import frame_span, run_all
from touchline.datasets.layouts import Dataset, load_clips
from touchline.files import atomic
from touchline.study.tracking import warmed_up

REPEAT_BELOW = 0.1  # s; a shorter run is at the mercy of one interruption, so the best of three counts


def race(
    *, dataset: Dataset, trackers: dict[str, dict[str, Any]], frames: int, runs: int, timings: Path
) -> None:
    """Time `update` over the first `frames` frames of the first `runs` targets in each clip."""
    rows, makers = [], {}
    for clip in load_clips(dataset):
        footage = clip.open()
        for target in clip.targets[:runs]:
            starts = first_frame(replace(target, truth=target.truth[:frames]), footage.size)
            decoded = list(footage.read(*frame_span(starts)))
            for name, variant in trackers.items():
                if name not in makers:
                    makers[name] = warmed_up(variant, starts[0], decoded[0])
                    use_one_thread()
                times: list[float] = []
                while not times or (len(times) < 3 and min(times) < REPEAT_BELOW):
                    times.append(run_all(makers[name], starts, decoded, PROTOCOLS["ope"])[0].seconds)
                rows.append((name, clip.name, target.name, len(decoded) - 1, min(times)))
    with atomic(timings) as temporary, temporary.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("tracker", "clip", "target", "frames", "seconds"), *rows])


def use_one_thread() -> None:
    """For the libraries loaded so far. A timing job reserves every core, which raises their default."""
    cv2.setNumThreads(1)
    threadpool_limits(1)
    if torch := sys.modules.get("torch"):
        torch.set_num_threads(1)
