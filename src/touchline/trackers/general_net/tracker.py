"""A tracker for any object in which NanoTrack's network proposes boxes, and colour and motion choose."""

from dataclasses import dataclass

import numpy as np

from touchline.core.boxes import Box
from touchline.core.settings import require_range
from touchline.trackers.base import Ending, Tracker
from touchline.trackers.endings import CutWatch, overdue
from touchline.trackers.general_net.course import Course
from touchline.trackers.general_net.identity import Identity
from touchline.trackers.general_net.matcher import NEAR, WIDE, Matcher, Sighting
from touchline.trackers.parts.nanonet import NetworkSettings, chance, load_network
from touchline.trackers.parts.pose import Pose

# Evidence is the log odds that a sighting is the target, from its looks alone.
NETWORK_WEIGHT, MOST_ODDS = 0.45, 11.0  # The network is about twice as sure as it should be.
SURE, UNSEEN = 1.5, 0.0

SIZE_RATE = 0.37  # share of a change of size that the next crop follows
SHOWN_RATE = 0.8  # share of the rest that the reported box shows; it feeds nothing back, so it may be quicker
FORGETTING = 0.15  # × the colours' rate while only the network is sure, so a change is accepted in the end
TEMPLATE_EVERY = 5  # frames


@dataclass
class GeneralNet(NetworkSettings, Tracker):
    colour_weight: float = 2.5  # log odds against a sighting whose colours are e times as far off as usual
    calibration: float = 0.5  # share of the network's error on the first box that is taken off later ones
    learnt_share: float = 0.4  # of the template, beside the first frame's
    redetect: bool = True  # search further afield while the target is missing
    cuts: bool = True  # end when the footage changes to another shot
    patience: int = 60  # frames for which a target that has left the picture is waited for

    def __post_init__(self) -> None:
        super().__post_init__()
        require_range(self, 0, 10, "colour_weight")
        require_range(self, 0, 1, "calibration", "learnt_share")
        require_range(self, 1, np.inf, "patience")

    def start(self, frame: np.ndarray, box: Box) -> None:
        pose, self._size = Pose.of(box), (frame.shape[1], frame.shape[0])
        network = load_network(self.weights, self.threads)
        self.matcher = Matcher(network, frame, pose, self.calibration, self.learnt_share)
        self.identity, self.course = Identity(self.matcher.first.colours), Course(pose, *self._size)
        self.cut, self._frames = CutWatch(frame), 0

    def follow(self, frame: np.ndarray) -> Box:
        self._frames += 1
        sighting = self._search(frame)
        evidence, belief = self._evidence(sighting), float(chance(sighting.odds))
        self.confidence = trust = float(chance(evidence))
        pose = sighting.pose
        self.course.move(pose, SIZE_RATE * belief * (1 + trust) / 2, trust)
        if evidence >= SURE:
            self.course.confirm()
        else:
            self.course.miss(evidence < UNSEEN)
        self._end_if_gone(frame)
        self.identity.learn(
            sighting.colours, max(0.0 if self.course.probation else trust, FORGETTING * belief)
        )
        if evidence >= SURE and not self.course.probation and self._frames % TEMPLATE_EVERY == 0:
            self.matcher.learn(frame, self.course.pose)
        if evidence < UNSEEN and self.course.is_at_edge:
            return self.box  # The search goes on, but the box waits where it left.
        return self.course.towards(pose, SHOWN_RATE * trust).box_within(*self._size)

    def _end_if_gone(self, frame: np.ndarray) -> None:
        if self.cuts and self.cut.confirms(frame, self.course.waited > 0):
            self.end(Ending.CUT)
        elif reason := overdue(self.course.waited, self.course.is_at_edge, self.patience):
            self.end(reason)

    def _search(self, frame: np.ndarray) -> Sighting:
        """The best sighting where the target is expected, unless that is doubtful and a wide search is sure."""
        expected = self.course.expected()

        def merit(sighting: Sighting) -> float:
            return self._evidence(sighting) - self.course.cost(sighting.pose, expected)

        near = max(self.matcher.look(frame, expected, NEAR), key=merit)
        is_doubtful = self._evidence(near) < SURE or self.course.probation
        if self.redetect and is_doubtful and (place := self.course.wide_search()):
            far = max(self.matcher.look(frame, place, WIDE), key=merit)
            if self._evidence(far) >= SURE and merit(far) > merit(near):
                self.course.jump(far.pose)
                return far
        return near

    def _evidence(self, sighting: Sighting) -> float:
        surprise = self.identity.surprise(sighting.colours)
        return NETWORK_WEIGHT * min(sighting.odds, MOST_ODDS) - self.colour_weight * surprise
