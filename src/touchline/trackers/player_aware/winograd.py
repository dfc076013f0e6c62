"""A 3 × 3 convolution by Lavin and Gray's F(4 × 4, 3 × 3): a quarter of the products, and the same result.

A 6 × 6 tile and the kernel are evaluated at 0, ±1, ±2 and ∞, multiplied there, and interpolated to 4 × 4.
"""

import torch
from torch.nn import functional

STEP, TILE = 4, 6
POINTS = torch.tensor([0, 1, -1, 2, -2], dtype=torch.float64)


def _evaluation(terms: int) -> torch.Tensor:
    """[TILE, terms]: from a polynomial's coefficients to its values. At ∞ that is the highest one."""
    return torch.cat([torch.vander(POINTS, terms, increasing=True), torch.eye(terms)[-1:]])


TO_KERNEL, TO_TILE, TO_OUTPUT = (
    torch.kron(each, each).float()
    for each in (_evaluation(3), _evaluation(TILE).inverse().T.contiguous(), _evaluation(STEP).T.contiguous())
)


class Winograd:
    """Same-padded, at stride 1, on channels-last batches."""

    def __init__(self, weight: torch.Tensor, bias: torch.Tensor) -> None:
        outputs, inputs = weight.shape[:2]
        self.weight = (TO_KERNEL @ weight.permute(2, 3, 1, 0).reshape(9, -1)).view(-1, inputs, outputs)
        self.bias = bias

    def __call__(self, x: torch.Tensor) -> torch.Tensor:
        count, channels, height, width = x.shape
        padded = functional.pad(x.permute(0, 2, 3, 1), (0, 0, 1, 1 + -width % STEP, 1, 1 + -height % STEP))
        tiles = padded.unfold(1, TILE, STEP).unfold(2, TILE, STEP).permute(4, 5, 0, 1, 2, 3)
        rows, cols = tiles.shape[3:5]
        products = (TO_TILE @ tiles.reshape(TILE**2, -1)).view(TILE**2, -1, channels) @ self.weight
        y = (TO_OUTPUT @ products.flatten(1)).view(STEP, STEP, count, rows, cols, -1)
        y = y.permute(2, 3, 0, 4, 1, 5).reshape(count, rows * STEP, cols * STEP, -1)
        return (y[:, :height, :width] + self.bias).permute(0, 3, 1, 2)
