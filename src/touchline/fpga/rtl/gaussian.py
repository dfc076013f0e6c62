"""The Gaussian kernel."""

import numpy as np
from amaranth.hdl import Module, Mux, Signal, signed
from amaranth.lib.wiring import Component, In, Out

from touchline.fpga.model.design import SEGMENT_BITS, Design
from touchline.fpga.rtl.memories import look_up
from touchline.fpga.rtl.products import product
from touchline.fpga.rtl.words import counter, emit, history, later, rounded, samples, saturated


class Gaussian(Component):
    """Turns a correlation into (kernel - 1) / gain. The first sample must be the one for no shift."""

    def __init__(self, design: Design) -> None:
        self.design, plane = design, samples(design.word)
        super().__init__({"source": In(plane), "gap": In(signed(design.word)), "out": Out(plane)})

    def elaborate(self, platform: None) -> Module:
        m, design, source = Module(), self.design, self.source
        # |z - shifted x|² / 2 = |z - x|² / 2 + correlation[0] - correlation[shift]
        origin = Signal(signed(design.word + 1))
        position = counter(m, "position", design.cells, source.valid)
        with m.If(source.valid & (position == 0)):
            m.d.sync += origin.eq(self.gap + source.p.real)
        distance = later(m, "distance", origin - later(m, "correlation", source.p.real))
        distance = later(
            m, "bounded", Mux(distance[-1], 0, saturated(distance, design.word))[: design.word - 1]
        )

        table = design.exponential()
        segment, within = distance[-SEGMENT_BITS:], later(m, "fraction", distance[:-SEGMENT_BITS])
        rise, cycles = product(m, "rise", look_up(m, "rises", np.diff(table), segment), within, design.deep)
        start = later(m, "start", look_up(m, "starts", table[:-1], segment), cycles)
        valid = history(m, "valid", source.valid, 4 + cycles + design.deep)[-1]
        value = later(m, "value", start + rounded(rise, len(within)), design.deep)
        emit(m, self.out, valid, real=-value, imag=0)
        return m
