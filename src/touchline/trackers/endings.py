"""When the trackers for any object give up a target that they do not see."""

import numpy as np

from touchline.footage.shots import CutDetector
from touchline.trackers.base import Ending

CUT_FRAMES = 5  # after a suspected cut; a target that is missing then confirms it
HIDDEN_PATIENCE = 5  # × the patience, for a target that went missing inside the picture


class CutWatch:
    """A jolt of the camera can look like a cut, so the target gets a few frames in which to be found again."""

    def __init__(self, frame: np.ndarray) -> None:
        self._shots, self._since = CutDetector(), CUT_FRAMES
        self._shots.update(frame)

    def confirms(self, frame: np.ndarray, is_missing: bool) -> bool:
        """Call once a frame."""
        self._since = 0 if self._shots.update(frame) else self._since + 1
        return is_missing and self._since == CUT_FRAMES


def overdue(unseen: int, has_left: bool, patience: int) -> Ending | None:
    """Why a track ends after so many frames without its target, if it does."""
    reason, times = (Ending.LEFT, 1) if has_left else (Ending.LOST, HIDDEN_PATIENCE)
    return reason if unseen > times * patience else None
