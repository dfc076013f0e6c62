"""How far the whole picture moved between two frames, by phase correlation of thumbnails."""

import cv2
import numpy as np

SIZE = (64, 48)  # px of a thumbnail; each averages 2 x 2 samples of the frame
CLEAR = 0.2  # of a perfect match; below this the picture has changed in other ways, or shows nothing
FLOOR = 100.0  # of the cross spectrum, so that a plain picture's noise is not whitened

WINDOW = np.outer(np.hanning(SIZE[1]), np.hanning(SIZE[0])).astype(np.float32)


class Pan:
    """Call `update` with each frame in turn."""

    def __init__(self, frame: np.ndarray) -> None:
        self._before = _spectrum(frame)

    def update(self, frame: np.ndarray) -> tuple[float, float] | None:
        """The shift in px since the last frame, if there is a clear one."""
        before, self._before = self._before, _spectrum(frame)
        cross = self._before * before.conj()
        cross /= np.abs(cross) + FLOOR
        match = cv2.idft(cross[..., None].view(np.float32), flags=cv2.DFT_REAL_OUTPUT | cv2.DFT_SCALE)
        (col, row), (width, height) = cv2.minMaxLoc(match)[3], SIZE
        steps = np.arange(-1, 2)
        peak = np.maximum(match[(row + steps[:, None]) % height, (col + steps) % width], 0)
        if (mass := float(peak.sum())) < CLEAR:
            return None
        across = (col + width // 2) % width - width // 2 + float(peak.sum(axis=0) @ steps) / mass
        down = (row + height // 2) % height - height // 2 + float(peak.sum(axis=1) @ steps) / mass
        return across * frame.shape[1] / width, down * frame.shape[0] / height


def _spectrum(frame: np.ndarray) -> np.ndarray:
    samples = cv2.resize(frame, (2 * SIZE[0], 2 * SIZE[1]), interpolation=cv2.INTER_NEAREST)
    grey = cv2.cvtColor(samples, cv2.COLOR_BGR2GRAY) if samples.ndim == 3 else samples
    small = cv2.resize(grey, SIZE, interpolation=cv2.INTER_AREA).astype(np.float32)
    spectrum = cv2.dft((small - cv2.mean(small)[0]) * WINDOW, flags=cv2.DFT_COMPLEX_OUTPUT)
    return spectrum.view(np.complex64)[..., 0]
