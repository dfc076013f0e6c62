"""The template's memory, and the conjugate products summed over its planes."""

from amaranth.hdl import Cat, Elaboratable, Module, Mux, Signal, Value, signed

from touchline.fpga.model.design import SUM_BITS, Design
from touchline.fpga.rtl.words import (
    Flow,
    blended,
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


class SpectrumCorrelator(Elaboratable):
    """Takes a window's spectra, plane after plane; emits Σ window × conj(template) during the last.

    `gap`, which is Σ |window - template|² / 2, is ready with the last sample. Training correlates the
    window with itself and blends it into the template.
    """

    def __init__(self, design: Design, source: Flow, train: Value, rate: Value) -> None:
        self.design, self.source, self.train, self.rate = design, source, train, rate
        self.out, self.gap = new_flow(design.word), Signal(signed(design.word))

    def elaborate(self, platform: None) -> Module:
        m, design = Module(), self.design
        valid = history(m, self.source.valid, 6)
        samples, cell_bits = design.planes * design.cells, design.cells.bit_length() - 1
        position = counter(m, samples, valid[0])
        template = memory(m, "template", 2 * design.word, samples)

        # Cycles 1 and 2: the template's read, and a register after its wide output multiplexer.
        old = [later(m, part) for part in halves(read(m, template, position))]
        new = [later(m, part, 2) for part in (self.source.real, self.source.imag)]
        # Cycle 3: operands.
        change = [later(m, a - b) for a, b in zip(new, old, strict=True)]
        c, d = (later(m, Mux(self.train, a, b)) for a, b in zip(new, old, strict=True))
        a, b = (later(m, part) for part in new)
        # Cycles 4 and 5: products, then rounded terms.
        real, imag, distance = (
            later(m, rounded(term, design.product_shift))
            for term in (
                later(m, a * c) + later(m, b * d),
                later(m, b * c) - later(m, a * d),
                later(m, change[0] * change[0]) + later(m, change[1] * change[1]),
            )
        )
        updated = Cat(blended(m, later(m, x), dx, self.rate) for x, dx in zip(old, change, strict=True))
        at_4 = later(m, position, 4)
        at_5 = later(m, at_4)
        write(m, template, at_5, updated, valid[5] & self.train)

        # Cycle 6: running sums, wide enough never to overflow.
        sum_bits = len(real) + (design.planes - 1).bit_length()
        sums = memory(m, "sums", 2 * sum_bits, design.cells)
        totals = [
            later(m, (Mux(at_5[cell_bits:].any(), so_far, 0) + term)[:sum_bits].as_signed())
            for so_far, term in zip(halves(read(m, sums, at_4[:cell_bits])), (real, imag), strict=True)
        ]
        at_6 = later(m, at_5)
        write(m, sums, at_6[:cell_bits], Cat(totals), valid[6])
        gap = Signal(signed(sum_bits + cell_bits))
        with m.If(valid[5]):
            m.d.sync += gap.eq(Mux(at_5.any(), gap, 0) + distance)

        m.d.sync += self.gap.eq(Mux(self.train, 0, saturated(rounded(gap, SUM_BITS + 1), design.word)))
        real, imag = (saturated(rounded(total, SUM_BITS), design.word) for total in totals)
        drive(m, self.out, Flow(valid[6] & (at_6[cell_bits:] == design.planes - 1), real, imag))
        return m
