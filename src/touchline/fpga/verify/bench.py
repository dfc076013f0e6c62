"""What a test bench does to a core, and the bench for Amaranth's own simulator."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from amaranth.sim import Simulator

from touchline.fpga.model.design import Design
from touchline.fpga.model.packets import reply_lanes
from touchline.fpga.rtl.cores import Core

CLOCK_PERIOD = 1e-8  # seconds; the simulator needs one, and no result depends on it
STALL_PERIOD = 4099  # a prime, so that the pattern drifts against the planes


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
    return 20 * (len(exchange.packet) + (design.planes + 10) * design.cells + 1000)


def as_reply(design: Design, beats: Sequence[int]) -> np.ndarray:
    return np.array(beats, "<u8").view("<i4").reshape(-1, 2)[:, : reply_lanes(design)]


def run_amaranth(design: Design, exchanges: Sequence[Exchange], stalls: np.ndarray) -> list[Outcome]:
    """Slow, but it needs no compiler. harness.cpp does the same under Verilator."""
    core, outcomes, pattern = Core(design), [], stalls.tolist()
    source, sink = core.s_axis, core.m_axis

    async def exchange_one(context: Any, exchange: Exchange) -> Outcome:
        beats, sent, offered, received = exchange.packet.tolist(), 0, False, []
        for cycle in range(1, cycle_limit(design, exchange)):
            withhold, refuse = pattern[cycle % len(pattern)] if exchange.stalls else (False, False)
            is_reset = cycle == exchange.reset_at
            offered = sent < len(beats) and (offered or not withhold) and not is_reset
            context.set(core.resetn, not is_reset)
            context.set(source.valid, offered)
            context.set(source.data, beats[sent] if offered else cycle)  # junk, which the core must ignore
            context.set(source.last, sent == len(beats) - 1 or not offered)
            context.set(sink.ready, not refuse)
            *_, taken, valid, data, last = await context.tick().sample(
                source.ready, sink.valid, sink.data, sink.last
            )
            if offered and taken:
                sent, offered = sent + 1, False
            if valid and not refuse:
                received.append(data)
            if is_reset or (valid and not refuse and last):
                return Outcome(as_reply(design, received), cycle)
        raise RuntimeError("the core did not reply")

    async def host(context: Any) -> None:
        with context.critical():
            for exchange in exchanges:
                outcomes.append(await exchange_one(context, exchange))

    simulator = Simulator(core)
    simulator.add_clock(CLOCK_PERIOD)
    simulator.add_process(host)
    simulator.run()
    return outcomes
