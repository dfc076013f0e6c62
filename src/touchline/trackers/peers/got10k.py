"""The adapter for trackers that were written for the got10k toolkit."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from touchline.core.boxes import Box
from touchline.trackers.registry import load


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
