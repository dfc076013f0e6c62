"""What other bodies, and the picture's edge, mean for a player. Lengths are in body heights."""

from collections.abc import Sequence

import cv2
import numpy as np

from touchline.core.boxes import Box, around
from touchline.trackers.soccer.body import BEYOND, Body
from touchline.trackers.soccer.crop import ACROSS, DOWN, HEIGHT

CLAIM = (0.2, 0.35)  # across and down; a body's claim on a place falls to 1/e this far away
CLAIM_REACH = 1.2
COVER_REACH = float(ACROSS[-1]) / HEIGHT + CLAIM_REACH  # of those whom `cover` takes into account
EDGE = 0.1  # a player whose middle is this far outside the picture cannot be recognised
LOOK_ALIKE = 0.7  # of the player's own usual kit score
PEAK = np.ones((15, 11), np.uint8)  # px within which a look-alike is the best match
APART = (0.3, 0.5)  # two bodies closer than this both ways may be one
NEAR = (1.3, 0.87)
NEW_WIDTH = 0.4


class Crowd:
    """Bodies by place, so that each asks only about those near it and the work grows with their number."""

    def __init__(self, bodies: Sequence[Body]) -> None:
        self._rows: dict[Body, int] = {}
        self._bodies: list[Body] = []
        self._places = np.empty((3, max(len(bodies), 1)))  # x, y and stature
        for body in bodies:
            self.put(body)

    def put(self, body: Body) -> None:
        """Add a body, or note its new place."""
        row = self._rows.setdefault(body, len(self._bodies))
        if row == len(self._bodies):
            self._bodies.append(body)
        if row == self._places.shape[1]:
            self._places = np.hstack([self._places, self._places])
        self._places[:2, row], self._places[2, row] = body.place, body.motion.stature

    def around(self, point: np.ndarray, px: float = 0.0, heights: float = 0.0) -> list[Body]:
        """Everyone within so many px plus so many of their own heights, both ways."""
        x, y, stature = self._places[:, : len(self._bodies)]
        distance = np.maximum(np.abs(x - point[0]), np.abs(y - point[1]))
        return [self._bodies[row] for row in np.flatnonzero(distance <= px + 1 + heights * stature).tolist()]

    def has_near(self, point: np.ndarray, reach: tuple[float, float]) -> bool:
        return any(within(point, body, reach) for body in self.around(point, heights=max(reach)))


def claims(
    others: Sequence[Body], centre: np.ndarray, stature: float, x: np.ndarray, y: np.ndarray
) -> np.ndarray:
    """How far the others occupy each point of the grid `y` × `x` about `centre`, from 0 to 1."""
    taken = np.zeros((len(y), len(x)))
    for other in others:
        dx, dy = ((other.place - centre) / stature).tolist()
        if abs(dx) < x[-1] + CLAIM_REACH and abs(dy) < y[-1] + CLAIM_REACH:
            claim = np.outer(np.exp(-(((y - dy) / CLAIM[1]) ** 2)), np.exp(-(((x - dx) / CLAIM[0]) ** 2)))
            np.maximum(taken, claim, out=taken)
    return taken


def cover(body: Body, in_front: Sequence[Body], frame_size: tuple[int, int]) -> np.ndarray:
    """How far the player would be hidden at each shift: by those in front, or outside the picture."""
    centre, stature = body.crop.centre, body.motion.stature
    x, y = ACROSS / HEIGHT, DOWN / HEIGHT
    hidden = claims(in_front, centre, stature, x, y)
    for axis, shifts in enumerate((x, y[:, None])):
        half = frame_size[axis] / 2
        if abs(centre[axis] - half) + stature > half:
            outside = np.abs(shifts + (centre[axis] - half) / stature) - half / stature
            np.maximum(hidden, (outside / EDGE).clip(0, 1), out=hidden)
    return hidden


def front_to_back(bodies: Sequence[Body]) -> list[Body]:
    """Whoever's feet are lower in the picture is nearer the camera."""
    return sorted(bodies, key=lambda body: -(body.motion.centre[1] + body.motion.stature / 2))


def within(point: np.ndarray, body: Body, reach: tuple[float, float]) -> bool:
    dx, dy = (point - body.place).tolist()
    return abs(dx) < reach[0] * body.motion.stature and abs(dy) < reach[1] * body.motion.stature


def look_alike(body: Body, known: Crowd, frame_size: tuple[int, int]) -> Box | None:
    """The box of somebody in the player's kit who is close by and not yet followed."""
    scores, stature = body.colours, body.motion.stature
    peaks = (scores > LOOK_ALIKE) & (scores == cv2.dilate(scores, PEAK))
    for row, col in np.argwhere(peaks[1:-1, 1:-1]) + 1:
        point = body.crop.point(np.array([ACROSS[0] - BEYOND + col, DOWN[row]]))
        is_inside = 0 < point[0] < frame_size[0] and 0 < point[1] < frame_size[1]
        if is_inside and not known.has_near(point, APART):
            return around(float(point[0]), float(point[1]), NEW_WIDTH * stature, stature)
    return None
