"""The player-aware tracker: a whole-body and an upper-body tracker that correct each other."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np

from touchline.core.boxes import Box, as_box, iou
from touchline.trackers.base import Ending, Group, Tracker
from touchline.trackers.player_aware.body_part import BodyPart, Finding
from touchline.trackers.player_aware.distractors import colour_window
from touchline.trackers.player_aware.grid import FrameGrid, cut
from touchline.trackers.player_aware.settings import PlayerSettings
from touchline.trackers.player_aware.silhouette import Silhouette

WHOLE, UPPER = 0, 1
FILL = 0.7  # the most of the window's side that the target may take up
VELOCITY_RATE = 0.3
SCALE_LIMITS = 0.2, 5.0  # × the first size
DOUBTFUL = 0.3


def agreement(findings: Sequence[Finding], compare: str = "part") -> float:
    """IoU of the upper body's box with the same part of the whole body's box, or with all of it."""
    whole, upper = (finding.box for finding in findings)
    return float(iou((*whole[:3], upper[3]) if compare == "part" else whole, upper))


def more_reliable(findings: Sequence[Finding], jump: float, judge: str) -> int:
    """Which tracker to believe. In the sum, colour, peak and a step of at most `jump` px are each worth about 1."""
    if judge == "vote":
        whole, upper = findings
        votes = upper.similarity > whole.similarity, upper.peak > whole.peak, upper.moved < whole.moved
        return UPPER if sum(votes) >= 2 else WHOLE
    return int(np.argmax([each.similarity + each.peak + (each.moved <= jump) for each in findings]))


@dataclass
class PlayerAware(PlayerSettings, Tracker):
    """After an update, `findings` has each tracker's evidence and `leader` the one that corrected the other."""

    def start(self, frame: np.ndarray, box: Box) -> None:
        self.shares = [1.0, self.upper_share] if self.local_tracker else [1.0]
        self.corners = np.array([box[:2]] * len(self.shares))  # each part's top left
        self.first_size, self.scale = np.array(box[2:]), 1.0
        self.velocity, self.leaving = np.zeros(2), 0
        self.findings: list[Finding] = []
        self.leader: int | None = None
        boxes, bins = self._expected(), colour_window(frame, box)
        self.silhouette = Silhouette(bins, box)
        features = self._per_part(self.features(self.windows(frame)))
        self.parts = [BodyPart(bins, *each, self) for each in zip(features, boxes, strict=True)]

    def follow(self, frame: np.ndarray) -> Box:
        return self.locate(frame, self.features(self.windows(frame)))

    def windows(self, frame: np.ndarray) -> list[FrameGrid]:
        """The pixels that the backbone must see to find the player in this frame."""
        if self.colour_weight == 1:
            return []
        windows = []
        for share, box in zip(self.shares[: 1 if self.shared_pass else None], self._expected(), strict=False):
            w, h = self.first_size * (1, share)
            side = math.sqrt(w * h)
            zoom = min(min(max(side, self.min_side), self.max_side) / side, FILL * self.window / max(w, h))
            windows.append(cut(frame, box, zoom / self.scale, self.window, self.window))
        return windows

    def features(self, windows: Sequence[FrameGrid]) -> list[FrameGrid]:
        """The backbone's features of windows, which may be those of several players."""
        if not windows:
            return []
        from touchline.trackers.player_aware.backbone import load_backbone  # colour alone needs no torch

        backbone = load_backbone(self.backbone, self.window, self.stride, self.precision, self.device)
        return list(map(FrameGrid.holding, windows, backbone([window.values for window in windows])))

    def locate(self, frame: np.ndarray, features: Sequence[FrameGrid]) -> Box:
        """Finish a frame, given the features of its `windows`."""
        expected, side = self._expected(), self.scale * self.first_size.max()
        bins = colour_window(frame, expected[WHOLE])
        scales = [1, 1 - self.scale_step, 1 + self.scale_step], [1.0]
        self.findings = [
            part.find(bins, maps, box, self.reach * side, tried)
            for part, maps, box, tried in zip(
                self.parts, self._per_part(features), expected, scales, strict=False
            )
        ]
        stable = not self.local_tracker or agreement(self.findings, self.compare) > self.stable_iou
        self.leader = None if stable else more_reliable(self.findings, self.jump * side, self.judge)
        self._move(bins)
        box = self._size_box(bins)
        self._judge(self.findings[self.leader or WHOLE], frame)
        return box

    def _move(self, bins: FrameGrid) -> None:
        """Stable: each tracker keeps its box and learns. Unstable: both take the leader's position."""
        corners, truer = np.array([finding.box[:2] for finding in self.findings]), None
        if self.leader is None:
            for part, finding in zip(self.parts, self.findings, strict=True):
                part.learn(bins, finding)
            # The better of the two, or hidden legs would send the track to any team-mate in full view.
            truer = self.parts[WHOLE].truer_box(bins, max(finding.similarity for finding in self.findings))
        else:
            corners[:] = corners[self.leader]
        self.velocity += VELOCITY_RATE * (corners[WHOLE] - self.corners[WHOLE] - self.velocity)
        if truer:
            corners[:], self.velocity[:] = truer[:2], 0
        self.corners = corners

    def _judge(self, trusted: Finding, frame: np.ndarray) -> None:
        """Set the confidence, and end a track that stays doubtful at the edge of the picture."""
        self.confidence = math.sqrt(trusted.similarity) * min(trusted.peak, 1)
        x, y, w, h = trusted.box
        at_edge = min(x, y, frame.shape[1] - x - w, frame.shape[0] - y - h) < 0
        self.leaving = self.leaving + 1 if at_edge and self.confidence < DOUBTFUL else 0
        if 0 < self.leaving_frames <= self.leaving:
            self.end(Ending.LEFT)

    def _size_box(self, bins: FrameGrid) -> Box:
        """Follow the change of scale, and give the box to report."""
        whole, size = self.findings[WHOLE], self.scale * self.first_size
        corner = self.corners[WHOLE] + self.upper_weight * (self.corners[-1] - self.corners[WHOLE])
        box, growth = as_box([*corner, *size]), whole.scale**self.scale_rate
        if self.fit_box:
            box = self.silhouette.fit(bins, whole.likelihood, box, self.fit_rate)
            if not self.parts[WHOLE].colour.crowded:
                self.silhouette.learn(bins, box, self.colour_rate)
                # Height follows distance from the camera; width follows the stride.
                growth *= (box[3] / size[1]) ** self.fit_scale_rate
        if self.leader is None:
            scale = float(np.clip(self.scale * growth, *SCALE_LIMITS))
            self.corners -= (scale - self.scale) * self.first_size / 2
            self.scale = scale
        return box

    def _expected(self) -> list[Box]:
        w, h = self.scale * self.first_size
        corners = self.corners + self.momentum * self.velocity
        return [as_box((x, y, w, h * share)) for (x, y), share in zip(corners, self.shares, strict=True)]

    def _per_part(self, features: Sequence[FrameGrid]) -> list[FrameGrid | None]:
        return [features[part % len(features)] if features else None for part in range(len(self.shares))]

    @classmethod
    def group(cls, make: Callable[[], Any]) -> Group:
        return PlayerGroup(make)


class PlayerGroup(Group):
    """Sends the windows of all players in a frame through the backbone together."""

    def update(self, frame: np.ndarray) -> dict[int, Box]:
        if active := [tracker for tracker in self.trackers.values() if not tracker.ended]:
            frames = [tracker.next_frame(frame) for tracker in active]
            windows = list(map(PlayerAware.windows, active, frames))
            features = iter(active[0].features([window for own in windows for window in own]))
            for tracker, checked, own in zip(active, frames, windows, strict=True):
                tracker.accept(tracker.locate(checked, list(islice(features, len(own)))))
        return {identity: tracker.box for identity, tracker in self.trackers.items()}
