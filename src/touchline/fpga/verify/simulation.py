"""Cycle-accurate runs of the RTL, compared word for word with the model."""

from dataclasses import replace
from itertools import chain, islice
from typing import Any, NamedTuple

import numpy as np

from touchline.core.errors import InputError, unknown
from touchline.fpga.model.design import Design
from touchline.fpga.model.packets import TRAIN, Device
from touchline.fpga.model.pixel_core import model_of
from touchline.fpga.verify.bench import Exchange, Outcome, run_amaranth, run_llvm, stall_pattern
from touchline.fpga.verify.traffic import corner_cases
from touchline.fpga.verify.verilator import run_verilator

SIMULATORS = {"amaranth": run_amaranth, "llvm": run_llvm, "verilator": run_verilator}
STALL_SHARE = 0.3  # of cycles, on each port


class Check(NamedTuple):
    """The result of one named list of exchanges."""

    words: int
    mismatched_words: int
    cycles: list[int]  # of each exchange


def compare(
    design: Design,
    cases: dict[str, list[Exchange]],
    simulator: str = "amaranth",
    stall_share: float = STALL_SHARE,
) -> dict[str, Check]:
    """Send the cases, one after another, to the RTL and to the model."""
    if simulator not in SIMULATORS:
        raise unknown("simulator", simulator, SIMULATORS)
    outcomes = iter(SIMULATORS[simulator](design, list(chain(*cases.values())), stall_pattern(stall_share)))
    model = model_of(design)
    return {name: _check(model, case, list(islice(outcomes, len(case)))) for name, case in cases.items()}


def _check(model: Device, exchanges: list[Exchange], outcomes: list[Outcome]) -> Check:
    words = mismatched = 0
    for exchange, outcome in zip(exchanges, outcomes, strict=True):
        expected, received = model(exchange.packet).ravel(), outcome.reply.ravel()
        if outcome.cycles == exchange.reset_at:
            expected = expected[: len(received)]
        shared, longer = sorted((len(expected), len(received)))
        words += longer
        mismatched += longer - int(np.sum(expected[:shared] == received[:shared]))
    return Check(words, mismatched, [outcome.cycles for outcome in outcomes])


def verify(
    design: Design, frames: list[list[np.ndarray]], corner_size: int, simulator: str
) -> dict[str, Any]:
    """Check a tracked target's packets, and the corner cases on a core of `corner_size` cells a side.

    The first frame trains. The second is timed, so the host never stalls in it; in later ones it does.
    """
    if len(frames) < 2 or {bool(packet[0] & TRAIN) for packet in frames[1]} != {False, True}:
        raise InputError("timing the core takes two frames in which the target is in view and not blank")
    footage = {
        "first frame": [Exchange(packet) for packet in frames[0]],
        "timed frame": [Exchange(packet) for packet in frames[1]],
        "frames with stalls": [Exchange(packet, stalls=True) for packet in chain(*frames[2:])],
    }
    corner = replace(design, size=corner_size)
    if corner == design:
        checks = compare(design, footage | corner_cases(design), simulator)
    else:
        checks = compare(design, footage, simulator) | compare(corner, corner_cases(corner), simulator)
    rows = [
        {"case": name, "size": design.size if name in footage else corner_size, "packets": len(check.cycles)}
        | {"cycles": sum(check.cycles), "words": check.words, "mismatched_words": check.mismatched_words}
        for name, check in checks.items()
        if check.cycles
    ]
    cycles = checks["timed frame"].cycles
    return {
        "cycles_per_frame": sum(cycles),
        "detect_cycles": sum(cycles[: len(cycles) // 2]),
        "train_cycles": sum(cycles[len(cycles) // 2 :]),
        "packets_per_frame": len(cycles),
        "mismatched_words": sum(check.mismatched_words for check in checks.values()),
        "words": sum(check.words for check in checks.values()),
        "cases": rows,
    }
