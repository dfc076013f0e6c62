"""The RTL against its model. The cores here are small, because Amaranth's simulator is slow."""

import inspect
import re

import numpy as np
import pytest
from amaranth.sim import Simulator

from touchline.core.errors import InputError
from touchline.fpga.model import arithmetic
from touchline.fpga.model.core import Model
from touchline.fpga.model.design import Design
from touchline.fpga.model.packets import TRAIN, WRONG_LENGTH
from touchline.fpga.rtl.solver import Divider
from touchline.fpga.tracker import FpgaKcf
from touchline.fpga.verify.bench import Exchange, run_amaranth, stall_pattern
from touchline.fpga.verify.simulation import compare, verify
from touchline.fpga.verify.synthesis import resources
from touchline.fpga.verify.traffic import corner_cases, tracked
from touchline.fpga.verilog import write_verilog

both_steps = pytest.mark.parametrize("step", [1, 2])


def small(step, **changes):
    return Design(**{"step": step, "size": 8, "channels": 5} | changes)


def mismatches(checks):
    assert all(check.words for check in checks.values())
    return {name: check.mismatched_words for name, check in checks.items() if check.mismatched_words}


@both_steps
@pytest.mark.parametrize(
    "changes, stall_share",
    [
        ({}, 0.3),
        ({"size": 4, "kernel_sigma": 10, "regularisation": 1e3, "label_sigma": 100}, 0.3),
        ({"size": 4, "kernel_sigma": 0.1, "regularisation": 1e-9, "label_sigma": 1e-9}, 0.3),
        ({"size": 4, "channels": 2, "bits": 4}, 0.85),
        ({"size": 16, "channels": 2, "bits": 11, "kernel_sigma": 0.2, "regularisation": 0.01}, 0),
    ],
)
def test_corner_cases_match_the_model(step, changes, stall_share):
    design = small(step, **changes)
    assert mismatches(compare(design, corner_cases(design), stall_share=stall_share)) == {}


@both_steps
def test_a_tracked_target_matches_the_model(step, moving_target):
    frames, boxes = moving_target(3)
    tracker = FpgaKcf(step=step, cells=8)
    report = verify(tracker.design, tracked(tracker, frames, boxes[0]), corner_size=4, simulator="amaranth")
    assert report["mismatched_words"] == 0 and report["words"] > 200
    assert report["cycles_per_frame"] == report["detect_cycles"] + report["train_cycles"]
    # 16 planes in each direction at one beat a cycle, and at most 16 more for the rest.
    assert 32 * 64 < report["cycles_per_frame"] < 52 * 64


def test_real_features_match_the_model(real_data):
    from touchline.datasets import otb

    clip = otb.load(real_data / "otb" / "sequences" / "Deer")
    tracker = FpgaKcf(cells=8)
    frames = tracked(tracker, clip.open().read(0, 3), clip.targets[0].truth[0])
    exchanges = [Exchange(packet, stalls=True) for frame in frames for packet in frame]
    assert mismatches(compare(tracker.design, {"deer": exchanges})) == {}


def test_the_saturation_case_overflows_every_unit(monkeypatch):
    design, saturated, overflowed = small(2), arithmetic.saturated, set()
    exchanges = corner_cases(design)["saturation"]

    def watched(codes, bits):
        result = saturated(codes, bits)
        if np.any(result != codes):
            overflowed.add(inspect.currentframe().f_back.f_code.co_qualname)
        return result

    monkeypatch.setattr(arithmetic, "saturated", watched)
    monkeypatch.setattr(arithmetic, "_transform", arithmetic._transform.py_func)
    model = Model(design)
    for exchange in exchanges:
        model(exchange.packet)
    units = {
        "_transform",
        "SpectrumCorrelatorModel.__call__",
        "GaussianModel.__call__",
        "SolverModel.train",
        "SolverModel.respond",
    }
    assert overflowed == units


def test_a_one_bit_difference_is_found(monkeypatch):
    def truncating(old, new, rate):
        old += (new - old) * rate >> 15

    monkeypatch.setattr(arithmetic, "blend", truncating)
    design = small(2)
    assert mismatches(compare(design, {"random": corner_cases(design)["random features"]}))


@both_steps
def test_wrong_lengths_are_reported_and_the_next_packet_is_not(step):
    design = small(step, size=4)
    cases = corner_cases(design)
    wrong, right = cases["wrong lengths"], cases["random features"]
    outcomes = run_amaranth(design, wrong + right, stall_pattern(0.3))
    assert [outcome.reply[-1, 0] for outcome in outcomes] == [WRONG_LENGTH] * len(wrong) + [0] * len(right)


@both_steps
def test_a_reset_at_any_moment_does_no_harm(step):
    design = small(step, size=4, channels=3)
    packets = [exchange.packet for exchange in corner_cases(design)["random features"]]
    count = len(packets) // 3
    start, detect = ([Exchange(packet) for packet in part] for part in (packets[:count], packets[-count:]))
    whole = run_amaranth(design, start + detect, stall_pattern(0))
    exchanges = list(start)
    for exchange, outcome in zip(start + detect, whole, strict=True):
        for cycle in range(1, outcome.cycles, 17):
            exchanges += [
                exchange._replace(reset_at=cycle),
                *(start if exchange.packet[0] & TRAIN else []),
                *detect,
            ]
    assert mismatches(compare(design, {"resets": exchanges})) == {}


def test_stalls_cost_cycles_and_change_nothing_else():
    design = small(2)
    exchanges = corner_cases(design)["random features"]
    free, stalled = (run_amaranth(design, exchanges, stall_pattern(share)) for share in (0, 0.6))
    for a, b in zip(free, stalled, strict=True):
        assert b.cycles > a.cycles + design.planes * design.cells
        np.testing.assert_array_equal(a.reply, b.reply)


def test_the_divider_is_exact_for_every_small_input():
    divider = Divider(numerator_bits=7, divisor_bits=3, bits=4)
    pairs, quotients = [(a, b) for a in range(128) for b in range(1, 8)], []

    async def bench(context):
        for a, b in pairs + pairs[: divider.cycles]:
            quotients.append(context.get(divider.quotient))
            context.set(divider.numerator, a)
            context.set(divider.divisor, b)
            await context.tick()

    simulator = Simulator(divider)
    simulator.add_clock(1e-8)
    simulator.add_testbench(bench)
    simulator.run()
    assert quotients[divider.cycles :] == [min(a // b, 15) for a, b in pairs]


def test_the_verilog_has_axi_ports_and_no_source_paths(tmp_path):
    write_verilog(small(1, size=4), tmp_path / "core.v")
    text = (tmp_path / "core.v").read_text()
    ports = re.search(r"module kcf_step1\((.*?)\);", text, re.DOTALL)[1].replace(",", " ").split()
    streams = {f"{side}_axis_t{name}" for side in "sm" for name in ("data", "valid", "ready", "last")}
    assert set(ports) == streams | {"aclk", "aresetn"}
    assert ".py" not in text


def test_the_three_simulators_give_the_same_words_and_cycles():
    design = small(2)
    cases = corner_cases(design, seed=1)
    compiled = compare(design, cases, "verilator")
    assert mismatches(compiled) == {} and compiled == compare(design, cases) == compare(design, cases, "llvm")


def test_a_missing_or_unknown_simulator_is_an_error(monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(InputError, match="verilator is not on PATH"):
        compare(small(1), {}, "verilator")
    with pytest.raises(InputError, match="did you mean verilator"):
        compare(small(1), {}, "verilater")


def test_resources_count_memories_made_of_luts_and_half_blocks():
    cells = {"LUT6": 10, "RAM64M": 2, "SRL16E": 1, "RAMB36E1": 3, "RAMB18E1": 1, "FDRE": 7, "CARRY4": 5}
    assert resources(cells) == {"lut": 19, "ff": 7, "dsp": 0, "bram": 3.5}
    with pytest.raises(RuntimeError, match=r"\$mul"):
        resources({"$mul": 1})
