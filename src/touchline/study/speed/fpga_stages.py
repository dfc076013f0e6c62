"""The stages of a frame, and how long a frame takes with some of them on a core."""

from collections.abc import Mapping
from typing import NamedTuple

WINDOW, HOG, REST = "cutting the window", "HOG", "peak and bookkeeping"
FEATURE_FFTS, KERNEL_FFTS = "FFTs of the features", "FFTs of kernel and response"
PRODUCTS = "products, division and update"
PACKING = "packing and unpacking"  # only with a core

CPU_STAGES = (WINDOW, HOG, FEATURE_FFTS, KERNEL_FFTS, PRODUCTS, REST)
# What the products core (1) and the filter core (2) take over from the host.
OFFLOADED = {1: (PRODUCTS,), 2: (FEATURE_FFTS, KERNEL_FFTS, PRODUCTS)}


class Split(NamedTuple):
    """Seconds a frame. Host and core take turns, since each window depends on the last response."""

    host: float  # what stays on the host, packing included
    core: float
    alone: float  # the same host with no core

    def frame(self, slowdown: float = 1.0) -> float:
        """With a host `slowdown` times slower than the measured one."""
        return slowdown * self.host + self.core

    def speedup(self, slowdown: float = 1.0) -> float:
        return slowdown * self.alone / self.frame(slowdown)

    @property
    def break_even(self) -> float:
        """The slowdown beyond which the core pays; infinite if it saves the host nothing."""
        return self.core / (self.alone - self.host) if self.alone > self.host else float("inf")


def split(seconds: Mapping[str, float], step: int, core_seconds: float) -> Split:
    alone = sum(seconds[stage] for stage in CPU_STAGES)
    return Split(
        alone - sum(seconds[stage] for stage in OFFLOADED[step]) + seconds[PACKING], core_seconds, alone
    )
