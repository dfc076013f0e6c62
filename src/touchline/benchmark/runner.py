"""Runs one tracker from many starts in a single pass over a clip's frames."""

from collections.abc import Callable, Iterable
from time import perf_counter

import numpy as np

from touchline.benchmark.protocols import Protocol, Start
from touchline.benchmark.resets import RESTART_DELAY, region_overlap
from touchline.benchmark.runs import FAILED, STARTED, TRACKED, Run
from touchline.core.boxes import Box
from touchline.trackers.base import Group

DECIMALS = 3  # of a stored box, so that the text files score exactly as the arrays do


class RunRecorder:
    """Fills in one run, frame by frame. It is tracking while it has an id in its group."""

    def __init__(self, start: Start, group: Group) -> None:
        self.start, self.group, self.target = start, group, start.target
        self.run = Run.blank(start.name, self.target.name, start.row, len(self.target) - start.row)
        self.identity: int | None = None
        self.due = start.row  # the row at which to start, or restart

    def step(self, index: int, frame: np.ndarray, boxes: dict[int, Box], resets: bool) -> None:
        row = index - self.target.first
        if self.identity is not None:
            box = boxes[self.identity]
            is_failure = resets and self.target.valid[row] and not region_overlap(self.target, row, box)
            self.record(
                row, box, FAILED if is_failure else TRACKED, self.group.trackers[self.identity].confidence
            )
            if is_failure:
                self.due = row + RESTART_DELAY
                self.stop()
        elif row == self.start.row or (self.due <= row < len(self.target) and self.target.valid[row]):
            box = self.start.box if row == self.start.row else self.target.truth[row]
            self.identity = self.group.add(frame, box)
            self.record(row, box, STARTED, 1.0)
        if row == len(self.target) - 1:
            self.stop()

    def record(self, row: int, box: Box, state: int, confidence: float) -> None:
        at = row - self.start.row
        self.run.boxes[at], self.run.states[at], self.run.confidence[at] = box, state, confidence

    def stop(self) -> None:
        if self.identity is not None:
            self.group.remove(self.identity)
            self.identity = None


def frame_span(starts: list[Start]) -> tuple[int, int]:
    """The first frame that any of the runs needs, and the one after the last."""
    first = min((start.target.first + start.row for start in starts), default=0)
    return first, max((start.target.first + len(start.target) for start in starts), default=0)


def run_all(
    make_group: Callable[[], Group], starts: list[Start], frames: Iterable[np.ndarray], protocol: Protocol
) -> list[Run]:
    """`frames` covers `frame_span(starts)`. Only one of them is held at a time."""
    common = make_group()
    is_shared = protocol.joint or common.independent
    recorders = [RunRecorder(start, common if is_shared else make_group()) for start in starts]
    by_group = [recorders] if is_shared else [[recorder] for recorder in recorders]
    for index, frame in zip(range(*frame_span(starts)), frames, strict=True):
        for members in by_group:
            boxes = _update_group(members, frame)
            for recorder in members:
                recorder.step(index, frame, boxes, protocol.resets)
    for recorder in recorders:
        recorder.run.boxes.round(DECIMALS, out=recorder.run.boxes)
    return [recorder.run for recorder in recorders]


def _update_group(members: list[RunRecorder], frame: np.ndarray) -> dict[int, Box]:
    active = [recorder for recorder in members if recorder.identity is not None]
    if not active:
        return {}
    began = perf_counter()
    boxes = active[0].group.update(frame)
    share = (perf_counter() - began) / len(active)
    for recorder in active:
        recorder.run.seconds += share
    return boxes
