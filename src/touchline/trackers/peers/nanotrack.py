"""NanoTrack v2 by its author's method and settings, on ONNX Runtime."""

from dataclasses import dataclass

import cv2
import numpy as np

from touchline.core.boxes import Box, around
from touchline.core.settings import require_range
from touchline.trackers.base import Tracker
from touchline.trackers.parts.nanonet import CELLS, SEARCH, TEMPLATE, context_side, load_network

WINDOW = np.outer(np.hanning(CELLS), np.hanning(CELLS))
LEAST_SIDE = 10.0  # px


@dataclass
class NanoTrack(Tracker):
    weights: str = ""  # the folder with its two ONNX files; without one, they are downloaded
    threads: int = 1
    window_weight: float = 0.455  # of nearness to the last box, against the network's score
    size_penalty: float = 0.055  # on a change of size or aspect
    size_rate: float = 0.37  # share of a change of size that a sure sighting brings about

    def __post_init__(self) -> None:
        require_range(self, 1, 256, "threads")
        require_range(self, 0, 1, "window_weight", "size_penalty", "size_rate")

    def start(self, frame: np.ndarray, box: Box) -> None:
        self.network, self._padding = load_network(self.weights, self.threads), cv2.mean(frame)
        self.template = self.network.embed(self._crop(frame, TEMPLATE))

    def follow(self, frame: np.ndarray) -> Box:
        x, y, w, h = self.box
        scores, boxes = self.network.match(self.template, self.network.embed(self._crop(frame, SEARCH)))
        across, down, widths, heights = boxes * (context_side(w, h) / TEMPLATE)
        margins = (widths + heights) / 2
        growth = np.sqrt((widths + margins) * (heights + margins)) / context_side(w, h)
        stretch = widths / heights * (h / w)
        change = np.maximum(growth, 1 / growth) * np.maximum(stretch, 1 / stretch)
        penalised = scores * np.exp((1 - change) * self.size_penalty)
        best = divmod(int((penalised + self.window_weight * (WINDOW - penalised)).argmax()), CELLS)
        self.confidence, rate = float(scores[best]), self.size_rate * penalised[best]
        size = frame.shape[1::-1]
        centre = np.clip((x + w / 2 + across[best], y + h / 2 + down[best]), 0, size)
        sides = np.clip((w + rate * (widths[best] - w), h + rate * (heights[best] - h)), LEAST_SIDE, size)
        return around(*centre, *sides)

    def _crop(self, frame: np.ndarray, side: int) -> np.ndarray:
        """About the last box, padded with the first frame's mean colour."""
        x, y, w, h = self.box
        step = context_side(w, h) / TEMPLATE
        reach = step * (side - 1) / 2 + 0.5  # OpenCV counts from pixel centres
        placement = np.array([[step, 0, x + w / 2 - reach], [0, step, y + h / 2 - reach]])
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return cv2.warpAffine(frame, placement, (side, side), None, flags, cv2.BORDER_CONSTANT, self._padding)
