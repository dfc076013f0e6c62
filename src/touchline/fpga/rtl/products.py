"""Multiplication, in one cycle or pipelined over multipliers of 18 × 18 bits."""

from typing import NamedTuple

from amaranth.hdl import Cat, Const, Module, Value

from touchline.fpga.model.design import RATE_BITS
from touchline.fpga.rtl.words import later, rounded

MULTIPLIER_BITS = 18


class Timed(NamedTuple):
    value: Value
    cycles: int  # after its operands


def product(m: Module, name: str, a: Value, b: Value, deep: bool = True) -> Timed:
    """With `deep`, each multiplier has registers on both sides, and each sum of their results has a cycle."""
    if not deep:
        return Timed(later(m, name, a * b), 1)
    shape = (a * b).shape()
    a, b = later(m, f"{name}_a", a), later(m, f"{name}_b", b)
    terms = [
        (i + j, later(m, f"{name}_{i}_{j}", x * y))
        for i, x in _pieces(a, shape.signed)
        for j, y in _pieces(b, shape.signed)
    ]
    terms.sort(key=lambda term: term[0])
    cycles = 2
    while len(terms) > 1:
        pairs = [terms[i : i + 2] for i in range(0, len(terms), 2)]
        terms = [
            (pair[0][0], later(m, f"{name}_sum{cycles}_{i}", _sum(pair))) for i, pair in enumerate(pairs)
        ]
        cycles += 1
    whole = terms[0][1][: shape.width]
    return Timed(whole.as_signed() if shape.signed else whole, cycles)


def _pieces(value: Value, is_signed: bool) -> list[tuple[int, Value]]:
    """Each with its lowest bit's position. In a signed product, an unsigned piece needs room for a sign."""
    room = MULTIPLIER_BITS - is_signed
    if len(value) - value.shape().signed <= room:
        return [(0, value)]
    return [(0, value[:room]), *((room + at, x) for at, x in _pieces(value.shift_right(room), is_signed))]


def _sum(terms: list[tuple[int, Value]]) -> Value:
    """The first term's low bits pass the adder by."""
    if len(terms) == 1:
        return terms[0][1]
    (low_at, low), (high_at, high) = terms
    shift = high_at - low_at
    top = low.shift_right(shift) + high
    whole = Cat((low | Const(0, shift))[:shift], top)
    return whole.as_signed() if top.shape().signed else whole


def blended(m: Module, name: str, old: Value, change: Value, rate: Value, deep: bool) -> Timed:
    """old + rate × change. It lies between two words, so it cannot overflow."""
    step, cycles = product(m, f"{name}_step", change, rate, deep)
    total = later(m, f"{name}_old", old, cycles) + rounded(step, RATE_BITS)
    return Timed(later(m, name, total[: len(old)].as_signed()), cycles + 1)
