"""The job that times OPE, TRE and SRE through our runner, against decoding again for each run as got10k does."""

from collections.abc import Callable
from pathlib import Path
from time import perf_counter
from typing import Any

import numpy as np

from touchline.benchmark.protocols import PROTOCOLS, Start
from touchline.benchmark.runner import DECIMALS, frame_span, run_all
from touchline.core.files import write_json
from touchline.datasets.clip import Clip
from touchline.datasets.layouts import Dataset, load_clips
from touchline.footage.frames import Frames
from touchline.study.jobs.timing import use_one_thread
from touchline.study.supervision import warmed_up
from touchline.trackers.base import Group

TIMED = ("ope", "tre", "sre")


def race(*, dataset: Dataset, variant: dict[str, Any], timings: Path) -> None:
    """A row for each clip and protocol, which in the workflow is one job."""
    write_json(timings, [_row(clip, name, variant) for clip in load_clips(dataset) for name in TIMED])


def _row(clip: Clip, name: str, variant: dict[str, Any]) -> dict[str, Any]:
    footage, protocol = clip.open(), PROTOCOLS[name]
    starts = protocol.plan(clip, footage.size)
    first, stop = frame_span(starts)
    make_group = warmed_up(variant, starts[0], next(footage.read(first)))
    use_one_thread()
    began = perf_counter()
    together = run_all(make_group, starts, footage.read(first, stop), protocol)
    between = perf_counter()
    apart = [_run_alone(make_group, start, footage) for start in starts]
    return {
        "clip": clip.name,
        "protocol": name,
        "runner_seconds": between - began,
        "apart_seconds": perf_counter() - between,
        "targets": len(clip.targets),
        "boxes": sum(map(len, apart)),
        "equal": all(np.array_equal(run.boxes, boxes) for run, boxes in zip(together, apart, strict=True)),
    }


def _run_alone(make_group: Callable[[], Group], start: Start, footage: Frames) -> np.ndarray:
    tracker, frames = make_group().make(), footage.read(*frame_span([start]))
    tracker.init(next(frames), start.box)
    return np.round([start.box, *map(tracker.update, frames)], DECIMALS)
