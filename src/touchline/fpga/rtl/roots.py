"""Square roots and quotients: by table, one a cycle, or exact, one bit a cycle."""

from amaranth.hdl import Cat, Const, Module, Mux, Signal, Value

from touchline.fpga.model.pixel_design import MANTISSA_BITS, Root
from touchline.fpga.rtl.memories import look_up
from touchline.fpga.rtl.products import Timed
from touchline.fpga.rtl.words import burst, later, rounded


def root(m: Module, name: str, number: Value, form: Root) -> Timed:
    number, pairs, levels = (number | Const(0, form.bits))[: form.bits], Cat(), form.most_pairs.bit_length()
    for level in reversed(range(levels)):
        bits = 2 << level
        has_room = ~number[-bits:].any()
        number = later(
            m, f"{name}_shifted_{level}", Mux(has_room, number.shift_left(bits), number)[: form.bits]
        )
        pairs = later(m, f"{name}_pairs_{level}", Cat(has_room, pairs))
    entry = later(m, f"{name}_entry", look_up(m, f"{name}_table", form.table, number[-MANTISSA_BITS:]))
    back = later(m, f"{name}_back", (form.most_pairs - pairs)[:levels] if form.is_inverse else pairs, 2)
    return Timed(later(m, name, rounded(later(m, f"{name}_unrounded", entry >> back), 1)), levels + 4)


def exact_root(m: Module, name: str, number: Value, start: Value) -> Timed:
    """⌊√number⌋ of what `number` is at `start`. It holds until the next start."""
    count = (len(number) + 1) // 2
    running, _ = burst(m, f"{name}_step", count, start)
    digits, rest, result = (
        Signal(bits, name=f"{name}_{part}", reset_less=True)
        for part, bits in (("digits", 2 * count), ("rest", count + 1), ("result", count))
    )
    trial = Cat(digits[-2:], rest)
    less = trial - Cat(Const(1, 2), result)
    with m.If(start):
        m.d.sync += [digits.eq(number), rest.eq(0), result.eq(0)]
    with m.Elif(running):
        m.d.sync += [
            digits.eq(digits << 2),
            rest.eq(Mux(less[-1], trial, less)),
            result.eq(Cat(~less[-1], result)),
        ]
    return Timed(result, count + 1)


def exact_quotient(m: Module, name: str, numerator: Value, divisor: Value, start: Value) -> Timed:
    """⌊numerator / divisor⌋ from `start` on, for which time the divisor must hold."""
    running, _ = burst(m, f"{name}_step", len(numerator), start)
    digits = Signal(len(numerator), name=name, reset_less=True)  # The quotient grows in below the numerator.
    rest = Signal(len(divisor), name=f"{name}_rest", reset_less=True)
    trial = Cat(digits[-1], rest)
    less = trial - divisor
    with m.If(start):
        m.d.sync += [digits.eq(numerator), rest.eq(0)]
    with m.Elif(running):
        m.d.sync += [digits.eq(Cat(~less[-1], digits)), rest.eq(Mux(less[-1], trial, less))]
    return Timed(digits, len(numerator) + 1)
