"""Streams, pipeline registers and fixed-point steps that every unit uses."""

from collections.abc import Sequence
from typing import Any

from amaranth.hdl import Cat, Module, Mux, ShapeLike, Signal, Value, signed
from amaranth.lib import data, stream

Port = Any  # a stream's end; Amaranth gives interfaces their members at run time


def flow(**fields: ShapeLike) -> stream.Signature:
    """A stream that may pause, but cannot be told to wait."""
    return stream.Signature(data.StructLayout(fields), always_ready=True)


def samples(bits: int) -> stream.Signature:
    return flow(real=signed(bits), imag=signed(bits))


def emit(m: Module, out: Port, valid: Value, **fields: Value | int) -> None:
    """Put a sample on `out` in the next cycle."""
    m.d.sync += out.valid.eq(valid)
    for name, value in fields.items():
        register = Signal(out.p[name].shape(), reset_less=True, name=f"out_{name}")
        m.d.sync += register.eq(value)
        m.d.comb += out.p[name].eq(register)


def relayed(m: Module, name: str, source: Port, cycles: int, when: Value | int = 1) -> Port:
    """The stream, delayed."""
    relay = flow(**source.p.shape().members).create(path=(name,))
    m.d.comb += [
        relay.valid.eq(history(m, f"{name}_valid", source.valid & when, cycles)[-1]),
        relay.payload.eq(later(m, name, source.p.as_value(), cycles)),
    ]
    return relay


def feed_one(m: Module, name: str, sink: Port, selector: Value, sources: Sequence[Port]) -> None:
    """Pass the selected source on in the next cycle. The last also serves all higher selectors."""
    word = Signal(len(Value.cast(sink.payload)), reset_less=True, name=name)
    m.d.comb += sink.payload.eq(word)
    with m.Switch(selector):
        for index, source in enumerate(sources):
            with m.Case(index) if index < len(sources) - 1 else m.Default():
                m.d.sync += [sink.valid.eq(source.valid), word.eq(source.payload)]


def later(m: Module, name: str, value: Value, cycles: int = 1) -> Value:
    """Data, delayed. It has no reset, so that DSP slices and shift registers can absorb it."""
    for cycle in range(1, cycles + 1):
        register = Signal(value.shape(), reset_less=True, name=name if cycle == cycles else f"{name}_{cycle}")
        m.d.sync += register.eq(value)
        value = register
    return value


def both(m: Module, name: str, parts: Sequence[Value], cycles: int = 1) -> tuple[Value, Value]:
    """A complex value, delayed."""
    real, imag = parts
    return later(m, f"{name}_real", real, cycles), later(m, f"{name}_imag", imag, cycles)


def held(m: Module, name: str, value: Value, when: Value) -> Value:
    """What `value` was in the last cycle in which `when` was set."""
    register = Signal(value.shape(), reset_less=True, name=name)
    with m.If(when):
        m.d.sync += register.eq(value)
    return register


def history(m: Module, name: str, flag: Value, cycles: int) -> Value:
    """Bit i is what `flag` was i cycles ago. Reset clears it."""
    past = Signal(cycles, name=name)
    m.d.sync += past.eq(Cat(flag, past))
    return Cat(flag, past)


def counter(m: Module, name: str, count: int, step: Value) -> Signal:
    """Counts the cycles in which `step` is set, modulo `count`."""
    position = Signal(range(count), name=name)
    with m.If(step):
        m.d.sync += position.eq(Mux(position == count - 1, 0, position + 1))
    return position


def burst(m: Module, name: str, count: int, start: Value) -> tuple[Signal, Signal]:
    """A flag that is set in the `count` cycles after `start`, and their number."""
    running = Signal(name=f"{name}_running")
    position = counter(m, name, count, running)
    m.d.sync += running.eq(start | running & (position != count - 1))
    return running, position


def rounded(value: Value, shift: int) -> Value:
    """Drop `shift` bits; halves round up."""
    return (value + (1 << shift - 1)).shift_right(shift)


def saturated(value: Value, bits: int) -> Value:
    if len(value) <= bits:
        return value
    top, largest = value[bits - 1 :], (1 << bits - 1) - 1
    return Mux(top.all() | ~top.any(), value[:bits], Mux(value[-1], largest + 1, largest))[:bits].as_signed()


def halves(word: Value) -> tuple[Value, Value]:
    """The real and imaginary parts of a stored word."""
    return word[: len(word) // 2].as_signed(), word[len(word) // 2 :].as_signed()
