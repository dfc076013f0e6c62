"""Each pixel's gradient, as a magnitude and the nearest of 18 directions."""

from amaranth.hdl import Cat, Module, Mux, Value
from amaranth.lib.wiring import Component, In, Out

from touchline.fpga.model.pixel_design import BINS, MAGNITUDE, MAGNITUDE_BITS, RISES, PixelDesign
from touchline.fpga.rtl.memories import RECALL_CYCLES, look_up, recalled
from touchline.fpga.rtl.products import Timed, product
from touchline.fpga.rtl.resampler import PIXELS
from touchline.fpga.rtl.roots import root
from touchline.fpga.rtl.words import counter, emit, flow, held, history, later

# A direction is its bin, from 0 to 8, below a bit for the opposite direction.
GRADIENTS = flow(magnitude=MAGNITUDE_BITS, direction=5)


class Gradients(Component):
    """Central differences of all but the template's outer pixels, row by row."""

    def __init__(self, design: PixelDesign) -> None:
        self.design = design
        super().__init__({"source": In(PIXELS), "out": Out(GRADIENTS)})

    def elaborate(self, platform: None) -> Module:
        m, side, source = Module(), self.design.side, self.source
        valid = history(m, "arrived", source.valid, RECALL_CYCLES)[-1]
        below = later(m, "below", source.p.grey, RECALL_CYCLES)
        right = recalled(m, "right", source.p.grey, source.valid, side)
        above = recalled(m, "above", source.p.grey, source.valid, 2 * side)
        left = held(m, "left", held(m, "middle", right, valid), valid)
        dx, dy = later(m, "dx", right - left), later(m, "dy", held(m, "next_dy", below - above, valid))
        col = counter(m, "col", side, valid)
        row = counter(m, "row", side, valid & (col == side - 1))

        (dx_squared, cycles), (dy_squared, _) = (
            product(m, "dx_squared", dx, dx),
            product(m, "dy_squared", dy, dy),
        )
        square = later(m, "square", (dx_squared + dy_squared)[: MAGNITUDE.bits])
        magnitude, more = root(m, "magnitude", square, MAGNITUDE)
        cycles += 1 + more
        direction, spent = _direction(m, dx, dy)
        direction = later(m, "direction", direction, cycles - spent)
        is_inner = history(m, "is_inner", valid & (col >= 2) & (row >= 2), 1 + cycles)[-1]
        emit(m, self.out, is_inner, magnitude=magnitude, direction=direction)
        return m


def _direction(m: Module, dx: Value, dy: Value) -> Timed:
    """Folds the gradient into one quadrant, and counts the edges between directions that lie below it."""
    run, rise = later(m, "run", abs(dx)[:8]), later(m, "rise", abs(dy)[:8], 3)
    edges = later(m, "edges", look_up(m, "edge_table", RISES @ [1, 1 << 8, 1 << 16, 1 << 24], run))
    is_above = later(m, "is_above", Cat(rise > edges.word_select(i, 8) for i in range(4)))
    is_forward = later(m, "is_forward", Mux(dy < 0, dx < 0, dx > 0), 5)
    is_down, steps = later(m, "is_down", dy < 0, 6), later(m, "steps", Value.cast(sum(is_above))[:3])
    turns = later(m, "turns", Mux(is_forward, steps, BINS - steps)[:4])
    return Timed(Cat(Mux(turns == BINS, 0, turns), is_down ^ (turns == BINS)), 6)
