"""How every timing is taken. Importing this loads no numerical library, so the thread limit can come first."""

import os
import sys
from collections.abc import Callable
from time import perf_counter
from typing import Any, Self, TypeVar

from threadpoolctl import threadpool_limits

LAPS = 3  # the fastest counts, which leaves out interruptions
THREAD_COUNTS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "OPENCV_FOR_THREADS_NUM")

Timing = TypeVar("Timing", bound=tuple[Any, ...])  # seconds first


class Stopwatch:
    """Adds up the time spent in its `with` blocks."""

    seconds = 0.0

    def __enter__(self) -> Self:
        self.began = perf_counter()
        return self

    def __exit__(self, *_: object) -> None:
        self.seconds += perf_counter() - self.began


def fastest(lap: Callable[[], Timing], enough: Callable[[list[float]], bool] = lambda _: False) -> Timing:
    """The best of `LAPS` laps, or of fewer once their seconds are `enough`."""
    laps = [lap()]
    while len(laps) < LAPS and not enough([each[0] for each in laps]):
        laps.append(lap())
    return min(laps, key=lambda each: each[0])


def use_one_thread() -> None:
    """For libraries loaded before or after. A timing job reserves every core, which raises their default."""
    os.environ.update(dict.fromkeys(THREAD_COUNTS, "1"))
    threadpool_limits(1)
    if cv2 := sys.modules.get("cv2"):
        cv2.setNumThreads(1)
    if torch := sys.modules.get("torch"):
        torch.set_num_threads(1)
