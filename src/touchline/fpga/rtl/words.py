"""Pipeline registers and fixed-point steps that every unit uses."""

from typing import NamedTuple

import numpy as np
from amaranth.hdl import Cat, Module, Mux, Shape, Signal, Value, signed
from amaranth.lib.memory import Memory

from touchline.fpga.model.design import RATE_BITS


class Flow(NamedTuple):
    """At most one complex sample a cycle. It may pause, but it cannot be told to wait."""

    valid: Value
    real: Value
    imag: Value

    def when(self, condition: Value) -> "Flow":
        return Flow(self.valid & condition, self.real, self.imag)


def new_flow(bits: int) -> Flow:
    real, imag = Signal(signed(bits), reset_less=True), Signal(signed(bits), reset_less=True)
    return Flow(Signal(name="valid"), real, imag)


def drive(m: Module, target: Flow, source: Flow) -> None:
    """Register `source` in `target`."""
    m.d.sync += [signal.eq(value) for signal, value in zip(target, source, strict=True)]


def drive_one(m: Module, target: Flow, selector: Value, sources: list[Flow]) -> None:
    """Register the selected source in `target`. The last also serves all higher selectors."""
    with m.Switch(selector):
        for index, source in enumerate(sources):
            with m.Case(index) if index < len(sources) - 1 else m.Default():
                drive(m, target, source)


def later(m: Module, value: Value, cycles: int = 1) -> Value:
    """Data, delayed. It has no reset, so that DSP slices and shift registers can absorb it."""
    for _ in range(cycles):
        register = Signal(value.shape(), reset_less=True, name="data")
        m.d.sync += register.eq(value)
        value = register
    return value


def history(m: Module, flag: Value, cycles: int) -> Value:
    """Bit i is what `flag` was i cycles ago. Reset clears it."""
    past = Signal(cycles)
    m.d.sync += past.eq(Cat(flag, past))
    return Cat(flag, past)


def counter(m: Module, count: int, step: Value) -> Signal:
    """Counts the cycles in which `step` is set, modulo `count`."""
    position = Signal(range(count))
    with m.If(step):
        m.d.sync += position.eq(Mux(position == count - 1, 0, position + 1))
    return position


def rounded(value: Value, shift: int) -> Value:
    """Drop `shift` bits; halves round up."""
    return (value + (1 << shift - 1)).shift_right(shift)


def saturated(value: Value, bits: int) -> Value:
    if len(value) <= bits:
        return value
    top, largest = value[bits - 1 :], (1 << bits - 1) - 1
    return Mux(top.all() | ~top.any(), value[:bits], Mux(value[-1], largest + 1, largest))[:bits].as_signed()


def blended(m: Module, old: Value, change: Value, rate: Value) -> Value:
    """old + rate × change, two cycles later. It lies between two words, so it cannot overflow."""
    total = later(m, old) + rounded(later(m, change * rate), RATE_BITS)
    return later(m, total[: len(old)].as_signed())


def memory(m: Module, name: str, shape: Shape | int, depth: int) -> Memory:
    m.submodules[name] = block = Memory(shape=shape, depth=depth, init=[])
    return block


def look_up(m: Module, name: str, table: np.ndarray, address: Value) -> Value:
    """An entry of a table of unsigned constants, one cycle later."""
    bits = max(1, int(table.max()).bit_length())
    m.submodules[name] = block = Memory(shape=bits, depth=len(table), init=table.tolist())
    return read(m, block, address)


def read(m: Module, block: Memory, address: Value, enable: Value | int = 1) -> Value:
    """A memory's word, one cycle later."""
    port = block.read_port()
    m.d.comb += [port.addr.eq(address), port.en.eq(enable)]
    return port.data


def write(m: Module, block: Memory, address: Value, data: Value, enable: Value) -> None:
    port = block.write_port()
    m.d.comb += [port.addr.eq(address), port.data.eq(data), port.en.eq(enable)]


def halves(word: Value) -> tuple[Value, Value]:
    """The real and imaginary parts of a stored word."""
    return word[: len(word) // 2].as_signed(), word[len(word) // 2 :].as_signed()
