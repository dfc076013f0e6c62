"""The tracker for players in match footage, alone or as a team."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from touchline.core.boxes import Box, as_box, intersect
from touchline.trackers.base import Ending, Group, Tracker
from touchline.trackers.soccer.scene import Scene
from touchline.trackers.soccer.settings import SoccerSettings

LEAST_VISIBLE = 0.1  # of the box; with less of it in the picture the player has left
EDGE_PATIENCE = 10  # frames for which a player may go unrecognised at the picture's edge


@dataclass
class Soccer(SoccerSettings, Tracker):
    """Follows an upright person. It ends when the player leaves the picture or the shot changes."""

    def start(self, frame: np.ndarray, box: Box) -> None:
        self.scene = self.find_scene(frame)
        self.body, self._fading = self.scene.add(frame, box), 0

    def find_scene(self, frame: np.ndarray) -> Scene:
        """A scene of its own. A group replaces this with the one that it shares."""
        return Scene(frame, self)

    def follow(self, frame: np.ndarray) -> Box:
        return self.report(self.scene.advance(frame))

    def report(self, is_same_shot: bool) -> Box:
        """The visible part of the box, once the scene has advanced."""
        body = self.body
        visible = as_box(intersect(body.box, (0, 0, *self.scene.size)))
        share = visible[2] * visible[3] / (body.box[2] * body.box[3])
        self._fading = self._fading + 1 if body.doubted and share < 1 - LEAST_VISIBLE else 0
        self.confidence = body.confidence
        if not is_same_shot:
            self.end(Ending.CUT)
        elif share < LEAST_VISIBLE or self._fading > EDGE_PATIENCE:
            self.end(Ending.LEFT)
        return visible

    @classmethod
    def group(cls, make: Callable[[], Any]) -> "Team":
        return Team(make)


class Team(Group):
    """Players who share the work on a frame, and know of each other."""

    independent = False

    def __init__(self, make: Callable[[], Any]) -> None:
        def member() -> Soccer:
            tracker: Soccer = make()
            tracker.find_scene = lambda frame: self._scene(frame, tracker)  # type: ignore[method-assign]
            return tracker

        super().__init__(member)

    def _active(self) -> list[Soccer]:
        return [tracker for tracker in self.trackers.values() if not tracker.ended]

    def _scene(self, frame: np.ndarray, newcomer: Soccer) -> Scene:
        active = self._active()
        if not active:
            return Scene(frame, newcomer)
        active[0].next_frame(frame)  # refuses a frame of another size
        return active[0].scene

    def update(self, frame: np.ndarray) -> dict[int, Box]:
        if active := self._active():
            scene = active[0].scene
            scene.players = [tracker.body for tracker in active]
            is_same_shot = scene.advance(active[0].next_frame(frame))
            for tracker in active:
                tracker.accept(tracker.report(is_same_shot))
        return {identity: tracker.box for identity, tracker in self.trackers.items()}
