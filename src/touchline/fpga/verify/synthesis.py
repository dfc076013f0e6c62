"""Resources of a core on a Xilinx 7-series chip, from Yosys."""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from amaranth.back import rtlil

from touchline.core.files import read_json
from touchline.fpga.model.design import Design
from touchline.fpga.rtl.cores import Core

XC7Z020 = {"lut": 53_200, "ff": 106_400, "dsp": 220, "bram": 140}

# What each primitive takes. Distributed memories and shift registers are made of LUTs.
COSTS: dict[str, dict[str, float]] = {
    "lut": {f"LUT{inputs}": 1 for inputs in range(1, 7)}
    | {
        "INV": 1,
        "SRL16E": 1,
        "SRLC32E": 1,
        "RAM32M": 4,
        "RAM64M": 4,
        "RAM64X1S": 1,
        "RAM64X1D": 2,
        "RAM128X1D": 4,
    },
    "ff": {"FDRE": 1, "FDSE": 1},
    "dsp": {"DSP48E1": 1},
    "bram": {"RAMB36E1": 1, "RAMB18E1": 0.5},
}
FREE = {"$scopeinfo", "CARRY4", "MUXF7", "MUXF8"}  # these come with the LUTs of a slice

XILINX = "synth_xilinx -family xc7 -top core -flatten -noiopad -noclkbuf; tee -q -o cells.json stat -json"


def resources(cells: dict[str, int]) -> dict[str, float]:
    """LUTs, flip-flops, DSP slices and 36 kbit block RAMs, from counts of primitives."""
    if uncounted := set(cells).difference(FREE, *COSTS.values()):
        raise RuntimeError(f"synthesis left cells of unknown cost: {', '.join(sorted(uncounted))}")
    return {
        resource: sum(cost * cells.get(cell, 0) for cell, cost in costs.items())
        for resource, costs in COSTS.items()
    }


def synthesise(design: Design) -> dict[str, float]:
    with TemporaryDirectory() as name:
        run_yosys(design, XILINX, Path(name))
        return resources(read_json(Path(name) / "cells.json")["design"]["num_cells_by_type"])


def run_yosys(design: Design, script: str, folder: Path) -> None:
    """Yosys reads the netlist that the Verilog is written from: parsing the Verilog's memories takes it a minute."""
    core = Core(design)
    netlist = rtlil.convert(core, name="core", ports=core.ports(), emit_src=False)
    (folder / "core.il").write_text(netlist, encoding="utf-8")
    run_tool("yosys", ["-q", "-p", f"read_rtlil core.il; {script}"], folder)


def run_tool(tool: str, arguments: list[str], folder: Path) -> None:
    """One of YoWASP's builds, in a process of its own."""
    program = f"import sys, yowasp_{tool} as tool; sys.exit(tool.run_{tool}(sys.argv[1:]))"
    subprocess.run([sys.executable, "-c", program, *arguments], cwd=folder, check=True)
