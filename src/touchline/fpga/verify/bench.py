"""What a test bench does to a core, and the bench for the simulators that Python drives."""

from collections.abc import Generator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
from amaranth.sim import Simulator

from touchline.fpga.model.design import Design
from touchline.fpga.model.packets import reply_lanes
from touchline.fpga.rtl.cores import Core
from touchline.fpga.verify.compiled import INPUTS, OUTPUTS, Compiled

CLOCK_PERIOD = 1e-8  # seconds; the simulator needs one, and no result depends on it
STALL_PERIOD = 4099  # a prime, so that the pattern drifts against the planes

Host = Generator[tuple[int, ...], Sequence[int], None]  # yields each cycle's INPUTS, and is sent its OUTPUTS


class Exchange(NamedTuple):
    """One packet and its reply. With `reset_at`, a reset in that cycle ends the exchange instead."""

    packet: np.ndarray
    stalls: bool = False  # whether the host follows the stall pattern
    reset_at: int = 0


class Outcome(NamedTuple):
    reply: np.ndarray  # int32 [beats, lanes]
    cycles: int  # from offering the header to taking the trailer


def stall_pattern(share: float, seed: int = 0) -> np.ndarray:
    """[period, 2] flags, repeated over the cycles: the host withholds its next beat; it is not ready."""
    return np.random.default_rng(seed).random((STALL_PERIOD, 2)) < share


def cycle_limit(design: Design, exchange: Exchange) -> int:
    """A core that has not replied by then has hung, even at nine stalls in ten cycles."""
    return 20 * (len(exchange.packet) + (2 * design.planes + 16) * design.cells + 1000)


def as_reply(design: Design, beats: Sequence[int]) -> np.ndarray:
    return np.array(beats, "<u8").view("<i4").reshape(-1, 2)[:, : reply_lanes(design)]


def hosted(
    design: Design, exchanges: Sequence[Exchange], stalls: np.ndarray, outcomes: list[Outcome]
) -> Host:
    """Appends to `outcomes`. harness.cpp does the same under Verilator."""
    pattern = stalls.tolist()
    for exchange in exchanges:
        beats, sent, offered, received = exchange.packet.tolist(), 0, False, []
        for cycle in range(1, cycle_limit(design, exchange)):
            withhold, refuse = pattern[cycle % len(pattern)] if exchange.stalls else (False, False)
            is_reset = cycle == exchange.reset_at
            offered = sent < len(beats) and (offered or not withhold) and not is_reset
            beat = beats[sent] if offered else cycle  # junk, which the core must ignore
            is_last = sent == len(beats) - 1 or not offered
            taken, valid, data, last = yield not is_reset, offered, beat, is_last, not refuse
            if offered and taken:
                sent, offered = sent + 1, False
            if valid and not refuse:
                received.append(data)
            if is_reset or (valid and not refuse and last):
                outcomes.append(Outcome(as_reply(design, received), cycle))
                break
        else:
            raise RuntimeError("the core did not reply")


def run_llvm(design: Design, exchanges: Sequence[Exchange], stalls: np.ndarray) -> list[Outcome]:
    outcomes: list[Outcome] = []
    core, host = Compiled(design), hosted(design, exchanges, stalls, outcomes)
    with suppress(StopIteration):
        inputs = next(host)
        while True:
            inputs = host.send(core(*inputs))
    return outcomes


def run_amaranth(design: Design, exchanges: Sequence[Exchange], stalls: np.ndarray) -> list[Outcome]:
    """Slow, but it starts at once."""
    outcomes: list[Outcome] = []
    core, host = Core(design), hosted(design, exchanges, stalls, outcomes)
    ports = {port.name: port for port in core.ports()}

    async def process(context: Any) -> None:
        with context.critical(), suppress(StopIteration):
            inputs = next(host)
            while True:
                for name, value in zip(INPUTS, inputs, strict=True):
                    context.set(ports[name], value)
                sampled = await context.tick().sample(*(ports[name] for name in OUTPUTS))
                inputs = host.send(sampled[-len(OUTPUTS) :])

    simulator = Simulator(core)
    simulator.add_clock(CLOCK_PERIOD)
    simulator.add_process(process)
    simulator.run()
    return outcomes
