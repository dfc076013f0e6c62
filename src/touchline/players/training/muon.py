"""Muon (Jordan et al., 2024) for convolutions, in float32. torch's takes only matrices, and works in bfloat16."""

from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor

MOMENTUM = 0.93
QUINTIC = 3.4445, -4.7750, 2.0315  # Five rounds of it bring every singular value near 1.


class Muon(torch.optim.Optimizer):
    def __init__(self, filters: Iterable[Tensor], lr: float, weight_decay: float) -> None:
        super().__init__(filters, {"lr": lr, "weight_decay": weight_decay})

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        (group,) = self.param_groups
        for weight in group["params"]:
            if not (state := self.state[weight]):
                state["mean"] = torch.zeros_like(weight)
            ahead = weight.grad.lerp(state["mean"].lerp_(weight.grad, 1 - MOMENTUM), MOMENTUM)
            change = orthogonal(ahead.flatten(1)).reshape(weight.shape)
            weight.mul_(1 - group["lr"] * group["weight_decay"]).sub_(change, alpha=group["lr"])


def orthogonal(matrix: Tensor) -> Tensor:
    """About U Vᵀ, if the matrix is U S Vᵀ."""
    if len(matrix) > matrix.shape[1]:
        return orthogonal(matrix.T).T
    a, b, c = QUINTIC
    matrix = matrix / (matrix.norm() + 1e-12)
    for _ in range(5):
        gram = matrix @ matrix.T
        matrix = torch.addmm(matrix, torch.addmm(gram, gram, gram, beta=b, alpha=c), matrix, beta=a)
    return matrix
