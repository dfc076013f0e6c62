"""KCF with adaptive blur and confidence gating: larger targets are sampled coarsely, and weak peaks distrusted."""

import math
from dataclasses import dataclass

import numpy as np

from touchline.core.boxes import Box
from touchline.core.errors import InputError
from touchline.core.settings import require_range
from touchline.trackers.base import Tracker
from touchline.trackers.kcf.confidence import Gate, GateSettings, Reading, check_gate
from touchline.trackers.kcf.correlation import Peak, WindowedFilter
from touchline.trackers.kcf.layout import KcfSettings, authors_layout

AROUND = ((-1, 0), (1, 0), (0, -1), (0, 1))


@dataclass
class BlurKcf(GateSettings, KcfSettings, Tracker):
    # First-box areas in px. A study derives both (study/size_classes.py); a test holds these to that result.
    medium_from: float = 2857
    large_from: float = 11130
    small_shrink: float = 1.0  # divides the window's resolution, on top of KCF's halving
    medium_shrink: float = 1 / 0.75
    large_shrink: float = 1.5
    doubtful_rate: float = 1 / 3  # × the learning rate, when only one measure passes
    doubtful_step: float = 1.0  # × the move to the peak, likewise
    search: bool = True  # whether to try four more windows when neither passes
    search_offset: float = 1.0  # × the target's sides

    def __post_init__(self) -> None:
        super().__post_init__()
        check_gate(self)
        require_range(self, 0, math.inf, "medium_from", "large_from")
        require_range(self, 1, 16, "small_shrink", "medium_shrink", "large_shrink")
        require_range(self, 0, 1, "doubtful_rate", "doubtful_step")
        require_range(self, 0, 10, "search_offset")
        if self.medium_from > self.large_from:
            raise InputError(f"medium_from ({self.medium_from:g}) is above large_from ({self.large_from:g})")

    def shrink(self, area: float) -> float:
        if area < self.medium_from:
            return self.small_shrink
        return self.medium_shrink if area < self.large_from else self.large_shrink

    def start(self, frame: np.ndarray, box: Box) -> None:
        self.core = WindowedFilter(frame, box, self, authors_layout(box, self, self.shrink(box[2] * box[3])))
        self.gate = Gate(self)

    def follow(self, frame: np.ndarray) -> Box:
        peak = self.core.detect(frame)
        self.reading = standing = self.gate.judge(self.core.response)  # of the window at the last place
        if standing.verdict == "trusted":
            self.core.adopt(frame, peak)
        elif standing.verdict == "doubtful":
            self.core.move(self._damped(peak))
            self.core.learn(frame, self.learning_rate * self.doubtful_rate)
        elif self.search and (found := self._search_around(frame)):
            peak, standing = found
            self.core.move(peak)
        self.gate.record(standing)
        self.confidence = peak.value
        return self.core.box

    def _damped(self, peak: Peak) -> Peak:
        (x, y), (old_x, old_y), held = peak.centre, self.core.centre, 1 - self.doubtful_step
        return peak._replace(centre=(x + held * (old_x - x), y + held * (old_y - y)))

    def _search_around(self, frame: np.ndarray) -> tuple[Peak, Reading] | None:
        """The highest trusted peak in the windows left of, right of, above and below the last place."""
        (x, y), (w, h), offset = self.core.centre, self.core.size, self.search_offset
        trusted = []
        for across, down in AROUND:
            peak = self.core.detect(frame, centre=(x + across * offset * w, y + down * offset * h))
            if (reading := self.gate.judge(self.core.response)).verdict == "trusted":
                trusted.append((peak, reading))
        return max(trusted, default=None)
