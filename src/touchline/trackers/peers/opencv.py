"""OpenCV's trackers as peers. One that loses the target holds its last box and goes on looking."""

from abc import abstractmethod
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from touchline.core.boxes import Box, as_box, has_area, intersect
from touchline.core.errors import InputError
from touchline.trackers.base import Tracker

MIN_SIDE = 8  # px; several of them throw on anything thinner
api: Any = cv2  # OpenCV's stubs lack the contrib trackers


class Peer(Tracker):
    @abstractmethod
    def build(self) -> Any:
        """A new OpenCV tracker."""

    def start(self, frame: np.ndarray, box: Box) -> None:
        self.peer = self.build()
        try:
            self.peer.init(_bgr(frame), _whole_pixels(box, frame))
        except cv2.error as error:
            raise InputError(
                f"OpenCV's {type(self).__name__} cannot start on this box: {error.err}"
            ) from error

    def follow(self, frame: np.ndarray) -> Box:
        try:
            is_found, box = self.peer.update(_bgr(frame))
        except cv2.error:  # how CSRT reports a box that has grown too thin or left the picture
            is_found = False
        if not (is_found and has_area(box)):
            self.confidence = 0.0
            return self.box
        self.confidence = self.score()
        return as_box(box)

    def score(self) -> float:
        return 1.0

    def accept(self, box: Box) -> None:
        """A peer may come back from outside the picture, so leaving it does not end the track."""
        self.box = box


@dataclass
class Kcf(Peer):
    def build(self) -> Any:
        return api.TrackerKCF.create()


@dataclass
class Csrt(Peer):
    def build(self) -> Any:
        return api.TrackerCSRT.create()


@dataclass
class Mosse(Peer):
    def build(self) -> Any:
        return api.legacy.TrackerMOSSE_create()


@dataclass
class MedianFlow(Peer):
    def build(self) -> Any:
        return api.legacy.TrackerMedianFlow_create()


@dataclass
class NanoTrack(Peer):
    weights: str = ""  # the folder with its two ONNX files

    def build(self) -> Any:
        settings, source = api.TrackerNano_Params(), "github.com/HonglinChu/SiamTrackers"
        settings.backbone = _weights(self.weights, "nanotrack_backbone_sim.onnx", source)
        settings.neckhead = _weights(self.weights, "nanotrack_head_sim.onnx", source)
        return api.TrackerNano.create(settings)

    def score(self) -> float:
        return min(1.0, max(0.0, self.peer.getTrackingScore()))


@dataclass
class VitTrack(Peer):
    weights: str = ""  # the folder with its ONNX file

    score = NanoTrack.score

    def build(self) -> Any:
        settings, source = api.TrackerVit_Params(), "github.com/opencv/opencv_zoo"
        settings.net = _weights(self.weights, "object_tracking_vittrack_2023sep.onnx", source)
        return api.TrackerVit.create(settings)


def _weights(folder: str, name: str, source: str) -> str:
    path = Path(folder, name)
    if not path.is_file():
        raise InputError(
            f"{path}: not found; get it from {source} and name its folder in the setting `weights`"
        )
    return str(path)


def _bgr(frame: np.ndarray) -> np.ndarray:
    return frame if frame.ndim == 3 else cv2.cvtColor(frame, cv2.COLOR_GRAY2BGR)


def _whole_pixels(box: Box, frame: np.ndarray) -> tuple[int, ...]:
    """The nearest box that OpenCV takes: integers, inside the frame, not too thin."""
    limit = np.array(frame.shape[1::-1])
    inside = intersect(box, (0, 0, *limit))
    size = np.minimum(np.maximum(inside[2:].round(), MIN_SIDE), limit)
    corner = np.clip((inside[:2] + (inside[2:] - size) / 2).round(), 0, limit - size)
    return tuple(int(value) for value in (*corner, *size))
