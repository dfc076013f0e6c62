"""One tracker of the player-aware pair: the colour and deep models on the whole or the upper body."""

import math
from dataclasses import dataclass

import numpy as np

from touchline.core.boxes import Box, around
from touchline.trackers.player_aware.distractors import ColourModel, mean_likelihood
from touchline.trackers.player_aware.grid import FrameGrid
from touchline.trackers.player_aware.settings import PlayerSettings
from touchline.trackers.player_aware.siamese import Siamese

STEPS = np.linspace(-1, 1, 41)  # candidate centres along each axis, × the reach
HANN = np.outer(np.hanning(len(STEPS)), np.hanning(len(STEPS))).astype(np.float32)
USUAL_RATE = 0.05  # how fast the usual peak and similarity follow those of stable frames
LIKE_USUAL = 0.7  # the share of the usual similarity that a box needs to be taken for the target


@dataclass(frozen=True)
class Finding:
    """Where one tracker puts its part in one frame, and on what evidence."""

    box: Box
    scale: float  # the change of size that fits best
    peak: float  # the fused response at the box, as a share of this tracker's usual peak
    similarity: float  # to the first frame's main colours
    moved: float  # px from where the part was expected
    likelihood: FrameGrid
    response: FrameGrid


class BodyPart:
    """`features` is None when the settings leave the deep model out."""

    def __init__(
        self, bins: FrameGrid, features: FrameGrid | None, box: Box, settings: PlayerSettings
    ) -> None:
        self.settings = settings
        self.colour = ColourModel(bins, box, settings)
        self.deep = None if features is None else Siamese(features, box, settings)
        self.usual_peak, self.usual_similarity = 0.0, 1.0

    def find(
        self, bins: FrameGrid, features: FrameGrid | None, expected: Box, reach: float, scales: list[float]
    ) -> Finding:
        """The best box within `reach` px of the expected one. `scales` starts with 1."""
        x, y, w, h = expected
        xs, ys = x + w / 2 + reach * STEPS, y + h / 2 + reach * STEPS
        weight, prior = self.settings.colour_weight, self.settings.hann_weight * HANN
        likelihood = self.colour.likelihood(bins, expected)
        # Rounding in the integral image can leave a mean just below zero.
        response, scale = np.maximum(mean_likelihood(likelihood, xs, ys, w, h), 0) ** weight, 1.0
        if self.deep and features:
            self.selected = self.deep.select(features)
            deep = self.deep.responses(self.selected, xs, ys, [(w * s, h * s) for s in scales])
            fused = response * np.maximum(deep, 0) ** (1 - weight)
            peaks = [layer.flat[np.argmax(both + prior)] for layer, both in zip(deep, fused, strict=True)]
            best = np.argmax(np.where(np.equal(scales, 1), 1, self.settings.scale_penalty) * peaks)
            response, scale = fused[best], scales[best]
        i, j = np.unravel_index(np.argmax(response + prior), response.shape)
        box, peak = around(float(xs[j]), float(ys[i]), w, h), float(response[i, j])
        self.usual_peak = self.usual_peak or peak
        step = xs[1] - xs[0]
        return Finding(
            box,
            scale,
            peak / self.usual_peak if peak else 0.0,
            self.colour.similarity(bins, box),
            reach * math.hypot(STEPS[i], STEPS[j]),
            likelihood,
            FrameGrid(response, xs[0] - step / 2, ys[0] - step / 2, 1 / step),
        )

    def learn(self, bins: FrameGrid, finding: Finding) -> None:
        """Learn from the frame of the last `find`."""
        self.usual_peak *= 1 + USUAL_RATE * (finding.peak - 1)
        self.usual_similarity += USUAL_RATE * (finding.similarity - self.usual_similarity)
        self.colour.learn(bins, finding.likelihood, finding.box)
        if self.deep and self.settings.template_rate:
            self.deep.learn(self.selected, finding.box)

    def truer_box(self, bins: FrameGrid, similarity: float) -> Box | None:
        """A distractor of the last `learn` whose similarity is far above the given one, if any."""
        if not self.settings.recovery_ratio:
            return None
        least = max(self.settings.recovery_ratio * similarity, LIKE_USUAL * self.usual_similarity)
        return next(
            (box for box in self.colour.distractors if self.colour.similarity(bins, box) > least), None
        )
