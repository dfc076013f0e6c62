"""Bilinear resampling of a window to the template, while the window is still arriving."""

from amaranth.hdl import Cat, Module, Mux, Signal, Value
from amaranth.lib.wiring import Component, In, Out

from touchline.fpga.model.pixel_design import POINT, ROW_POINT, WEIGHT_POINT, PixelDesign
from touchline.fpga.rtl.memories import memory, read, write
from touchline.fpga.rtl.pixel_ports import RING_ROWS, window_signature
from touchline.fpga.rtl.products import Timed, product
from touchline.fpga.rtl.words import burst, counter, emit, flow, history, later, rounded

PIXELS = flow(grey=8)
SETTLING = 4  # cycles between a move down and knowing whether its rows are there


class Resampler(Component):
    """Emits the template row by row. The last rows of the window wait in four memories, by the parity of row
    and column, so that a sample's four pixels are read at once.
    """

    def __init__(self, design: PixelDesign) -> None:
        self.design = design
        super().__init__({"window": In(window_signature(design)), "out": Out(PIXELS)})

    def elaborate(self, platform: None) -> Module:
        m, design, window = Module(), self.design, self.window
        x, y = (Signal(design.position_bits + design.side.bit_length(), name=name) for name in "xy")
        (col, across), (row, down) = (
            self._split(m, "x", x, window.last_col),
            self._split(m, "y", y, window.last_row),
        )

        is_waiting = Signal()
        is_finished = Signal()
        starts_row = Signal()
        scanning, sample = burst(m, "sample", design.side, starts_row)
        ends_row = history(m, "ends_row", sample == design.side - 2, 1)[1]
        line = counter(m, "line", design.side, ends_row)
        needed = later(m, "needed", row + (row != window.last_row))
        is_there = later(m, "is_there", window.rows > needed)
        is_settled = ~history(m, "moved", window.start | ends_row, SETTLING)[1:].any()
        m.d.comb += starts_row.eq(is_waiting & is_settled & is_there)
        m.d.sync += [
            x.eq(Mux(scanning, x + window.across, window.left)),
            is_waiting.eq(window.start | is_waiting & ~starts_row),
        ]
        with m.If(is_settled):
            m.d.sync += window.oldest.eq(Mux(is_finished, design.longest, row))
        with m.If(ends_row):
            is_last = line == design.side - 1
            m.d.sync += [y.eq(y + window.down), is_waiting.eq(~is_last), is_finished.eq(is_last)]
        with m.If(window.start):
            m.d.sync += [y.eq(window.top), is_finished.eq(0), window.oldest.eq(0)]

        across, rows = later(m, "across", across, 3), []
        for parity in (0, 1):
            even, odd = (self._pixel(m, row, col, parity, each) for each in (0, 1))
            rows.append(_between(m, f"row_{parity}", even, odd, across, WEIGHT_POINT - ROW_POINT))
        cycles = rows[0].cycles
        down = later(m, "down", down, 3 + cycles)
        grey, more = _between(m, "grey", rows[0].value, rows[1].value, down, WEIGHT_POINT + ROW_POINT)
        emit(m, self.out, history(m, "valid", scanning, 2 + 4 + cycles + more)[-1], grey=grey)
        return m

    def _split(self, m: Module, name: str, position: Value, last: Value) -> tuple[Value, Value]:
        """After two cycles the pixel before a position, and after three the weight of the odd one of the two."""
        is_beyond = later(m, f"{name}_is_beyond", position[POINT:] >= last)
        position = later(m, f"{name}_unbounded", position)
        index = later(m, f"{name}_index", Mux(is_beyond, last, position[POINT : POINT + len(last)]))
        weight = later(m, f"{name}_weight", Mux(is_beyond, 0, position[POINT - WEIGHT_POINT : POINT]))
        odd = Mux(index[0], (1 << WEIGHT_POINT) - weight, weight)[: WEIGHT_POINT + 1]
        return index, later(m, f"{name}_odd_weight", odd)

    def _pixel(self, m: Module, row: Value, col: Value, row_parity: int, col_parity: int) -> Value:
        """Of the four pixels from (row, col) on, that of these parities, four cycles later."""
        beats, name = self.window.beats, f"pixels_{row_parity}{col_parity}"
        bank = memory(m, name, 16, self.design.longest // 4 * RING_ROWS // 2)
        pair = Cat(beats.p.pixels.word_select(col_parity + lane, 8) for lane in (0, 2))
        write(m, bank, Cat(beats.p.word, beats.p.row[1:]), pair, beats.valid & (beats.p.row[0] == row_parity))
        at = Cat((col + (1 - col_parity))[1 : len(col)], (row + (1 - row_parity))[1 : len(beats.p.row)])
        at = later(m, f"{name}_at", at)
        pair = later(m, f"{name}_pair", read(m, bank, at[1:]))
        return later(m, f"{name}_chosen", pair.word_select(later(m, f"{name}_lane", at[0], 2), 8))


def _between(m: Module, name: str, even: Value, odd: Value, weight: Value, shift: int) -> Timed:
    rise, weight = later(m, f"{name}_rise", odd - even), later(m, f"{name}_weight", weight)
    step, cycles = product(m, f"{name}_step", rise, weight)
    total = later(m, f"{name}_even", even, 1 + cycles).shift_left(WEIGHT_POINT) + step
    return Timed(later(m, name, rounded(total, shift)[: len(even) + WEIGHT_POINT - shift]), cycles + 2)
