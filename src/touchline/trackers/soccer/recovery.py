"""Finds a player who is not where expected, by the kit."""

from collections.abc import Sequence
from copy import copy

import numpy as np

from touchline.trackers.soccer.body import DOUBTFUL, Body
from touchline.trackers.soccer.crop import HEIGHT, PlayerCrop
from touchline.trackers.soccer.neighbours import APART, COVER_REACH, Crowd, claims, cover, within

SHRINK = 2
SIZE, REACH = (96, 56), (44, 16)  # px of the coarse crop, and the shifts tried in it
X, Y = (np.arange(-reach, reach + 1) * SHRINK / HEIGHT for reach in REACH)  # body heights
SPREAD, SPREADING = (0.25, 0.08), 8  # body heights, growing by as much again every so many frames
DISTANCE_WEIGHT, CLAIM_WEIGHT = 0.05, 0.5
FOUND, BETTER = 0.35, 0.08  # evidence
OWN_KIT, BETTER_KIT = 0.7, 0.15  # kit scores
IN_SIGHT = 0.2  # cover
SHARING = 12  # frames for which two tracks may sit on what looks like one body
SAME_PLACE = (0.15, 0.15)
UNNOTICED = 5  # frames for which a player strays before the match fails


def recover(body: Body, frame: np.ndarray, players: Crowd, extras: Crowd) -> None:
    """Try the best sign of the kit nearby if the track matches badly, is on another kit, or shares a body."""
    colours = body.scores.colours
    is_lost = body.match < DOUBTFUL and body.doubted > 0
    is_astray = colours < OWN_KIT and body.cover < IN_SIGHT
    is_sharing = colours > OWN_KIT and body.covered > SHARING
    if not (is_lost or is_astray or is_sharing):
        return
    nearby = body.motion.centre, (X[-1] + COVER_REACH) * body.motion.stature
    others = [each for each in players.around(*nearby) if each is not body]
    # A track that has slid onto a team-mate leaves its own player to be taken for a look-alike.
    others += [each for each in extras.around(*nearby) if not is_sharing or within(each.place, body, APART)]
    frames = body.covered if is_sharing else body.doubted + 1 if body.doubted else SPREADING
    if not (sign := _best_sign(body, frame, others, frames)):
        return
    (point, cost), trial = sign, copy(body)  # the copy shares the models
    trial.look(frame, point)
    trial.choose(cover(trial, others, (frame.shape[1], frame.shape[0])))
    is_better = is_lost and trial.confidence - cost > max(body.match + BETTER, FOUND)
    is_own_kit = trial.scores.colours - cost > colours + BETTER_KIT and trial.confidence > DOUBTFUL
    is_free = is_sharing and trial.cover < IN_SIGHT and trial.match - cost > DOUBTFUL
    if is_better or is_own_kit or is_free:
        vars(body).update(vars(trial))
        body.motion.jump(point, frames + UNNOTICED)
        body.outline.offset[:] = 0
    else:
        body.template.match(body.crop)  # it learns from what it saw last


def _best_sign(
    body: Body, frame: np.ndarray, others: Sequence[Body], frames: int
) -> tuple[np.ndarray, float] | None:
    """Where else the kit shows best, and the cost of having moved that far in so many frames."""
    centre, stature = body.motion.centre, body.motion.stature
    scores = (
        body.kit.match(PlayerCrop(frame, centre, stature * SHRINK, SIZE), *REACH, SHRINK) / body.usual_kit
    )
    distance = np.add.outer((Y / SPREAD[1]) ** 2, (X / SPREAD[0]) ** 2)
    cost = DISTANCE_WEIGHT * distance / (1 + frames / SPREADING) ** 2
    scores = scores - cost - CLAIM_WEIGHT * claims(others, centre, stature, X, Y)
    row, col = divmod(int(scores.argmax()), len(X))
    point = centre + np.array([X[col], Y[row]]) * stature
    if scores[row, col] < FOUND or within(point, body, SAME_PLACE):
        return None
    return point, float(cost[row, col])
