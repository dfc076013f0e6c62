"""Time and memory of one case, at its usual size and at ten times that."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from threading import Event
from typing import Any, NamedTuple

import psutil

from touchline.study.speed.stopwatch import Stopwatch, fastest
from touchline.study.speed.trials import API, Call, Done, Trial

SCALES = (1, 10)
ENOUGH = 0.5  # s; once the laps have taken this long, no more are run
SAMPLE_EVERY = 0.02  # s


class Lap(NamedTuple):
    seconds: float
    megabytes: float
    result: object


def timed_rows(trials: tuple[Trial, ...], size: int) -> Iterator[dict[str, Any]]:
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
    return fastest(lambda: _lap(call), enough=lambda seconds: sum(seconds) >= ENOUGH)


def _lap(call: Call) -> Lap:
    finished = Event()
    with ThreadPoolExecutor(1) as watcher:
        peak = watcher.submit(_peak_megabytes, finished)
        try:
            with Stopwatch() as watch:
                result = call()
        finally:
            finished.set()
    return Lap(watch.seconds, peak.result(), result)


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
