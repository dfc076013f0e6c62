"""What moves in a scene: players and the ball, each a set of coloured, tapered capsules."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from touchline.synthetic.body import JOINTS

Colour = tuple[int, int, int]  # blue, green, red

WHITE, BLACK, NAVY = (232, 232, 228), (34, 30, 30), (88, 40, 22)
SKINS = ((150, 178, 224), (116, 150, 202), (82, 116, 168), (52, 72, 108))
HAIRS = ((22, 20, 20), (28, 42, 66), (36, 66, 104), (84, 150, 186))
BOOTS = (BLACK, WHITE, (30, 120, 245), (60, 230, 220))
BALL_RADIUS = 0.11


class Kit(NamedTuple):
    """A team's colours."""

    shirt: Colour
    trim: Colour
    shorts: Colour
    socks: Colour


RED, BLUE, YELLOW, SKY = (44, 38, 205), (190, 84, 24), (40, 208, 238), (232, 190, 122)
ORANGE, CLARET = (24, 122, 242), (66, 30, 122)
DARK_KITS = (
    Kit(RED, WHITE, WHITE, RED),
    Kit(BLUE, WHITE, BLUE, WHITE),
    Kit(CLARET, SKY, WHITE, CLARET),
    Kit(NAVY, RED, NAVY, RED),
)
LIGHT_KITS = (
    Kit(WHITE, NAVY, NAVY, WHITE),
    Kit(YELLOW, BLACK, BLACK, YELLOW),
    Kit(SKY, WHITE, WHITE, SKY),
    Kit(ORANGE, WHITE, BLACK, ORANGE),
)
REFEREE_KIT = Kit(BLACK, (60, 60, 60), BLACK, BLACK)


class Part(NamedTuple):
    """A capsule along the bone between two joints."""

    layer: str  # parts of one layer are painted in the order listed, layers by depth
    cloth: str
    bone: tuple[str, str]
    stretch: tuple[float, float]  # where on the bone it starts and ends, 0 to 1
    radii: tuple[float, float]  # metres


def _limbs(side: str) -> list[Part]:
    leg, arm = f"{side} leg", f"{side} arm"
    hip, knee, ankle, toe = (f"{side} {joint}" for joint in ("hip", "knee", "ankle", "toe"))
    shoulder, elbow, hand = (f"{side} {joint}" for joint in ("shoulder", "elbow", "hand"))
    return [
        Part(leg, "socks", (knee, ankle), (0.1, 1), (0.060, 0.038)),
        Part(leg, "boots", (ankle, toe), (0, 1), (0.046, 0.034)),
        Part(leg, "skin", (hip, knee), (0.5, 1), (0.076, 0.056)),
        Part(leg, "shorts", (hip, knee), (0, 0.48), (0.105, 0.092)),
        Part(arm, "skin", (shoulder, elbow), (0.4, 1), (0.045, 0.039)),
        Part(arm, "skin", (elbow, hand), (0, 1), (0.039, 0.032)),
        Part(arm, "shirt", (shoulder, elbow), (0, 0.45), (0.062, 0.054)),
    ]


PARTS = (
    *_limbs("left"),
    *_limbs("right"),
    Part("trunk", "skin", ("neck", "face"), (0, 1), (0.05, 0.045)),
    Part("trunk", "shirt", ("left hip", "left shoulder"), (0.25, 0.82), (0.105, 0.115)),
    Part("trunk", "shirt", ("right hip", "right shoulder"), (0.25, 0.82), (0.105, 0.115)),
    Part("trunk", "shirt", ("pelvis", "neck"), (0.27, 0.86), (0.125, 0.135)),
    Part("trunk", "trim", ("pelvis", "neck"), (0.2, 0.95), (0.022, 0.026)),
    Part("trunk", "hair", ("hair", "face"), (0, 0.1), (0.100, 0.100)),
    Part("trunk", "skin", ("hair", "face"), (0.9, 1), (0.084, 0.084)),
)


@dataclass(frozen=True)
class Actor:
    """Capsules through time."""

    role: str  # as in SoccerNet's gameinfo.ini: "player team left", "referee", "ball"
    ends: np.ndarray  # [frames, parts, 2, 3], world
    radii: np.ndarray  # [parts, 2], metres
    colours: np.ndarray  # [parts, 3]
    layers: np.ndarray  # [parts], numbered from 0


def draw_kits(random: np.random.Generator) -> dict[str, Kit]:
    """Kits that can be told apart, by role."""
    pair = [kits[random.integers(len(kits))] for kits in (DARK_KITS, LIGHT_KITS)]
    left, right = (pair[index] for index in random.permutation(2))
    return {"player team left": left, "player team right": right, "referee": REFEREE_KIT}


def person(joints: np.ndarray, role: str, kit: Kit, random: np.random.Generator) -> Actor:
    """Dress a skeleton [frames, joints, 3]; skin, hair and boots are drawn at random."""
    looks = {"skin": SKINS, "hair": HAIRS, "boots": BOOTS}
    cloths = kit._asdict() | {name: pool[random.integers(len(pool))] for name, pool in looks.items()}
    bones = joints[:, [[JOINTS.index(joint) for joint in part.bone] for part in PARTS]]
    start, end = bones[:, :, :1], bones[:, :, 1:]
    stretch = np.array([part.stretch for part in PARTS])[..., None]
    return Actor(
        role,
        ends=start + stretch * (end - start),
        radii=np.array([part.radii for part in PARTS]),
        colours=np.array([cloths[part.cloth] for part in PARTS], float),
        layers=np.unique([part.layer for part in PARTS], return_inverse=True)[1],
    )


def ball(path: np.ndarray) -> Actor:
    """A ball that rolls along `path` [frames, 2]."""
    centre = np.column_stack([path, np.full(len(path), BALL_RADIUS)])
    return Actor(
        "ball",
        ends=np.repeat(centre[:, None, None], 2, axis=2),
        radii=np.full((1, 2), BALL_RADIUS),
        colours=np.array([WHITE], float),
        layers=np.zeros(1, int),
    )
