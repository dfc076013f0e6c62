"""SA: KCF at each of a pool of scales; the highest peak wins."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from touchline.core.boxes import Box
from touchline.trackers.base import Tracker
from touchline.trackers.kcf.correlation import WindowedFilter
from touchline.trackers.kcf.layout import KcfSettings
from touchline.trackers.kcf.scales import check_pool, search_pool


@dataclass
class Sa(KcfSettings, Tracker):
    scales: Sequence[float] = (0.985, 0.99, 0.995, 1.0, 1.005, 1.01, 1.015)

    def __post_init__(self) -> None:
        super().__post_init__()
        check_pool(self.scales)

    def start(self, frame: np.ndarray, box: Box) -> None:
        self.core = WindowedFilter(frame, box, self)

    def follow(self, frame: np.ndarray) -> Box:
        _, best = search_pool(self.core, frame, self.scales)
        self.confidence = best.value
        return self.core.adopt(frame, best)
