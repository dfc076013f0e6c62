"""What the network sees about a place: a few boxes that may be the target."""

import math
from typing import NamedTuple

import cv2
import numpy as np

from touchline.trackers.general_net.identity import signature
from touchline.trackers.parts import nanonet
from touchline.trackers.parts.colour import colour_bins
from touchline.trackers.parts.jit import kernel
from touchline.trackers.parts.pose import Pose

NEAR, WIDE = 12, 16  # places along a side of a search, whose cost goes with their square
SQUARING = 0.4  # share of the target's log aspect that the crops undo, so that a thin one spans more places
SHRINK = 0.98  # The network's boxes are a little large, and each one widens the next crop.
TRIAL_SHIFTS = (-0.06, 0.06)  # × the sides; the first frame is searched off centre, as later ones will be
MOST_BIAS = 0.25  # × the sides
TEMPLATE_RATE = 0.2

MOST_SIGHTINGS = 4
LEAST_CHANCE = 0.1  # of any sighting but the first
SAME_OBJECT, SAME_BOX = 0.3, 0.6  # IoU
CENTRALITY = 6.0  # crop px; a place further than this from its box's centre draws the box too large


class Sighting(NamedTuple):
    pose: Pose
    odds: float  # the network's log odds
    colours: np.ndarray  # its signature


class Matcher:
    """The network with one target's template. `first` is how it sees the target in the first frame."""

    def __init__(
        self, network: nanonet.Network, frame: np.ndarray, pose: Pose, calibration: float, learnt_share: float
    ) -> None:
        """`calibration` is the share of the network's error in this frame that is taken off every later box."""
        self.network, self._padding, self._learnt_share = network, cv2.mean(frame), learnt_share
        self._template = self._original = self._learnt = self._embed(frame, pose)
        self._bias = np.zeros(4)
        trials = [self._nearest(frame, pose, pose.shifted(shift, shift)).pose for shift in TRIAL_SHIFTS]
        seen = Pose(*np.mean(trials, axis=0))
        errors = *seen.offset_of(pose), math.log(pose.w / seen.w), math.log(pose.h / seen.h)
        self._bias = calibration * np.clip(errors, -MOST_BIAS, MOST_BIAS)
        self.first = self._nearest(frame, pose, pose)

    def look(self, frame: np.ndarray, pose: Pose, cells: int) -> list[Sighting]:
        """At least one sighting about a pose, at its scale."""
        (across, down), side = _steps(pose), nanonet.search_side(cells)
        patch = nanonet.crop(frame, pose[:2], (across, down), side, self._padding)
        odds, boxes = self.network.match(self._template, patch)
        bins = colour_bins(cv2.resize(patch, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_NEAREST))
        sightings = []
        for x, y, w, h, best_odds in _peaks(
            odds, nanonet.chance(odds), boxes, nanonet.places(cells)
        ).tolist():
            w, h = w * SHRINK * math.exp(self._bias[2]), h * SHRINK * math.exp(self._bias[3])
            x, y = x + self._bias[0] * w, y + self._bias[1] * h
            colours = signature(bins, (x + side / 2) / 2, (y + side / 2) / 2, w / 2, h / 2)
            found = Pose(pose.x + x * across, pose.y + y * down, w * across, h * down)
            sightings.append(Sighting(found, best_odds, colours))
        return sightings

    def learn(self, frame: np.ndarray, pose: Pose) -> None:
        """The first frame keeps its share of the template, so that drift cannot take it over."""
        if self._learnt_share:
            self._learnt = self._learnt + TEMPLATE_RATE * (self._embed(frame, pose) - self._learnt)
            self._template = self._original + self._learnt_share * (self._learnt - self._original)

    def _nearest(self, frame: np.ndarray, pose: Pose, about: Pose) -> Sighting:
        return min(self.look(frame, about, NEAR), key=lambda each: math.dist(each.pose[:2], pose[:2]))

    def _embed(self, frame: np.ndarray, pose: Pose) -> np.ndarray:
        return self.network.embed(
            nanonet.crop(frame, pose[:2], _steps(pose), nanonet.TEMPLATE, self._padding)
        )


def _steps(pose: Pose) -> tuple[float, float]:
    """Frame px to a crop px, across and down."""
    stretch = (pose.w / pose.h) ** (SQUARING / 2)
    step = nanonet.context_side(pose.w / stretch, pose.h * stretch) / nanonet.TEMPLATE
    return step * stretch, step / stretch


@kernel
def _peaks(odds: np.ndarray, chances: np.ndarray, boxes: np.ndarray, places: np.ndarray) -> np.ndarray:
    """A row for each distinct object: the mean x, y, w and h of the places that agree on it, and their best odds."""
    x, y, w, h = boxes[0], boxes[1], boxes[2], boxes[3]
    central = np.exp(-((x - places[0]) ** 2 + (y - places[1]) ** 2) / (2 * CENTRALITY**2)) + 1e-9
    peaks, open_chances = np.empty((MOST_SIGHTINGS, 5)), chances + 1e-6
    votes = open_chances * central
    for count in range(MOST_SIGHTINGS):
        best = (open_chances * (1 + central)).argmax()
        if count and open_chances[best] < LEAST_CHANCE:
            return peaks[:count]
        shared = _common(x, w, best) * _common(y, h, best)
        overlap = shared / (w * h + w[best] * h[best] - shared)
        agree = overlap > SAME_BOX
        peaks[count, :4] = (boxes * (votes * agree)).sum(axis=1) / votes[agree].sum()
        peaks[count, 4] = odds[agree].max()
        open_chances[overlap > SAME_OBJECT] = 0
    return peaks


@kernel
def _common(centres: np.ndarray, lengths: np.ndarray, one: int) -> np.ndarray:
    """The length that each interval shares with one of them."""
    reach = (lengths + lengths[one]) / 2 - np.abs(centres - centres[one])
    return np.maximum(np.minimum(reach, np.minimum(lengths, lengths[one])), 0)
