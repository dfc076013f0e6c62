"""The stream format: the host sends a header and a payload, and the core replies."""

from collections.abc import Callable

import numpy as np

from touchline.fpga.model.design import RATE_BITS, Design

TRAIN = 1  # header bit: learn from the payload
KERNEL = 2  # header bit, products core only: the payload is the kernel's spectrum
RATE_POSITION = 16  # the header's upper half is the learning rate
WRONG_LENGTH = 1  # status bit in a reply's last beat
REPLY_LANE_BITS = 32

# Sends one packet of uint32 beats and returns the reply as int32 [beats, lanes].
Device = Callable[[np.ndarray], np.ndarray]


def header(flags: int, rate: float = 0.0) -> int:
    return flags | round(rate * 2**RATE_BITS) << RATE_POSITION


def has_kernel(design: Design, command: int) -> bool:
    return design.step == 1 and bool(command & KERNEL)


def payload_length(design: Design, command: int) -> int:
    return design.cells * (1 if has_kernel(design, command) else design.planes)


def reply_lanes(design: Design) -> int:
    """The products core returns complex spectra; the filter core returns the real response."""
    return 2 if design.step == 1 else 1
