"""Following everybody in view, decoding included."""

import csv
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from operator import methodcaller
from pathlib import Path
from time import perf_counter
from typing import Any

import cv2
import numpy as np

from touchline.benchmark.protocols import first_frame
from touchline.core.files import atomic
from touchline.datasets.clip import Clip
from touchline.datasets.layouts import Dataset, load_clips
from touchline.footage.frames import Frames
from touchline.footage.prefetch import prefetch
from touchline.study.jobs.timing import use_one_thread
from touchline.study.supervision import warmed_up
from touchline.trackers.base import Group

COLUMNS = ("tracker", "clip", "height", "threads", "players", "frames", "boxes", "seconds")


def race(
    *, dataset: Dataset, trackers: dict[str, dict[str, Any]], frames: int, threads: int, timings: Path
) -> None:
    """Time each tracker on every run in view, over the `frames` frames of each clip that have the most."""
    rows = []
    for clip in load_clips(dataset):
        footage, (first, boxes) = clip.open(), busiest(clip, frames)
        (start,), picture = first_frame(clip.targets[0], footage.size), next(footage.read(first))
        for name, variant in trackers.items():
            lap = follow_all(warmed_up(variant, start, picture), footage, boxes, first, frames, threads)
            rows.append((name, clip.name, footage.size[1], threads, len(boxes), *lap))
    with atomic(timings) as temporary, temporary.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([COLUMNS, *rows])


def busiest(clip: Clip, frames: int) -> tuple[int, list[np.ndarray]]:
    """The frame from which the most runs last that long, and their boxes in it."""

    def boxes(first: int) -> list[np.ndarray]:
        return [t.truth[first - t.first] for t in clip.targets if 0 <= first - t.first <= len(t) - frames]

    first = max((target.first for target in clip.targets), key=lambda first: len(boxes(first)))
    return first, boxes(first)


def follow_all(
    make: Callable[[], Group], footage: Frames, boxes: list[np.ndarray], first: int, frames: int, threads: int
) -> tuple[int, int, float]:
    """Frames, boxes still followed in them, and seconds. Seeking and the first frame are left out.

    Trackers that work alone get one target to a thread, which suits a small network better than splitting it.
    """
    use_one_thread()
    group, pictures = make(), prefetch(footage.read(first, first + frames))
    picture = next(pictures)
    trackers = [group.trackers[group.add(picture, box)] for box in boxes]
    cv2.setNumThreads(1 if group.independent else threads)
    with ThreadPoolExecutor(threads) as pool:
        count, followed, began = 0, 0, perf_counter()
        for picture in pictures:
            count, followed = count + 1, followed + sum(not tracker.ended for tracker in trackers)
            if group.independent:
                list(pool.map(methodcaller("update", picture), trackers))
            else:
                group.update(picture)
        return count, followed, perf_counter() - began
