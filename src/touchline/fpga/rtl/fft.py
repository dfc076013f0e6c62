"""A streaming 2-D FFT: one sample a cycle through a chain of radix-2 delay-feedback stages.

Samples arrive row by row. The stages that pair rows hold whole rows in their delay lines, so no
transposing memory is needed. Bins leave with row and column each bit-reversed.
"""

from typing import NamedTuple

from amaranth.hdl import Array, Cat, Const, Module, Mux, Signal, Value, signed
from amaranth.lib.wiring import Component, In, Out, connect, flipped

from touchline.fpga.model.design import Design
from touchline.fpga.rtl.memories import memory, read, write
from touchline.fpga.rtl.products import product
from touchline.fpga.rtl.words import both, counter, emit, halves, history, later, rounded, samples, saturated

BLOCK_RAM_SPAN = 32  # a shorter delay line is made of LUTs, which are quick to read


class Sample(NamedTuple):
    valid: Value
    real: Value
    imag: Value


class Transform(Component):
    """`halve` divides by two at each stage, and must hold while a plane passes."""

    def __init__(self, design: Design) -> None:
        self.design = design
        super().__init__(
            {"source": In(samples(design.word)), "halve": In(1), "out": Out(samples(design.word))}
        )


class Fft(Transform):
    """Transforms whole planes."""

    def elaborate(self, platform: None) -> Module:
        m, source, halve = Module(), flipped(self.source), self.halve
        for level in reversed(range(self.design.cells.bit_length() - 1)):
            m.submodules[f"span_{1 << level}"] = stage = Stage(self.design, 1 << level)
            m.d.comb += stage.halve.eq(halve)
            halve = later(m, f"halve_{level}", halve, self.design.deep)  # It stays ahead of the samples.
            connect(m, source, stage.source)
            source = stage.out
        connect(m, source, flipped(self.out))
        return m


class Stage(Transform):
    """Pairs samples that are `span` apart: emits a block's sums, then its differences times twiddles."""

    def __init__(self, design: Design, span: int) -> None:
        self.span = span
        super().__init__(design)

    def elaborate(self, platform: None) -> Module:
        m, word = Module(), self.design.word
        pairs, step = self._butterfly(m)
        if self.span >= self.design.size:  # Between rows, a whole row shares a twiddle.
            step = step.shift_right(self.design.size.bit_length() - 1)
        turned = self._multiply(m, pairs, step) if len(step) > 1 else self._quarter_turn(m, pairs, step)
        emit(m, self.out, turned.valid, real=saturated(turned.real, word), imag=saturated(turned.imag, word))
        return m

    def _butterfly(self, m: Module) -> tuple[Sample, Value]:
        """Sums and differences, and for each the position that chooses its twiddle: 0 for a sum."""
        source, wide = self.source, self.design.word + 1
        count = counter(m, "count", 2 * self.span, source.valid)
        # Differences leave on their own once a block is complete, so the last plane needs no flush.
        # The next block's first half cannot overtake them, and its second half cannot meet them.
        draining = Signal()
        drained = counter(m, "drained", self.span, draining)
        m.d.sync += draining.eq(source.valid & count.all() | draining & ~drained.all())

        wait = 2 if self.design.deep and self.span >= BLOCK_RAM_SPAN else 1  # for the delay line
        arrived = history(m, "arrived", source.valid, wait)[wait]
        is_second = later(m, "is_second", count[-1], wait)
        new = both(m, "new", (source.p.real, source.p.imag), wait)
        if self.span == 1:
            line = Signal(2 * wide, reset_less=True)
        else:
            delay_line = memory(m, "delay_line", 2 * wide, self.span)
            line = later(m, "line", read(m, delay_line, Mux(draining, drained, count[:-1])), wait - 1)
        parts = list(zip(halves(line), new, strict=True))
        kept = Cat(Mux(is_second, a - b, b)[:wide] for a, b in parts)
        if self.span == 1:
            m.d.sync += line.eq(Mux(arrived, kept, line))
        else:
            write(m, delay_line, later(m, "write_at", count[:-1], wait), kept, arrived)

        pair = both(m, "pair", [Mux(arrived & is_second, a + b, a)[:wide].as_signed() for a, b in parts])
        valid = history(m, "paired", source.valid & count[-1] | draining, wait + 1)[-1]
        return Sample(valid, *pair), later(m, "step", drained, wait)

    def _multiply(self, m: Module, pairs: Sample, step: Value) -> Sample:
        design = self.design
        stride = design.size // 2 >> len(step)
        table = [pair for halve in (False, True) for pair in design.twiddles(halve)[::stride].tolist()]
        codes = [
            Array(Const(code, signed(design.twiddle.bits)) for code in part)
            for part in zip(*table, strict=True)
        ]
        cos, sin = both(m, "twiddle", [part[Cat(step, self.halve)] for part in codes])
        real_cos, cycles = product(m, "real_cos", pairs.real, cos, design.deep)
        imag_sin, _ = product(m, "imag_sin", pairs.imag, sin, design.deep)
        real_sin, _ = product(m, "real_sin", pairs.real, sin, design.deep)
        imag_cos, _ = product(m, "imag_cos", pairs.imag, cos, design.deep)
        parts = [
            rounded(part, design.twiddle.fraction) for part in (real_cos - imag_sin, real_sin + imag_cos)
        ]
        return Sample(history(m, "turning", pairs.valid, cycles + 1)[-1], *both(m, "turned", parts))

    def _quarter_turn(self, m: Module, pairs: Sample, step: Value) -> Sample:
        """The twiddles 1 and -i need no multiplier."""
        parts, extra = (pairs.real, pairs.imag), int(self.design.deep and len(step) > 0)
        if len(step):
            turn = later(m, "turn", step)
            parts = Mux(turn, pairs.imag, pairs.real), Mux(turn, -pairs.real, pairs.imag)
        scaled = [Mux(self.halve, rounded(part, 1), part) for part in both(m, "swapped", parts, extra)]
        return Sample(history(m, "turning", pairs.valid, 1 + extra)[-1], *both(m, "turned", scaled))
