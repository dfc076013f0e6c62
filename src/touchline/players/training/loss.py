"""What each cell should answer, and the loss of an answer."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from touchline.players.grid import STRIDE, UNIT

SPREAD = 0.16  # σ of the bell on a person's centre, in box sides
LEAST_SPREAD = 2.2  # px, so that the bell of a tiny person covers some cells
FOOT = 0.08  # the height at which a bell ends
BOX_WEIGHT = 1.5


class Targets(NamedTuple):
    """Cells are numbered through the whole batch."""

    counts: Tensor  # for every cell, the weight of its score
    cells: Tensor  # those that answer for a person; the rest is about these
    bells: Tensor  # 1 at the cell nearest to the person's centre
    boxes: Tensor  # the person's centre, from the cell's, and sides
    shares: Tensor  # the weight of the cell's box; a person's add up to 1


def targets(people: list[np.ndarray], side: int) -> Targets:
    """`people` has, for each square picture, rows of x, y, w, h and 1, or 0 for one who counts neither way."""
    places = (np.arange(side // STRIDE, dtype=np.float32) + 0.5) * STRIDE
    counts = np.ones((len(people), len(places) ** 2), np.float32)
    found = [(np.empty(0, int), np.empty(0), np.empty((0, 4)), np.empty(0))]
    for index, rows in enumerate(people):
        if not len(rows):
            continue
        sides, wanted = rows[:, 2:4].astype(np.float32), rows[:, 4] > 0
        ways = (rows[:, :2].astype(np.float32) + sides / 2)[..., None] - places
        squares = (ways / np.maximum(SPREAD * sides, LEAST_SPREAD)[..., None]) ** 2
        along = np.exp((squares.min(axis=2, keepdims=True) - squares) / 2)
        bells = (along[:, 1, :, None] * along[:, 0, None, :]).reshape(len(rows), -1)
        counts[index, bells[~wanted].max(axis=0, initial=0) > FOOT] = 0
        bells[~wanted] = 0
        (cells,) = np.nonzero(bells.max(axis=0) > FOOT)
        owners = bells[:, cells].argmax(axis=0)
        heights = bells[owners, cells]
        totals = np.bincount(owners, heights)[owners]
        counts[index, cells] = np.minimum(1, (6 / totals) ** 0.5)  # A large person has many cells.
        y, x = np.divmod(cells, len(places))
        boxes = np.column_stack([ways[owners, 0, x], ways[owners, 1, y], sides[owners]])
        found.append((cells + index * counts.shape[1], heights, boxes, heights / totals))
    numbers, *rest = (torch.from_numpy(np.concatenate(each)) for each in zip(*found, strict=True))
    return Targets(torch.from_numpy(counts.ravel()), numbers, *(each.float() for each in rest))


def loss(answers: Tensor, wanted: Targets) -> Tensor:
    """A score learns the bell times the IoU of its cell's box (quality focal loss, Li et al. 2020)."""
    answers = answers.permute(0, 2, 3, 1).reshape(-1, 5)
    log_odds, own = answers[:, 0].contiguous(), answers[wanted.cells, 1:]
    centres, sides = wanted.boxes[:, :2], wanted.boxes[:, 2:]
    own_sides = UNIT * own[:, 2:].clamp(max=4).exp()
    own_centres = own[:, :2] * own_sides
    low = torch.maximum(own_centres - own_sides / 2, centres - sides / 2)
    high = torch.minimum(own_centres + own_sides / 2, centres + sides / 2)
    common = _area((high - low).clamp(min=0))
    overlap = common / (_area(sides) + _area(own_sides) - common)
    # IoU has no slope where boxes are apart or one holds the other.
    distance = (own - torch.cat([centres / sides, (sides / UNIT).log()], 1)).abs().mean(1)
    boxes = ((1 - overlap + distance) * wanted.shares).sum()
    goal = torch.zeros_like(log_odds).index_put_((wanted.cells,), wanted.bells * overlap.detach())
    entropy = functional.binary_cross_entropy_with_logits(log_odds, goal, wanted.counts, reduction="none")
    scores = (entropy * (log_odds.sigmoid() - goal).square()).sum()
    return (scores + BOX_WEIGHT * boxes) / wanted.shares.sum().clamp(min=1)


def _area(sides: Tensor) -> Tensor:
    return sides[:, 0] * sides[:, 1]
