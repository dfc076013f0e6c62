"""The template's memory, and the conjugate products summed over its planes."""

from amaranth.hdl import Cat, Module, Mux, Signal, Value, signed
from amaranth.lib.wiring import Component, In, Out

from touchline.fpga.model.design import RATE_BITS, SUM_BITS, Design
from touchline.fpga.rtl.memories import Store, memory, read, write
from touchline.fpga.rtl.products import blended, product
from touchline.fpga.rtl.words import both, counter, emit, halves, history, later, rounded, samples, saturated


class SpectrumCorrelator(Component):
    """Takes a window's spectra, plane after plane; emits Σ window × conj(template) during the last.

    `gap`, which is Σ |window - template|² / 2, is ready with the last sample. Training correlates the
    window with itself and blends it into the template.
    """

    def __init__(self, design: Design) -> None:
        self.design, spectra = design, samples(design.word)
        ports = {"source": In(spectra), "train": In(1), "rate": In(RATE_BITS + 1)}
        super().__init__(ports | {"out": Out(spectra), "gap": Out(signed(design.word))})

    def elaborate(self, platform: None) -> Module:
        m, design, source, deep = Module(), self.design, self.source, self.design.deep
        count = design.planes * design.cells
        position = counter(m, "position", count, source.valid)
        m.submodules.template = template = Store(2 * design.word, count, deep)
        m.d.comb += template.read_at.eq(position)
        old, new = halves(template.word), both(m, "new", (source.p.real, source.p.imag), template.cycles)

        change = both(m, "change", [a - b for a, b in zip(new, old, strict=True)])
        a, b = both(m, "window", new)
        c, d = both(m, "other", [Mux(self.train, a, b) for a, b in zip(new, old, strict=True)])
        operands = {"ac": (a, c), "bd": (b, d), "bc": (b, c), "ad": (a, d)}
        operands |= {"change_real_squared": (change[0],) * 2, "change_imag_squared": (change[1],) * 2}
        products = [product(m, name, x, y, deep) for name, (x, y) in operands.items()]
        cycles = max(each.cycles for each in products)
        ac, bd, bc, ad, *squares = (
            later(m, f"{name}_aligned", each.value, cycles - each.cycles)
            for name, each in zip(operands, products, strict=True)
        )
        terms = both(m, "term", [rounded(term, design.product_shift) for term in (ac + bd, bc - ad)])
        distance = later(m, "distance", rounded(squares[0] + squares[1], design.product_shift))
        updated = [
            blended(m, f"updated_{name}", x, dx, self.rate, deep)
            for name, x, dx in zip(("real", "imag"), both(m, "old", old), change, strict=True)
        ]

        to_update, to_terms = template.cycles + 1 + updated[0].cycles, template.cycles + cycles + 2
        valid, positions = history(m, "valid", source.valid, max(to_update, to_terms) + 1), [position]
        for cycle in range(1, len(valid)):
            positions.append(later(m, f"position_{cycle}", positions[-1]))
        m.d.comb += [
            template.write_at.eq(positions[to_update]),
            template.data.eq(Cat(each.value for each in updated)),
            template.enable.eq(valid[to_update] & self.train),
        ]
        self._sum(m, terms, distance, valid[to_terms:], positions[: to_terms + 2])
        return m

    def _sum(
        self, m: Module, terms: tuple[Value, Value], distance: Value, valid: Value, positions: list[Value]
    ) -> None:
        """Running sums, wide enough never to overflow. The last position but one is that of the terms."""
        design, extra = self.design, int(self.design.deep)
        cell_bits, (coming, _, summed) = design.cells.bit_length() - 1, positions[-3:]
        sum_bits = len(terms[0]) + (design.planes - 1).bit_length()
        sums = memory(m, "sums", 2 * sum_bits, design.cells)
        so_far = later(m, "so_far", read(m, sums, positions[-3 - extra][:cell_bits]), extra)
        has_sums = later(m, "has_sums", coming[cell_bits:].any())
        parts = zip(halves(so_far), terms, strict=True)
        totals = both(m, "total", [(Mux(has_sums, a, 0) + b)[:sum_bits].as_signed() for a, b in parts])
        write(m, sums, summed[:cell_bits], Cat(totals), valid[1])
        gap, has_gap = Signal(signed(sum_bits + cell_bits), name="gap_sum"), later(m, "has_gap", coming.any())
        with m.If(valid[0]):
            m.d.sync += gap.eq(Mux(has_gap, gap, 0) + distance)

        half = later(m, "half_gap", rounded(gap, SUM_BITS + 1), extra)
        m.d.sync += self.gap.eq(Mux(self.train, 0, saturated(half, design.word)))
        real, imag = both(m, "rounded", [rounded(total, SUM_BITS) for total in totals], extra)
        is_last = history(m, "is_last", valid[1] & (summed[cell_bits:] == design.planes - 1), extra)[extra]
        emit(m, self.out, is_last, real=saturated(real, design.word), imag=saturated(imag, design.word))
