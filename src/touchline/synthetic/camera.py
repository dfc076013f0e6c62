"""A camera on a fixed mount that pans, tilts and zooms.

World coordinates are metres from the centre spot: x along the pitch, y away from the
cameras' side, z up. Image coordinates put the centre of the first pixel at (0, 0).
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

UP = np.array([0.0, 0.0, 1.0])


@dataclass(frozen=True)
class Camera:
    """A pinhole camera through time."""

    size: tuple[int, int]  # width, height
    matrices: np.ndarray  # [frames, 3, 4], world to image
    focal: np.ndarray  # [frames], pixels

    def project(self, points: np.ndarray, frame: int) -> tuple[np.ndarray, np.ndarray]:
        """Pixels [..., 2] and depths [...] of world points [..., 3]."""
        matrix = self.matrices[frame]
        seen = points @ matrix[:, :3].T + matrix[:, 3]
        return seen[..., :2] / seen[..., 2:], seen[..., 2]


def aim(size: tuple[int, int], mount: ArrayLike, target: np.ndarray, span: ArrayLike) -> Camera:
    """Keep `target` [frames, 3] centred, with the picture `span` metres high there."""
    mount = np.asarray(mount, float)
    distance = np.linalg.norm(target - mount, axis=1)
    forward = (target - mount) / distance[:, None]
    right = np.cross(forward, UP)
    right /= np.linalg.norm(right, axis=1, keepdims=True)
    down = np.cross(forward, right)

    width, height = size
    focal = height * distance / np.asarray(span)
    columns = focal[:, None] * right + (width - 1) / 2 * forward
    rows = focal[:, None] * down + (height - 1) / 2 * forward
    rotation = np.stack([columns, rows, forward], axis=1)
    return Camera(size, np.concatenate([rotation, -rotation @ mount[:, None]], axis=2), focal)
