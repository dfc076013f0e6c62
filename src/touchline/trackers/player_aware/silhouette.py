"""Fit a box's four edges to the player's outline in a likelihood map."""

import numpy as np

from touchline.core.boxes import Box, around, as_box
from touchline.trackers.parts.colour import likelihood_map, posterior
from touchline.trackers.player_aware.distractors import box_and_ring
from touchline.trackers.player_aware.grid import FrameGrid

FOREGROUND = 0.45, 0.65  # likelihoods between which a pixel goes from background to player
# Lengths are shares of the box's longer side. Each pair is for the left and right edges, then top and bottom.
THICKNESS = 0.08, 0.05  # a line of pixels with this much of the player in it is as likely in as out
STIFFNESS = 4.0, 12.0  # the cost of moving an edge, per squared length
MARGIN = 0.025, 0.005  # room that people leave around a player when they draw a box
ROOM = 0.15, 0.08  # how far limbs may reach beyond the fitted box


class Silhouette:
    """Remembers how far the left, top, right and bottom edges lie from those of the tracked box.

    It keeps histograms of its own: the tracker's count a limb outside the tracked box as background.
    """

    def __init__(self, bins: FrameGrid, box: Box) -> None:
        self.moves = np.zeros(4)
        self.inside, self.outside = self._counts(bins, box)

    def _counts(self, bins: FrameGrid, box: Box) -> tuple[np.ndarray, np.ndarray]:
        x, y, w, h = box
        wide, tall = (w, h) + 2 * max(w, h) * np.array(ROOM)
        return box_and_ring(bins, around(x + w / 2, y + h / 2, wide, tall))

    def learn(self, bins: FrameGrid, box: Box, rate: float) -> None:
        inside, outside = self._counts(bins, box)
        self.inside += rate * (inside - self.inside)
        self.outside += rate * (outside - self.outside)

    def fit(self, bins: FrameGrid, likelihood: FrameGrid, box: Box, rate: float) -> Box:
        """Move the edges by `rate` of the way to the outline around the tracked box."""
        low, high = FOREGROUND
        player = likelihood_map(
            bins.values, np.clip((posterior(self.inside, self.outside) - low) / (high - low), 0, 1)
        )
        player *= np.minimum(2 * likelihood.values, 1) ** 2  # leaves out a neighbour in another kit
        x, y, w, h = bins.local(box)
        side = max(w, h)
        left, right = _fit_axis(player[_inside(y, h)].sum(0) / side, x / side, w / side, side, 0)
        columns = _inside(x + side * left, w + side * (right - left))
        top, bottom = _fit_axis(player[:, columns].sum(1) / side, y / side, h / side, side, 1)
        self.moves += rate * (np.array([left, top, right, bottom]) - self.moves)
        change = np.concatenate([self.moves[:2], self.moves[2:] - self.moves[:2]])
        return as_box(box + change * side / bins.zoom)


def _inside(start: float, length: float) -> slice:
    return slice(max(round(start), 0), max(round(start + length), 0))


def _fit_axis(
    thickness: np.ndarray, start: float, length: float, side: float, axis: int
) -> tuple[float, float]:
    """Each line votes from -1 to 1 for being inside; each edge stays on its own side of the centre."""
    votes = np.minimum(thickness / THICKNESS[axis], 2) - 1
    before = np.concatenate([[0], np.cumsum(votes)]) / side
    moves = np.arange(len(before)) / side - start
    past_centre = moves > length / 2
    first = np.argmax(np.where(past_centre, -np.inf, -before - STIFFNESS[axis] * moves**2))
    last = np.argmax(np.where(past_centre, before - STIFFNESS[axis] * (moves - length) ** 2, -np.inf))
    return moves[first] - MARGIN[axis], moves[last] - length + MARGIN[axis]
