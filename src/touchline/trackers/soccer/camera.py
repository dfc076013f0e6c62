"""How the camera moved between two frames."""

import cv2
import numpy as np

STILL = np.eye(3)
WIDTH = 480  # px of the picture that is matched
GRID = (12, 8)  # points across and down
WINDOW, LEVELS = (11, 11), 3  # of the optical flow: follows a pan of a tenth of the picture a frame
STOP = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 8, 0.03)
TOLERANCE = 0.5  # px; points further than this from the common motion are players or captions
MIN_POINTS = 10
MAX_ZOOM = 0.1  # a frame


class Camera:
    """Call `update` with each frame in turn."""

    def __init__(self, frame: np.ndarray) -> None:
        height, width = frame.shape[:2]
        shrink = max(1.0, max(width, height) / WIDTH)
        self.size = max(round(width / shrink), 1), max(round(height / shrink), 1)
        self.enlarge = np.diag([width / self.size[0], height / self.size[1], 1])
        axes = ((np.arange(count) + 0.5) * side / count for count, side in zip(GRID, self.size, strict=True))
        self.points = np.stack(np.meshgrid(*axes), axis=-1).reshape(-1, 2).astype(np.float32)
        self.before = self._small(frame)

    def update(self, frame: np.ndarray) -> np.ndarray:
        """The 3 × 3 map from the last frame's pixels to this one's; the identity if nothing matches."""
        before, self.before = self.before, self._small(frame)
        moved, status, _ = cv2.calcOpticalFlowPyrLK(
            before,
            self.before,
            self.points,
            self.points.copy(),
            winSize=WINDOW,
            maxLevel=LEVELS,
            criteria=STOP,
        )
        found = status.ravel() > 0
        if found.sum() < MIN_POINTS:
            return STILL
        motion, agree = cv2.estimateAffine2D(
            self.points[found], moved[found], ransacReprojThreshold=TOLERANCE
        )
        if motion is None or agree.sum() < MIN_POINTS or np.abs(motion[:, :2] - np.eye(2)).max() > MAX_ZOOM:
            return STILL
        return self.enlarge @ np.vstack([motion, STILL[2]]) / self.enlarge.diagonal()

    def _small(self, frame: np.ndarray) -> np.ndarray:
        small = cv2.resize(frame, self.size, interpolation=cv2.INTER_LINEAR)
        return cv2.cvtColor(small, cv2.COLOR_BGR2GRAY) if small.ndim == 3 else small
