"""Packets to check a core with: those of a tracked target, and seeded ones that seek out its corners."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from touchline.fpga.board.driver import Driver
from touchline.fpga.model.design import Design
from touchline.fpga.model.packets import KERNEL, RATE_POSITION, TRAIN, header, payload_length
from touchline.fpga.model.pixel_core import model_of
from touchline.fpga.model.pixel_design import PixelDesign
from touchline.fpga.pixel_tracker import FpgaBlurKcf
from touchline.fpga.tracker import FpgaKcf
from touchline.fpga.verify.bench import Exchange
from touchline.fpga.verify.pixel_traffic import pixel_cases

LARGEST_FEATURE = 0.4  # of HOG's orientation channels


class Recorder:
    """The model as a device that keeps the packets it is sent."""

    def __init__(self, design: Design) -> None:
        self.model = model_of(design)
        self.packets: list[np.ndarray] = []

    def __call__(self, packet: np.ndarray) -> np.ndarray:
        self.packets.append(packet)
        return self.model(packet)

    def take(self) -> list[np.ndarray]:
        packets, self.packets = self.packets, []
        return packets


def tracked(
    tracker: FpgaKcf | FpgaBlurKcf, frames: Iterable[np.ndarray], box: np.ndarray
) -> list[list[np.ndarray]]:
    """The packets of each frame, as `tracker` would send them. The first frame only trains."""
    recorder = Recorder(tracker.design)
    tracker, frames = replace(tracker, arithmetic="fixed", device=recorder), iter(frames)
    tracker.init(next(frames), box)
    packets = [recorder.take()]
    for frame in frames:
        tracker.update(frame)
        packets.append(recorder.take())
    return packets


def corner_cases(design: Design, seed: int = 0) -> dict[str, list[Exchange]]:
    """Run them in order: each goes on from the model that the one before has left."""
    random = np.random.default_rng(seed)
    if isinstance(design, PixelDesign):
        return pixel_cases(design, random)
    cases = _random_features, _saturation, _wrong_lengths, _resets
    names = "random features", "saturation", "wrong lengths", "resets"
    return {name: case(design, random) for name, case in zip(names, cases, strict=True)}


def _random_features(design: Design, random: np.random.Generator) -> list[Exchange]:
    recorder = Recorder(design)
    driver, window = Driver(design, recorder), np.hanning(design.size)
    shape = design.size, design.size, 2 * design.planes
    first, second = random.uniform(0, LARGEST_FEATURE, (2, *shape)) * np.outer(window, window)[..., None]
    driver.train(first, 1)
    driver.train(second, random.uniform(0, 1))
    driver.respond(np.roll(first, 1, axis=0))
    return [Exchange(packet, stalls=True) for packet in recorder.take()]


def _saturation(design: Design, random: np.random.Generator) -> list[Exchange]:
    """A faint window drives the filter to its limit, and louder ones then drive everything else to theirs."""
    largest = 2 ** (design.bits - 1) - 1
    # One bin of a complex square wave exceeds full scale.
    angles = 2 * np.pi * (np.arange(design.cells) + 0.5) / design.size
    square = np.sign(np.stack([np.cos(angles), np.sin(angles)], 1)) * largest
    faint, loud = random.integers(-1, 2, square.shape), random.choice([-largest - 1, largest], square.shape)
    above_one = TRAIN | 0xFFFF << RATE_POSITION
    firm = square * np.sqrt(0.1 / design.planes)  # just within the range of a correlation
    steps = [(above_one, faint), (header(TRAIN, 0.5), firm), (header(0), firm)]
    steps += [(header(TRAIN, 0.3), square), (header(0), loud)]
    return [
        Exchange(_packet(design, command | kind, codes), stalls=True)
        for command, codes in steps
        for kind in _kinds(design)
    ]


def _wrong_lengths(design: Design, random: np.random.Generator) -> list[Exchange]:
    exchanges = []
    for kind in _kinds(design):
        packet = _noise(design, header(0) | kind, random)
        wrong = packet[:1], packet[:-1], np.concatenate([packet, packet[: design.cells]])
        exchanges += [Exchange(beats, stalls=True) for beats in wrong]
    return exchanges


def _resets(design: Design, random: np.random.Generator) -> list[Exchange]:
    """A broken-off training must give way to a new one; a broken-off detection must leave the model."""
    exchanges = []
    for command in (header(TRAIN, 1), header(0)):
        for kind in _kinds(design):
            first, second = (_noise(design, command | kind, random) for _ in range(2))
            # During the payload's second half or, in the filter core, the transforms that follow.
            reset_at = len(first) // 2 + int(
                random.integers(len(first) // 2 + (design.step - 1) * 4 * design.cells)
            )
            exchanges += [Exchange(first, reset_at=reset_at), Exchange(second, stalls=True)]
    return exchanges


def _kinds(design: Design) -> tuple[int, ...]:
    return (0, KERNEL) if design.step == 1 else (0,)


def _noise(design: Design, command: int, random: np.random.Generator) -> np.ndarray:
    limit = 2 ** (design.bits - 3)
    return _packet(design, command, random.integers(-limit, limit, (payload_length(design, command), 2)))


def _packet(design: Design, command: int, codes: np.ndarray) -> np.ndarray:
    """`codes` is repeated to fill the payload."""
    payload = np.resize(codes, (payload_length(design, command), 2)).astype("<i2")
    return np.concatenate([np.array([command], "<u4"), payload.view("<u4").ravel()])
