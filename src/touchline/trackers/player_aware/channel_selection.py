"""The regression network that finds the feature channels which respond to one target."""

import numpy as np

from touchline.core.boxes import Box

MOMENTUM = 0.9


def gaussian_label(shape: tuple[int, ...], box: Box, sigma: float) -> np.ndarray:
    """A Gaussian over the cells, centred on a box given in cells; `sigma` is a share of its sides."""
    x, y, w, h = box
    across = (np.arange(shape[1]) + 0.5 - x - w / 2) / (sigma * w)
    down = (np.arange(shape[0]) + 0.5 - y - h / 2) / (sigma * h)
    squares = down[:, None] ** 2 + across**2
    return np.exp((squares.min() - squares) / 2).astype(np.float32)


def summed_weights(
    features: np.ndarray, label: np.ndarray, kernel: tuple[int, int], steps: int
) -> np.ndarray:
    """Fit one same-padded convolution kernel to the label by gradient descent; sum its weights by channel.

    Descent from zero keeps the kernel a mix of the patches that it slides over, so the same steps are taken
    on the mixing coefficients, of which there are far fewer.
    """
    rows, cols, channels = features.shape
    cells = features.reshape(-1, channels)
    gram = (cells @ cells.T).reshape(rows, cols, rows, cols)
    gram = _slide(_slide(gram, kernel[0], (0, 2)), kernel[1], (1, 3)).reshape(len(cells), -1)
    # The largest row sum bounds the largest eigenvalue, so this step cannot diverge.
    step = 1 / (np.abs(gram).sum(1).max() + np.finfo(np.float32).eps)
    mix, velocity = np.zeros((2, len(cells)), np.float32)
    for _ in range(steps):
        velocity = MOMENTUM * velocity + step * (label.ravel() - gram @ mix)
        mix = mix + velocity
    return mix @ _slide(_slide(features, kernel[0], (0,)), kernel[1], (1,)).reshape(cells.shape)


def _slide(values: np.ndarray, length: int, axes: tuple[int, ...]) -> np.ndarray:
    """Sum over a centred window that moves along all of `axes` at once, with zeros outside."""
    total = np.zeros_like(values)
    size = values.shape[axes[0]]
    for shift in range(-(length // 2), length - length // 2):
        into, source = (slice(max(s, 0), max(size + min(s, 0), 0)) for s in (-shift, shift))
        into_all, source_all = (
            tuple(part if axis in axes else slice(None) for axis in range(values.ndim))
            for part in (into, source)
        )
        total[into_all] += values[source_all]
    return total


def best_channels(weights: np.ndarray, limit: int) -> np.ndarray:
    """Up to `limit` channels with a positive weight, heaviest first."""
    return np.argsort(-weights, kind="stable")[: min(limit, np.count_nonzero(weights > 0))]
