"""Makes a tracker that draws random numbers repeatable."""

import random
import sys
from collections.abc import Callable
from itertools import count

import cv2
import numpy as np
from numpy.typing import ArrayLike

from touchline.core.boxes import Box
from touchline.trackers.base import Group


def seed_generators(seed: int, step: int = 0) -> None:
    """The global ones. Each step of each seed has a stream of its own."""
    number = int(np.random.SeedSequence([seed, step]).generate_state(1)[0] >> 1)  # OpenCV takes 31 bits.
    random.seed(number)
    np.random.seed(number)
    cv2.setRNGSeed(number)
    if torch := sys.modules.get("torch"):
        torch.manual_seed(number)


class Seeded(Group):
    """Seeds the generators before each call, because a job's runs take turns and OpenCV's state cannot be saved."""

    independent = False  # Targets in one group draw from one stream, so the runner gives each run its own.

    def __init__(self, make_group: Callable[[], Group], seed: int) -> None:
        self.seed, self.steps = seed, count()
        self._reseed()
        self.inner = make_group()
        self.trackers = self.inner.trackers

    def _reseed(self) -> None:
        seed_generators(self.seed, next(self.steps))

    def add(self, frame: np.ndarray, box: ArrayLike) -> int:
        self._reseed()
        return self.inner.add(frame, box)

    def remove(self, identity: int) -> None:
        self.inner.remove(identity)

    def update(self, frame: np.ndarray) -> dict[int, Box]:
        self._reseed()
        return self.inner.update(frame)
