"""Everybody followed in one shot: the players asked for, and the look-alikes near them."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import cv2
import numpy as np

from touchline.core.boxes import Box
from touchline.footage.shots import CutDetector
from touchline.trackers.soccer import neighbours
from touchline.trackers.soccer.body import Body
from touchline.trackers.soccer.camera import STILL, Camera
from touchline.trackers.soccer.neighbours import Crowd
from touchline.trackers.soccer.recovery import recover
from touchline.trackers.soccer.settings import SoccerSettings

EXTRAS = 3  # look-alikes for each player
CLEAR_SIGHT = 0.7  # a player's match, below which its idea of a look-alike is not trusted
FAINT, PATIENCE = 0.5, 15  # a look-alike that matches less, or is hidden, for so many frames is dropped
DOUBLE = (0.12, 0.12)  # body heights; one that stays this close to a player is that player
BODIES_A_THREAD = 4  # fewer do not repay the handover


class Scene:
    def __init__(self, frame: np.ndarray, settings: SoccerSettings) -> None:
        self.settings, self.size = settings, (frame.shape[1], frame.shape[0])
        self.camera, self.cuts = Camera(frame), CutDetector()
        self.cuts.update(frame)
        self.players: list[Body] = []
        self.extras: dict[Body, int] = {}  # with the frames for which each has been faint

    def add(self, frame: np.ndarray, box: Box) -> Body:
        body = Body(frame, box, self.settings)
        self.players.append(body)
        for extra in [each for each in self.extras if neighbours.within(each.place, body, neighbours.APART)]:
            del self.extras[extra]
        return body

    def advance(self, frame: np.ndarray) -> bool:
        """Follow everybody into the next frame; False if it belongs to another shot."""
        if self.settings.cuts and self.cuts.update(frame):
            return False
        camera = self.camera.update(frame) if self.settings.camera else STILL
        bodies = [*self.players, *self.extras]

        def look(body: Body) -> None:
            body.motion.predict(camera)
            body.look(frame, body.motion.centre)

        _for_each(look, bodies)
        in_front = Crowd([])
        for body in neighbours.front_to_back(bodies):
            near = in_front.around(body.crop.centre, neighbours.COVER_REACH * body.motion.stature)
            body.choose(neighbours.cover(body, near, self.size))
            if self.settings.neighbours:
                in_front.put(body)
        if self.settings.recovery and self.settings.kit:
            players, extras = (
                Crowd(self.players if self.settings.neighbours else []),
                Crowd(list(self.extras)),
            )
            for body in self.players:
                recover(body, frame, players, extras)
                if self.settings.neighbours:
                    players.put(body)
        _for_each(lambda body: body.settle(camera, self.size), bodies)
        if self.settings.neighbours:
            self._renew_extras(frame)
        return True

    def _renew_extras(self, frame: np.ndarray) -> None:
        players = Crowd(self.players)
        for extra, faint in list(self.extras.items()):
            is_double = players.has_near(extra.place, DOUBLE)
            self.extras[extra] = faint + 1 if is_double or extra.match < FAINT or extra.covered else 0
            if self.extras[extra] > PATIENCE or not players.has_near(extra.place, neighbours.NEAR):
                del self.extras[extra]
        known = Crowd([*self.players, *self.extras])
        for body in self.players:
            has_room = len(self.extras) < EXTRAS * len(self.players)
            if (
                has_room
                and min(body.match, body.scores.colours) > CLEAR_SIGHT
                and (box := neighbours.look_alike(body, known, self.size))
            ):
                self.extras[extra := Body(frame, box, self.settings)] = 0
                known.put(extra)


def _for_each(work: Callable[[Body], None], bodies: Sequence[Body]) -> None:
    """On as many threads as OpenCV may use. Each call touches one body only, so the order cannot matter."""
    threads = max(min(cv2.getNumThreads(), len(bodies) // BODIES_A_THREAD), 1)

    def share(first: int) -> None:
        for body in bodies[first::threads]:
            work(body)

    helpers = [_pool(os.getpid()).submit(share, first) for first in range(1, threads)]
    share(0)
    for helper in helpers:
        helper.result()


@cache
def _pool(_process: int) -> ThreadPoolExecutor:
    """One for each process, since threads do not survive a fork."""
    return ThreadPoolExecutor(thread_name_prefix="soccer")
