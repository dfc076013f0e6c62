"""The window about a player, resampled so that every player has the same height in it."""

import cv2
import numpy as np

from touchline.trackers.parts.colour import colour_bins
from touchline.trackers.parts.pose import Pose, upright

HEIGHT = 48  # px of a player in a crop
ROWS, COLS = 80, 96
MIDDLE = np.array([COLS / 2, ROWS / 2])
CELL = 4  # px

# The shifts, in crop px, at which a player is sought.
ACROSS, DOWN = np.arange(-24.0, 25), np.arange(-16.0, 17)

# BGR to brightness and two opponent colours. Binned, they give 8 levels of brightness, which folds and
# shadows change, and fine steps of hue, which tell a green kit from grass. Grey is the middle of bin 8.
OPPONENT = np.array([[1 / 6, 1 / 6, 1 / 6, -0.5], [-1, 0, 1, 136], [-0.5, 1, -0.5, 136]])


class PlayerCrop:
    def __init__(
        self, frame: np.ndarray, centre: np.ndarray, stature: float, size: tuple[int, int] = (COLS, ROWS)
    ) -> None:
        """`stature` is the length in the frame that becomes HEIGHT px."""
        self.centre, self.step = centre, stature / HEIGHT
        patch = upright(frame, Pose(centre[0], centre[1], stature, stature), (HEIGHT, HEIGHT), size)
        self.patch = patch if patch.ndim == 3 else cv2.cvtColor(patch, cv2.COLOR_GRAY2BGR)
        self.cells = cv2.resize(self.patch, None, fx=1 / CELL, fy=1 / CELL, interpolation=cv2.INTER_AREA)
        self.bins = colour_bins(cv2.transform(self.patch, OPPONENT))

    def point(self, shift: np.ndarray) -> np.ndarray:
        """The point of the frame that lies `shift` crop px from the middle."""
        return self.centre + shift * self.step

    def shift(self, point: np.ndarray) -> np.ndarray:
        return (point - self.centre) / self.step


def ramp(value: float, low: float, high: float) -> float:
    """0 at `low`, 1 at `high`, linear between and level beyond."""
    return min(max((value - low) / (high - low), 0.0), 1.0)
