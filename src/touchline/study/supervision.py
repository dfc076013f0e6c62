"""Starting a study's tracker, and stopping one that hangs."""

import faulthandler
import inspect
import signal
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock

from touchline.benchmark.protocols import Start
from touchline.core.errors import InputError
from touchline.core.files import read_json
from touchline.study.names import LOCKS
from touchline.trackers.base import Group
from touchline.trackers.registry import create_group, import_path, load

TIME_LIMIT = 600.0  # s a frame; the first may include compiling and a download
GRACE = 10.0  # s more, before a tracker stuck outside Python is killed


def settings_of(variant: dict[str, Any]) -> dict[str, Any]:
    """Those that its grid chose, if it names a `choice`, and with its seed if its class takes one."""
    settings = read_json(Path(variant["choice"]))["settings"] if "choice" in variant else variant["settings"]
    if "seed" not in variant:
        return settings
    seed, is_adapted = {"seed": variant["seed"]}, variant["tracker"] == "got10k" and "tracker" in settings
    if "seed" not in inspect.signature(load((settings if is_adapted else variant)["tracker"])).parameters:
        return settings
    return settings | ({"arguments": settings.get("arguments", {}) | seed} if is_adapted else seed)


def warmed_up(variant: dict[str, Any], start: Start, frame: np.ndarray) -> Callable[[], Group]:
    """A maker of the variant's groups, whose code has been compiled: by one job, while the others wait."""
    make_group = partial(create_group, variant["tracker"], **settings_of(variant))
    load(variant["tracker"])
    LOCKS.mkdir(parents=True, exist_ok=True)
    with FileLock(LOCKS / import_path(variant["tracker"]).partition(":")[0]):
        for same in in_time([frame], variant):
            group = make_group()
            group.add(same, start.box)
            group.update(same)
    return make_group


def in_time(frames: Iterable[np.ndarray], variant: dict[str, Any]) -> Iterator[np.ndarray]:
    """The frames, ending the job if the work on one of them takes over the variant's `time_limit`."""
    limit = variant.get("time_limit", TIME_LIMIT)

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
