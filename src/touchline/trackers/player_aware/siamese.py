"""The target-aware deep model: a template of selected channels, correlated with a window's features."""

from collections.abc import Sequence

import numpy as np

from touchline.core.boxes import Box
from touchline.trackers.parts.jit import kernel
from touchline.trackers.player_aware.channel_selection import best_channels, gaussian_label, summed_weights
from touchline.trackers.player_aware.grid import FrameGrid
from touchline.trackers.player_aware.settings import PlayerSettings

TINY = np.float32(1e-12)


@kernel
def cubic_weights(centres: np.ndarray, length: float, points: int, cells: int) -> np.ndarray:
    """Catmull-Rom weights [centre, point, cell] of `points` spread over `length` cells about each centre."""
    weights = np.zeros((len(centres), points, cells), np.float32)
    for i, centre in enumerate(centres):
        for point in range(points):
            position = centre + length * ((point + 0.5) / points - 0.5) - 0.5
            below = int(np.floor(position))
            for cell in range(below - 1, below + 3):
                d = abs(position - cell)
                near, far = (1.5 * d - 2.5) * d * d + 1, ((2.5 - 0.5 * d) * d - 4) * d + 2
                weights[i, point, min(max(cell, 0), cells - 1)] += near if d < 1 else far
    return weights


def _unit(values: np.ndarray) -> np.ndarray:
    return values / np.sqrt(np.vdot(values, values) + TINY)


class Siamese:
    """Learns a target from the backbone's two layers. Later calls take the result of `select`."""

    def __init__(self, features: FrameGrid, box: Box, settings: PlayerSettings) -> None:
        self.settings = settings
        cells = features.local(box)
        self.points = max(round(cells[3]), 1), max(round(cells[2]), 1)
        label = gaussian_label(features.values.shape, cells, settings.label_sigma)
        shallow, deep = np.split(features.values.astype(np.float32), 2, axis=-1)
        channels = [
            self._choose(shallow, label, settings.shallow_channels),
            self._choose(deep, label, settings.deep_channels) + shallow.shape[-1],
        ]
        gains = settings.shallow_gain / (np.linalg.norm(shallow) + TINY), 1 / (np.linalg.norm(deep) + TINY)
        self.channels = np.concatenate(channels)
        self.gains = np.repeat(gains, [len(chosen) for chosen in channels]).astype(np.float32)
        self.first = self.template = self.sample(self.select(features), box)

    def _choose(self, layer: np.ndarray, label: np.ndarray, limit: int) -> np.ndarray:
        if not self.settings.select_channels:
            return np.arange(layer.shape[-1])
        return best_channels(
            summed_weights(_unit(layer), label, self.points, self.settings.regression_steps), limit
        )

    def select(self, features: FrameGrid) -> FrameGrid:
        """The target's channels, less their mean over the window."""
        values = features.values.take(self.channels, axis=-1) * self.gains
        return features.holding(values - values.mean((0, 1)))

    def _weights(
        self, features: FrameGrid, xs: np.ndarray, ys: np.ndarray, w: float, h: float
    ) -> tuple[np.ndarray, np.ndarray]:
        rows, cols, _ = features.values.shape
        down = cubic_weights(features.rows(ys), h * features.zoom, self.points[0], rows)
        return down, cubic_weights(features.columns(xs), w * features.zoom, self.points[1], cols)

    def sample(self, features: FrameGrid, box: Box) -> np.ndarray:
        """A box's features, resized to the template and of length 1."""
        x, y, w, h = box
        down, across = self._weights(features, np.array([x + w / 2]), np.array([y + h / 2]), w, h)
        return _unit(across[0] @ np.tensordot(down[0], features.values, 1))

    def responses(
        self, features: FrameGrid, xs: np.ndarray, ys: np.ndarray, sizes: Sequence[tuple[float, float]]
    ) -> np.ndarray:
        """Normalised correlation [size, y, x] of the template with a box of each size at each centre.

        Resizing is linear, so the sum over channels is taken once and its result is resized instead.
        """
        values = features.values
        rows, cols, _ = values.shape
        products = np.tensordot(self.template, values, (2, 2)).transpose(0, 2, 1, 3)
        products = products.reshape(self.points[0] * rows, self.points[1] * cols)
        energy = np.einsum("ijk,ijk->ij", values, values)
        responses = []
        for w, h in sizes:
            down, across = self._weights(features, xs, ys, w, h)
            correlation = down.reshape(len(ys), -1) @ products @ across.reshape(len(xs), -1).T
            # Cubic weights overshoot, so the energy beside a lone bright cell can come out below zero.
            box_energy = np.maximum(down.sum(1) @ energy @ across.sum(1).T, np.square(correlation))
            responses.append(correlation / np.sqrt(box_energy + TINY))
        return np.array(responses)

    def learn(self, features: FrameGrid, box: Box) -> None:
        anchor, rate = self.settings.anchor, self.settings.template_rate
        goal = anchor * self.first + (1 - anchor) * self.sample(features, box)
        self.template = _unit(self.template + rate * (goal - self.template))
