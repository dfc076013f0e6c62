"""The jobs that turn one clip into raw boxes."""

import faulthandler
import signal
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock

from touchline.benchmark.protocols import PROTOCOLS, Start
from touchline.benchmark.resultfiles import ResultFolder
from touchline.benchmark.runner import frame_span, run_all
from touchline.benchmark.runs import save_runs
from touchline.core.errors import InputError
from touchline.datasets.clip import DamagedClip
from touchline.datasets.layouts import Dataset, load_clip
from touchline.trackers.base import Group
from touchline.trackers.registry import create_group, import_path, load

TIME_LIMIT = 600.0  # s a frame; the first may include compiling and a download
GRACE = 10.0  # s more, before a tracker stuck outside Python is killed
LOCKS = Path(".cache/locks")


def track(*, dataset: Dataset, clip: str, protocol: str, variant: dict[str, Any], runs: Path) -> None:
    labelled = load_clip(dataset, clip)
    try:
        frames = labelled.open()
    except DamagedClip as error:
        save_runs(runs, [], skipped=str(error))
        return
    starts = PROTOCOLS[protocol].plan(labelled, frames.size)
    if not starts:  # a clip in which the player protocol finds no run
        save_runs(runs, [])
        return
    first, stop = frame_span(starts)
    make_group = warmed_up(variant, starts[0], next(frames.read(first, first + 1)))
    guarded = _in_time(frames.read(first, stop), variant.get("time_limit", TIME_LIMIT))
    save_runs(runs, run_all(make_group, starts, guarded, PROTOCOLS[protocol]))


def read_published(
    *, dataset: Dataset, clip: str, protocol: str, variant: dict[str, Any], runs: Path
) -> None:
    folder = ResultFolder(Path(variant["results"]))
    save_runs(runs, [folder.read(target) for target in load_clip(dataset, clip).targets])


def warmed_up(variant: dict[str, Any], start: Start, frame: np.ndarray) -> Callable[[], Group]:
    """A maker of the variant's groups, whose code has been compiled: by one job, while the others wait."""
    make_group = partial(create_group, variant["tracker"], **variant["settings"])
    load(variant["tracker"])
    LOCKS.mkdir(parents=True, exist_ok=True)
    with FileLock(LOCKS / import_path(variant["tracker"]).partition(":")[0]):
        for same in _in_time([frame], variant.get("time_limit", TIME_LIMIT)):
            group = make_group()
            group.add(same, start.box)
            group.update(same)
    return make_group


def _in_time(frames: Iterable[np.ndarray], limit: float) -> Iterator[np.ndarray]:
    """The frames, ending the job if the work on one of them takes over `limit` seconds."""

    def expire(*_: object) -> None:
        raise InputError(f"the tracker took over its time_limit of {limit:g} s on one frame")

    signal.signal(signal.SIGALRM, expire)
    try:
        for frame in frames:
            signal.setitimer(signal.ITIMER_REAL, limit)
            faulthandler.dump_traceback_later(limit + GRACE, exit=True, file=2)
            yield frame
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        faulthandler.cancel_dump_traceback_later()
