"""The pixel core's RTL against its model."""

import math
import re

import pytest
from amaranth.hdl import Module, Shape, Signal
from amaranth.sim import Simulator
from hypothesis import given
from hypothesis import strategies as st

from touchline.fpga.pixel_tracker import FpgaBlurKcf
from touchline.fpga.rtl.cores import Core
from touchline.fpga.rtl.products import product
from touchline.fpga.rtl.roots import exact_quotient, exact_root
from touchline.fpga.verify.bench import Exchange
from touchline.fpga.verify.simulation import compare, verify
from touchline.fpga.verify.traffic import corner_cases, tracked
from touchline.fpga.verilog import write_verilog


def mismatches(checks):
    assert all(check.words for check in checks.values())
    return {name: check.mismatched_words for name, check in checks.items() if check.mismatched_words}


def test_the_exported_verilog_matches_the_model_under_verilator(moving_target):
    (frames, boxes), tracker = moving_target(6), FpgaBlurKcf(cells=8)
    frames[3] = frames[3] * 0  # which sets off the search
    packets = tracked(tracker, frames, boxes[0])
    assert [len(frame) for frame in packets] == [1, 2, 2, 5, 2, 2]
    cases = {"tracked": [Exchange(packet, stalls=True) for frame in packets for packet in frame]}
    start, detect = Exchange(packets[0][0]), Exchange(packets[1][0])
    cases["a reset at any moment"] = [
        exchange
        for cycle in range(1, 3800, 97)
        for exchange in (start._replace(reset_at=cycle), start, detect._replace(reset_at=cycle), detect)
    ]
    assert mismatches(compare(tracker.design, cases | corner_cases(tracker.design), "verilator", 0.6)) == {}


def test_a_full_size_frame_of_the_largest_window_matches_the_model_within_the_budget(moving_target):
    tracker = FpgaBlurKcf(medium_shrink=1)
    packets = tracked(tracker, moving_target(2)[0], (50, 50, 97.3, 97.3))
    assert len(packets[0][0]) == 6 + 256 * 255 // 4
    checks = compare(tracker.design, {i: list(map(Exchange, each)) for i, each in enumerate(packets)}, "llvm")
    assert mismatches(checks) == {} and len(checks[1].cycles) == 2 and sum(checks[1].cycles) <= 100_000


def test_real_frames_match_the_model_in_a_core_of_other_constants(real_data):
    from touchline.datasets import otb

    clip = otb.load(real_data / "otb" / "sequences" / "Deer")
    tracker = FpgaBlurKcf(cells=8, bits=9, peak_radius=0.35, kernel_sigma=0.2)
    packets = tracked(tracker, clip.open().read(0, 10), clip.targets[0].truth[0])
    report = verify(tracker.design, packets, corner_size=8, simulator="llvm")
    assert report["mismatched_words"] == 0 and report["words"] > 200


def test_the_verilog_has_the_ports_that_a_dma_needs_and_named_registers(tmp_path):
    design = FpgaBlurKcf(cells=8).design
    write_verilog(design, tmp_path / "core.v")
    text = (tmp_path / "core.v").read_text()
    ports = re.search(r"module kcf_pixels\((.*?)\);", text, re.DOTALL)[1].replace(",", " ").split()
    streams = {f"{side}_axis_t{name}" for side in "sm" for name in ("data", "keep", "valid", "ready", "last")}
    assert set(ports) == streams | {"aclk", "aresetn"} == {port.name for port in Core(design).ports()}
    assert "assign m_axis_tkeep = 4'hf;" in text and ".py" not in text
    assert {"side_squares", "twiddle_real", "gain_up_left"} <= set(re.findall(r"(\w+) <= ", text))
    assert not re.search(r"\$signal\S* +<=", text)


def result(m, timed, inputs, start=None):
    """What `timed` holds after its cycles. The operands of a pipeline are there for the first only."""
    values = []

    async def bench(context):
        for signal, value in inputs:
            context.set(signal, value)
        await context.tick()
        for signal, _ in inputs if start is None else [(start, 1)]:
            context.set(signal, 0)
        await context.tick().repeat(timed.cycles - 1)
        values.append(context.get(timed.value))

    simulator = Simulator(m)
    simulator.add_clock(1e-8)
    simulator.add_testbench(bench)
    simulator.run()
    return values[0]


@st.composite
def operands(draw):
    shape = Shape(draw(st.sampled_from([2, 17, 18, 19, 25, 46])), draw(st.booleans()))
    low = -(shape.signed << shape.width - 1)
    high = low + 2**shape.width - 1
    return Signal(shape), draw(st.sampled_from([low, high]) | st.integers(low, high))


@given(operands(), operands())
def test_a_pipelined_product_is_exact(a, b):
    m = Module()
    assert result(m, product(m, "product", a[0], b[0]), [a, b]) == a[1] * b[1]


@pytest.mark.parametrize(
    ("a", "b"), [(0, 1), (2**41 - 1, 1), (2**41 - 1, 2**20 - 1), (1234567**2, 99), (1234567**2 - 1, 7)]
)
def test_roots_and_quotients_by_the_bit_are_exact(a, b):
    start, number, divisor = Signal(), Signal(41), Signal(20)
    inputs, first, second = [(start, 1), (number, a), (divisor, b)], Module(), Module()
    assert result(first, exact_root(first, "root", number, start), inputs, start) == math.isqrt(a)
    assert result(second, exact_quotient(second, "quotient", number, divisor, start), inputs, start) == a // b
