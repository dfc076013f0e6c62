"""Judges a response map by its PSR and APCE, each against its own recent mean."""

import math
from collections import deque
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from touchline.core.settings import require_range
from touchline.trackers.kcf.correlation import FLAT
from touchline.trackers.parts.jit import kernel

Verdict = Literal["trusted", "doubtful", "lost"]  # every measure passes, only one does, none does

MAX_HISTORY = 10_000  # frames
# A repeated frame has next to no sidelobe. Unbounded, its PSR would outweigh the whole history.
MIN_DEVIATION = 0.005  # × the label's height; footage that moves gives about 0.02


@dataclass
class GateSettings:
    measures: Literal["both", "psr", "apce", "none"] = "both"
    psr_delta: float = 0.25  # a measure passes above this share of its mean
    apce_delta: float = 0.30
    history: int = 50  # frames in that mean
    remember: Literal["all", "found"] = "all"  # without the lost frames, the gate can stay shut for good
    peak_radius: float = (
        0.2  # × √(the map's area), so half a target at the usual window; beyond is the sidelobe
    )


class Reading(NamedTuple):
    """A response's two measures, the bars that they had to clear, and the outcome."""

    psr: float
    apce: float
    psr_bar: float
    apce_bar: float
    verdict: Verdict


class Gate:
    def __init__(self, settings: GateSettings) -> None:
        self.settings = settings
        self._psrs: deque[float] = deque(maxlen=int(settings.history))
        self._apces: deque[float] = deque(maxlen=int(settings.history))

    def judge(self, response: np.ndarray) -> Reading:
        """Changes nothing. Until there is a history, any response that is not flat passes."""
        settings, frames = self.settings, len(self._psrs) or 1
        psr, apce = sharpness(response, float(settings.peak_radius))
        psr_bar = settings.psr_delta * sum(self._psrs) / frames
        apce_bar = settings.apce_delta * sum(self._apces) / frames
        return Reading(psr, apce, psr_bar, apce_bar, self._verdict(psr > psr_bar, apce > apce_bar))

    def record(self, reading: Reading) -> None:
        """Give the gate the one reading that stands for a frame."""
        if reading.verdict != "lost" or self.settings.remember == "all":
            self._psrs.append(reading.psr)
            self._apces.append(reading.apce)

    def _verdict(self, psr_passes: bool, apce_passes: bool) -> Verdict:
        measures = self.settings.measures
        if measures == "both" and psr_passes != apce_passes:
            return "doubtful"
        passes = apce_passes if measures == "apce" else psr_passes
        return "trusted" if passes or measures == "none" else "lost"


def check_gate(settings: GateSettings) -> None:
    require_range(settings, 0, 1, "psr_delta", "apce_delta")
    require_range(settings, 1, MAX_HISTORY, "history")
    require_range(settings, 0, 0.35, "peak_radius")  # a wider one could leave no sidelobe


@kernel
def sharpness(response: np.ndarray, peak_radius: float) -> tuple[float, float]:
    """PSR = (max - sidelobe mean) / sidelobe deviation, and APCE = (max - min)² / mean((response - min)²).

    The sidelobe leaves out a square about the peak, which wraps round as the response does. Flat gives zeros.
    """
    rows, cols = response.shape
    values = response.ravel()
    best, high, low = 0, values[0], values[0]
    total = squares = 0.0
    for i in range(len(values)):
        total += np.float64(values[i])
        squares += np.float64(values[i]) ** 2
        low = min(low, values[i])
        if values[i] > high:
            best, high = i, values[i]
    top, bottom, count = np.float64(high), np.float64(low), len(values)
    if top - bottom < FLAT:
        return 0.0, 0.0
    apce = (top - bottom) ** 2 / ((squares - 2 * bottom * total) / count + bottom**2)

    reach = round(peak_radius * math.sqrt(count))
    for down in range(min(2 * reach + 1, rows)):
        row = (best // cols - reach + down) % rows
        for across in range(min(2 * reach + 1, cols)):
            value = np.float64(response[row, (best - reach + across) % cols])
            total, squares, count = total - value, squares - value**2, count - 1
    mean = total / count
    deviation = math.sqrt(max(squares / count - mean**2, MIN_DEVIATION**2))
    return (top - mean) / deviation, apce
