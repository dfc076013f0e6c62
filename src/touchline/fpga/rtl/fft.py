"""A streaming 2-D FFT: one sample a cycle through a chain of radix-2 delay-feedback stages.

Samples arrive row by row. The stages that pair rows hold whole rows in their delay lines, so no
transposing memory is needed. Bins leave with row and column each bit-reversed.
"""

from amaranth.hdl import Array, Cat, Const, Elaboratable, Module, Mux, Signal, Value, signed

from touchline.fpga.model.design import Design
from touchline.fpga.rtl.words import (
    Flow,
    counter,
    drive,
    halves,
    history,
    later,
    memory,
    new_flow,
    read,
    rounded,
    saturated,
    write,
)


class Fft(Elaboratable):
    """Transforms whole planes. `halve` divides by two at each stage, and must hold while a plane passes."""

    def __init__(self, design: Design, source: Flow, halve: Value) -> None:
        self.stages = []
        for level in reversed(range(design.cells.bit_length() - 1)):
            self.stages.append(Stage(design, 1 << level, source, halve))
            source = self.stages[-1].out
        self.out = source

    def elaborate(self, platform: None) -> Module:
        m = Module()
        for stage in self.stages:
            m.submodules[f"span_{stage.span}"] = stage
        return m


class Stage(Elaboratable):
    """Pairs samples that are `span` apart: emits a block's sums, then its differences times twiddles."""

    def __init__(self, design: Design, span: int, source: Flow, halve: Value) -> None:
        self.design, self.span, self.source, self.halve = design, span, source, halve
        self.out = new_flow(design.word)

    def elaborate(self, platform: None) -> Module:
        m = Module()
        pairs, step = self._butterfly(m)
        if self.span >= self.design.size:  # Between rows, a whole row shares a twiddle.
            step = step.shift_right(self.design.size.bit_length() - 1)
        turned = self._multiply(m, pairs, step) if len(step) > 1 else self._quarter_turn(m, pairs, step)
        word = self.design.word
        drive(m, self.out, Flow(turned.valid, saturated(turned.real, word), saturated(turned.imag, word)))
        return m

    def _butterfly(self, m: Module) -> tuple[Flow, Value]:
        """Sums and differences, and for each the position that chooses its twiddle: 0 for a sum."""
        source, wide = self.source, self.design.word + 1
        count = counter(m, 2 * self.span, source.valid)
        # Differences leave on their own once a block is complete, so the last plane needs no flush.
        # The next block's first half cannot overtake them, and its second half cannot meet them.
        draining = Signal()
        drained = counter(m, self.span, draining)
        m.d.sync += draining.eq(source.valid & count.all() | draining & ~drained.all())

        arrived, is_second = history(m, source.valid, 1)[1], later(m, count[-1])
        is_sum = arrived & is_second
        new = later(m, source.real), later(m, source.imag)
        if self.span == 1:
            line = Signal(2 * wide, reset_less=True)
        else:
            delay_line = memory(m, "delay_line", 2 * wide, self.span)
            line = read(m, delay_line, Mux(draining, drained, count[:-1]))
        parts = list(zip(halves(line), new, strict=True))
        kept = Cat(Mux(is_second, a - b, b)[:wide] for a, b in parts)
        if self.span == 1:
            m.d.sync += line.eq(Mux(arrived, kept, line))
        else:
            write(m, delay_line, later(m, count[:-1]), kept, arrived)

        real, imag = (later(m, Mux(is_sum, a + b, a)[:wide].as_signed()) for a, b in parts)
        valid = history(m, source.valid & count[-1] | draining, 2)[2]
        return Flow(valid, real, imag), later(m, drained)

    def _multiply(self, m: Module, pairs: Flow, step: Value) -> Flow:
        design = self.design
        stride = design.size // 2 >> len(step)
        table = [pair for halve in (False, True) for pair in design.twiddles(halve)[::stride].tolist()]
        cos, sin = (
            later(m, Array(Const(code, signed(design.twiddle.bits)) for code in codes)[Cat(step, self.halve)])
            for codes in zip(*table, strict=True)
        )
        real = later(m, pairs.real * cos) - later(m, pairs.imag * sin)
        imag = later(m, pairs.real * sin) + later(m, pairs.imag * cos)
        real, imag = (later(m, rounded(part, design.twiddle.fraction)) for part in (real, imag))
        return Flow(history(m, pairs.valid, 2)[2], real, imag)

    def _quarter_turn(self, m: Module, pairs: Flow, step: Value) -> Flow:
        """The twiddles 1 and -i need no multiplier."""
        parts = pairs.real, pairs.imag
        if len(step):
            turn = later(m, step)
            parts = Mux(turn, pairs.imag, pairs.real), Mux(turn, -pairs.real, pairs.imag)
        real, imag = (later(m, Mux(self.halve, rounded(part, 1), part)) for part in parts)
        return Flow(history(m, pairs.valid, 1)[1], real, imag)
