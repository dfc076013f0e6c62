"""The Gaussian kernel."""

import numpy as np
from amaranth.hdl import Const, Elaboratable, Module, Mux, Signal, Value, signed

from touchline.fpga.model.design import SEGMENT_BITS, Design
from touchline.fpga.rtl.words import (
    Flow,
    counter,
    drive,
    history,
    later,
    look_up,
    new_flow,
    rounded,
    saturated,
)


class Gaussian(Elaboratable):
    """Turns a correlation into (kernel - 1) / gain. The first sample must be the one for no shift."""

    def __init__(self, design: Design, source: Flow, gap: Value) -> None:
        self.design, self.source, self.gap = design, source, gap
        self.out = new_flow(design.word)

    def elaborate(self, platform: None) -> Module:
        m, design, source = Module(), self.design, self.source
        # |z - shifted x|² / 2 = |z - x|² / 2 + correlation[0] - correlation[shift]
        origin, position = Signal(signed(design.word + 1)), counter(m, design.cells, source.valid)
        with m.If(source.valid & (position == 0)):
            m.d.sync += origin.eq(self.gap + source.real)
        distance = later(m, origin - later(m, source.real))
        distance = later(m, Mux(distance[-1], 0, saturated(distance, design.word))[: design.word - 1])

        table = design.exponential()
        segment, within = distance[-SEGMENT_BITS:], distance[:-SEGMENT_BITS]
        start = later(m, look_up(m, "starts", table[:-1], segment))
        rise = later(m, look_up(m, "rises", np.diff(table), segment) * later(m, within))
        drive(
            m, self.out, Flow(history(m, source.valid, 5)[5], -(start + rounded(rise, len(within))), Const(0))
        )
        return m
