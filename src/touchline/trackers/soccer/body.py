"""One person being followed: `look` weighs the evidence, `choose` picks a place, and `settle` learns there."""

import math
from typing import NamedTuple

import numpy as np

from touchline.core.boxes import Box, around
from touchline.trackers.parts.jit import kernel
from touchline.trackers.soccer.crop import ACROSS, DOWN, HEIGHT, PlayerCrop, ramp
from touchline.trackers.soccer.ground import Ground
from touchline.trackers.soccer.kit import Kit
from touchline.trackers.soccer.motion import Motion
from touchline.trackers.soccer.outline import Outline, alone
from touchline.trackers.soccer.settings import SoccerSettings
from touchline.trackers.soccer.template import Template

WIDEST = 1.2  # width over height; a wider first box is taken as a taller person
STATURES = (2.0, 4.0)  # the least in px, and the most in frames
BEYOND = 16  # px further to each side than the search, in which the kit is matched to notice look-alikes
# Evidence is 1 for a match as good as this player's usual one.
DOUBTFUL, CERTAIN = 0.6, 0.9
HIDDEN = 0.6  # what a place is worth where the player could not be seen anyway
COVERED = 0.5  # the cover from which a player counts as hidden
FIRST_MATCH = 0.7  # the usual response against the first, which has seen almost the same picture
USUAL_RATE, LEAST_USUAL = 0.03, 0.01
KIT_LEEWAY, VETO = 0.2, 0.4  # a shape that fits better than the colours by more than this counts for little
NEW_LIGHT = 0.6  # the most trust in new colours; low enough that recovery still looks for the old ones
OWN_KIT = (0.35, 0.55)  # the kit scores between which a lone body comes to be recognised
IN_COMPANY = 0.3  # the pace at which a kit is learned while other people's colours may get into it
SETTLING = 10  # frames at the start in which it is learned at full pace anyway
SOFTNESS, PEAK_REACH = 0.05, 6  # of the mean about the best place: in evidence, and in px


class Scores(NamedTuple):
    shape: float
    colours: float


class Body:
    def __init__(self, frame: np.ndarray, box: Box, settings: SoccerSettings) -> None:
        x, y, w, h = self.box = box
        stature, still = max(h, w / WIDEST, STATURES[0]), np.zeros(2)
        self.settings, self.place = settings, np.array([x + w / 2, y + h / 2])
        self.motion = Motion(self.place, stature, settings.motion)
        self.crop = crop = PlayerCrop(frame, self.place, stature)
        self.template, self.kit, self.outline = Template(crop), Kit(crop), Outline(w / crop.step)
        self.ground = Ground(crop, self.outline.box(still), settings.background)
        self.match, self.cover = 1.0, 0.0  # the evidence at `place`, and how far another body hides it
        self.age = self.doubted = self.covered = 0  # frames since the start, a good match, and a clear view
        self.usual_shape, self.usual_kit = 0.0, max(float(self.kit.match(crop, 0, 0)[0, 0]), LEAST_USUAL)

    def look(self, frame: np.ndarray, centre: np.ndarray) -> None:
        self.crop = PlayerCrop(frame, centre, self.motion.stature)
        shape = self.template.match(self.crop)
        self.usual_shape = self.usual_shape or max(FIRST_MATCH * float(shape.max()), LEAST_USUAL)
        self.shape = shape / self.usual_shape
        self.colours = self.kit.match(self.crop, int(ACROSS[-1]) + BEYOND, int(DOWN[-1])) / self.usual_kit
        self.evidence = self.shape
        if self.settings.kit:
            colours = self.colours[:, BEYOND:-BEYOND]
            mismatch = np.maximum(self.shape - colours - KIT_LEEWAY, 0)
            self.evidence = (self.shape + colours) / 2 - VETO * mismatch

    def choose(self, cover: np.ndarray) -> None:
        """`cover` is 1 at the shifts where something else would hide the player."""
        row, col, dx, dy = _best(self.evidence + cover * (HIDDEN - self.evidence) + self.motion.prior())
        self.place = self.crop.point(np.array([ACROSS[col] + dx, DOWN[row] + dy]))
        self.match, self.cover = float(self.evidence[row, col]), float(cover[row, col])
        self.scores = Scores(float(self.shape[row, col]), float(self.colours[row, col + BEYOND]))

    @property
    def confidence(self) -> float:
        return self.match * (1 - self.cover / 2)

    def settle(self, camera: np.ndarray, frame_size: tuple[int, int]) -> None:
        crop, motion, (shape, colours) = self.crop, self.motion, self.scores
        masks = self.ground.separate(crop, camera)
        lone, is_shaped = alone(masks, crop.shift(self.place)), ramp(shape, DOUBTFUL, CERTAIN)
        # A lone body is the player in a new pose if the colours fit, or in new light if the shape does.
        known = lone * max(ramp(colours, *OWN_KIT), NEW_LIGHT * is_shaped)
        trust = max(ramp(self.match, DOUBTFUL, CERTAIN), known) * (1 - self.cover)
        self.match = max(self.match, known * CERTAIN)
        self.age, self.doubted = self.age + 1, self.doubted + 1 if self.match < DOUBTFUL else 0
        self.covered = self.covered + 1 if self.cover > COVERED else 0
        motion.correct(self.place, trust, 1 - lone)
        shift = crop.shift(motion.centre + trust * (self.place - motion.centre))
        if self.settings.silhouette:
            growth = self.outline.fit(masks, shift, motion.velocity[0] * HEIGHT, trust)
            is_whole = motion.stature / 2 < motion.centre[1] < frame_size[1] - motion.stature / 2
            motion.stature *= growth if is_whole else 1
        motion.stature = min(max(motion.stature, STATURES[0]), STATURES[1] * max(frame_size))
        x, y = crop.point(shift + self.outline.offset).tolist()
        self.box = around(x, y, self.outline.width * crop.step, motion.stature)
        self.ground.learn(crop, self.outline.box(shift), trust)
        self._learn(shift + self.outline.recentre(), trust, max(lone, IN_COMPANY, 1 - self.age / SETTLING))

    def _learn(self, shift: np.ndarray, trust: float, purity: float) -> None:
        self.template.learn(shift, trust)
        self.kit.learn(self.crop, shift, trust * purity)
        (shape, colours), rate = self.scores, trust * max(USUAL_RATE, 1 / (self.age + 1))
        self.usual_shape = max(self.usual_shape * (1 + rate * (shape - 1)), LEAST_USUAL)
        self.usual_kit = max(self.usual_kit * (1 + rate * (colours - 1)), LEAST_USUAL)


@kernel
def _best(scores: np.ndarray) -> tuple[int, int, float, float]:
    """The best row and column, and the soft maximum's offset from there, across and down."""
    row, col = divmod(scores.argmax(), scores.shape[1])
    weights = across = down = 0.0
    for y in range(max(row - PEAK_REACH, 0), min(row + PEAK_REACH + 1, scores.shape[0])):
        for x in range(max(col - PEAK_REACH, 0), min(col + PEAK_REACH + 1, scores.shape[1])):
            weight = math.exp((scores[y, x] - scores[row, col]) / SOFTNESS)
            weights, across, down = weights + weight, across + weight * (x - col), down + weight * (y - row)
    return row, col, across / weights, down / weights
