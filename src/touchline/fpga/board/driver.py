"""The host's side: KCF's two operations as packets, for the model or for a board."""

import numpy as np

from touchline.fpga.model.design import Design, Format
from touchline.fpga.model.packets import KERNEL, TRAIN, Device, header
from touchline.trackers.parts.jit import kernel


class Driver:
    """A correlation filter on a core. Features are [size, size, 2 × planes]."""

    def __init__(self, design: Design, device: Device) -> None:
        self.design, self.device, self.is_trained = design, device, False
        self._centred = np.fft.fftshift(np.arange(design.cells).reshape(design.size, design.size))

    def train(self, features: np.ndarray, rate: float, is_searched: bool = False) -> None:
        """Blend in the model of these features. The first call sets the model, whatever the rate.

        The core keeps no searched window, so they are sent again either way.
        """
        if not 0 <= rate <= 1:
            raise ValueError(f"the learning rate must be from 0 to 1, not {rate}")
        if not _is_blank(features.reshape(-1)):  # As in float32, a blank window has nothing to teach.
            self._run(features, header(TRAIN, rate if self.is_trained else 1))
            self.is_trained = True

    def respond(self, features: np.ndarray) -> np.ndarray:
        """The score of each shift, with no shift at the centre. The model stays as it is."""
        if not self.is_trained:  # The chip still holds its last target.
            return np.zeros(self._centred.shape, np.float32)
        values = self.design.response.decode(self._run(features, header(0))[:-1])
        return (self._inverse(values) if self.design.step == 1 else values).take(self._centred)

    def _run(self, features: np.ndarray, command: int) -> np.ndarray:
        design = self.design
        if features.shape != (design.size, design.size, 2 * design.planes):
            raise ValueError(f"features of shape {features.shape} do not fit {design}")
        planes = np.ascontiguousarray(features, np.float32).view(np.complex64)
        if design.step == 2:
            return self._send(command, planes, design.plane_input)
        sums = self._send(command, np.fft.fft2(planes, axes=(0, 1), norm="forward"), design.plane_input)
        return self._send(command | KERNEL, self._kernel(sums), design.kernel_input)

    def _kernel(self, reply: np.ndarray) -> np.ndarray:
        """What the products core leaves to the host: from its sums to the spectrum of (kernel - 1) / gain."""
        values, gain = self.design.correlation.decode(reply), self.design.gain
        correlation, gap = self._inverse(values[:-1]), values[-1, 1]
        distance = np.maximum(gap + correlation[0, 0] - correlation, 0)
        return np.fft.fft2(np.expm1(-gain * distance) / gain, norm="forward")

    def _inverse(self, pairs: np.ndarray) -> np.ndarray:
        return np.fft.ifft2(pairs.view(np.complex64).reshape(self.design.size, -1), norm="forward").real

    def _send(self, command: int, planes: np.ndarray, form: Format) -> np.ndarray:
        values = np.ascontiguousarray(planes, np.complex64).view(np.float32).reshape(-1)
        reply = self.device(_packet(command, values, self.design.cells, form.fraction, form.bits))
        if reply[-1, 0]:
            raise RuntimeError(f"the core reports a packet of the wrong length; is it {self.design}?")
        return reply


@kernel
def _is_blank(values: np.ndarray) -> bool:
    index = 0
    while index < len(values) and values[index] == 0:
        index += 1
    return index == len(values)


@kernel
def _packet(command: int, values: np.ndarray, cells: int, fraction: int, bits: int) -> np.ndarray:
    """The header, then [cells, planes, 2] values rounded and saturated, plane after plane."""
    scale, limit = np.float32(1 << fraction), np.float32(1 << bits - 1)
    codes = np.empty(len(values), np.int16)
    for i in range(len(values)):
        codes[i] = np.int32(np.rint(min(max(values[i] * scale, -limit), limit - np.float32(1))))
    beats, packet = codes.view(np.uint32).reshape(cells, -1), np.empty(1 + len(codes) // 2, np.uint32)
    packet[0] = command
    payload = packet[1:].reshape(-1, cells)
    for plane in range(len(payload)):
        for cell in range(cells):
            payload[plane, cell] = beats[cell, plane]
    return packet
