"""Pooling of an action's views. Each takes features [action, view, size] and a mask [action, view]
of the views that exist, and returns the pooled features and each view's weight."""

import torch
from torch import Tensor, nn

TINY = 1e-12


class MeanPooling(nn.Module):
    def forward(self, features: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        weights = mask / mask.sum(1, keepdim=True)
        return (weights[..., None] * features).sum(1), weights


class MaxPooling(nn.Module):
    """A view's weight is the share of the features whose maximum it supplies."""

    def forward(self, features: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        present = features.masked_fill(~mask[..., None], -torch.inf)
        pooled = present.amax(1)
        wins = present == pooled[:, None]
        return pooled, (wins / wins.sum(1, keepdim=True)).mean(2)


class AttentionPooling(nn.Module):
    """With G = F W, a view's weight is its share of relu(G Gᵀ), and the rows of G are averaged."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.projection = nn.Parameter(torch.eye(size))

    def forward(self, features: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        projected = (features @ self.projection) * mask[..., None]
        support = (projected @ projected.mT).relu().sum(1) + TINY * mask
        weights = support / support.sum(1, keepdim=True)
        return (weights[..., None] * projected).sum(1), weights


def make_pooling(name: str, size: int) -> nn.Module:
    if name == "attention":
        return AttentionPooling(size)
    return MaxPooling() if name == "max" else MeanPooling()
