"""The pixel core in software: bit for bit, and in float32 as the reference for its accuracy."""

import math
from abc import ABC, abstractmethod
from functools import cache
from typing import NamedTuple

import numpy as np

from touchline.fpga.board import pixel_driver as stream
from touchline.fpga.board.pixel_driver import CELL, HEADER_BEATS, ONE
from touchline.fpga.model import features
from touchline.fpga.model.core import Model
from touchline.fpga.model.design import GUARD_BITS, Design
from touchline.fpga.model.packets import RATE_POSITION, Device
from touchline.fpga.model.pixel_design import (
    GAIN,
    LEAST_DEVIATION,
    LEAST_RANGE,
    LEVEL_BITS,
    LEVEL_POINT,
    MAGNITUDE,
    POINT,
    PixelDesign,
)
from touchline.trackers.kcf.confidence import sharpness
from touchline.trackers.parts.gaussian import GaussianFilter, gaussian_label
from touchline.trackers.parts.hog import DOLLAR, Hog
from touchline.trackers.parts.patches import Sampler


class Request(NamedTuple):
    train: bool
    rate: int
    window: np.ndarray
    origin: np.ndarray  # of the template's first sample in the window: x, y
    step: np.ndarray
    is_whole: bool  # whether the packet had the length that its header gives


class Found(NamedTuple):
    """A shift in cells, and three numbers × ONE."""

    across: int = 0
    down: int = 0
    peak: int = 0
    psr: int = 0
    apce: int = 0


def unpacked(design: PixelDesign, packet: np.ndarray) -> Request:
    """A short packet is filled with zeros, and a long one is cut. A field's unused bits are ignored."""

    def beats(start: int, count: int) -> np.ndarray:
        part = np.asarray(packet[start : start + count], "<u4")
        return np.concatenate([part, np.zeros(count - len(part), "<u4")])

    command, sides, *places = beats(0, HEADER_BEATS).tolist()
    width, height = sides % design.longest + 1, (sides >> 16) % design.longest + 1
    count = height * math.ceil(width / 4)
    window = beats(HEADER_BEATS, count).view(np.uint8).reshape(height, -1)[:, :width].copy()
    origin, step = np.reshape(places, (2, 2)).T % (1 << design.position_bits)
    rate = min(command >> RATE_POSITION, stream.FULL_RATE)
    return Request(
        bool(command & stream.TRAIN), rate, window, origin, step, len(packet) == HEADER_BEATS + count
    )


class PixelDevice(ABC):
    """A `Device`. Like the RTL, it needs a training packet at rate 1 to begin a track."""

    def __init__(self, design: PixelDesign) -> None:
        self.design = design

    def __call__(self, packet: np.ndarray) -> np.ndarray:
        request, found = unpacked(self.design, packet), Found()
        planes, has_edges = self.features(request)
        if has_edges and request.train:
            self.train(planes, request.rate)
        elif has_edges:
            found = self.detect(planes)
        status = stream.WRONG_LENGTH * (not request.is_whole) | stream.BLANK * (not has_edges)
        status |= self.design.size << stream.CELLS_POSITION
        return np.array([found.across & 0xFFFF | found.down << 16, *found[2:], status], np.int32)[:, None]

    @abstractmethod
    def features(self, request: Request) -> tuple[np.ndarray, bool]:
        """And whether the window has any edge."""

    @abstractmethod
    def train(self, planes: np.ndarray, rate: int) -> None: ...

    @abstractmethod
    def detect(self, planes: np.ndarray) -> Found: ...


class PixelModel(PixelDevice):
    """Returns the same words as the RTL."""

    def __init__(self, design: PixelDesign) -> None:
        super().__init__(design)
        self.filter, self.tapers = Model(design), design.tapers()

    def features(self, request: Request) -> tuple[np.ndarray, bool]:
        xs, ys = request.origin[:, None] + request.step[:, None] * np.arange(self.design.side)
        votes, has_edges = features.histograms(features.resampled(request.window, xs, ys), _magnitudes())
        gains = features.root(features.block_energies(votes), GAIN)
        return features.normalised(votes, gains, self.tapers, self.design.feature_shift), has_edges

    def train(self, planes: np.ndarray, rate: int) -> None:
        self.filter.run(planes << GUARD_BITS, False, True, rate)

    def detect(self, planes: np.ndarray) -> Found:
        response, _ = self.filter.run(planes << GUARD_BITS, False, False, 0)
        assert response is not None
        return measured(self.design, response[0] << LEVEL_BITS >> self.design.word)


class PixelReference(PixelDevice):
    """The same packets through the CPU trackers' own resampling, HOG, filter and measures."""

    def __init__(self, design: PixelDesign) -> None:
        super().__init__(design)
        size, taper = design.size, np.hanning(design.size)
        self.sampler = Sampler(CELL * size, CELL * size, colour=False)
        self.hog = Hog(size, size, CELL, np.outer(taper, taper), DOLLAR)
        label = gaussian_label(size, size, design.label_sigma * size)
        self.filter = GaussianFilter(label, design.kernel_sigma, design.regularisation)

    def features(self, request: Request) -> tuple[np.ndarray, bool]:
        x, y = (request.origin + request.step * (self.design.side - 1) / 2) / ONE + 0.5
        planes = self.hog(self.sampler(request.window, (x, y), tuple(request.step / ONE)))
        return planes, bool(planes.any())

    def train(self, planes: np.ndarray, rate: int) -> None:
        self.filter.train(planes, rate / stream.FULL_RATE)

    def detect(self, planes: np.ndarray) -> Found:
        response, size = self.filter.respond(planes), self.design.size
        psr, apce = sharpness(response, float(self.design.peak_radius))
        if not apce:
            return Found()
        row, col = divmod(int(response.argmax()), size)
        return Found(col - size // 2, row - size // 2, *(round(x * ONE) for x in (response.max(), psr, apce)))


def measured(design: PixelDesign, levels: np.ndarray) -> Found:
    """Of a response with no shift first: its first maximum, PSR and APCE."""
    size, best, heights = design.size, int(levels.argmax()), levels - levels.min()
    top, (row, col) = int(heights[best]), divmod(best, size)
    if top < LEAST_RANGE:
        return Found()
    far_rows, far_cols = (
        (np.arange(size) - at + design.reach) % size > 2 * design.reach for at in (row, col)
    )
    sidelobe, count = heights[(far_rows[:, None] | far_cols).ravel()], design.sidelobe
    total = int(sidelobe.sum())
    spread = max(count * int(sidelobe @ sidelobe) - total**2, (count * LEAST_DEVIATION) ** 2)
    psr = (count * top - total) * ONE // math.isqrt(spread)
    apce = top**2 * design.cells * ONE // int(heights @ heights)
    across, down = ((at + size // 2) % size - size // 2 for at in (col, row))
    return Found(across, down, int(levels[best]) << POINT - LEVEL_POINT, psr, apce)


def model_of(design: Design) -> Device:
    return PixelModel(design) if isinstance(design, PixelDesign) else Model(design)


@cache
def _magnitudes() -> np.ndarray:
    return features.root(np.arange(2 * 255**2 + 1), MAGNITUDE).astype(np.int16)
