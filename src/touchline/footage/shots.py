"""Notice when a broadcast changes to another shot.

Two thumbnails show the same shot if their detail lines up under some shift, whatever the brightness. That
test rules out flashes and pans, and tells one green view from another. It is too slow for every frame, so
it only judges frames that a cheap test suspects: a jump in the picture or its colours, or a cross-fade.
"""

from collections import deque

import cv2
import numpy as np

THUMBNAIL = (64, 36)  # px; each averages 2 x 2 samples of the frame
SHIFT = (12, 7)  # thumbnail px that a pan may move the picture: a fifth of it
SAME_SHOT = 0.32  # correlation of detail; unrelated shots reach 0.15 to 0.28 by chance

# Changes are mean absolute differences, in grey levels.
BLANK = 2.0  # standard deviation of a black or burnt-out frame
LEAST_JUMP = 6.0
JUMP_RATIO = 2.0  # against the largest recent change, since converted footage repeats frames
RECENT = 5  # frames
COLOUR_JUMP, COLOUR_SHARE = 30.0, 0.4  # a change this large that also replaces this share of the colours
COLOUR_BINS = 6  # per channel
FADE_SPANS = (6, 12, 24)  # frames
LEAST_FADE = 20.0
FADE_RESIDUAL = 0.45  # of the change; unrelated pictures leave 0.87, a perfect blend 0
FADE_EDGES = 0.72  # of the edge energy at either end; an even blend keeps 0.5

DETAIL_BLUR, DETAIL_WINDOW = 0.7, (9, 9)  # thumbnail px
NOISE_VARIANCE = 9.0  # grey levels squared; keeps flat grass from being amplified


class CutDetector:
    """Call `update` with each frame in turn. Blank frames are passed over."""

    def __init__(self) -> None:
        self._shot: deque[np.ndarray] = deque(maxlen=max(FADE_SPANS))
        self._changes: deque[float] = deque(maxlen=RECENT)

    def update(self, frame: np.ndarray) -> bool:
        """Whether this uint8 BGR or grey frame begins a new shot, or is well into a dissolve to one."""
        now = _thumbnail(frame)
        if cv2.meanStdDev(now)[1].max() < BLANK:
            return False
        is_cut = bool(self._shot) and (self._jumped(now) or self._faded(now))
        if is_cut:
            self._shot.clear()
        self._shot.append(now)
        return is_cut

    def _jumped(self, now: np.ndarray) -> bool:
        before = self._shot[-1]
        change = _change(before, now)
        sudden = change > max(LEAST_JUMP, JUMP_RATIO * max(self._changes, default=np.inf))
        self._changes.append(change)
        suspect = sudden or (change > COLOUR_JUMP and _new_colours(before, now) > COLOUR_SHARE)
        return suspect and not _same_shot(before, now)

    def _faded(self, now: np.ndarray) -> bool:
        """Whether the picture halfway back is a blend of this one and a different shot."""
        shot = self._shot
        return any(
            _is_blend(shot[-span], shot[-span // 2], now) and not _same_shot(shot[-span], now)
            for span in FADE_SPANS
            if span <= len(shot)
        )


def _thumbnail(frame: np.ndarray) -> np.ndarray:
    width, height = THUMBNAIL
    samples = cv2.resize(frame, (2 * width, 2 * height), interpolation=cv2.INTER_NEAREST)
    thumbnail = cv2.resize(samples, THUMBNAIL, interpolation=cv2.INTER_AREA)
    return cv2.cvtColor(thumbnail, cv2.COLOR_GRAY2BGR) if thumbnail.ndim == 2 else thumbnail


def _change(a: np.ndarray, b: np.ndarray) -> float:
    return cv2.norm(a, b, cv2.NORM_L1) / a.size


def _is_blend(before: np.ndarray, halfway: np.ndarray, after: np.ndarray) -> bool:
    """Slow movement also passes through the mean of two pictures, but keeps its edges at full strength."""
    change = _change(before, after)
    if change < LEAST_FADE:
        return False
    if _change(halfway, cv2.addWeighted(before, 0.5, after, 0.5, 0)) > FADE_RESIDUAL * change:
        return False
    return _edges(halfway) < FADE_EDGES * (_edges(before) + _edges(after)) / 2


def _edges(picture: np.ndarray) -> float:
    return cv2.norm(picture[:, 1:], picture[:, :-1], cv2.NORM_L2SQR)


def _new_colours(a: np.ndarray, b: np.ndarray) -> float:
    """The share of pixels whose colour has no counterpart in the other picture."""
    counts = [cv2.calcHist([each], [0, 1, 2], None, [COLOUR_BINS] * 3, [0, 256] * 3) for each in (a, b)]
    return float(1 - np.minimum(*counts).sum() / counts[0].sum())


def _same_shot(a: np.ndarray, b: np.ndarray) -> bool:
    # The margin also leaves out the score and the channel's logo, which outlast a cut.
    across, down = SHIFT
    centre = _detail(b)[down:-down, across:-across]
    return bool(cv2.matchTemplate(_detail(a), centre, cv2.TM_CCOEFF_NORMED).max() > SAME_SHOT)


def _detail(thumbnail: np.ndarray) -> np.ndarray:
    """Band-passed brightness at even contrast, so that players count as much as the stands."""
    grey = cv2.cvtColor(thumbnail, cv2.COLOR_BGR2GRAY).astype(np.float32)
    smooth = cv2.GaussianBlur(grey, (0, 0), DETAIL_BLUR)
    # Along rows only: the stands, boards and touchline run across every wide shot alike.
    detail = smooth - cv2.blur(smooth, (DETAIL_WINDOW[0], 1))
    return detail / np.sqrt(cv2.blur(detail * detail, DETAIL_WINDOW) + NOISE_VARIANCE)
