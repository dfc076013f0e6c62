"""From histograms to HOG's features, and from their order by cell to the FFT's order by plane."""

from amaranth.hdl import Array, Cat, Const, Module, Mux, Signal, Value, signed
from amaranth.lib import stream
from amaranth.lib.wiring import Component, In, Out

from touchline.fpga.model.pixel_design import (
    BINS,
    CLIP,
    FIRST_TEXTURE,
    GAIN,
    GAIN_BITS,
    GAIN_POINT,
    HISTOGRAM_BITS,
    LEAST_ENERGY,
    PLANES,
    SHARE_POINT,
    TAPER_POINT,
    PixelDesign,
)
from touchline.fpga.rtl.histograms import CORNERS, HALVES, HISTOGRAMS
from touchline.fpga.rtl.memories import RECALL_CYCLES, Store, look_up, memory, read, recalled, write
from touchline.fpga.rtl.products import product
from touchline.fpga.rtl.roots import root
from touchline.fpga.rtl.words import burst, counter, emit, flow, held, history, later, rounded, samples

SUM_BITS = (2 * BINS * CLIP).bit_length()  # of a feature before the Hann window


def cell_features(design: PixelDesign) -> stream.Signature:
    return flow(
        real=signed(design.bits), imag=signed(design.bits), cell=range(design.cells), plane=range(PLANES)
    )


class Normaliser(Component):
    """Each cell that arrives completes the four blocks about the cell up and left of it, whose 16 pairs of
    features then follow. Where that wraps round, or a block is stale, the Hann window is zero.
    """

    def __init__(self, design: PixelDesign) -> None:
        self.design = design
        super().__init__({"source": In(HISTOGRAMS), "out": Out(cell_features(design))})

    def elaborate(self, platform: None) -> Module:
        m, design, source = Module(), self.design, self.source
        bin_ = counter(m, "bin", BINS, source.valid)
        ends_cell = source.valid & (bin_ == BINS - 1)
        arrived = counter(m, "arrived", 2 * design.size, ends_cell)
        waiting = memory(m, "waiting", 2 * HISTOGRAM_BITS, 2 * design.size << len(bin_))
        write(m, waiting, Cat(bin_, arrived), source.payload, source.valid)
        start, gains = self._gains(m, bin_ == 0, ends_cell)

        running, plane = burst(m, "plane", PLANES, start)
        cell = Signal(range(design.cells), init=design.cells - design.size - 2)
        with m.If(start):
            m.d.sync += cell.eq(cell + 1)
        votes = later(m, "votes", read(m, waiting, Cat(plane, cell[: len(arrived)])))
        shares: list[list[Value]] = [[], []]
        for index, half in enumerate(HALVES):
            for corner, gain in zip(CORNERS, gains, strict=True):
                share, cycles = product(m, f"{half}_{corner}", votes.word_select(index, HISTOGRAM_BITS), gain)
                shares[index].append(_clipped(m, f"{half}_{corner}_share", share[GAIN_POINT - SHARE_POINT :]))
        cycles += 3
        plane, sums = self._features(m, later(m, "share_plane", plane, cycles), shares)

        cell = later(m, "sum_cell", cell, cycles + 2)
        taper = look_up(m, "tapers", design.tapers().ravel(), Cat(cell, plane >= FIRST_TEXTURE))
        fields = {}
        for name, total in zip(("real", "imag"), sums, strict=True):
            value, more = product(m, f"tapered_{name}", total, taper[: TAPER_POINT - 1])
            fields[name] = rounded(value, design.feature_shift)
        fields |= {
            "cell": later(m, "cell_out", cell, 1 + more),
            "plane": later(m, "plane_out", plane, 1 + more),
        }
        emit(m, self.out, history(m, "valid", running, cycles + 3 + more)[-1], **fields)
        return m

    def _gains(self, m: Module, starts_cell: Value, ends_cell: Value) -> tuple[Value, list[Value]]:
        """A flag, and from the next cycle on 1 / √energy of the four blocks."""
        source, size = self.source, self.design.size
        unsigned = later(m, "unsigned", (source.p.low + source.p.high)[:HISTOGRAM_BITS])
        square, cycles = product(m, "square", unsigned, unsigned)
        energy = Signal(len(square), reset_less=True)  # A cell's bins come without a gap.
        m.d.sync += energy.eq(Mux(later(m, "is_first", starts_cell, 1 + cycles), 0, energy) + square)
        is_summed, is_paired = history(m, "is_summed", ends_cell, cycles + 3)[-2:]
        pair = held(m, "pair", energy + held(m, "left_energy", energy, is_summed), is_summed)
        above = recalled(m, "pair_above", pair, is_paired, size)
        block = later(m, "block", later(m, "guarded", pair + LEAST_ENERGY) + above)
        gain, cycles = root(m, "gain", block, GAIN)
        timing = history(m, "has_gain", is_paired, 2 * RECALL_CYCLES + 1 + cycles)
        gain, start = gain[:GAIN_BITS], timing[-1]
        above = recalled(m, "gain_above", gain, timing[-1 - RECALL_CYCLES], size)
        up = held(m, "gain_up_right", above, start)
        down = held(m, "gain_down_right", later(m, "gain_below", gain, RECALL_CYCLES), start)
        return start, [held(m, "gain_up_left", up, start), up, held(m, "gain_down_left", down, start), down]

    def _features(self, m: Module, plane: Value, shares: list[list[Value]]) -> tuple[Value, list[Value]]:
        """The plane after two cycles, and its two features after three."""
        planes = [plane]
        for cycle in range(1, 5):
            planes.append(later(m, f"plane_{cycle}", planes[-1]))
        directions = [_total(m, f"{half}_sum", four) for half, four in zip(HALVES, shares, strict=True)]
        textures, clipped = [], []
        for corner, low, high in zip(CORNERS, *shares, strict=True):
            pair = later(m, f"{corner}_both", low + high)
            clipped.append(_clipped(m, f"{corner}_unsigned", pair))
            textures.append(Signal(SUM_BITS, name=f"{corner}_texture", reset_less=True))
            with m.If(planes[1] < BINS):
                m.d.sync += textures[-1].eq(Mux(planes[1] == 0, 0, textures[-1]) + pair)
        total = _total(m, "unsigned_sum", clipped)
        others = [
            *(held(m, f"unsigned_{k}", total, planes[4] == k) for k in range(BINS)),
            Const(0),
            *textures,
        ]
        return planes[2], [
            later(m, f"feature_{part}", Array([directions[part]] * BINS + others[part::2])[planes[2]])
            for part in (0, 1)
        ]


def _clipped(m: Module, name: str, value: Value) -> Value:
    bits = CLIP.bit_length()
    return later(m, name, Mux(value[bits:].any() | (value[:bits] > CLIP), CLIP, value[:bits]))


def _total(m: Module, name: str, four: list[Value]) -> Value:
    """Two cycles later."""
    return later(
        m, name, later(m, f"{name}_up", four[0] + four[1]) + later(m, f"{name}_down", four[2] + four[3])
    )


class Planes(Component):
    """Stores a window's features, and then emits them plane after plane."""

    def __init__(self, design: PixelDesign) -> None:
        self.design = design
        super().__init__({"source": In(cell_features(design)), "out": Out(samples(design.bits))})

    def elaborate(self, platform: None) -> Module:
        m, source, count = Module(), self.source, PLANES * self.design.cells
        m.submodules.features = store = Store(2 * self.design.bits, count, deep=True)
        is_full = history(m, "is_full", source.valid & counter(m, "stored", count, source.valid).all(), 1)[1]
        reading, position = burst(m, "position", count, is_full)
        m.d.comb += [
            store.write_at.eq(Cat(source.p.cell, source.p.plane)),
            store.data.eq(Cat(source.p.real, source.p.imag)),
            store.enable.eq(source.valid),
            store.read_at.eq(position),
            self.out.valid.eq(history(m, "valid", reading, store.cycles)[-1]),
            self.out.payload.eq(store.word),
        ]
        return m
