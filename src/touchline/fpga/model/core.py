"""A core in software: given the same packets as the RTL, it returns the same words."""

import numpy as np

from touchline.fpga.model.arithmetic import FftModel, GaussianModel, SolverModel, SpectrumCorrelatorModel
from touchline.fpga.model.design import LANE_BITS, RATE_BITS, Design
from touchline.fpga.model.packets import (
    RATE_POSITION,
    TRAIN,
    WRONG_LENGTH,
    has_kernel,
    payload_length,
    reply_lanes,
)


class Model:
    """A `Device`. Like the RTL, it needs a training packet at rate 1 to begin a track."""

    def __init__(self, design: Design) -> None:
        self.design, self.order = design, design.bin_order()
        self.correlator, self.gaussian, self.solver = (
            SpectrumCorrelatorModel(design),
            GaussianModel(design),
            SolverModel(design),
        )
        self.mean_fft, self.sum_fft = FftModel(design, halve=True), FftModel(design, halve=False)

    def __call__(self, packet: np.ndarray) -> np.ndarray:
        header = int(packet[0])
        train, rate = bool(header & TRAIN), min(header >> RATE_POSITION, 1 << RATE_BITS)
        plane, gap = self.run(self._payload(packet), has_kernel(self.design, header), train, rate)
        status = WRONG_LENGTH if len(packet) - 1 != payload_length(self.design, header) else 0
        trailer = np.array([[status], [gap]])
        beats = trailer if plane is None else np.hstack([plane, trailer])
        return np.ascontiguousarray(beats[: reply_lanes(self.design)].T, np.int32)

    def _payload(self, packet: np.ndarray) -> np.ndarray:
        """[2, cells, planes] inner words. A short packet is filled with zeros and a long one is cut."""
        design, header = self.design, int(packet[0])
        beats = np.zeros(payload_length(design, header), "<u4")
        beats[: len(packet) - 1] = packet[1 : len(beats) + 1]
        unused = LANE_BITS - design.bits
        lanes = (beats.view("<i2") << unused >> unused).reshape(-1, design.cells, 2)
        if has_kernel(design, header):
            shift = design.correlation.fraction - design.kernel_input.fraction
        else:
            shift = design.spectrum.fraction - design.plane_input.fraction
        return lanes.T.astype(np.int64, order="C") << shift

    def run(
        self, payload: np.ndarray, is_kernel: bool, train: bool, rate: int
    ) -> tuple[np.ndarray | None, int]:
        """The reply's plane, if there is one, and the gap."""
        if is_kernel:
            return self._filter(payload[..., 0], train, rate), 0
        if self.design.step == 1:
            return self.correlator(payload, train, rate)
        # A forward transform stands in for both inverses: each mirrors its result, so the two cancel.
        cross, gap = self.correlator(self.mean_fft(payload), train, rate)
        kernel = self.gaussian(self.sum_fft(cross[:, self.order])[0], gap)
        product = self._filter(self.mean_fft(kernel[:, self.order]), train, rate)
        return (None if product is None else self.sum_fft(product[:, self.order])[:, self.order]), 0

    def _filter(self, spectrum: np.ndarray, train: bool, rate: int) -> np.ndarray | None:
        if train:
            self.solver.train(spectrum, rate)
            return None
        return self.solver.respond(spectrum)
