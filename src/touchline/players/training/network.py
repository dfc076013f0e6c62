"""A small residual network with a feature pyramid, and its export to ONNX.

It has only dense convolutions, sums and ReLUs, which a processor runs at near its peak.
"""

from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils import parametrize

from touchline.core.files import atomic
from touchline.players.grid import MULTIPLE

PRIOR = -4.0  # the log odds of every score before training


def _convolution(inputs: int, outputs: int, size: int = 3, stride: int = 1) -> nn.Sequential:
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, size, stride, (size - stride + 1) // 2, bias=False),
        nn.BatchNorm2d(outputs, momentum=0.03),
    )


class Whitening(nn.Module):
    """Makes 4 × 4 filters from weights of cosine patterns, each scaled by how little pictures vary in it.

    Otherwise each step's change to a filter's mean drowns its answer to detail.
    """

    def __init__(self) -> None:
        super().__init__()
        order = torch.arange(4.0)
        waves = functional.normalize(torch.cos(torch.pi * order[:, None] * (order + 0.5) / 4))
        colours = functional.normalize(torch.tensor([(1.0, 1, 1), (1, 0, -1), (1, -2, 1)]))
        frequency = torch.hypot(order[:, None], order)
        spread = torch.stack([45 / frequency, *[12 + 4 * frequency] * 2])  # in levels
        spread[:, 0, 0] = torch.tensor([220.0, 70, 70])
        self.patterns = torch.einsum("kvu,kc,vy,ux->kvucyx", 1 / spread, colours, waves, waves).reshape(
            48, 48
        )

    def forward(self, weights: Tensor) -> Tensor:
        return (weights.flatten(1) @ self.patterns).reshape(weights.shape)


class Stage(nn.Module):
    """Halves the resolution; then `depth` convolutions, each around a shortcut."""

    def __init__(self, inputs: int, width: int, depth: int) -> None:
        super().__init__()
        self.down = _convolution(inputs, width, stride=2)
        self.layers = nn.ModuleList(_convolution(width, width) for _ in range(depth))

    def forward(self, features: Tensor) -> Tensor:
        features = self.down(features).relu_()
        for layer in self.layers:
            features = layer(features).add_(features).relu_()
        return features


class Network(nn.Module):
    """From uint8 BGR pictures (n, h, w, 3) to the cells (n, 5, h / 4, w / 4) that `grid` describes.

    `widths` are the channels at strides 4, 8, 16 and 32, and `depths` the layers at the last three.
    """

    def __init__(self, widths: list[int], depths: list[int]) -> None:
        super().__init__()
        self.stem = _convolution(3, widths[0], 4, 4)
        parametrize.register_parametrization(self.stem[0], "weight", Whitening())
        self.stages = nn.ModuleList(map(Stage, widths, widths[1:], depths))
        self.narrow = nn.ModuleList(_convolution(widths[i + 1], widths[i], 1) for i in (2, 1))
        self.blend = nn.ModuleList(_convolution(widths[i], widths[i]) for i in (2, 1))
        self.widen = _convolution(widths[1], 2 * widths[1], 1)
        self.head = nn.Conv2d(2 * widths[1], 5 * 4, 1)  # Each place at stride 8 answers for four cells.
        assert self.head.bias is not None
        nn.init.normal_(self.head.weight, std=0.01)
        nn.init.zeros_(self.head.bias)
        nn.init.constant_(self.head.bias[:4], PRIOR)

    def forward(self, pictures: Tensor) -> Tensor:
        levels = [self.stem(pictures.float().permute(0, 3, 1, 2)).relu_()]
        for stage in self.stages:
            levels.append(stage(levels[-1]))
        features = levels.pop()
        for narrow, blend in zip(self.narrow, self.blend, strict=True):
            features = functional.interpolate(narrow(features), scale_factor=2.0) + levels.pop()
            features = blend(features).add_(features).relu_()
        return functional.pixel_shuffle(self.head(self.widen(features).relu_()), 2)


def export(network: Network, path: Path) -> None:
    """For one picture of any size. The network cannot be trained further."""
    parametrize.remove_parametrizations(network.stem[0], "weight")
    picture = torch.zeros((1, MULTIPLE, MULTIPLE, 3), dtype=torch.uint8)
    with atomic(path) as temporary:
        torch.onnx.export(
            network,
            (picture,),
            temporary,
            input_names=["picture"],
            output_names=["cells"],
            dynamic_axes={"picture": {1: "height", 2: "width"}, "cells": {2: "rows", 3: "columns"}},
            opset_version=17,
            dynamo=False,
        )
