"""The cells' histograms of directions.

The 4 × 4 pixels between four cells' centres, a tile, vote in those four cells only. So the pixels are
reordered tile by tile, each tile sums its votes for each corner, and a cell adds up the four tiles about it.
"""

from amaranth.hdl import Array, Cat, Const, Module, Mux, Signal, Value
from amaranth.lib.wiring import Component, In, Out

from touchline.fpga.board.pixel_driver import CELL
from touchline.fpga.model.pixel_design import BINS, HISTOGRAM_BITS, SHARES, VOTE_SHIFT, PixelDesign
from touchline.fpga.rtl.gradients import GRADIENTS
from touchline.fpga.rtl.memories import RECALL_CYCLES, memory, read, recalled, write
from touchline.fpga.rtl.products import product
from touchline.fpga.rtl.words import Port, burst, counter, emit, flow, held, history, later, rounded

HISTOGRAMS = flow(low=HISTOGRAM_BITS, high=HISTOGRAM_BITS)  # a bin's two opposite directions
CORNER_BITS = HISTOGRAM_BITS - 2
CORNERS = ("up_left", "up_right", "down_left", "down_right")
HALVES = ("low", "high")


class Histograms(Component):
    """Emits each cell's nine bins in a row, and a cell at most every 16 cycles."""

    def __init__(self, design: PixelDesign) -> None:
        self.tiles = design.size + 1  # a side
        super().__init__({"source": In(GRADIENTS), "out": Out(HISTOGRAMS)})

    def elaborate(self, platform: None) -> Module:
        m = Module()
        valid, corners = self._summed(m, self._by_tile(m))
        bin_ = counter(m, "bin", BINS, valid)
        ends_tile = valid & (bin_ == BINS - 1)
        col = counter(m, "tile_col", self.tiles, ends_tile)
        row = counter(m, "tile_row", self.tiles, ends_tile & (col == self.tiles - 1))

        def joined(name: str, now: Value, before: Value, valid: Value, back: int) -> Value:
            earlier = recalled(m, f"{name}_earlier", before, valid, back)
            return later(m, name, later(m, f"{name}_latest", now, RECALL_CYCLES) + earlier)

        is_joined, cells = history(m, "is_joined", valid, RECALL_CYCLES + 1)[-1], {}
        for half, (up_left, up_right, down_left, down_right) in zip(HALVES, corners, strict=True):
            up = joined(f"{half}_up", up_left, up_right, valid, BINS)
            down = joined(f"{half}_down", down_left, down_right, valid, BINS)
            cells[half] = joined(f"{half}_cell", up, down, is_joined, BINS * self.tiles)
        is_cell = history(m, "is_cell", valid & col.any() & row.any(), 2 * (RECALL_CYCLES + 1))[-1]
        emit(m, self.out, is_cell, **cells)
        return m

    def _by_tile(self, m: Module) -> Port:
        """Four rows are read while the next four are written, which takes a little longer."""
        source, side = self.source, CELL * self.tiles
        col = counter(m, "col", side, source.valid)
        ends_row = source.valid & (col == side - 1)
        row = counter(m, "row", 2 * CELL, ends_row)
        bands = memory(m, "bands", len(Value.cast(source.payload)), 2 * CELL << len(col))
        write(m, bands, Cat(col, row), source.payload, source.valid)
        is_full = ends_row & row[:2].all()
        reading, at = burst(m, "read_at", CELL * side, is_full)
        address = Cat(at[:2], at[4:], at[2:4], held(m, "band", row[2], is_full))
        tiled = GRADIENTS.create()
        m.d.comb += [
            tiled.valid.eq(history(m, "is_read", reading, 2)[2]),
            tiled.payload.eq(later(m, "gradient", read(m, bands, address))),
        ]
        return tiled

    def _summed(self, m: Module, tiled: Port) -> tuple[Value, list[list[Value]]]:
        """After each tile, bin by bin, the four corners' sums for both halves."""
        place = counter(m, "place", 2 * CELL**2, tiled.valid)  # in a tile, below the tile's parity
        magnitude, votes = later(m, "magnitude", tiled.p.magnitude), []
        for name, shares in zip(CORNERS, SHARES, strict=True):
            share = later(m, f"{name}_share", Array(Const(x, 6) for x in shares.ravel().tolist())[place[:4]])
            vote, cycles = product(m, f"{name}_product", magnitude, share)
            votes.append(later(m, f"{name}_vote", rounded(vote, VOTE_SHIFT)))
        # Bit 0 is a cycle before the votes, bit 1 goes with them, and bit 2 with their sums.
        valid = history(m, "voting", tiled.valid, cycles + 3)[-3:]
        coming = later(m, "coming", tiled.p.direction, cycles + 1)
        place = later(m, "coming_place", place, cycles + 1)

        # No memory is ever cleared: a direction that the tile has not seen yet counts as zero.
        seen = Signal(1 << len(coming))
        is_first = ~place[:4].any()
        with m.If(valid[0]):
            m.d.sync += seen.eq(Mux(is_first, 0, seen) | 1 << coming)
        is_seen = later(m, "is_seen", seen.bit_select(coming, 1) & ~is_first)
        direction, parity = later(m, "direction", coming), later(m, "parity", place[4])
        is_last = history(m, "is_last", valid[0] & place[:4].all(), 2)
        running = memory(m, "running", len(CORNERS) * CORNER_BITS, len(seen))
        so_far = running.read_port(domain="comb")
        m.d.comb += so_far.addr.eq(direction)
        totals = Cat(
            (Mux(is_seen, so_far.data.word_select(i, CORNER_BITS), 0) + vote)[:CORNER_BITS]
            for i, vote in enumerate(votes)
        )
        write(m, running, direction, totals, valid[1])

        # A copy of the sums is read out while the next tile votes.
        totals, at = later(m, "totals", totals), later(m, "copy_at", Cat(direction[:4], parity, direction[4]))
        present, finished = held(m, "present", seen, is_last[1]), held(m, "finished", parity, is_last[1])
        draining, bin_ = burst(m, "drained", BINS, is_last[2])
        corners = []
        for index, half in enumerate(HALVES):
            copy = memory(m, f"{half}_copy", len(totals), 32)
            write(m, copy, at[:5], totals, valid[2] & (at[5] == index))
            is_present = later(m, f"{half}_is_present", present.word_select(index, 16).bit_select(bin_, 1))
            word = later(m, f"{half}_corners", Mux(is_present, read(m, copy, Cat(bin_, finished)), 0))
            corners.append([word.word_select(i, CORNER_BITS) for i in range(len(CORNERS))])
        return history(m, "is_drained", draining, 2)[2], corners
