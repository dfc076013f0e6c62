"""The `fpga` section of a study: the cores that it simulates, synthesises and compares with the CPU."""

from typing import TYPE_CHECKING, Any

from touchline.datasets.layouts import Dataset

if TYPE_CHECKING:
    from touchline.study.plan.study import Study

SIMULATION = ("simulated_frames", "corner_cells", "simulator")


class Fpga:
    def __init__(self, study: "Study") -> None:
        self.study, self.config = study, study.config["fpga"]

    def clips(self, count: int | None = None) -> Dataset:
        return self.study.tracking.first_clips(self.config["dataset"], count)

    def settings(self, *keys: str) -> dict[str, Any]:
        """The core's size and word length, and these others."""
        return {key: self.config[key] for key in ("cells", "bits", *keys)}

    def for_page(self) -> dict[str, Any]:
        simulated = self.study.root(lambda s: [s.fpga.clips(1), s.fpga.settings(*SIMULATION)])
        synthesised = self.study.root(lambda s: s.fpga.settings())
        timed = self.study.root(lambda s: [s.fpga.clips(), s.fpga.settings("timed_frames")])
        return {
            "simulations": [f"{simulated}/derived/fpga/simulation_step{step}.json" for step in (1, 2)],
            "verilog": [f"{synthesised}/derived/fpga/kcf_step{step}.v" for step in (1, 2)],
            "synthesis": f"{synthesised}/derived/fpga/synthesis.json",
            "stages": f"{timed}/timings/fpga_timing/stages.json",
        }
