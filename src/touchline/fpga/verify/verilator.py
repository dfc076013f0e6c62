"""The test bench on the exported Verilog, compiled by Verilator: for runs of many frames."""

import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from touchline.core.errors import InputError
from touchline.fpga.model.design import Design
from touchline.fpga.verify.bench import Exchange, Outcome, as_reply, cycle_limit
from touchline.fpga.verilog import write_verilog

HARNESS = Path(__file__).with_name("harness.cpp")
# Yosys writes implicit extensions and partial cases, which Verilator's lint remarks on.
BUILD = "verilator --cc --exe --build --prefix Vcore -Wno-fatal -Wno-lint -O3 core.v harness.cpp"


class Verilated:
    """A core compiled in `folder`. Calling it is like `run_amaranth`: each call starts from power-up."""

    def __init__(self, design: Design, folder: Path) -> None:
        if not shutil.which("verilator"):
            raise InputError("verilator is not on PATH; install it, or set the simulator to amaranth")
        self.design, self.folder = design, folder
        write_verilog(design, folder / "core.v")
        shutil.copy(HARNESS, folder)
        self._run(BUILD.split())

    def __call__(self, exchanges: Sequence[Exchange], stalls: np.ndarray) -> list[Outcome]:
        numbers = [len(stalls), *stalls.astype(int).ravel().tolist()]
        for exchange in exchanges:
            numbers += [cycle_limit(self.design, exchange), int(exchange.stalls), exchange.reset_at]
            numbers += [len(exchange.packet), *exchange.packet.tolist()]
        lines = self._run(["obj_dir/Vcore"], " ".join(map(str, numbers))).splitlines()
        rows = (list(map(int, line.split())) for line in lines)
        return [Outcome(as_reply(self.design, beats), cycles) for cycles, _, *beats in rows]

    def _run(self, command: list[str], text: str = "") -> str:
        result = subprocess.run(command, cwd=self.folder, input=text, capture_output=True, text=True)
        if result.returncode:
            raise RuntimeError(f"{command[0]} failed: {result.stderr[-2000:]}")
        return result.stdout
