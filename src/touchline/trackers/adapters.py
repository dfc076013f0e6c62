"""Other people's trackers behind this package's interface."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from touchline.boxes import Box, as_box, has_area
from touchline.trackers.base import Tracker
from touchline.trackers.registry import load


@dataclass
class External(Tracker):
    """Any object with `init(frame, box)` and `update(frame)`; `confidence` and `ended` are optional."""

    inner: Any

    def start(self, frame: np.ndarray, box: Box) -> None:
        # Frames are shared between runs, so code that may draw on one gets a copy.
        self.inner.init(frame.copy(), box)

    def follow(self, frame: np.ndarray) -> Box:
        box = as_box(self.inner.update(frame.copy()))
        self.confidence = getattr(self.inner, "confidence", 1.0) if has_area(box) else 0.0
        self.ended = bool(getattr(self.inner, "ended", False))
        return box if has_area(box) else self.box

    def accept(self, box: Box) -> None:
        """Only the tracker itself ends its track: it may come back from outside the picture."""
        self.box = self.box if self.ended else box


@dataclass
class Got10k:
    """A tracker written for the got10k toolkit, which takes RGB PIL images and counts pixels from 1."""

    tracker: str  # module:Class
    arguments: dict[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.inner = load(self.tracker)(**self.arguments)

    def init(self, frame: np.ndarray, box: Box) -> None:
        self.inner.init(_image(frame), np.add(box, (1, 1, 0, 0)))

    def update(self, frame: np.ndarray) -> np.ndarray:
        return np.subtract(self.inner.update(_image(frame)), (1, 1, 0, 0))


def _image(frame: np.ndarray) -> Any:
    from PIL import Image

    return Image.fromarray(frame[..., ::-1] if frame.ndim == 3 else frame).convert("RGB")
