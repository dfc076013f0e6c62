"""Re-detection: looks further afield for a target that has gone missing.

A tracker that has slipped onto the background soon learns it and grows confident. So the scout judges by the
filter as it was at the last sure sighting, and keeps looking until that filter agrees.
"""

import math

import numpy as np

from touchline.core.boxes import Box
from touchline.trackers.general.locator import Detection, Locator
from touchline.trackers.general.presence import LOST, SURE, WEAK, Trust
from touchline.trackers.parts.pose import Pose

# Strengths and recognitions are shares of the target's usual response.
TYPICAL = 0.85  # a sighting this strong is one to remember
BACK = 0.75  # the recognition that ends a search
LAZY = 3  # frames to a look further afield while the track is more than weak; odd, so scans keep their turns
BETTER = 1.6  # × the first look's response, which a second one nearby must pass
MARGIN = 1.6  # × the recognition at the tracked place, which a place further afield must pass
SPREAD = 0.25  # × √area of the target: how far it is likely to stray in each frame that it is missing
FAR = 2.0  # × that reach, at which a match is likelier to be a lookalike than the target
CERTAIN = 0.9  # the recognition that it then needs; less in a doorway, where the place itself is evidence
WAIT = 2  # frames missing before looking further afield
GIVE_IN = 150  # frames missing, after which a sure sighting is taken for the target, changed

DISTINCT = 0.3  # separation of the colours, from which every other look follows a scan for them
RANKS = 0, 1, 0, 2  # of the scan's places, in the order of their turns
GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))  # spreads the places of a spiral evenly
SPIRAL = 12  # places
SPACING = 1.8  # × √area of the target; the nth place is √n times this from the middle


class Scout:
    def __init__(self, locator: Locator, trust: Trust, pose: Pose) -> None:
        self.locator, self.trust = locator, trust
        self._is_likely = True
        self.missing = 0  # frames
        self.last_sure, self._usual = pose, trust.usual
        self._laps = 0  # since the target went missing
        self._places: list[tuple[float, float]] = []  # still to survey in this lap

    def search(
        self, frame: np.ndarray, last: Pose, expected: Pose, doorway: Box | None = None
    ) -> tuple[Detection, bool]:
        """The best sighting, whose window the locator searched last, and whether it was found elsewhere.

        A target that has left is looked for in its `doorway` only: a match further in would be a lookalike.
        """
        if self.missing < WAIT:
            return self._search_nearby(frame, last, expected), False
        if self._is_likely and self.missing % LAZY != WAIT:
            return self.locator.search(frame, expected), False
        other, recognition = self._candidate(frame, expected, doorway)
        near = self.locator.search(frame, expected)
        reach = self.last_sure.side * (1 + SPREAD * self.missing)
        surprise = min(math.dist(other[:2], expected[:2]) / reach / FAR, 1.0)
        needed = LOST + ((SURE if doorway else CERTAIN) - LOST) * surprise
        if recognition >= needed and recognition > MARGIN * self._recognition():
            return self.locator.search(frame, other), True
        return near, False

    def judge(self, pose: Pose, strength: float, is_whole: bool) -> float:
        """Take note of a sighting before anything is learnt from it, and return the confidence in it."""
        self._is_likely = strength >= WEAK
        if self.missing:
            recognition = self._recognition()
            is_back = recognition >= BACK or (self.missing >= GIVE_IN and strength >= SURE)
            self.missing = 0 if is_back else self.missing + 1
            return min(strength, recognition)
        if strength < SURE:
            self.missing, self._laps, self._places = 1, 0, []
        elif strength >= TYPICAL and is_whole:
            self.last_sure, self._usual = pose, self.trust.usual
            self.locator.filter.remember()
        return strength

    def _recognition(self) -> float:
        return self.locator.recognition() / self._usual

    def _search_nearby(self, frame: np.ndarray, last: Pose, expected: Pose) -> Detection:
        """A jolt or a bounce can put the target where the window's taper all but hides it."""
        first = self.locator.search(frame, expected)
        if self.trust.strength(first.value) >= SURE:
            return first
        other = self.locator.survey(frame, last).pose
        if math.dist(other[:2], first.pose[:2]) > other.side / 4:
            second = self.locator.search(frame, other)
            if second.value > BETTER * first.value and self.trust.strength(second.value) > WEAK:
                return second
        return self.locator.search(frame, expected)

    def _candidate(self, frame: np.ndarray, expected: Pose, doorway: Box | None) -> tuple[Pose, float]:
        """The best place of one scan or survey, and how well it is recognised at a closer look."""
        region = left, top, width, height = doorway or (0, 0, frame.shape[1], frame.shape[0])
        lap, turn = divmod(self.missing, 2)
        if turn and self.locator.palette.separation > DISTINCT:
            pose = self.locator.palette.scan(frame, region, self.last_sure, RANKS[lap % len(RANKS)])
        else:
            x, y = self._next_place(expected)
            x, y = min(max(x, left), left + width), min(max(y, top), top + height)
            pose, response = self.locator.survey(frame, self.last_sure._replace(x=x, y=y))
            if response / self._usual < LOST:
                return pose, 0.0
        place, pose = pose, self.locator.search(frame, pose).pose
        if math.dist(place[:2], pose[:2]) > pose.side / 2 and self._recognition() >= LOST:
            pose = self.locator.search(frame, pose).pose  # The taper had dimmed it.
        return pose, self._recognition() if pose.is_in(region) else 0.0

    def _next_place(self, expected: Pose) -> tuple[float, float]:
        """In turn: the track, the last sure place, and one on a spiral."""
        if not self._places:
            (x, y), side = self.last_sure[:2], self.last_sure.side
            radius, angle = SPACING * side * math.sqrt(self._laps % SPIRAL + 1), GOLDEN_ANGLE * self._laps
            spiral = x + radius * math.cos(angle), y + radius * math.sin(angle)
            for place in (expected[:2], (x, y), spiral):
                if all(math.dist(place, other) > side for other in self._places):
                    self._places.append(place)
            self._laps += 1
        return self._places.pop(0)
