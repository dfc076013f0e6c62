"""Whether a target looks as it did when it came to rest.

Each search has a small bias, which the models learn. On a target that stands still, those would add up.
"""

import cv2
import numpy as np

from touchline.trackers.parts.pose import Pose, upright

SIDE, TARGET = 60, 50  # px of the patch, and of the target in it
CELLS = 12  # a side; averaging into these removes noise
NOISE = 6.0  # levels by which a cell may differ
FAINT = 0.1  # of the range of the cells; a faint target is allowed only this
REST = 0.03  # of its sides; a target that steps further is not watched


class Stillness:
    _cells: np.ndarray | None = None

    def mark(self, frame: np.ndarray, before: Pose, pose: Pose) -> None:
        """Later frames are compared with this one, so that slow change adds up until it counts."""
        is_at_rest = max(map(abs, before.offset_of(pose))) < REST
        self._pose, self._cells = pose, _cells(frame, pose) if is_at_rest else None

    def holds(self, frame: np.ndarray) -> bool:
        if self._cells is None:
            return False
        change = cv2.norm(_cells(frame, self._pose), self._cells, cv2.NORM_INF)
        if change > NOISE or change > FAINT * np.ptp(self._cells, axis=(0, 1)).max():
            self._cells = None
        return self._cells is not None


def _cells(frame: np.ndarray, pose: Pose) -> np.ndarray:
    patch = upright(frame, pose, (TARGET, TARGET), (SIDE, SIDE))
    return cv2.resize(patch, (CELLS, CELLS), interpolation=cv2.INTER_AREA)
