"""The response's peak, PSR and APCE."""

from amaranth.hdl import Const, Module, Mux, Signal, Value, signed
from amaranth.lib.wiring import Component, In, Out

from touchline.fpga.model.pixel_design import (
    LEAST_DEVIATION,
    LEAST_RANGE,
    LEVEL_BITS,
    LEVEL_POINT,
    POINT,
    PixelDesign,
)
from touchline.fpga.rtl.memories import memory, read, write
from touchline.fpga.rtl.pixel_ports import READING
from touchline.fpga.rtl.products import product
from touchline.fpga.rtl.roots import exact_quotient, exact_root
from touchline.fpga.rtl.words import burst, counter, emit, flow, halves, held, history, later

MEASURE_BITS = 31  # Neither measure reaches 2 ** 13.


class Measures(Component):
    """One pass finds the extremes, and a second sums the heights above the lowest and their squares.

    The reading holds until the next response. With n, S and Q the sidelobe's count, sum and sum of squares:
    PSR = (n top - S) / √(n Q - S²), and APCE = cells × top² / Σ height².
    """

    def __init__(self, design: PixelDesign) -> None:
        self.design = design
        super().__init__({"source": In(flow(response=signed(design.word))), "out": Out(flow(**READING))})

    def elaborate(self, platform: None) -> Module:
        m, design, source = Module(), self.design, self.source
        level = later(m, "level", source.p.response.shift_left(LEVEL_BITS - design.word), 2)
        valid = history(m, "valid", source.valid, 2)[2]
        position = counter(m, "position", design.cells, valid)
        levels = memory(m, "levels", signed(LEVEL_BITS), design.cells)
        write(m, levels, position, level, valid)
        high, low = (Signal(signed(LEVEL_BITS), name=name, reset_less=True) for name in ("high", "low"))
        is_higher = valid & ((position == 0) | (level > high))
        best = held(m, "best", position, is_higher)
        with m.If(is_higher):
            m.d.sync += high.eq(level)
        with m.If(valid & ((position == 0) | (level < low))):
            m.d.sync += low.eq(level)
        top = later(m, "top", (high - low)[:LEVEL_BITS])

        start = history(m, "is_stored", valid & position.all(), 1)[1]
        running, at = burst(m, "at", design.cells, start)
        height = later(m, "height", (later(m, "stored", read(m, levels, at)) - low)[:LEVEL_BITS])
        square, cycles = product(m, "square", height, height)
        offsets = [
            later(m, f"{name}_offset", (a - b + design.reach)[: len(a)])
            for name, a, b in zip(("col", "row"), halves(at), halves(best), strict=True)
        ]
        is_far = later(m, "is_far", (offsets[0] > 2 * design.reach) | (offsets[1] > 2 * design.reach))
        counts = history(m, "counts", running, 3 + cycles)
        is_side = history(m, "is_side", counts[2] & is_far, 1 + cycles)

        def total(name: str, term: Value, when: Value) -> Value:
            so_far = Signal(len(term) + len(at), name=name, reset_less=True)
            with m.If(start):
                m.d.sync += so_far.eq(0)
            with m.Elif(when):
                m.d.sync += so_far.eq(so_far + term)
            return so_far

        squares = total("squares", square, counts[-1])
        side_sum, side_squares = (
            total("side_sum", height, is_side[1]),
            total("side_squares", square, is_side[-1]),
        )
        is_done, psr, apce = self._ratios(m, counts[-1] & ~counts[-2], top, squares, side_sum, side_squares)
        across, down = halves(best)
        fields = {"across": across, "down": down, "peak": high.shift_left(POINT - LEVEL_POINT)}
        fields |= {"psr": psr[:MEASURE_BITS], "apce": apce[:MEASURE_BITS]}
        is_flat = later(m, "is_flat", top < LEAST_RANGE)
        emit(m, self.out, is_done, **{name: Mux(is_flat, 0, value) for name, value in fields.items()})
        return m

    def _ratios(
        self, m: Module, is_last: Value, top: Value, squares: Value, side_sum: Value, side_squares: Value
    ) -> tuple[Value, Value, Value]:
        """The sums hold from the cycle after `is_last`, so each step only has to wait for the one before."""
        design, count = self.design, Const(self.design.sidelobe)
        scaled, squared = product(m, "n_q", side_squares, count), product(m, "s_squared", side_sum, side_sum)
        spread = later(m, "spread", (scaled.value - squared.value)[: len(squared.value)])
        least = (design.sidelobe * LEAST_DEVIATION) ** 2
        spread = later(m, "bounded", Mux(later(m, "is_narrow", spread < least), least, spread))
        excess = later(m, "excess", (product(m, "n_top", top, count).value - side_sum)[: len(side_sum)])
        power = product(m, "top_squared", top, top).value.shift_left(design.cells.bit_length() - 1)

        has_spread = history(m, "has_spread", is_last, 4 + max(scaled.cycles, squared.cycles))[-1]
        deviation, cycles = exact_root(m, "deviation", spread, has_spread)
        has_root = history(m, "has_root", has_spread, cycles)[-1]
        psr = exact_quotient(m, "psr", excess.shift_left(POINT), deviation, has_root)
        apce = exact_quotient(m, "apce", power.shift_left(POINT), squares, has_root)
        return history(m, "is_divided", has_root, max(psr.cycles, apce.cycles))[-1], psr.value, apce.value
