"""The raw result of a run, and the file that keeps a clip's runs."""

from dataclasses import dataclass, fields
from pathlib import Path

import numpy as np

from touchline.core.errors import InputError
from touchline.core.files import atomic

FORMAT = 1
SKIPPED, STARTED, FAILED, TRACKED = range(4)  # the first three are VOT's codes


@dataclass
class Run:
    """What a tracker reported from row `row` of a target to the target's end."""

    name: str
    target: str
    row: int
    boxes: np.ndarray  # NaN while waiting for a restart
    confidence: np.ndarray
    states: np.ndarray
    seconds: float = 0.0  # in the tracker's `update`; a group's time is split evenly

    @property
    def has_failed(self) -> bool:
        return bool((self.states == FAILED).any())

    @classmethod
    def blank(cls, name: str, target: str, row: int, frames: int) -> "Run":
        states = np.full(frames, SKIPPED, np.int8)
        return cls(name, target, row, np.full((frames, 4), np.nan), np.zeros(frames, np.float32), states)


def save_runs(path: Path, runs: list[Run], skipped: str = "") -> None:
    """`skipped` says why the clip could not be read."""
    arrays = {f"{index}.{key}": value for index, run in enumerate(runs) for key, value in vars(run).items()}
    with atomic(path) as temporary, temporary.open("wb") as file:
        np.savez(file, format=FORMAT, count=len(runs), skipped=skipped, **arrays)


def why_skipped(path: Path) -> str:
    with np.load(path) as stored:
        return stored["skipped"].item()


def load_runs(path: Path) -> list[Run]:
    with np.load(path) as stored:
        if stored["format"] != FORMAT:
            raise InputError(f"{path}: has format {stored['format']}, but this version reads {FORMAT}")
        rows = [
            [stored[f"{index}.{field.name}"] for field in fields(Run)] for index in range(stored["count"])
        ]
    return [Run(*(value if value.ndim else value.item() for value in row)) for row in rows]
