"""The job that times one case at its usual size and at ten times that."""

import math
import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event
from time import perf_counter
from typing import Any, NamedTuple

import psutil

from touchline.core.files import write_json
from touchline.study.speed.trials import API, Call, Done, Trial

SCALES = (1, 10)
LAPS, ENOUGH = 3, 0.5  # the best of this many laps counts, unless fewer have taken this many seconds
SAMPLE_EVERY = 0.02  # s
THREAD_COUNTS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "OPENCV_FOR_THREADS_NUM")


class Lap(NamedTuple):
    seconds: float
    megabytes: float
    result: object


def time_case(*, case: str, size: int, unit: str, arguments: dict[str, Any], timings: Path) -> None:
    """`case` is a `module:function` that takes a scratch folder, a size and `arguments`, and returns trials."""
    # A timing job reserves every core, which raises these. No numerical library has been loaded yet.
    os.environ.update(dict.fromkeys(THREAD_COUNTS, "1"))
    module, _, name = case.partition(":")
    prepare = getattr(import_module(module), name)
    with TemporaryDirectory() as scratch:
        folders = {scale: Path(scratch, str(scale)) for scale in SCALES}
        for folder in folders.values():
            folder.mkdir()
        prepared = [prepare(folder, size * scale, **arguments) for scale, folder in folders.items()]
        rows = [row | {"unit": unit} for trials in zip(*prepared, strict=True) for row in _rows(trials, size)]
    write_json(timings, rows)


def _rows(trials: tuple[Trial, ...], size: int) -> Iterator[dict[str, Any]]:
    """One trial at each scale. An untimed call compiles and loads what it needs, for the programs too."""
    if trials[0].call and trials[0].interface == API:
        trials[0].call()
    for scale, trial in zip(SCALES, trials, strict=True):
        row: dict[str, Any] = {"feature": trial.feature, "interface": trial.interface, "peer": trial.peer}
        row |= {"scale": scale, "size": size * scale, "seconds": None, "megabytes": None}
        if trial.call:
            seconds, megabytes, result = measure(trial.call)
            row |= {"seconds": seconds, "megabytes": megabytes}
            if isinstance(result, Done):
                row["size"] = int(result)
        yield row


def measure(call: Call) -> Lap:
    """The quickest of a few calls."""
    laps = [_lap(call)]
    while len(laps) < LAPS and math.fsum(lap.seconds for lap in laps) < ENOUGH:
        laps.append(_lap(call))
    return min(laps, key=lambda lap: lap.seconds)


def _lap(call: Call) -> Lap:
    finished = Event()
    with ThreadPoolExecutor(1) as watcher:
        peak = watcher.submit(_peak_megabytes, finished)
        try:
            began = perf_counter()
            result = call()
            seconds = perf_counter() - began
        finally:
            finished.set()
    return Lap(seconds, peak.result(), result)


def _peak_megabytes(finished: Event) -> float:
    """Resident memory of the programs that this process starts meanwhile, or if none, of the process itself."""
    this = psutil.Process()
    own, started = this.memory_info().rss, 0
    while not finished.wait(SAMPLE_EVERY):
        own = max(own, this.memory_info().rss)
        with suppress(psutil.Error):  # one has just ended
            # Until it has loaded its program, a child is a copy of its parent.
            programs = [each for each in this.children(recursive=True) if each.cmdline() != this.cmdline()]
            started = max(started, sum(each.memory_info().rss for each in programs))
    return (started or own) / 1e6
