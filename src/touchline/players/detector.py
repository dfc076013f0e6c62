"""Finds the people on a pitch, with the network whose weights are in the package."""

import math
from functools import cache
from pathlib import Path

import cv2
import numpy as np
import onnxruntime

from touchline.core.boxes import areas, from_centres, has_area, intersect
from touchline.core.errors import InputError
from touchline.players.grid import LARGEST, MULTIPLE, STRIDE, UNIT, resized
from touchline.trackers.base import checked_frame

WEIGHTS = Path(__file__).with_name("weights") / "detector.onnx"
PIXELS = 960 * 540  # A frame is brought to this area,
MOST_SCALE = 3.0  # but enlarged no more than this.
MOST_PIXELS = 3840 * 2160  # at any scale
LEAST_SCORE = 0.1
SAME = 0.55  # the IoU from which two boxes are of one person
FAR = 0.2  # the scale of the pass for close-ups, against the usual one
LARGE = 0.7 * LARGEST  # px; larger people are left to that pass too
TINY, COMFORTABLE = 15, 24  # px; if most people are below the first, they are enlarged to the second
SURE = 0.3  # the score of those who decide that
AROUND = np.indices((3, 3)).reshape(2, 1, -1) - 1


class Detector:
    """It keeps nothing of a frame, so several threads can call one at once. A call runs on the caller's thread."""

    def __init__(self, weights: Path | str = WEIGHTS) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        try:
            model = Path(weights).read_bytes()
            self._session = onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
            if [each.name for each in self._session.get_inputs()] != ["picture"]:
                raise ValueError("it has other inputs")
        except OSError as error:
            raise InputError(f"{weights}: {error.strerror}") from error
        except Exception as error:  # The errors of ONNX Runtime share no other base.
            raise InputError(f"{weights}: not the weights of Touchline's detector, or damaged") from error

    def __call__(self, frame: np.ndarray) -> np.ndarray:
        """Rows of x, y, w, h and score, best first, for a uint8 BGR or grey frame of any size."""
        frame = checked_frame(frame)
        area = frame.shape[0] * frame.shape[1]
        scale = min(math.sqrt(PIXELS / area), MOST_SCALE)
        picture = resized(frame, scale)
        usual, large = self._look(picture, frame), self._look(resized(picture, FAR), frame)
        large = large[_sizes(large) * scale > LARGE]
        sure = _sizes(usual[usual[:, 4] > SURE])
        if len(sure) > 2 and (size := float(np.median(sure))) * scale < TINY:
            closer = min(COMFORTABLE / size, 1.25, math.sqrt(MOST_PIXELS / area))
            if closer > 1.2 * scale:
                near = self._look(resized(frame, closer), frame)
                usual = np.vstack([near, usual[_sizes(usual) * closer > LARGE]])
        return _distinct(_without_limbs(np.vstack([usual, large]), large))

    def at_scale(self, frame: np.ndarray, scale: float) -> np.ndarray:
        """The same from one pass, for a frame or a part of one whose people are 12 to 150 px tall at that scale."""
        frame = checked_frame(frame)
        most = math.sqrt(MOST_PIXELS / (frame.shape[0] * frame.shape[1]))
        if not 0 < scale <= most:
            raise InputError(
                f"the scale must be above 0 and, for this frame, at most {most:.3g}, not {scale!r}"
            )
        return _distinct(self._look(resized(frame, scale), frame))

    def _look(self, picture: np.ndarray, frame: np.ndarray) -> np.ndarray:
        """The people in a resized frame, in the frame's px."""
        height, width = picture.shape[:2]
        padded = cv2.copyMakeBorder(picture, 0, -height % MULTIPLE, 0, -width % MULTIPLE, cv2.BORDER_CONSTANT)
        if padded.ndim == 2:
            padded = cv2.cvtColor(padded, cv2.COLOR_GRAY2BGR)
        rows = decode(self._session.run(None, {"picture": padded[None]})[0][0])
        size = frame.shape[1::-1]
        rows[:, :4] = intersect(rows[:, :4] * np.tile(np.divide(size, (width, height)), 2), (0, 0, *size))
        return rows[has_area(rows[:, :4])]


@cache
def shipped() -> Detector:
    """One for the whole process."""
    return Detector()


def decode(cells: np.ndarray) -> np.ndarray:
    """A row for each peak of the scores. Its box is the mean of those around it, weighted by their scores."""
    is_peak = cells[0] >= cv2.dilate(cells[0], np.ones((3, 3), np.uint8))
    peaks = np.flatnonzero(is_peak & (cells[0] > math.log(LEAST_SCORE / (1 - LEAST_SCORE))))
    y, x = np.array(np.divmod(peaks, cells.shape[2]))[..., None] + AROUND
    y, x = y.clip(0, cells.shape[1] - 1), x.clip(0, cells.shape[2] - 1)
    around = cells[:, y, x].astype(float)
    scores, sides = 0.5 + 0.5 * np.tanh(around[0] / 2), UNIT * np.exp(around[3:])
    boxes = np.concatenate([(np.array([x, y]) + 0.5) * STRIDE + around[1:3] * sides, sides])
    means = (boxes * scores**2).sum(axis=2) / (scores**2).sum(axis=1)
    return np.column_stack([from_centres(means.T), scores.max(axis=1)])


def _sizes(rows: np.ndarray) -> np.ndarray:
    return rows[:, 2:4].max(axis=1)


def _without_limbs(rows: np.ndarray, large: np.ndarray) -> np.ndarray:
    """A small box in a large person is likely a leg or a number, so its score falls by as much as he is sure."""
    own = areas(rows[:, None, :4])
    is_part = (areas(intersect(rows[:, None, :4], large[:, :4])) > 0.7 * own) & (
        areas(large[:, :4]) > 2 * own
    )
    rows[:, 4] *= 1 - (is_part * large[:, 4]).max(axis=1, initial=0)
    return rows[rows[:, 4] >= LEAST_SCORE]


def _distinct(rows: np.ndarray) -> np.ndarray:
    return rows[np.array(cv2.dnn.NMSBoxes(rows[:, :4].tolist(), rows[:, 4].tolist(), 0, SAME), int)]
