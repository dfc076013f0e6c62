"""The filter: its memory, its division and update, and its product with a kernel's spectrum."""

from amaranth.hdl import Cat, Module, Mux, signed
from amaranth.lib.wiring import Component, In, Out

from touchline.fpga.model.design import RATE_BITS, Design
from touchline.fpga.rtl.memories import look_up, memory, read, write
from touchline.fpga.rtl.products import blended, product
from touchline.fpga.rtl.words import both, counter, emit, history, later, rounded, samples, saturated


class Solver(Component):
    """Emits alpha × source. In training it blends label / (source + ridge) into alpha instead, and
    `out.valid` only marks its progress. The first sample must be bin 0.
    """

    def __init__(self, design: Design) -> None:
        self.design, plane = design, samples(design.word)
        super().__init__({"source": In(plane), "train": In(1), "rate": In(RATE_BITS + 1), "out": Out(plane)})

    def elaborate(self, platform: None) -> Module:
        m, design, source, deep = Module(), self.design, self.source, self.design.deep
        position = counter(m, "position", design.cells, source.valid)
        mean = (source.p.real + design.mean_offset).shift_right(design.mean_shift)
        real = Mux(position == 0, mean, source.p.real)[: design.word].as_signed()
        real, imag = both(m, "kernel", (real, source.p.imag))

        numerator = later(m, "numerator", look_up(m, "label", design.numerators(), position))
        divisor = later(m, "divisor", Mux(real[-1], 0, real[:-1]) + design.ridge)
        m.submodules.divider = divider = Divider(len(numerator), len(divisor), design.word - 1)
        m.d.comb += [divider.numerator.eq(numerator), divider.divisor.eq(divisor)]
        is_divided = history(m, "dividing", source.valid & self.train, 2 + divider.cycles)[-1]

        filter_ = memory(m, "filter", signed(design.word), design.cells)
        learnt = counter(m, "learnt", design.cells, is_divided)
        alpha = later(m, "alpha", read(m, filter_, Mux(self.train, learnt, position)))
        change = later(m, "change", later(m, "quotient", divider.quotient, 2) - alpha)
        updated, cycles = blended(m, "updated", later(m, "old", alpha), change, self.rate, deep)
        is_updated = history(m, "learning", is_divided, 3 + cycles)[-1]
        write(m, filter_, later(m, "write_at", learnt, 3 + cycles), updated, is_updated)

        real, imag = both(m, "operand", (real, imag))
        real, cycles = product(m, "product_real", real, alpha, deep)
        imag, _ = product(m, "product_imag", imag, alpha, deep)
        real, imag = both(m, "response", [rounded(part, design.response_shift) for part in (real, imag)])
        valid = history(m, "responding", source.valid & ~self.train, 3 + cycles)[-1] | is_updated
        emit(m, self.out, valid, real=saturated(real, design.word), imag=saturated(imag, design.word))
        return m


class Divider(Component):
    """Unsigned restoring division, one bit a stage. A quotient that needs more than `bits` saturates."""

    def __init__(self, numerator_bits: int, divisor_bits: int, bits: int) -> None:
        self.cycles = bits + 1
        super().__init__(
            {"numerator": In(numerator_bits), "divisor": In(divisor_bits), "quotient": Out(bits)}
        )

    def elaborate(self, platform: None) -> Module:
        m, bits, width = Module(), len(self.quotient), len(self.divisor)
        # Dividing by zero sets every bit.
        divisor = later(
            m, "divisor_0", Mux(self.numerator.shift_right(bits) >= self.divisor, 0, self.divisor)
        )
        # The remainder sits above the numerator's unused bits, and the quotient grows in below them.
        state = later(m, "state_0", (self.numerator | Cat([0] * (bits + width)))[: bits + width])
        for stage in range(1, bits + 1):
            trial = state[bits - 1 :]
            rest = (trial - divisor)[: width + 2]
            state = Cat(~rest[-1], state[: bits - 1], Mux(rest[-1], trial, rest)[:width])
            state, divisor = later(m, f"state_{stage}", state), later(m, f"divisor_{stage}", divisor)
        m.d.comb += self.quotient.eq(state[:bits])
        return m
