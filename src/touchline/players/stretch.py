"""The detections of consecutive frames of one shot, as arrays, with the camera's motion taken out."""

from collections.abc import Sequence
from itertools import accumulate

import numpy as np

from touchline.core.boxes import centres
from touchline.players.motion import DETECTION
from touchline.players.observe import Observation
from touchline.trackers.parts.jit import kernel

EDGE = 0.5  # heights from the picture's border within which a person may be leaving
CUT_OFF = 0.03  # heights from the border within which a box may be only part of a person
SLENDER = 0.33, 2.2  # a whole person's least width in heights, and height in widths
BLUR_WEAK, BLUR_COVERED = 1.0, 1.0  # what each adds to a box's noise
BLUR_CUT_OFF, CLARITY_CUT_OFF = (1.0, 3.0), (0.3, 0.05)  # at a side, and at the top or bottom
SHAKE = 0.25  # of the camera's motion in a frame
LEAST_CLARITY = 0.01


class Stretch:
    """Frames count from the first of the observations, whose pixels are the reference."""

    def __init__(self, observations: Sequence[Observation], size: tuple[int, int], fps: float) -> None:
        self.size, self.fps = size, fps
        self.boxes, strengths, self.colours, self.depths = (
            np.concatenate([each[field] for each in observations]) for field in range(4)
        )
        frames = np.repeat(np.arange(len(observations)), [len(each.boxes) for each in observations])
        steps = (each.camera for each in observations[1:])
        self._views = np.array(list(accumulate(steps, lambda view, step: step @ view, initial=np.eye(3))))
        self._zooms = np.sqrt(np.linalg.det(self._views))
        self.covered = _covered(self.boxes, strengths, frames)
        self.steady = self._steadied(frames, self.boxes)

        heights = self.boxes[:, 3]
        before, after = (each / heights[:, None] for each in _room(self.boxes, size))
        is_cut_off = np.minimum(before, after) < CUT_OFF
        moves = np.array([each.camera for each in observations])[frames]
        self.found = found = np.zeros(len(frames), DETECTION)
        found["frame"], found["strength"] = frames, strengths
        found["at_edge"] = np.minimum(before, after).min(axis=1) < EDGE
        whole = _completed(self.boxes, is_cut_off, before < CUT_OFF)
        found["x"], found["y"], _, found["height"] = self._steadied(frames, whole).T
        found["axes"] = (self._views[:, :2, :2].reshape(-1, 4) / self._zooms[:, None])[frames]
        found["blur"] = (
            1 + BLUR_WEAK * (1 - strengths) + BLUR_COVERED * self.covered + is_cut_off @ BLUR_CUT_OFF
        )
        found["shake"] = SHAKE * np.hypot(*(_mapped(moves, whole[:, :2]) - whole[:, :2]).T) / whole[:, 3]
        clarity = strengths * (1 - self.covered) ** 2 * np.where(is_cut_off, CLARITY_CUT_OFF, 1).min(axis=1)
        found["clarity"] = np.maximum(clarity, LEAST_CLARITY)

    def _steadied(self, frames: np.ndarray, boxes: np.ndarray) -> np.ndarray:
        middles = _mapped(np.linalg.inv(self._views)[frames], centres(boxes))
        return np.hstack([middles, boxes[:, 2:] / self._zooms[frames, None]])

    def in_picture(self, frames: np.ndarray, steady: np.ndarray) -> np.ndarray:
        """Boxes in their own frames' pixels, from centres and sizes in the reference's."""
        sizes = steady[:, 2:] * self._zooms[frames, None]
        return np.hstack([_mapped(self._views[frames], steady[:, :2]) - sizes / 2, sizes])


def _room(boxes: np.ndarray, size: tuple[int, int]) -> tuple[np.ndarray, np.ndarray]:
    """Between each box and the picture's left and top, and its right and bottom."""
    return boxes[:, :2], size - boxes[:, :2] - boxes[:, 2:]


def _completed(boxes: np.ndarray, is_cut_off: np.ndarray, at_start: np.ndarray) -> np.ndarray:
    """Boxes that the picture's border cuts, grown past it to a person's proportions."""
    sizes = boxes[:, 2:]
    growth = is_cut_off * np.maximum(sizes[:, ::-1] * SLENDER - sizes, 0)
    return np.hstack([boxes[:, :2] - at_start * growth, sizes + growth])


def _mapped(views: np.ndarray, points: np.ndarray) -> np.ndarray:
    return views[:, :2, 0] * points[:, :1] + views[:, :2, 1] * points[:, 1:] + views[:, :2, 2]


@kernel
def _covered(boxes: np.ndarray, strengths: np.ndarray, frames: np.ndarray) -> np.ndarray:
    """The largest share of each box that lies in another of its frame, times that one's strength."""
    shares = np.zeros(len(boxes), np.float32)
    for a in range(len(boxes)):
        for b in range(a + 1, len(boxes)):
            if frames[b] != frames[a]:
                break
            common = 1.0
            for axis in range(2):
                high = min(boxes[a, axis] + boxes[a, axis + 2], boxes[b, axis] + boxes[b, axis + 2])
                common *= max(high - max(boxes[a, axis], boxes[b, axis]), 0)
            shares[a] = max(shares[a], strengths[b] * common / (boxes[a, 2] * boxes[a, 3]))
            shares[b] = max(shares[b], strengths[a] * common / (boxes[b, 2] * boxes[b, 3]))
    return shares
