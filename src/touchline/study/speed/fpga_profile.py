"""Times each stage of the float32 tracker on this CPU, on one thread."""

import timeit
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from touchline.datasets.layouts import Dataset, load_clips
from touchline.fpga.board.driver import Driver
from touchline.fpga.model.design import Design
from touchline.fpga.tracker import FpgaKcf
from touchline.study.speed import fpga_stages as stages
from touchline.study.speed.stopwatch import LAPS, Stopwatch, fastest, use_one_thread
from touchline.trackers.parts import fft


class Timed(Stopwatch):
    """Stands in for a callable and adds up the time spent in it."""

    def __init__(self, inner: Callable[..., Any]) -> None:
        self.inner = inner

    def __call__(self, *arguments: Any) -> Any:
        with self:
            return self.inner(*arguments)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.inner, name)


def profile(*, dataset: Dataset, frames: int, cells: int, bits: int) -> dict[str, dict[str, float]]:
    """By clip, the seconds a frame of each stage, for its first target."""
    use_one_thread()
    tracker, rows = FpgaKcf(arithmetic="float32", cells=cells, bits=bits), {}
    for clip in load_clips(dataset):
        target = clip.targets[0]
        decoded = list(clip.open().read(target.first, target.first + min(frames, len(target))))
        rows[clip.name] = stage_seconds(tracker, decoded, target.truth[0])
    return rows


def stage_seconds(tracker: FpgaKcf, frames: Sequence[np.ndarray], box: np.ndarray) -> dict[str, float]:
    """The parts are timed while tracking. The filter's one-channel FFTs run inside compiled code, so they
    are timed alone, and its products, division and update (with the exponential) are what remains.
    """
    runs = [_while_tracking(tracker, frames, box) for _ in range(LAPS)]
    whole, window, hog, wide, respond, train = np.min(runs, axis=0).mean(axis=0)  # each frame's fastest lap
    features = tracker.core.hog.features
    forward, inverse = _transforms(features[..., :1].copy())
    ffts = {stages.FEATURE_FFTS: wide, stages.KERNEL_FFTS: 2 * forward + 3 * inverse}
    return {
        stages.WINDOW: window,
        stages.HOG: hog,
        **ffts,
        stages.PRODUCTS: respond + train - sum(ffts.values()),
        stages.REST: whole - window - hog - respond - train,
        stages.PACKING: _packing(replace(tracker.design, step=2), features),
    }


def _while_tracking(tracker: FpgaKcf, frames: Sequence[np.ndarray], box: np.ndarray) -> np.ndarray:
    """[frames, 6] seconds: the update; window and HOG; the features' FFTs; detection and training with them."""
    tracker.init(frames[0], box)
    core: Any = tracker.core
    model = core.filter
    core.window, core.hog, model.transform, model.respond, model.train = parts = [
        Timed(part) for part in (core.window, core.hog, model.transform, model.respond, model.train)
    ]
    update, totals = Timed(tracker.update), []
    for frame in frames[1:]:
        if not tracker.ended:
            update(frame)
            totals.append([part.seconds for part in (update, *parts)])
    return np.diff(totals, axis=0, prepend=0)


def _transforms(values: np.ndarray) -> tuple[float, float]:
    """Seconds for a forward and for an inverse FFT."""
    plan, spectrum = fft.plan(*values.shape), fft.zero_spectrum(*values.shape)
    forward = _per_call(lambda: fft.forward(plan, values, spectrum))
    return forward, _per_call(lambda: fft.inverse(plan, spectrum, values))


def _packing(design: Design, features: np.ndarray) -> float:
    """The driver's own time for one detection and one training, with a device that answers at once."""
    reply = np.zeros((design.cells + 1, 1), np.int32)
    driver = Driver(design, lambda packet: reply)
    return _per_call(lambda: driver.train(features, 1)) + _per_call(lambda: driver.respond(features))


def _per_call(action: Callable[[], object], calls: int = 20) -> float:
    return fastest(lambda: (timeit.timeit(action, number=calls),))[0] / calls
