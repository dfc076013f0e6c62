"""Fits the box to a player's silhouette, and falls back on a usual shape where others touch it."""

import math

import numpy as np

from touchline.core.boxes import Box
from touchline.trackers.parts.jit import inlined, kernel
from touchline.trackers.soccer.crop import HEIGHT, MIDDLE, ramp
from touchline.trackers.soccer.ground import Masks

# Lengths are in crop px, and speeds in px a frame.
STANDING, STRIDE, SPRINT = 15.4, 3.5, 5.0  # a silhouette's usual width is STANDING + STRIDE × speed
TRAIL = 0.3  # frames by which the box lags a runner, whose back leg is often too blurred to see
PADDING = (2.5, 1.5)  # that people leave about a silhouette
EDGE_SPREAD = 3.0  # standard deviation of an edge about its last place
FULL_COLUMN, FULL_ROW = 4.0, 3.0  # px of body that make a line of pixels wholly occupied
GAP, STRIP = 2, 8  # the strips beyond the box that show a line passing through it
RING = 6  # the width of the strip beyond an edge that must be clear
CLEAR, CLUTTERED = 0.1, 0.5  # shares of that strip
ROOM = (17.0, 27.0)  # half the sides of a box that holds a runner
ONE_BODY = (0.05, 0.1, 0.3, 0.4)  # the least and most area of a silhouette, over its height squared
SIDE_RATE, LEVEL_RATE, GROWTH_RATE = 0.5, 0.3, 0.07
RELAX, RELAX_UNSEEN = 0.1, 0.25  # rates of return to the usual width
PULL = 0.15  # the rate at which the box's offset is handed over to the appearance models


class Outline:
    """The box about the point that the appearance models follow."""

    def __init__(self, width: float) -> None:
        self.width, self.offset = width, np.zeros(2)

    def box(self, shift: np.ndarray) -> Box:
        """In crop px, with that point at `shift` from the crop's middle."""
        x, y = (MIDDLE + shift + self.offset).tolist()
        return x - self.width / 2, y - HEIGHT / 2, self.width, float(HEIGHT)

    def fit(self, masks: Masks, shift: np.ndarray, speed: float, trust: float) -> float:
        """Move the edges, and return the factor by which the player's height has changed."""
        anchor, (x, y) = MIDDLE[0] + shift[0], (MIDDLE + shift + self.offset).tolist()
        half, half_height = (self.width - PADDING[0]) / 2, (HEIGHT - PADDING[1]) / 2
        left, right, top, bottom = _edges(masks.body, x, y, half, half_height)
        clear = [ramp(share, CLUTTERED, CLEAR) for share in _clutter(masks.clutter, left, right, top, bottom)]

        usual, lag = (STANDING + STRIDE * min(abs(speed), SPRINT)) / 2, TRAIL * speed
        left = _moved(x - half, left - lag, anchor - usual - lag, clear[0] * trust)
        right = _moved(x + half, right - lag, anchor + usual - lag, clear[1] * trust)
        self.width, self.offset[0] = max(right - left, 0) + PADDING[0], (left + right) / 2 - anchor

        rise, drop = top - (y - half_height), bottom - (y + half_height)
        self.offset[1] += LEVEL_RATE * trust * (clear[2] * rise + clear[3] * drop) / 2
        # Bare grass inside the box always shows that it is too tall; growth could be somebody else.
        sure = max(clear[2] * clear[3], math.sqrt(clear[0] * clear[1]) * (drop < rise))
        return 1 + GROWTH_RATE * trust * sure * (drop - rise) / HEIGHT

    def recentre(self) -> np.ndarray:
        """How far to move the point at which the models learn, so that they do not slide off the body."""
        pull = 3 * PULL * self.offset  # more than is handed over, since the models learn slowly
        self.offset = self.offset * (1 - PULL)
        return pull


def alone(masks: Masks, shift: np.ndarray) -> float:
    """How surely there is one body at `shift`, with bare ground all about it."""
    x, y = (MIDDLE + shift).tolist()
    room = x - ROOM[0], x + ROOM[0], y - ROOM[1], y + ROOM[1]
    mass, around = _sum(masks.body, *room) / HEIGHT**2, max(_clutter(masks.clutter, *room))
    return ramp(mass, *ONE_BODY[:2]) * ramp(mass, *ONE_BODY[:1:-1]) * ramp(around, CLUTTERED / 2, CLEAR)


def _moved(edge: float, seen: float, usual: float, sure: float) -> float:
    return edge + SIDE_RATE * sure * (seen - edge) + (RELAX + RELAX_UNSEEN * (1 - sure)) * (usual - edge)


@kernel
def _sum(mask: np.ndarray, left: float, right: float, top: float, bottom: float) -> float:
    found = 0.0
    for y in range(max(round(top), 0), min(round(bottom), mask.shape[0])):
        for x in range(max(round(left), 0), min(round(right), mask.shape[1])):
            found += mask[y, x]
    return found


@kernel
def _clutter(
    mask: np.ndarray, left: float, right: float, top: float, bottom: float
) -> tuple[float, float, float, float]:
    """The cluttered share of a strip just beyond each edge."""
    tall, wide = RING * max(bottom - top, 1), RING * max(right - left, 1)
    return (
        _sum(mask, left - 1 - RING, left - 1, top, bottom) / tall,
        _sum(mask, right + 1, right + 1 + RING, top, bottom) / tall,
        _sum(mask, left, right, top - 1 - RING, top - 1) / wide,
        _sum(mask, left, right, bottom + 1, bottom + 1 + RING) / wide,
    )


@kernel
def _edges(
    body: np.ndarray, x: float, y: float, half_width: float, half_height: float
) -> tuple[float, float, float, float]:
    """Left, right, top and bottom. What carries on beyond both ends of a column or row is no body."""
    top, bottom = y - half_height, y + half_height
    columns, rows = np.empty(body.shape[1]), np.empty(body.shape[0])
    for i in range(len(columns)):
        a, b = float(i), i + 1.0
        above = _sum(body, a, b, top - GAP - STRIP, top - GAP)
        through = min(above, _sum(body, a, b, bottom + GAP, bottom + GAP + STRIP)) * (bottom - top) / STRIP
        columns[i] = (_sum(body, a, b, top, bottom) - through) / FULL_COLUMN
    left, right = _edge(columns, x - half_width, -1.0), _edge(columns, x + half_width, 1.0)
    for i in range(len(rows)):
        a, b = float(i), i + 1.0
        before = _sum(body, left - GAP - STRIP, left - GAP, a, b)
        through = min(before, _sum(body, right + GAP, right + GAP + STRIP, a, b)) * (right - left) / STRIP
        rows[i] = (_sum(body, left, right, a, b) - through) / FULL_ROW
    return left, right, _edge(rows, top, -1.0), _edge(rows, bottom, 1.0)


@inlined
def _edge(occupied: np.ndarray, last: float, outward: float) -> float:
    """The posterior mean of an edge: each line taken in gains if it is occupied, and loses if not."""
    gain, weights, moment = 0.0, 1e-30, 0.0
    for i in range(max(int(last - 3 * EDGE_SPREAD), 1), min(int(last + 3 * EDGE_SPREAD) + 2, len(occupied))):
        gain += outward * (min(max(occupied[i - 1], 0.0), 1.0) - 0.5)
        weight = math.exp(gain - ((i - last) / EDGE_SPREAD) ** 2 / 2)
        weights, moment = weights + weight, moment + weight * (i - last)
    return last + moment / weights
