"""Memories, tables and delay lines."""

import numpy as np
from amaranth.hdl import Const, Module, Mux, Shape, Value
from amaranth.lib.memory import Memory
from amaranth.lib.wiring import Component, In, Out

from touchline.fpga.rtl.words import counter, history, later

BANK_BITS = 3
BANKS = 1 << BANK_BITS
RECALL_CYCLES = 2


def memory(m: Module, name: str, shape: Shape | int, depth: int) -> Memory:
    m.submodules[name] = block = Memory(shape=shape, depth=depth, init=[])
    return block


def read(m: Module, block: Memory, address: Value, enable: Value | int = 1) -> Value:
    """A memory's word, one cycle later."""
    port = block.read_port()
    m.d.comb += [port.addr.eq(address), port.en.eq(enable)]
    return port.data


def write(m: Module, block: Memory, address: Value, data: Value, enable: Value) -> None:
    port = block.write_port()
    m.d.comb += [port.addr.eq(address), port.data.eq(data), port.en.eq(enable)]


def look_up(m: Module, name: str, table: np.ndarray, address: Value) -> Value:
    """An entry of a table of unsigned constants, one cycle later."""
    bits = max(1, int(table.max()).bit_length())
    m.submodules[name] = block = Memory(shape=bits, depth=len(table), init=table.tolist())
    return read(m, block, address)


def recalled(m: Module, name: str, value: Value, valid: Value, back: int) -> Value:
    """RECALL_CYCLES after a sample, the sample that came `back` before it."""
    line, position = memory(m, f"{name}_line", value.shape(), back), counter(m, f"{name}_at", back, valid)
    write(m, line, position, value, valid)
    return later(m, name, read(m, line, position))


class Store(Component):
    """A memory of many block RAMs. `word` follows `read_at` by `cycles`.

    With `deep` it is a chain of banks. Addresses and words pass from each to the next, a cycle a bank, because
    no one register can reach blocks that lie all over the chip in time.
    """

    def __init__(self, bits: int, depth: int, deep: bool) -> None:
        self.depth, self.deep, self.cycles = depth, deep, BANKS + 3 if deep else 2
        address = In(range(depth))
        super().__init__(
            {"read_at": address, "word": Out(bits), "write_at": address, "data": In(bits), "enable": In(1)}
        )

    def elaborate(self, platform: None) -> Module:
        m = Module()
        if not self.deep:
            block = memory(m, "block", len(self.data), self.depth)
            write(m, block, self.write_at, self.data, self.enable)
            m.d.comb += self.word.eq(later(m, "stored", read(m, block, self.read_at)))
            return m
        read_at, write_at, data, enable = self.read_at, self.write_at, self.data, self.enable
        word: Value = Const(0)
        for index in range(BANKS):
            read_at, write_at = later(m, f"read_at_{index}", read_at), later(m, f"write_at_{index}", write_at)
            data, enable = later(m, f"data_{index}", data), history(m, f"enable_{index}", enable, 1)[1]
            bank = memory(m, f"bank_{index}", len(data), self.depth // BANKS)
            write(m, bank, write_at[:-BANK_BITS], data, enable & (write_at[-BANK_BITS:] == index))
            stored = later(m, f"stored_{index}", read(m, bank, read_at[:-BANK_BITS]))
            is_mine = later(m, f"is_bank_{index}", read_at[-BANK_BITS:] == index, 2)
            word = later(m, f"word_{index}", Mux(is_mine, stored, word) if index else stored)
        m.d.comb += self.word.eq(word)
        return m
