"""A user's tracker behind this package's interface."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from touchline.core.boxes import Box, as_box, has_area
from touchline.trackers.base import Ending, Tracker


@dataclass
class External(Tracker):
    """Any object with `init(frame, box)` and `update(frame)`; `confidence`, `ended` and `ending` are optional."""

    inner: Any

    def start(self, frame: np.ndarray, box: Box) -> None:
        # Frames are shared between runs, so code that may draw on one gets a copy.
        self.inner.init(frame.copy(), box)

    def follow(self, frame: np.ndarray) -> Box:
        box = as_box(self.inner.update(frame.copy()))
        self.confidence = getattr(self.inner, "confidence", 1.0) if has_area(box) else 0.0
        if getattr(self.inner, "ended", False):
            reason = getattr(self.inner, "ending", None)
            self.end(reason if isinstance(reason, Ending) else Ending.LOST)
        return box if has_area(box) else self.box

    def accept(self, box: Box) -> None:
        """Only the tracker itself ends its track: it may come back from outside the picture."""
        self.box = self.box if self.ended else box
