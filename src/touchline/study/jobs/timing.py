"""The jobs that time trackers: on one target, on a whole team, and through the protocols."""

import csv
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from operator import methodcaller
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from touchline.benchmark.protocols import PROTOCOLS, Start, first_frame
from touchline.benchmark.runner import DECIMALS, frame_span, run_all
from touchline.core.boxes import Box
from touchline.core.files import atomic, write_json
from touchline.datasets.clip import Clip, DamagedClip
from touchline.datasets.layouts import Dataset, clip_names, load_clips
from touchline.footage.frames import Frames
from touchline.footage.prefetch import prefetch
from touchline.study.reads import Reads
from touchline.study.speed.stopwatch import Stopwatch, fastest, use_one_thread
from touchline.study.supervision import warmed_up
from touchline.trackers.base import Group

REPEAT_BELOW = 0.1  # s; a shorter run is at the mercy of one interruption, so the best of three counts
TIMED_PROTOCOLS = ("ope", "tre", "sre")


def time_trackers(
    *, dataset: Dataset, trackers: dict[str, dict[str, Any]], frames: int, runs: int, timings: Path
) -> dict[str, Any]:
    """Time `update` on one thread, over the first `frames` decoded frames of `runs` targets in each clip."""
    os.environ["CUDA_VISIBLE_DEVICES"] = ""  # before any tracker loads, or `device: auto` would take a GPU
    rows, makers, reads = [], {}, Reads(trackers.values(), _folders(dataset))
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
                lap = partial(_lap, makers[name], start.box, decoded)
                seconds, count = fastest(lap, enough=lambda seconds: seconds[0] >= REPEAT_BELOW)
                rows.append((name, clip.name, target.name, count, seconds))
    _write_csv(timings, ("tracker", "clip", "target", "frames", "seconds"), *rows)
    return reads.record()


def time_team(
    *, dataset: Dataset, trackers: dict[str, dict[str, Any]], frames: int, threads: int, timings: Path
) -> dict[str, Any]:
    """Time following everybody in view, decoding included, over the busiest `frames` frames of each clip."""
    rows, reads = [], Reads(trackers.values(), _folders(dataset))
    for clip in load_clips(dataset):
        footage, (first, boxes) = clip.open(), _busiest(clip, frames)
        (start,), picture = first_frame(clip.targets[0], footage.size), next(footage.read(first))
        for name, variant in trackers.items():
            lap = _follow_all(warmed_up(variant, start, picture), footage, boxes, first, frames, threads)
            rows.append((name, clip.name, footage.size[1], threads, len(boxes), *lap))
    _write_csv(
        timings, ("tracker", "clip", "height", "threads", "players", "frames", "boxes", "seconds"), *rows
    )
    return reads.record()


def time_protocols(*, dataset: Dataset, variant: dict[str, Any], timings: Path) -> dict[str, Any]:
    """Our runner against decoding again for each run, as got10k does. A row is one job of the workflow."""
    reads = Reads([variant], _folders(dataset))
    write_json(
        timings, [_both_ways(clip, name, variant) for clip in load_clips(dataset) for name in TIMED_PROTOCOLS]
    )
    return reads.record()


def _folders(dataset: Dataset) -> list[Path]:
    return [Path(dataset["path"], clip) for clip in clip_names(dataset)]


def _lap(make_group: Callable[[], Group], box: Box, frames: list[np.ndarray]) -> tuple[float, int]:
    """Seconds taken and frames tracked. Frames after a track has ended cost nothing, so they do not count."""
    group = make_group()
    tracker, count = group.trackers[group.add(frames[0], box)], 0
    with Stopwatch() as watch:
        while count + 1 < len(frames) and not tracker.ended:
            count += 1
            group.update(frames[count])
    return watch.seconds, count


def _busiest(clip: Clip, frames: int) -> tuple[int, list[np.ndarray]]:
    """The frame from which the most runs last that long, and their boxes in it."""

    def boxes(first: int) -> list[np.ndarray]:
        return [t.truth[first - t.first] for t in clip.targets if 0 <= first - t.first <= len(t) - frames]

    first = max((target.first for target in clip.targets), key=lambda first: len(boxes(first)))
    return first, boxes(first)


def _follow_all(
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
    count = followed = 0
    with ThreadPoolExecutor(threads) as pool, Stopwatch() as watch:
        for picture in pictures:
            count, followed = count + 1, followed + sum(not tracker.ended for tracker in trackers)
            if group.independent:
                list(pool.map(methodcaller("update", picture), trackers))
            else:
                group.update(picture)
    return count, followed, watch.seconds


def _both_ways(clip: Clip, name: str, variant: dict[str, Any]) -> dict[str, Any]:
    footage, protocol = clip.open(), PROTOCOLS[name]
    starts = protocol.plan(clip, footage.size)
    first, stop = frame_span(starts)
    make_group = warmed_up(variant, starts[0], next(footage.read(first)))
    use_one_thread()
    with Stopwatch() as runner:
        together = run_all(make_group, starts, footage.read(first, stop), protocol)
    with Stopwatch() as alone:
        apart = [_run_alone(make_group, start, footage) for start in starts]
    return {
        "clip": clip.name,
        "protocol": name,
        "runner_seconds": runner.seconds,
        "apart_seconds": alone.seconds,
        "targets": len(clip.targets),
        "boxes": sum(map(len, apart)),
        "equal": all(np.array_equal(run.boxes, boxes) for run, boxes in zip(together, apart, strict=True)),
    }


def _run_alone(make_group: Callable[[], Group], start: Start, footage: Frames) -> np.ndarray:
    tracker, frames = make_group().make(), footage.read(*frame_span([start]))
    tracker.init(next(frames), start.box)
    return np.round([start.box, *map(tracker.update, frames)], DECIMALS)


def _write_csv(path: Path, *rows: tuple[object, ...]) -> None:
    with atomic(path) as temporary, temporary.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
