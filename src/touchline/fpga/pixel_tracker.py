"""The adaptive blur paper's whole system: the board's own driver, on the pixel core or its model."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from touchline.core.boxes import Box
from touchline.core.errors import InputError
from touchline.fpga.board.ownership import Claim, check_device
from touchline.fpga.board.pixel_driver import Driver, Settings
from touchline.fpga.model.packets import Device
from touchline.fpga.model.pixel_core import PixelModel, PixelReference
from touchline.fpga.model.pixel_design import PixelDesign
from touchline.trackers.base import Tracker
from touchline.trackers.kcf.confidence import GateSettings
from touchline.trackers.kcf.layout import KcfSettings


@dataclass
class FpgaBlurKcf(Settings, Tracker):
    """The settings here are constants of a generated core, as are `cells` and `window`."""

    arithmetic: Literal["fixed", "float32"] = "fixed"
    bits: int = 16  # of a feature; the filter's words are 8 longer
    kernel_sigma: float = KcfSettings.kernel_sigma
    regularisation: float = KcfSettings.regularisation
    label_sigma: float = KcfSettings.label_sigma
    peak_radius: float = GateSettings.peak_radius
    device: Device | None = None  # a board that holds `design`; by default, the bit-exact model

    def __post_init__(self) -> None:
        try:
            super().__post_init__()
        except ValueError as error:
            raise InputError(str(error)) from error
        check_device(self.device)
        self.design = PixelDesign(
            size=self.cells,
            bits=self.bits,
            kernel_sigma=self.kernel_sigma,
            regularisation=self.regularisation,
            label_sigma=self.label_sigma / self.window,
            peak_radius=self.peak_radius,
        )

    def start(self, frame: np.ndarray, box: Box) -> None:
        if self.arithmetic == "float32":
            self._claim = Claim(PixelReference(self.design))
        else:
            self._claim = Claim(PixelModel(self.design) if self.device is None else self.device)
        self.driver = Driver(self._claim.device, self)
        self.driver.init(frame, box)

    def follow(self, frame: np.ndarray) -> Box:
        self._claim.check()
        box = self.driver.update(frame)
        self.confidence = self.driver.reading.peak
        return box
