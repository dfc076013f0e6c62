"""Where the target has been: where to look for it next, and how long it has been gone."""

import math
from itertools import product

import numpy as np

from touchline.trackers.parts.nanonet import context_side
from touchline.trackers.parts.pose import Pose

SMOOTHING, MOMENTUM = 0.3, 0.5  # the latest step's weight in the velocity, and the share that is extrapolated
LEAST_SIDE = 6.0  # px

# Log odds against a sighting.
DISTANCE_COST, MOST_DISTANCE_COST = 5.0, 4.0  # for each side of the template's crop; and anywhere at all
RESIZING_COST = 0.7  # for a change of e times in width or height

FIRST_LOOKS = 4  # frames missing, in which every wide search is at the last sure place
HOME_EVERY = 3  # of the later ones
EAGER_LOOKS = 40  # frames missing, after which only every other frame has one
SPACING = 1.6  # × the side of the template's crop, of which a wide search shows two
PLACES = 37  # the nearest in the picture, which are searched in turn
GRID = np.array(sorted(product(range(-6, 7), repeat=2), key=lambda place: math.hypot(*place)))

LONG_GAP = 3  # frames unseen, after which the first sure sighting may be a lookalike that the box drifted to
PROBATION = 10  # sure frames for which the search then goes on, and little is learnt

EDGE = 0.25  # × √area; a target last seen this near the frame's edge may have left


class Course:
    _missing: int  # frames since the last sure place
    waited: int  # frames unseen since the last sure sighting, even one on probation

    def __init__(self, pose: Pose, width: int, height: int) -> None:
        self._size, self._velocity = (width, height), np.zeros(2)
        self._sides = np.minimum(pose[2:4], LEAST_SIDE), np.maximum(pose[2:4], self._size)
        self.pose, self.probation = pose, 0
        self.confirm()

    def expected(self) -> Pose:
        x, y = (self.pose[:2] + MOMENTUM * self._velocity).tolist()
        return self.pose._replace(x=x, y=y).inside(*self._size)

    def cost(self, pose: Pose, expected: Pose) -> float:
        """Log odds against the target being there. While it is missing, the last sure place is as good."""
        return min(_cost(pose, each) for each in (expected, self.last_sure if self._missing else expected))

    def wide_search(self) -> Pose | None:
        """Where, if this frame is due one: now and then at the last sure place, and otherwise ever further from it."""
        sure = self.last_sure
        if self._missing >= EAGER_LOOKS and self._missing % 2:
            return None
        if self._missing < FIRST_LOOKS or self._missing % HOME_EVERY == 0:
            return sure
        self._searched += 1
        step = SPACING * context_side(sure.w, sure.h)
        places = sure.inside(*self._size)[:2] + step * GRID
        places = places[((places > -step / 4) & (places < np.add(self._size, step / 4))).all(axis=1)][:PLACES]
        x, y = places[self._searched % len(places)].tolist()
        return sure._replace(x=x, y=y).inside(*self._size)

    def jump(self, pose: Pose) -> None:
        """To a centre that the track has not been following, with the last sure size."""
        self.pose = self.last_sure._replace(x=pose.x, y=pose.y)

    def move(self, pose: Pose, resizing: float, trust: float) -> None:
        """To a pose's centre, and `resizing` of the way to its size. The velocity takes in `trust` of the step."""
        before, self.pose = self.pose, self.towards(pose, resizing)
        self._velocity += SMOOTHING * (trust * np.subtract(self.pose[:2], before[:2]) - self._velocity)

    def towards(self, pose: Pose, resizing: float) -> Pose:
        sides = np.multiply(self.pose[2:4], np.divide(pose[2:4], self.pose[2:4]) ** resizing)
        return Pose(pose.x, pose.y, *np.clip(sides, *self._sides).tolist()).inside(*self._size)

    def confirm(self) -> None:
        """Count a frame with a sure sighting at the present pose."""
        self.waited = 0
        if self.probation:
            self.probation, self._missing = self.probation - 1, self._missing + 1
            return
        self.last_sure, self._missing, self._unseen, self._searched = self.pose, 0, 0, 0
        (x, y, w, h), (width, height) = self.pose.box, self._size
        margin = EDGE * self.pose.side + math.hypot(*self._velocity)
        self.is_at_edge = min(x, y, width - x - w, height - y - h) < margin

    def miss(self, is_unseen: bool) -> None:
        """Count a doubtful frame."""
        self.waited += is_unseen
        self._missing, self._unseen = self._missing + 1, self._unseen + is_unseen
        self.probation = PROBATION if self._unseen >= LONG_GAP else 0


def _cost(pose: Pose, origin: Pose) -> float:
    distance = math.dist(pose[:2], origin[:2]) / context_side(origin.w, origin.h)
    resizing = abs(math.log(pose.w / origin.w)) + abs(math.log(pose.h / origin.h))
    return min(DISTANCE_COST * distance, MOST_DISTANCE_COST) + RESIZING_COST * resizing
