"""A convolution that runs in floating point or, once calibrated, in 8-bit integers."""

from functools import cached_property

import torch
from torch.nn import functional

from touchline.trackers.player_aware.winograd import Winograd

# Without VNNI, x86 adds pairs of uint8 × int8 products in 16 bits. 2 × 255 × 63 fits, so every CPU agrees.
WEIGHT_LIMIT = 63
BYTE_LIMIT = 255
SIGNED_ZERO = 128
WINOGRAD_FROM = 128  # input channels; with fewer, its transforms cost more than it saves


class Convolution:
    """A same-padded convolution with an optional ReLU, on channels-last batches."""

    def __init__(self, weight: torch.Tensor, bias: torch.Tensor, stride: int = 1, relu: bool = True) -> None:
        self.weight, self.bias = weight.contiguous(memory_format=torch.channels_last), bias
        self.stride, self.padding, self.relu = [stride] * 2, [weight.shape[-1] // 2] * 2, relu
        self.packed: torch.Tensor | None = None
        self.calibrating = False

    def _suits_winograd(self) -> bool:
        is_plain = self.weight.is_cpu and self.weight.dtype == torch.float32
        return is_plain and self.stride == self.padding == [1, 1] and self.weight.shape[1] >= WINOGRAD_FROM

    @cached_property
    def winograd(self) -> Winograd | None:
        return Winograd(self.weight, self.bias) if self._suits_winograd() else None

    def __call__(self, x: torch.Tensor) -> torch.Tensor:
        if self.packed is not None:
            return self._in_integers(x)
        if not self.calibrating and self.winograd:
            y = self.winograd(x)
        else:
            y = functional.conv2d(x, self.weight, self.bias, self.stride, self.padding)
        y = y.relu_() if self.relu else y
        if self.calibrating:
            self._quantise(x, y)
        return y

    def _quantise(self, x: torch.Tensor, y: torch.Tensor) -> None:
        """Fix the steps of input and output from one example.

        Max pooling keeps the maximum, so one layer's output step is the next one's input step.
        """
        self.input_zero = SIGNED_ZERO if x.min() < 0 else 0
        self.input_step = float(x.abs().max()) / (BYTE_LIMIT - self.input_zero)
        self.output_step = float(y.max()) / BYTE_LIMIT if self.relu else 1.0
        self.steps = self.weight.abs().amax((1, 2, 3)).clamp_min(torch.finfo().eps) / WEIGHT_LIMIT
        self.zeros = torch.zeros(len(self.steps), dtype=torch.long)
        whole = (self.weight / self.steps[:, None, None, None]).round().to(torch.int8).contiguous()
        self.geometry = self.stride, self.padding, [1, 1], 1
        self.packed = torch.ops.onednn.qconv_prepack(
            whole, self.steps, self.input_step, self.input_zero, *self.geometry, list(x.shape)
        )

    def _in_integers(self, x: torch.Tensor) -> torch.Tensor:
        """Takes floats or the layer before's bytes. Gives bytes after a ReLU, and floats otherwise."""
        if x.is_floating_point():
            x = (x / self.input_step).add_(self.input_zero).round_().clamp_(0, BYTE_LIMIT).to(torch.uint8)
        inputs = x, self.input_step, self.input_zero, self.packed, self.steps, self.zeros, self.bias
        output = (None, "relu") if self.relu else (torch.float32, "none")
        return torch.ops.onednn.qconv2d_pointwise(
            *inputs, *self.geometry, self.output_step, 0, *output, [], ""
        )
