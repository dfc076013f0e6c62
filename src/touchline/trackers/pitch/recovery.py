"""Finds a player who is not where expected, by the kit."""

from collections.abc import Sequence
from copy import copy

import numpy as np

from touchline.trackers.pitch.body import DOUBTFUL, Body
from touchline.trackers.pitch.neighbours import claims, cover, within
from touchline.trackers.pitch.view import HEIGHT, View

SHRINK = 2
SIZE, REACH = (96, 56), (44, 16)  # px of the coarse view, and the shifts tried in it
X, Y = (np.arange(-reach, reach + 1) * SHRINK / HEIGHT for reach in REACH)  # body heights
SPREAD, SPREADING = (0.25, 0.08), 8  # body heights, growing by as much again every so many frames
DISTANCE_WEIGHT, CLAIM_WEIGHT = 0.05, 0.5
WORTH_A_LOOK, FOUND, BETTER = 0.35, 0.35, 0.08  # evidence
OTHER_KIT, BETTER_KIT = 0.7, 0.15
SAME_PLACE = (0.15, 0.15)
UNNOTICED = 5  # frames for which a player strays before the match fails


def recover(body: Body, frame: np.ndarray, others: Sequence[Body]) -> None:
    """From a second frame in doubt, move the body to the best sign of its kit, if it matches better there."""
    is_in_doubt = (body.match < DOUBTFUL and body.doubted) or (
        body.scores[1] < OTHER_KIT and body.cover < 0.2
    )
    if not is_in_doubt or not (sign := _best_sign(body, frame, others)):
        return
    (point, cost), size = sign, (frame.shape[1], frame.shape[0])
    trial = copy(body)  # shares the models
    trial.look(frame, point)
    trial.choose(cover(trial, others, size))
    is_own_kit = trial.scores[1] - cost > body.scores[1] + BETTER_KIT and trial.confidence > DOUBTFUL
    if is_own_kit or (body.doubted and trial.confidence - cost > max(body.match + BETTER, FOUND)):
        vars(body).update(vars(trial))
        body.motion.jump(point, body.doubted + UNNOTICED)
        body.outline.offset[:] = 0
    else:
        body.template.match(body.view)  # it learns from what it last saw


def _best_sign(body: Body, frame: np.ndarray, others: Sequence[Body]) -> tuple[np.ndarray, float] | None:
    """Where the kit shows best nearby, and the cost of moving that far."""
    centre, stature = body.motion.centre, body.motion.stature
    scores = body.kit.match(View(frame, centre, stature * SHRINK, SIZE), *REACH, SHRINK) / body.usual_kit
    growth = 1 + (body.doubted + 1 if body.doubted else SPREADING) / SPREADING
    cost = DISTANCE_WEIGHT * np.add.outer((Y / SPREAD[1]) ** 2, (X / SPREAD[0]) ** 2) / growth**2
    scores = scores - cost - CLAIM_WEIGHT * claims(others, centre, stature, X, Y)
    row, col = divmod(int(scores.argmax()), len(X))
    point = centre + np.array([X[col], Y[row]]) * stature
    if scores[row, col] < WORTH_A_LOOK or within(point, body, SAME_PLACE):
        return None
    return point, float(cost[row, col])
