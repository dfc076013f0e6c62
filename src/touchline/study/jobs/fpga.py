"""The jobs that simulate and synthesise the cores, and time the CPU's work that they would take over."""

from pathlib import Path

from touchline.core.files import write_json
from touchline.datasets.layouts import Dataset, load_clips
from touchline.fpga.model.design import Design
from touchline.fpga.tracker import FpgaKcf
from touchline.fpga.verify import synthesis
from touchline.fpga.verify.simulation import verify
from touchline.fpga.verify.traffic import tracked
from touchline.fpga.verilog import write_verilog
from touchline.study.speed import fpga_profile


def simulate(
    *,
    dataset: Dataset,
    frames: int,
    step: int,
    cells: int,
    bits: int,
    corner_cells: int,
    simulator: str,
    checks: Path,
) -> None:
    """Verify a core on the first target, over `frames` frames after the first."""
    clip, tracker = load_clips(dataset)[0], FpgaKcf(step=step, cells=cells, bits=bits)
    target = clip.targets[0]
    pictures = clip.open().read(target.first, target.first + min(1 + frames, len(target)))
    packets = tracked(tracker, pictures, target.truth[0])
    report = verify(tracker.design, packets, corner_cells, simulator)
    write_json(checks, report | {"clip": clip.name, "frames": len(packets)})


def synthesise(*, cells: int, bits: int, verilog: list[Path], usage: Path) -> None:
    """Export and synthesise both cores. One job does both, since the first call of Yosys compiles it."""
    designs = [Design(step, cells, bits=bits) for step in (1, 2)]
    for design, path in zip(designs, verilog, strict=True):
        write_verilog(design, path)
    used = {f"step {design.step}": synthesis.synthesise(design) for design in designs}
    write_json(usage, used | {"XC7Z020": synthesis.XC7Z020})


def profile(*, dataset: Dataset, frames: int, cells: int, bits: int, timings: Path) -> None:
    write_json(timings, fpga_profile.profile(dataset=dataset, frames=frames, cells=cells, bits=bits))
