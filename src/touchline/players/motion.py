"""What a run of detections says of a person, and how well two runs fit together.

A run is summed up at its last detection by a Kalman filter, whose velocity is an Ornstein-Uhlenbeck process.
That is the same backwards in time, so one filter serves the head of a track and, run backwards, its tail.
Places are in the pixels of a reference frame, so that the camera's motion is gone from them.
"""

import math

import numpy as np

from touchline.players.looks import TRAITS
from touchline.players.settings import Settings
from touchline.trackers.parts.jit import inlined, kernel

DETECTION = np.dtype(
    [
        ("frame", "i4"),
        ("at_edge", "i4"),
        ("x", "f8"),
        ("y", "f8"),
        ("height", "f4"),
        ("axes", "f4", 4),  # turn the reference's directions into this frame's; the determinant is 1
        ("strength", "f4"),
        ("blur", "f4"),  # how many times as noisy as a clear detection's its box is
        ("shake", "f4"),  # the noise that the camera's motion adds to its place
        ("clarity", "f4"),  # the weight of its look
        ("look", "f4", TRAITS),
    ],
    align=True,
)
STATE = np.dtype(
    [
        ("x", "f8"),
        ("y", "f8"),
        ("vx", "f4"),
        ("vy", "f4"),
        ("across", "f4", 3),  # the variance of place, its covariance with velocity, and that one's variance
        ("down", "f4", 3),
        ("height", "f4"),
        ("height_variance", "f4"),
        ("evidence", "f4"),
        ("watched", "f4"),
        ("look", "f4", TRAITS),
    ],
    align=True,
)
TOO_FAR = 100.0  # squared standard deviations
HEIGHT_WANDER = 0.01  # variance in a second, with which a filtered height follows a fall
MOST_EVIDENCE = 1.0
PROOF_GAP = 0.3  # s; what proves nobody is not linked over a longer gap
TYPICAL_HEIGHTS = 0.3  # spread of the logarithms of heights in one picture
BRIEF = 0.04  # s

Spread = tuple[float, float, float]


@inlined
def _grown(spread: np.ndarray, speed: float, inertia: float, seconds: float, kept: float) -> Spread:
    """A covariance after some seconds, in which the share `kept` of a velocity lasts."""
    reach, noise = inertia * (1 - kept), speed * speed
    wander = noise * inertia * (2 * seconds - inertia * (1 - kept) * (3 - kept))
    return (
        spread[0] + reach * (2 * spread[1] + reach * spread[2]) + wander,
        kept * (spread[1] + reach * spread[2]) + noise * reach * (1 - kept),
        kept * kept * spread[2] + noise * (1 - kept * kept),
    )


@inlined
def _turned(axes: np.ndarray, x: float, y: float, unit: float) -> tuple[float, float]:
    return (axes[0] * x + axes[1] * y) / unit, (axes[2] * x + axes[3] * y) / unit


@inlined
def _turned_back(axes: np.ndarray, x: float, y: float, unit: float) -> tuple[float, float]:
    return (axes[3] * x - axes[1] * y) * unit, (axes[0] * y - axes[2] * x) * unit


@inlined
def _corrected(
    out: np.ndarray, spread: Spread, miss: float, noise: float, tails: float
) -> tuple[float, float]:
    """The changes of place and velocity for a measurement that is `miss` away. An outlier counts less."""
    place, both, velocity = spread
    total = place + noise * max(1.0, (tails + miss * miss / (place + noise)) / (tails + 1))
    out[0], out[1] = place - place * place / total, both - place * both / total
    out[2] = velocity - both * both / total
    return miss * place / total, miss * both / total


@kernel
def advance(
    states: np.ndarray, found: np.ndarray, rows: np.ndarray, parents: np.ndarray, fps: float, s: Settings
) -> None:
    """Fill in the state of each of `rows` in turn from its parent's, which is -1 where a run begins."""
    for row in rows:
        new, seen, parent = states[row], found[row], parents[row]
        noise_x = (s.noise_x * seen.blur) ** 2 + seen.shake**2
        noise_y = (s.noise_y * seen.blur) ** 2 + (seen.shake / 2) ** 2
        noise_height = (s.noise_height * seen.blur) ** 2
        evidence, watched = (seen.strength - s.weak) / fps, seen.clarity / fps
        if parent < 0:
            new.x, new.y, new.vx, new.vy = seen.x, seen.y, 0.0, 0.0
            new.across[0], new.across[1], new.across[2] = noise_x, 0.0, s.speed_x**2
            new.down[0], new.down[1], new.down[2] = noise_y, 0.0, s.speed_y**2
            new.height, new.height_variance = seen.height, noise_height
            new.evidence, new.watched = max(evidence, 0.0), watched
            for trait in range(TRAITS):
                new.look[trait] = seen.look[trait]
            continue
        old, seconds = states[parent], abs(seen.frame - found[parent].frame) / fps
        variance = old.height_variance + HEIGHT_WANDER * seconds
        share = variance / (variance + noise_height)
        new.height = old.height * (seen.height / old.height) ** share
        new.height_variance = variance * (1 - share)

        kept = math.exp(-seconds / s.inertia)
        x, y = old.x + s.inertia * (1 - kept) * old.vx, old.y + s.inertia * (1 - kept) * old.vy
        miss_x, miss_y = _turned(seen.axes, seen.x - x, seen.y - y, new.height)
        across = _grown(old.across, s.speed_x, s.inertia, seconds, kept)
        down = _grown(old.down, s.speed_y, s.inertia, seconds, kept)
        dx, dvx = _corrected(new.across, across, miss_x, noise_x, s.tails)
        dy, dvy = _corrected(new.down, down, miss_y, noise_y, s.tails)
        dx, dy = _turned_back(seen.axes, dx, dy, new.height)
        dvx, dvy = _turned_back(seen.axes, dvx, dvy, new.height)
        new.x, new.y, new.vx, new.vy = x + dx, y + dy, kept * old.vx + dvx, kept * old.vy + dvy

        new.evidence = min(max(old.evidence + evidence, 0.0), MOST_EVIDENCE)
        new.watched = old.watched * math.exp(-watched / s.look_memory) + watched
        for trait in range(TRAITS):
            new.look[trait] = old.look[trait] + (seen.look[trait] - old.look[trait]) * watched / new.watched


@inlined
def _meeting(
    head: Spread, tail: np.ndarray, miss: float, ahead: float, behind: float, speed: float
) -> Spread:
    """Along one axis: how far two states are apart, how unusual their common velocity is, and a variance.

    The likelihood ratio is the integral of p(state | head) p(state | tail) / p(state). The two squared
    distances are those of its numerator and denominator, and the variance gives its constant.
    """
    place, both, velocity = head[0] + tail[0], head[1] - tail[1], head[2] + tail[2]
    determinant, change = place * velocity - both * both, behind - ahead
    first, second = (
        (velocity * miss - both * change) / determinant,
        (place * change - both * miss) / determinant,
    )
    common = ahead + head[1] * first + head[2] * second
    explained = (head[1] ** 2 * velocity - 2 * head[1] * head[2] * both + head[2] ** 2 * place) / determinant
    rest = speed * speed - head[2] + explained
    return miss * first + change * second, common * common / rest, determinant * rest / speed**4


@inlined
def _surprise(squared: float, dimensions: int, tails: float) -> float:
    return (tails + dimensions) / 2 * math.log1p(squared / tails)


@inlined
def _likeness(head: np.record, tail: np.record, variety: np.ndarray, s: Settings) -> float:
    """The log of how much likelier two looks are for one person than for two."""
    same = 2 * s.look_floor + s.look_glimpse / (s.look_glimpse + head.watched)
    same += s.look_glimpse / (s.look_glimpse + tail.watched)
    if_one, if_two, room = 0.0, 0.0, 1.0
    for trait in range(TRAITS):
        squared, other = (head.look[trait] - tail.look[trait]) ** 2, same + 2 * variety[trait]
        if_one, if_two, room = if_one + squared / same, if_two + squared / other, room * other / same
    return math.log(room) / 2 - _surprise(if_one, TRAITS, s.tails) + _surprise(if_two, TRAITS, s.tails)


@kernel
def gains(
    found: np.ndarray,
    heads: np.ndarray,
    head_states: np.ndarray,
    tails: np.ndarray,
    tail_states: np.ndarray,
    variety: np.ndarray,
    kept_after: np.ndarray,
    fps: float,
    s: Settings,
) -> np.ndarray:
    """What joining each head to each tail gains, or 0. `kept_after` has an entry for each gap allowed."""
    out = np.zeros((len(heads), len(tails)))
    for i in range(len(heads)):
        head, last = head_states[heads[i]], found[heads[i]]
        for j in range(len(tails)):
            tail, first = tail_states[tails[j]], found[tails[j]]
            gap = abs(first.frame - last.frame)
            if gap >= len(kept_after):
                continue
            seconds, kept, unit = gap / fps, kept_after[gap], (head.height + tail.height) / 2
            reach = s.inertia * (1 - kept)
            x, y = _turned(
                first.axes, tail.x - head.x - reach * head.vx, tail.y - head.y - reach * head.vy, unit
            )
            across = _grown(head.across, s.speed_x, s.inertia, seconds, kept)
            if x * x > TOO_FAR * (across[0] + tail.across[0]):
                continue
            down = _grown(head.down, s.speed_y, s.inertia, seconds, kept)
            proven = min(head.evidence, tail.evidence, s.proof) / s.proof
            if y * y > TOO_FAR * (down[0] + tail.down[0]) or (gap > 1 and seconds > PROOF_GAP and not proven):
                continue
            ahead = _turned(first.axes, kept * head.vx, kept * head.vy, unit)
            behind = _turned(first.axes, -tail.vx, -tail.vy, unit)
            apart_x, rare_x, room_x = _meeting(across, tail.across, x, ahead[0], behind[0], s.speed_x)
            apart_y, rare_y, room_y = _meeting(down, tail.down, y, ahead[1], behind[1], s.speed_y)
            growth = (tail.height - head.height - s.slant * (tail.y - head.y)) / unit
            room = head.height_variance + tail.height_variance + s.height_drift**2 * (1 + seconds)

            gain = s.least_gain + (s.gain - s.least_gain) * proven
            gain -= math.log((2 * math.pi) ** 2 * room_x * room_y * room / TYPICAL_HEIGHTS**2) / 2
            gain -= _surprise(apart_x + apart_y + growth * growth / room, 5, s.tails)
            gain += _surprise(rare_x + rare_y, 2, s.tails)
            if gap > 1:
                cost = s.missed + s.missed_log * math.log1p((gap - 1) / fps / BRIEF) + s.hidden_rate * seconds
                gain -= min(cost, s.away) if last.at_edge and first.at_edge else cost
            out[i, j] = max(gain + s.look_weight * _likeness(head, tail, variety, s), 0.0)
    return out
