"""KCF as the FPGA core runs it: a window of fixed size, in the core's own arithmetic."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from touchline.core.boxes import Box
from touchline.core.settings import require_range
from touchline.fpga.board.driver import Driver
from touchline.fpga.board.ownership import Claim, check_device
from touchline.fpga.model.core import Model
from touchline.fpga.model.design import Design
from touchline.fpga.model.packets import Device
from touchline.trackers.base import Tracker
from touchline.trackers.kcf.correlation import Filter, WindowedFilter
from touchline.trackers.kcf.layout import KcfSettings, square_layout
from touchline.trackers.parts.gaussian import GaussianFilter
from touchline.trackers.parts.hog import FEATURES


@dataclass
class FpgaKcf(KcfSettings, Tracker):
    arithmetic: Literal["fixed", "float32"] = "fixed"
    bits: int = 16  # of the core's inputs; its inner words are 8 longer
    step: int = 2  # 1: the products core, which leaves FFTs and kernel to the host; 2: the filter core
    cells: int = 32  # a side
    device: Device | None = None  # a board that holds `design`; by default, the bit-exact model

    def __post_init__(self) -> None:
        super().__post_init__()
        require_range(self, 8, 64, "cells")
        check_device(self.device)
        label_sigma = self.label_sigma / self.window
        self.design = Design(
            self.step, self.cells, FEATURES, self.bits, self.kernel_sigma, self.regularisation, label_sigma
        )

    def start(self, frame: np.ndarray, box: Box) -> None:
        self._claim: Claim | None = None
        make_filter = GaussianFilter if self.arithmetic == "float32" else self._driver
        self.core = WindowedFilter(frame, box, self, square_layout(box, self, self.cells), make_filter)

    def follow(self, frame: np.ndarray) -> Box:
        if self._claim:
            self._claim.check()
        peak = self.core.detect(frame)
        self.confidence = peak.value
        return self.core.adopt(frame, peak)

    def _driver(self, label: np.ndarray, kernel_sigma: float, regularisation: float) -> Filter:
        """The design already holds the three arguments, as constants."""
        self._claim = Claim(Model(self.design) if self.device is None else self.device)
        return Driver(self.design, self._claim.device)
