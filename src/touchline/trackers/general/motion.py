"""Where a target is expected next, and which poses it may take."""

import math

from touchline.trackers.parts.pose import Pose

SMOOTHING = 0.4  # weight of the latest step in the velocity
MOMENTUM = 0.7  # share of the velocity that is extrapolated
SPRING = 0.02  # share of the tilt and of the change in aspect that is undone each frame, against drift
LEAST_SIDE = 6.0  # px, √area; a box does not shrink below this


class Motion:
    """A target's pose and its smoothed velocity, in a frame of the given size."""

    def __init__(self, pose: Pose, width: int, height: int) -> None:
        self._size, self._aspect = (width, height), pose.w / pose.h
        self._sides = min(LEAST_SIDE, pose.side), max(math.sqrt(width * height), pose.side)
        self.jump(pose)

    def jump(self, pose: Pose) -> None:
        """Start again from rest."""
        self.pose, self._velocity = pose, [0.0, 0.0, 0.0]

    def expected(self) -> Pose:
        (x, y, w, h, angle), (dx, dy, turn) = self.pose, self._velocity
        return Pose(x + MOMENTUM * dx, y + MOMENTUM * dy, w, h, angle + MOMENTUM * turn)

    def move(self, pose: Pose, trust: float) -> None:
        """Go to the nearest plausible pose. The velocity takes in `trust`, from 0 to 1, of the step."""
        before = self.pose
        angle = pose.angle if trust else before.angle
        side = min(max(pose.side, self._sides[0]), self._sides[1])
        stretch = math.sqrt((pose.w / pose.h) ** (1 - SPRING) * self._aspect**SPRING)
        x, y, *_ = pose.inside(*self._size)
        self.pose = Pose(x, y, side * stretch, side / stretch, angle - SPRING * math.sin(angle))
        steps = x - before.x, y - before.y, self.pose.angle - before.angle
        self._velocity = [v + SMOOTHING * (trust * s - v) for v, s in zip(self._velocity, steps, strict=True)]
