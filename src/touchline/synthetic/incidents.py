"""Fouls as movements: the offender's pose shows the type, the other player's fall the sanction.

Kits, stadium, place and cameras are drawn without regard to either label.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from touchline.synthetic.actors import ball, draw_kits, person
from touchline.synthetic.body import Pose, gait, skeleton
from touchline.synthetic.camera import aim
from touchline.synthetic.scene import Scene
from touchline.synthetic.stadium import Stadium


class Move(NamedTuple):
    """What the offender does."""

    pose: Pose
    gap: float  # metres behind the other player at the contact
    upper_body_part: str = ""  # as MVFoul words it; empty for a foul with the legs


def _pose(lean: float, bend: float, legs: Sequence[float], arms: Sequence[float], **rest: float) -> Pose:
    """`legs` are hip and knee, `arms` shoulder and elbow, each left and then right."""
    return Pose(lean, bend, *legs[:2], *arms[:2], *legs[2:], *arms[2:])._replace(**rest)


ARMS, SHOULDER = "Use of arms", "Use of shoulder"
MOVES = {
    "Tackling": Move(_pose(-72, 22, (16, 0, 34, 50), (-30, 10, 165, 10)), 1.25),
    "Standing tackling": Move(_pose(0, 30, (78, 4, 62, 135), (-70, 20, 40, 50), wings=25), 1.1),
    "High leg": Move(_pose(-28, 0, (108, 0, -28, 4), (-60, 0, 20, 30), wings=25), 1.0),
    "Holding": Move(_pose(-22, 50, (22, 8, 8, 20), (85, 15, 95, 15), wings=4), 0.6, ARMS),
    "Pushing": Move(_pose(34, 0, (70, 70, -8, 0), (128, 0, 120, 0), wings=4), 1.15, ARMS),
    "Elbowing": Move(_pose(0, -8, (20, 5, -20, 5), (112, 150, -100, 20), wings=15), 0.55, ARMS),
    "Challenge": Move(_pose(5, 0, (85, 125, 60, 125), (175, 5, 150, 10), wings=25, lift=0.55), 0.6, SHOULDER),
    "Dive": Move(_pose(88, -28, (-12, 45, -5, 15), (170, 0, 160, 0), wings=15, lift=0.5), 1.5),
}
# By sanction, the other player just after the contact and a second later.
FALLS = (
    (_pose(2, 0, (16, 8, -12, 12), (-10, 15, 10, 15)), Pose()),
    (_pose(0, 72, (12, 105, 28, 120), (70, 5, 85, 5)), _pose(0, 25, (85, 90, 0, 92), (30, 40, 20, 30))),
    (_pose(90, 0, (0, 8, 0, 22), (172, 5, 160, 25)), _pose(90, 0, (0, 5, 0, 60), (170, 40, 5, 5))),
    (
        _pose(172, 0, (32, 10, -28, 20), (120, 10, 215, 10), wings=25, lift=0.25),
        _pose(270, 10, (65, 100, 40, 70), (90, 130, 80, 130)),
    ),
)

# Seconds from the contact over which one pose turns into the next.
LUNGE, RECOVERY, FALL, LANDING = (-0.6, -0.3), (0.7, 1.5), (-0.12, 0.16), (0.7, 1.2)
SPEED, BRAKING, CLOSING = (3.2, 4.8), 0.35, 0.7  # m/s; seconds to slow down; m/s
THROW = 0.5  # metres that the contact adds between the players
POSE_JITTER = 5.0  # degrees
ROLLING = 3.0  # m/s at which the ball leaves
AIM_HEIGHT = 1.0


class Angle(NamedTuple):
    """Ranges from which a camera's position and zoom are drawn, in metres."""

    distance: tuple[float, float]
    height: tuple[float, float]
    span: tuple[float, float]


LIVE_CAMERA, REPLAY_CAMERA = "Main camera center", "Close-up player or field referee"
ANGLES = {
    LIVE_CAMERA: Angle(distance=(45, 60), height=(12, 17), span=(3.1, 3.6)),
    REPLAY_CAMERA: Angle(distance=(14, 20), height=(4, 6), span=(2.3, 2.6)),
}
PLACES = (42.0, 24.0)  # furthest from the centre spot
HEADING_JITTER, BEARING_JITTER = np.radians(15), np.radians(25)


@dataclass(frozen=True)
class Incident:
    """One foul, which any number of cameras can film."""

    stadium: Stadium
    kind: str  # a key of MOVES
    sanction: int  # no offence, no card, yellow card, red card
    seed: int

    def film(self, camera: str, seconds: np.ndarray, size: tuple[int, int], take: int) -> Scene:
        """The scene at `seconds` from the contact; each `take` has its own camera position."""
        random = np.random.default_rng(self.seed)
        kits = draw_kits(random)
        roles = random.permutation([role for role in kits if role.startswith("player")]).tolist()
        place = random.uniform(-1, 1, 2) * PLACES
        heading = np.pi * random.integers(2) + random.uniform(-1, 1) * HEADING_JITTER
        ahead = np.array([np.cos(heading), np.sin(heading)])

        braking = BRAKING * np.logaddexp(0, -seconds / BRAKING)
        centre = place - random.uniform(*SPEED) * braking[:, None] * ahead
        move, (fall, rest) = MOVES[self.kind], FALLS[self.sanction]
        apart = (move.gap + CLOSING * braking)[:, None] / 2 * ahead
        apart += np.interp(seconds, FALL, (0, THROW / 2))[:, None] * ahead
        players = (
            (centre - apart, ((LUNGE, move.pose), (RECOVERY, Pose()))),
            (centre + apart, ((FALL, fall), (LANDING, rest))),
        )
        actors = []
        for role, (path, steps) in zip(roles, players, strict=True):
            joints = skeleton(_perform(path, steps, seconds, random), path, np.full(len(path), heading))
            actors.append(person(joints, role, kits[role], random))
        actors.append(ball(centre + 2 * apart + ROLLING * (seconds + braking)[:, None] * ahead))

        random = np.random.default_rng([self.seed, take + 1])
        distance, height, span = (random.uniform(*limits) for limits in ANGLES[camera])
        bearing = random.uniform(-1, 1) * BEARING_JITTER
        mount = [*(place + distance * np.array([np.sin(bearing), -np.cos(bearing)])), height]
        target = np.column_stack([centre, np.full(len(centre), AIM_HEIGHT)])
        return Scene(self.stadium, actors, aim(size, mount, target, span))


def _perform(
    path: np.ndarray,
    steps: Sequence[tuple[tuple[float, float], Pose]],
    seconds: np.ndarray,
    random: np.random.Generator,
) -> np.ndarray:
    """Run along `path`, easing into each pose over its span of time."""
    poses = gait(path, random.uniform(0, 2 * np.pi))
    jitter = np.array([POSE_JITTER * (name != "lift") for name in Pose._fields])
    for span, pose in steps:
        share = np.interp(seconds, span, (0, 1))[:, None]
        poses += share**2 * (3 - 2 * share) * (random.normal(pose, jitter) - poses)
    return poses
