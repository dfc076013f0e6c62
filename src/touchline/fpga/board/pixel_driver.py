"""The host's side of Touchline's pixel core: KCF with size classes, a confidence gate and a search.

Copy this one file to the board. It needs Python 3.10 and NumPy, and `pynq` for `Pynq`.

    driver = Driver(Pynq("kcf.bit"))
    driver.init(first_frame, (x, y, w, h))
    box = driver.update(next_frame)

MIT licence.
"""

import math
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

CELL = 4  # template px
MARGIN = 3  # template px beyond the cells on each side, which their votes and gradients reach
WINDOW_PER_CELL = 8  # a window's longest side in px is this × the cells a side
ONE = 1 << 16  # of positions, steps, the peak, PSR and APCE
HEADER_BEATS, REPLY_BEATS = 6, 5
TRAIN, FULL_RATE = 1, 1 << 15  # in the first beat: bit 0, and a learning rate of 1 in the upper half
WRONG_LENGTH, BLANK, CELLS_POSITION = 1, 2, 8  # in a reply's last beat
AROUND = ((-1, 0), (1, 0), (0, -1), (0, 1))

Point = tuple[float, float]
Box = tuple[float, float, float, float]


@dataclass
class Settings:
    cells: int = 32  # a side; as the core was generated
    window: float = 2.5  # × the target's sides; likewise, since it sets the width of the core's label
    learning_rate: float = 0.02
    medium_from: float = 2857  # first-box areas in px
    large_from: float = 11130
    small_shrink: float = 1.0  # divides the resolution of the window that is sent
    medium_shrink: float = 1 / 0.75
    large_shrink: float = 1.5
    psr_delta: float = 0.25  # a measure passes above this share of its mean
    apce_delta: float = 0.30
    history: int = 50  # frames in that mean
    doubtful_rate: float = 1 / 3  # × the learning rate, when only one measure passes
    search: bool = True  # whether to try four more windows when neither passes
    search_offset: float = 1.0  # × the target's sides

    def __post_init__(self) -> None:
        for low, high, names in (
            (8, 64, "cells"),
            (1, 10, "window"),
            (0, 1, "learning_rate psr_delta apce_delta doubtful_rate"),
            (0, self.large_from, "medium_from"),
            (1, 16, "small_shrink medium_shrink large_shrink"),
            (1, 10_000, "history"),
            (0, 10, "search_offset"),
        ):
            for name in names.split():
                if not low <= getattr(self, name) <= high:
                    raise ValueError(f"{name} must be from {low:g} to {high:g}, not {getattr(self, name)!r}")

    def shrink(self, area: float) -> float:
        if area < self.medium_from:
            return self.small_shrink
        return self.medium_shrink if area < self.large_from else self.large_shrink


class Reading(NamedTuple):
    """What the core found in a window. A flat response gives zeros, and the window's own centre."""

    peak: float
    centre: Point
    psr: float
    apce: float


class Axis:
    """Which of a frame's columns, or rows, make a window, and where the template's samples lie among them."""

    def __init__(self, extent: float, shrink: float, cells: int, multiple: int) -> None:
        self.step = extent / (CELL * cells)  # frame px to a template px
        self.span = self.step * (CELL * cells + 2 * MARGIN - 1)
        # A window that is still too long for the core takes every second pixel, or every third, and so on.
        least = (self.span + 1) / (WINDOW_PER_CELL * cells - 2)
        self.pitch = shrink if shrink >= least else math.ceil(least)
        count = math.ceil((math.floor((self.span + 1) / self.pitch) + 2) / multiple) * multiple
        self.offsets = np.floor(np.arange(count) * self.pitch + 0.5).astype(np.intp)

    def place(self, centre: float, size: int) -> tuple[np.ndarray, int, int]:
        """The pixels' indices, with the frame's edge repeated, and the header's origin and step."""
        first = centre - 0.5 - self.span / 2
        start = math.floor(first)
        indices = np.minimum(np.maximum(self.offsets + start, 0), size - 1)
        return indices, round((first - start) / self.pitch * ONE), round(self.step / self.pitch * ONE)


class Driver:
    """Follows one target. `device` sends a packet of uint32 beats to a core and returns its int32 reply."""

    def __init__(self, device: Callable[[np.ndarray], np.ndarray], settings: Settings | None = None) -> None:
        self.device, self.settings = device, settings or Settings()
        self._axes: list[Axis] = []

    def init(self, frame: np.ndarray, box: Sequence[float]) -> None:
        """Start on the target at (x, y, w, h) of a uint8 grey or BGR frame."""
        x, y, w, h = map(float, box)
        if not (w > 0 and h > 0 and math.isfinite(x + y + w + h)):
            raise ValueError(f"the box {x:g},{y:g},{w:g},{h:g} has no area")
        settings, shrink = self.settings, self.settings.shrink(w * h)
        self.centre, self.size = (x + w / 2, y + h / 2), (w, h)
        self._axes = [Axis(side * settings.window, shrink, settings.cells, n) for side, n in ((w, 4), (h, 1))]
        self.reading = Reading(1.0, self.centre, 0.0, 0.0)  # the one that stands for the latest frame
        self._psrs: deque[float] = deque(maxlen=settings.history)
        self._apces: deque[float] = deque(maxlen=settings.history)
        self._is_trained = False
        self._train(self.packet(frame, self.centre), 1)

    def update(self, frame: np.ndarray) -> Box:
        """The target's box in the next frame."""
        if not self._axes:
            raise ValueError("call init(frame, box) before update(frame)")
        settings, packet = self.settings, self.packet(frame, self.centre)
        reading = self._detect(packet, self.centre)
        if not self._is_trained:  # Every window so far was blank.
            self._train(packet, 1)
        elif passes := self._passes(reading):
            if reading.centre != self.centre:
                self.centre, packet = reading.centre, self.packet(frame, reading.centre)
            self._train(packet, settings.learning_rate * (1 if passes == 2 else settings.doubtful_rate))
        elif settings.search and (found := self._search_around(frame)):
            reading, self.centre = found, found.centre
        self.reading = reading
        self._psrs.append(reading.psr)
        self._apces.append(reading.apce)
        (x, y), (w, h) = self.centre, self.size
        return x - w / 2, y - h / 2, w, h

    def packet(self, frame: np.ndarray, centre: Point) -> np.ndarray:
        """The window about `centre`, under a header that asks for a detection."""
        is_array = isinstance(frame, np.ndarray) and frame.dtype == np.uint8 and frame.size
        if not (is_array and frame.ndim >= 2 and frame.shape[2:] in ((), (3,))):
            raise ValueError("a frame must be a uint8 array, grey (h, w) or BGR (h, w, 3)")
        cols, left, across = self._axes[0].place(centre[0], frame.shape[1])
        rows, top, down = self._axes[1].place(centre[1], frame.shape[0])
        part = frame[rows, cols[0] : cols[-1] + 1]
        if part.ndim == 3:
            blue, green, red = (part[..., channel].astype(np.uint16) for channel in range(3))
            part = (29 * blue + 150 * green + 77 * red + 128 >> 8).astype(np.uint8)
        packet = np.empty(HEADER_BEATS + len(rows) * len(cols) // 4, "<u4")
        packet[:HEADER_BEATS] = 0, len(cols) - 1 | len(rows) - 1 << 16, left, across, top, down
        window = packet[HEADER_BEATS:].view(np.uint8).reshape(len(rows), len(cols))
        part.take(cols - cols[0], axis=1, out=window, mode="clip")
        return packet

    def _passes(self, reading: Reading) -> int:
        """How many of the two measures clear their bars. Without a history, all that are not zero do."""
        settings, frames = self.settings, len(self._psrs) or 1
        psr_passes = reading.psr > settings.psr_delta * sum(self._psrs) / frames
        return psr_passes + (reading.apce > settings.apce_delta * sum(self._apces) / frames)

    def _search_around(self, frame: np.ndarray) -> Reading | None:
        """The highest trusted peak in the windows left of, right of, above and below the last place."""
        (x, y), (w, h), offset = self.centre, self.size, self.settings.search_offset
        centres = [(x + across * offset * w, y + down * offset * h) for across, down in AROUND]
        readings = [self._detect(self.packet(frame, centre), centre) for centre in centres]
        return max((each for each in readings if self._passes(each) == 2), default=None)

    def _detect(self, packet: np.ndarray, centre: Point) -> Reading:
        if not self._is_trained:  # The chip still holds its last target.
            return Reading(0.0, centre, 0.0, 0.0)
        shifts, peak, psr, apce, _ = self._send(packet)
        across, down = (shifts + 0x8000 & 0xFFFF) - 0x8000, shifts >> 16
        x, y = centre[0] + across * CELL * self._axes[0].step, centre[1] + down * CELL * self._axes[1].step
        return Reading(peak / ONE, (x, y), psr / ONE, apce / ONE)

    def _train(self, packet: np.ndarray, rate: float) -> None:
        packet = packet.copy()  # A device may keep what it was sent.
        packet[0] = TRAIN | round(rate * FULL_RATE) << 16
        self._is_trained |= not self._send(packet)[-1] & BLANK

    def _send(self, packet: np.ndarray) -> list[int]:
        reply = np.ravel(self.device(packet)).tolist()
        if len(reply) != REPLY_BEATS or reply[-1] >> CELLS_POSITION != self.settings.cells:
            raise RuntimeError(f"the reply is not that of a pixel core of {self.settings.cells} cells a side")
        if reply[-1] & WRONG_LENGTH:
            raise RuntimeError("the core got a packet of the wrong length; start the track again")
        return reply


class Pynq:
    """A core behind the AXI DMA of `block_design.tcl`. The .hwh file must lie beside the bitstream. Untried."""

    def __init__(self, bitstream: str, cells: int = 32) -> None:
        import pynq

        self.overlay = pynq.Overlay(bitstream)
        self.outgoing = pynq.allocate((HEADER_BEATS + (WINDOW_PER_CELL * cells) ** 2 // 4,), np.uint32)
        self.incoming = pynq.allocate((REPLY_BEATS,), np.int32)

    def __call__(self, packet: np.ndarray) -> np.ndarray:
        dma = self.overlay.dma
        self.outgoing[: len(packet)] = packet
        dma.recvchannel.transfer(self.incoming)
        dma.sendchannel.transfer(self.outgoing, nbytes=packet.nbytes)
        dma.sendchannel.wait()
        dma.recvchannel.wait()
        return np.array(self.incoming)
