"""A core as one self-contained Verilog file."""

from pathlib import Path

from amaranth.back import verilog

from touchline.core.files import atomic
from touchline.fpga.model.design import Design
from touchline.fpga.model.pixel_design import PixelDesign
from touchline.fpga.rtl.cores import Core


def module_name(design: Design) -> str:
    return "kcf_pixels" if isinstance(design, PixelDesign) else f"kcf_step{design.step}"


def write_verilog(design: Design, path: Path) -> None:
    core = Core(design)
    text = verilog.convert(
        core, name=module_name(design), ports=core.ports(), emit_src=False, strip_internal_attrs=True
    )
    with atomic(path) as temporary:
        temporary.write_text(f"// Touchline's KCF core, MIT licence. {design}\n{text}", encoding="utf-8")
