"""KCF (Henriques et al., 2015): one search a frame, at a fixed size."""

from dataclasses import dataclass

import numpy as np

from touchline.core.boxes import Box
from touchline.trackers.base import Tracker
from touchline.trackers.kcf.correlation import WindowedFilter
from touchline.trackers.kcf.layout import KcfSettings


@dataclass
class Kcf(KcfSettings, Tracker):
    def start(self, frame: np.ndarray, box: Box) -> None:
        self.core = WindowedFilter(frame, box, self)

    def follow(self, frame: np.ndarray) -> Box:
        peak = self.core.detect(frame)
        self.confidence = peak.value
        return self.core.adopt(frame, peak)
