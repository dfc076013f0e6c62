"""Passages of play for trackers to follow. The first actor is the main target.

scene = play("Crowd", frames=100, size=(1920, 1080), players=22)
for picture, boxes in zip(scene, scene.boxes):
    ...
"""

import zlib
from dataclasses import dataclass

import numpy as np
from numpy.polynomial import Polynomial
from numpy.typing import ArrayLike

from touchline.core.errors import InputError, unknown
from touchline.synthetic.actors import ball, draw_kits, person
from touchline.synthetic.body import FPS, facing, gait, skeleton
from touchline.synthetic.camera import aim
from touchline.synthetic.scene import Scene
from touchline.synthetic.stadium import banner, build_stadium

LEFT, RIGHT, REFEREE = "player team left", "player team right", "referee"
GANTRY, TOUCHLINE = (0.0, -62.0, 17.0), (0.0, -40.0, 4.0)  # camera mounts
AIM_HEIGHT = 0.9
SHORTEST_SCRIPT = 60  # frames: a shorter clip stops early, so that nobody runs too fast
SWAY = 0.12  # metres by which runners and the camera's aim stray from their script
STAGGER = 0.8  # radians of gait between players; the target starts with a stride of typical width
DRIBBLE = 0.8  # metres from a runner to the ball
ROOM = (0.27, 0.9)  # how far from the aim unscripted players stand, in picture widths and heights
ROAM, ROAM_SECONDS = 2.0, (5.0, 9.0)  # the loops of unscripted players

Route = tuple[tuple[float, float], ...]


@dataclass(frozen=True)
class Script:
    """Routes and camera settings, each as values evenly spaced from the start to the end."""

    place: tuple[float, float]  # the point of the pitch from which routes are measured
    runners: tuple[tuple[str, Route], ...]
    look: Route
    span: tuple[float, ...]  # metres in the picture's height
    mount: tuple[float, float, float] = GANTRY
    exposure: tuple[float, ...] | None = None
    banners: tuple[tuple[float, float, float, float], ...] = ()  # left, right, y, height
    players: int = 0  # unscripted


# In TeamMates and Opponents only the first three runners are in view from start to end.
SCRIPTS = {
    "Zoom": Script(
        place=(-6, 20),
        runners=(
            (LEFT, ((-3, 2), (0, 0), (3, 0))),
            (RIGHT, ((-7, 7), (-1, 8))),
            (RIGHT, ((6, 9), (9, 4))),
        ),
        look=((-2, 3), (0.5, 0.5), (3, 0)),
        span=(10, 6, 3.4),
    ),
    "Pan": Script(
        place=(30, 27),
        runners=(
            (LEFT, ((-7, 0), (-1, 1), (7, 0))),
            (RIGHT, ((-3, 6), (2, 5))),
            (LEFT, ((10, -5), (8, -4))),
            (REFEREE, ((-9, -5), (-2, -6))),
        ),
        look=((-5, 2), (-2, 3), (7, 2)),
        span=(9.0,),
        exposure=(1.05, 0.95, 0.65),
    ),
    "Crossing": Script(
        place=(4, 8),
        runners=(
            (LEFT, ((-3.5, 0.4), (3.5, 0.2))),
            (LEFT, ((3.5, -0.8), (-2.5, -0.5))),
            (RIGHT, ((-1.5, 2.5), (4.5, 2))),
        ),
        look=((-1.5, 0), (2, 0)),
        span=(4.4, 4.1),
    ),
    "Hidden": Script(
        place=(-12, 10),
        runners=((LEFT, ((-3.2, 0), (3.4, 0))), (RIGHT, ((4, 9), (0, 10)))),
        look=((-2.1, 0), (2.2, 0)),
        span=(2.7,),
        mount=TOUCHLINE,
        banners=((-1.1, 0.9, -0.8, 2.1),),
    ),
    "Turn": Script(
        place=(-38, 14),
        runners=(
            (LEFT, ((-3, 2), (1, 0), (-1.5, -3))),
            (RIGHT, ((-5, 4), (-1, 3.5), (2, 0))),
        ),
        look=((-1.5, 1), (0, 0), (-0.5, -2)),
        span=(6.0, 5.0),
    ),
    "TeamMates": Script(
        place=(0, 19),
        runners=(
            (LEFT, ((-7, 0.2), (0, 0.6), (7, 0))),
            (LEFT, ((2, -1), (0, -0.1), (-2.5, -1))),
            (RIGHT, ((-3, -11), (2, -9), (8, -11))),
            (RIGHT, ((-12, 5), (-14, 2))),
            (REFEREE, ((-11, -7), (-11, -14))),
            (RIGHT, ((14, 4), (11, 6))),
            (LEFT, ((14, -5), (12.5, -7))),
        ),
        look=((-4.5, 1), (5, 1)),
        span=(13.5, 12.5),
    ),
    "Opponents": Script(
        place=(36, 18),
        runners=(
            (LEFT, ((-6.5, 4.4), (-1, 4.7), (3, 6))),
            (RIGHT, ((-0.5, 3), (-2, 4.2), (-3, 2))),
            (RIGHT, ((-4, -6), (1.5, -5.6), (8, -6))),
            (LEFT, ((12.5, -8), (6.6, -6.9), (2, -7))),
            (RIGHT, ((14, -4), (7.4, -6.1), (2.2, -6.4))),
            (LEFT, ((-13, 10), (-12, 12))),
            (REFEREE, ((-14, -3), (-15, -7))),
        ),
        look=((-4.5, 1), (4.5, 1)),
        span=(12.5, 13.5),
    ),
    "Crowd": Script(place=(0, 4), runners=(), look=((-1, 0), (1, 0)), span=(19.0, 18.0), players=12),
}


def play(
    name: str,
    *,
    frames: int,
    size: tuple[int, int] = (480, 270),
    players: int | None = None,
    seed: int = 0,
) -> Scene:
    """Stage a script; `players` more roam in view. The ball is the last actor."""
    if name not in SCRIPTS:
        raise unknown("scenario", name, list(SCRIPTS))
    script = SCRIPTS[name]
    players = script.players if players is None else players
    if frames < 1 or players + len(script.runners) < 1:
        raise InputError(f"scenario {name} needs at least one frame and one player")
    random = np.random.default_rng([seed, zlib.crc32(name.encode())])
    stadium, kits = build_stadium(random), draw_kits(random)
    progress = np.arange(frames) / (max(frames, SHORTEST_SCRIPT) - 1)
    seconds = np.arange(frames) / FPS

    def follow(route: Route) -> np.ndarray:
        curve = np.column_stack([_through(axis, progress) for axis in np.transpose(route)])
        return script.place + curve + _loop(seconds, SWAY, random)

    look = follow(script.look)
    span = _through(script.span, progress)
    runners = [(role, follow(route)) for role, route in script.runners]
    room = span.min() * np.array([size[0] / size[1], 1]) * ROOM
    for index in range(players):
        home = look.mean(axis=0) + random.uniform(-room, room)
        runners.append(((LEFT, RIGHT)[index % 2], home + _loop(seconds, ROAM, random)))

    actors = []
    for number, (role, path) in enumerate(runners, 1):
        joints = skeleton(gait(path, number * STAGGER), path, facing(path))
        actors.append(person(joints, role, kits[role], random))
    path = runners[0][1]
    actors.append(ball(path + DRIBBLE * np.exp(1j * facing(path))[:, None].view(float)))

    x, y = script.place
    return Scene(
        stadium,
        actors,
        aim(size, script.mount, np.column_stack([look, np.full(frames, AIM_HEIGHT)]), span),
        [banner(x + left, x + right, y + dy, top) for left, right, dy, top in script.banners],
        None if script.exposure is None else _through(script.exposure, progress),
    )


def _through(values: ArrayLike, progress: np.ndarray) -> np.ndarray:
    """The polynomial through values evenly spaced from progress 0 to 1."""
    values = np.asarray(values, float)
    knots = np.linspace(0, 1, len(values))
    return np.asarray(Polynomial.fit(knots, values, len(values) - 1, domain=[0, 1])(progress))


def _loop(seconds: np.ndarray, radius: float, random: np.random.Generator) -> np.ndarray:
    """A smooth wandering offset [frames, 2]."""
    periods, phases = random.uniform(*ROAM_SECONDS, 2), random.random(2)
    return radius * np.sin(2 * np.pi * (seconds[:, None] / periods + phases))
