"""Re-detection: looks further afield for a target that has gone missing.

A tracker that has slipped onto the background soon learns it and grows confident. So the scout judges by the
filter as it was at the last sure sighting, and keeps looking until that filter agrees.
"""

import math

import numpy as np

from touchline.trackers.general.locator import Detection, Locator
from touchline.trackers.general.presence import SURE, WEAK, Trust
from touchline.trackers.parts.pose import Pose

MARGIN = 1.6  # × the recognition at the tracked place, which another place must pass
WAIT = 2  # frames missing before the first survey
GIVE_IN = 50  # frames missing, after which a sure sighting is taken for the target, changed

GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))  # spreads the places of a spiral evenly
SPIRAL = 12  # places
SPACING = 1.8  # × √area of the target; the nth place is √n times this from the middle


class Scout:
    def __init__(self, locator: Locator, trust: Trust, pose: Pose) -> None:
        self.locator, self.trust = locator, trust
        self.last_sure, self._usual = pose, trust.usual
        self._missing = 0  # frames

    def search(self, frame: np.ndarray, expected: Pose) -> tuple[Detection, bool]:
        """The best sighting, whose window the locator searched last, and whether it was found elsewhere."""
        other, recognition = self._candidate(frame, expected) if self._missing >= WAIT else (expected, 0.0)
        near = self.locator.search(frame, expected)
        if recognition >= SURE and recognition > MARGIN * self._recognition():
            return self.locator.search(frame, other), True
        return near, False

    def judge(self, pose: Pose, strength: float) -> None:
        """Take note of the sighting that `search` gave, before anything is learnt from it."""
        if self._missing:
            is_back = self._recognition() >= SURE or (self._missing >= GIVE_IN and strength >= SURE)
            self._missing = 0 if is_back else self._missing + 1
        elif strength < WEAK:
            self._missing = 1
        elif strength >= SURE:
            self.last_sure, self._usual = pose, self.trust.usual
            self.locator.filter.remember()

    def _recognition(self) -> float:
        return self.locator.recognition() / self._usual

    def _candidate(self, frame: np.ndarray, expected: Pose) -> tuple[Pose, float]:
        """The best place of one survey, and how well it is recognised at a closer look."""
        place = self._next_place(expected).inside(frame.shape[1], frame.shape[0])
        pose, response = self.locator.survey(frame, place)
        if response / self._usual < WEAK:
            return pose, 0.0
        return self.locator.search(frame, pose).pose, self._recognition()

    def _next_place(self, expected: Pose) -> Pose:
        """In turn: where the target was last sure, where the track is now, and a place on a spiral."""
        lap, turn = divmod(self._missing - WAIT, 3)
        radius, angle = SPACING * self.last_sure.side * math.sqrt(lap % SPIRAL + 1), GOLDEN_ANGLE * lap
        x, y, *shape = self.last_sure
        places = (x, y), expected[:2], (x + radius * math.cos(angle), y + radius * math.sin(angle))
        return Pose(*places[turn], *shape)
