"""NanoTrack v2 by its author's method, with OpenCV's three settings, on ONNX Runtime."""

from dataclasses import dataclass

import cv2
import numpy as np

from touchline.core.boxes import Box, around
from touchline.core.settings import require_range
from touchline.trackers.base import Tracker
from touchline.trackers.parts.nanonet import (
    CELLS,
    TEMPLATE,
    NetworkSettings,
    chance,
    context_side,
    crop,
    load_network,
    search_side,
)

WINDOW = np.outer(np.hanning(CELLS), np.hanning(CELLS)).ravel()
LEAST_SIDE = 10.0  # px


@dataclass
class NanoTrack(NetworkSettings, Tracker):
    window_weight: float = 0.455  # of nearness to the last box, against the network's score
    size_penalty: float = 0.055  # on a change of size or aspect
    size_rate: float = 0.37  # share of a change of size that a sure sighting brings about

    def __post_init__(self) -> None:
        super().__post_init__()
        require_range(self, 0, 1, "window_weight", "size_penalty", "size_rate")

    def start(self, frame: np.ndarray, box: Box) -> None:
        self.network, self._padding = load_network(self.weights, self.threads), cv2.mean(frame)
        self.template = self.network.embed(self._crop(frame, TEMPLATE))

    def follow(self, frame: np.ndarray) -> Box:
        x, y, w, h = self.box
        odds, boxes = self.network.match(self.template, self._crop(frame, search_side(CELLS)))
        scores = chance(odds)
        across, down, widths, heights = boxes * (context_side(w, h) / TEMPLATE)
        margins = (widths + heights) / 2
        growth = np.sqrt((widths + margins) * (heights + margins)) / context_side(w, h)
        stretch = widths / heights * (h / w)
        change = np.maximum(growth, 1 / growth) * np.maximum(stretch, 1 / stretch)
        penalised = scores * np.exp((1 - change) * self.size_penalty)
        best = (penalised + self.window_weight * (WINDOW - penalised)).argmax()
        self.confidence, rate = float(scores[best]), self.size_rate * penalised[best]
        size = frame.shape[1::-1]
        centre = np.clip((x + w / 2 + across[best], y + h / 2 + down[best]), 0, size)
        sides = np.clip((w + rate * (widths[best] - w), h + rate * (heights[best] - h)), LEAST_SIDE, size)
        return around(*centre, *sides)

    def _crop(self, frame: np.ndarray, side: int) -> np.ndarray:
        """About the last box, padded with the first frame's mean colour."""
        x, y, w, h = self.box
        return crop(frame, (x + w / 2, y + h / 2), [context_side(w, h) / TEMPLATE] * 2, side, self._padding)
