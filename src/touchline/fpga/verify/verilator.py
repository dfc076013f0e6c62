"""The test bench on the exported Verilog, compiled by Verilator."""

import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from touchline.core.errors import InputError
from touchline.fpga.model.design import Design
from touchline.fpga.verify.bench import Exchange, Outcome, as_reply, cycle_limit
from touchline.fpga.verilog import write_verilog

HARNESS = Path(__file__).with_name("harness.cpp")
# Yosys writes implicit extensions and partial cases, which Verilator's lint remarks on.
BUILD = "verilator --cc --exe --build --prefix Vcore -Wno-fatal -Wno-lint -O3 core.v harness.cpp"


def run_verilator(design: Design, exchanges: Sequence[Exchange], stalls: np.ndarray) -> list[Outcome]:
    if not shutil.which("verilator"):
        raise InputError("verilator is not on PATH; install it, or set the simulator to llvm")
    numbers = [len(stalls), *stalls.astype(int).ravel().tolist()]
    for exchange in exchanges:
        numbers += [cycle_limit(design, exchange), int(exchange.stalls), exchange.reset_at]
        numbers += [len(exchange.packet), *exchange.packet.tolist()]
    with TemporaryDirectory() as folder:
        write_verilog(design, Path(folder) / "core.v")
        shutil.copy(HARNESS, folder)
        _run(BUILD.split(), folder)
        lines = _run(["obj_dir/Vcore"], folder, " ".join(map(str, numbers))).splitlines()
    rows = (list(map(int, line.split())) for line in lines)
    return [Outcome(as_reply(design, beats), cycles) for cycles, _, *beats in rows]


def _run(command: list[str], folder: str, text: str = "") -> str:
    result = subprocess.run(command, cwd=folder, input=text, capture_output=True, text=True)
    if result.returncode:
        raise RuntimeError(f"{command[0]} failed: {result.stderr[-2000:]}")
    return result.stdout
