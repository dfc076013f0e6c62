"""The filter: its memory, its division and update, and its product with a kernel's spectrum."""

from amaranth.hdl import Cat, Elaboratable, Module, Mux, Value, signed

from touchline.fpga.model.design import Design
from touchline.fpga.rtl.words import (
    Flow,
    blended,
    counter,
    drive,
    history,
    later,
    look_up,
    memory,
    new_flow,
    read,
    rounded,
    saturated,
    write,
)


class Solver(Elaboratable):
    """Emits alpha × source. In training it blends label / (source + ridge) into alpha instead, and
    `out.valid` only marks its progress. The first sample must be bin 0.
    """

    def __init__(self, design: Design, source: Flow, train: Value, rate: Value) -> None:
        self.design, self.source, self.train, self.rate = design, source, train, rate
        self.out = new_flow(design.word)

    def elaborate(self, platform: None) -> Module:
        m, design, source = Module(), self.design, self.source
        position = counter(m, design.cells, source.valid)
        mean = (source.real + design.mean_offset).shift_right(design.mean_shift)
        real = later(m, Mux(position == 0, mean, source.real)[: design.word].as_signed())
        imag = later(m, source.imag)

        numerator = later(m, look_up(m, "label", design.numerators(), position))
        divisor = later(m, Mux(real[-1], 0, real[:-1]) + design.ridge)
        m.submodules.divider = divider = Divider(numerator, divisor, design.word - 1)
        # Bit 0 marks a quotient; bits 1 to 5 follow it through alpha's read, the blend and the write.
        learning = history(m, source.valid & self.train, 2 + divider.cycles + 5)[-6:]

        filter_ = memory(m, "alpha", signed(design.word), design.cells)
        learnt = counter(m, design.cells, learning[0])
        alpha = later(m, read(m, filter_, Mux(self.train, learnt, position)))
        change = later(m, later(m, divider.quotient, 2) - alpha)
        write(m, filter_, later(m, learnt, 5), blended(m, later(m, alpha), change, self.rate), learning[5])

        real, imag = (
            saturated(later(m, rounded(later(m, later(m, part) * alpha), design.response_shift)), design.word)
            for part in (real, imag)
        )
        drive(m, self.out, Flow(history(m, source.valid & ~self.train, 4)[4] | learning[5], real, imag))
        return m


class Divider(Elaboratable):
    """Unsigned restoring division, one bit a stage. A quotient that needs more than `bits` saturates."""

    def __init__(self, numerator: Value, divisor: Value, bits: int) -> None:
        self.module = m = Module()
        self.cycles = bits + 1
        width = len(divisor)
        # Dividing by zero sets every bit.
        divisor = later(m, Mux(numerator.shift_right(bits) >= divisor, 0, divisor))
        # The remainder sits above the numerator's unused bits, and the quotient grows in below them.
        state = later(m, (numerator | Cat([0] * (bits + width)))[: bits + width])
        for _ in range(bits):
            trial = state[bits - 1 :]
            rest = (trial - divisor)[: width + 2]
            state = later(m, Cat(~rest[-1], state[: bits - 1], Mux(rest[-1], trial, rest)[:width]))
            divisor = later(m, divisor)
        self.quotient = state[:bits]

    def elaborate(self, platform: None) -> Module:
        return self.module
