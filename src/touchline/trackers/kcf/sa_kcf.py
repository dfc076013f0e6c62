"""Sa-KCF (Luo et al.): colour HOG and three scales, of which a new one must clearly beat a reference peak."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from touchline.core.boxes import Box
from touchline.core.settings import require_range
from touchline.trackers.base import Tracker
from touchline.trackers.kcf.correlation import WindowedFilter
from touchline.trackers.kcf.layout import KcfSettings
from touchline.trackers.kcf.scales import check_pool, search_pool


@dataclass
class SaKcf(KcfSettings, Tracker):
    colour: bool = True
    scales: Sequence[float] = (1.0, 1.05, 0.95)
    scale_weight: float = 0.95  # multiplies a new scale's peak
    reference: Literal["previous", "current"] = "previous"  # last frame's peak, or this frame's unscaled one

    def __post_init__(self) -> None:
        super().__post_init__()
        check_pool(self.scales)
        require_range(self, 0, 1, "scale_weight")

    def start(self, frame: np.ndarray, box: Box) -> None:
        self.core = WindowedFilter(frame, box, self)
        self.previous_peak = 1.0  # the label's height, which the first frame's response matches

    def follow(self, frame: np.ndarray) -> Box:
        unscaled, best = search_pool(self.core, frame, self.scales)
        bar = self.previous_peak if self.reference == "previous" else unscaled.value
        peak = best if self.scale_weight * best.value > bar else unscaled
        self.confidence = self.previous_peak = peak.value
        return self.core.adopt(frame, peak)
