"""Everyone's tracks through footage of any length, in memory that does not grow with it.

Each shot is linked in overlapping stretches. Only the middle of a stretch is reported: its past tells who
is who, and its future lets the last choices be as well founded as any.
"""

import itertools
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from touchline.core.boxes import Box
from touchline.core.errors import InputError
from touchline.players.linking import LONGEST_GAP
from touchline.players.observe import Observation
from touchline.players.people import Person, people_in
from touchline.players.settings import Settings
from touchline.players.stretch import Stretch
from touchline.players.teams import Teams

PAST, REPORTED, FUTURE = LONGEST_GAP, 30.0, 10.0  # s of a stretch
ACQUAINTANCE, LONGEST_WAIT = 300.0, 120.0  # s of people seen before teams are named, or s of footage at most


class Player(NamedTuple):
    box: Box
    confidence: float
    team: str
    may_have_changed: bool  # whether the link that leads to this row is in doubt


class _Window(NamedTuple):
    observations: list[Observation]
    reported: range  # of them; from 0 if it begins a shot


class _Part(NamedTuple):
    people: list[Person]
    reported: range
    firsts: np.ndarray  # the first detection of each frame, and the number of all


def follow_everyone(
    observations: Iterable[Observation], size: tuple[int, int], fps: float, settings: Settings | None = None
) -> Iterator[dict[int, Player]]:
    """Each frame's people by id. If the observations fail or are interrupted, those so far are reported first."""
    failures: list[BaseException] = []
    teams, ids = Teams(), _Identities(round(PAST * fps))
    windows = _windows(_until_failure(observations, failures), fps)
    for part in _parts(windows, teams, size, fps, settings or Settings()):
        frames: list[dict[int, Player]] = [{} for _ in part.reported]
        for identity, team, person in sorted(ids.assign(part, teams), key=lambda each: each[0]):
            shown = slice(*person.path.frames.searchsorted([part.reported.start, part.reported.stop]))
            for frame, box, confidence, doubt in zip(
                *(each[shown].tolist() for each in person.path), strict=True
            ):
                frames[frame - part.reported.start][identity] = Player(tuple(box), confidence, team, doubt)
        yield from frames
    if failures:
        raise failures[0]


def _until_failure(
    observations: Iterable[Observation], failures: list[BaseException]
) -> Iterator[Observation]:
    try:
        yield from observations
    except (InputError, OSError, KeyboardInterrupt) as error:
        failures.append(error)


def _windows(observations: Iterable[Observation], fps: float) -> Iterator[_Window]:
    past, reported, future = (max(round(seconds * fps), 1) for seconds in (PAST, REPORTED, FUTURE))
    held, start = list[Observation](), 0
    for observation in observations:
        if observation.is_cut and held:
            yield _Window(held, range(start, len(held)))
            held, start = [], 0
        elif len(held) == past + reported + future:
            yield _Window(held, range(start, past + reported))
            held, start = held[reported:], past
        held.append(observation)
    if held:
        yield _Window(held, range(start, len(held)))


def _parts(
    windows: Iterable[_Window], teams: Teams, size: tuple[int, int], fps: float, settings: Settings
) -> Iterator[_Part]:
    """The first are held back until the teams are known, since footage may open with a close-up."""
    waiting, has_pitch, footage, watched = [], False, 0.0, 0.0
    for observations, reported in windows:
        stretch = Stretch(observations, size, fps)
        has_pitch = has_pitch or np.isfinite(stretch.depths).sum() > len(stretch.depths) / 2
        people = people_in(stretch, len(observations), has_pitch, settings)
        seconds = [len(person.detections) / fps for person in people]
        teams.learn([person.kit for person in people], seconds)
        waiting.append(_Part(people, reported, np.cumsum([0, *(len(each.boxes) for each in observations)])))
        footage, watched = footage + len(reported) / fps, watched + sum(seconds)
        if watched >= ACQUAINTANCE or footage >= LONGEST_WAIT:
            yield from waiting
            waiting = []
    yield from waiting


class _Identities:
    """A person keeps the id under which their latest detection was reported."""

    def __init__(self, past: int) -> None:
        self._past, self._count = past, itertools.count(1)
        self._owners = np.empty(0, int)  # the id of each detection in the next part's past, or 0
        self._teams: dict[int, str] = {}

    def assign(self, part: _Part, teams: Teams) -> list[tuple[int, str, Person]]:
        """The id and team of each person who is not only in the part's future."""
        start, stop = part.reported.start, part.reported.stop
        owners = np.zeros(part.firsts[-1], int)
        if start:
            owners[: len(self._owners)] = self._owners
        people = [
            each for each in part.people if each.path.frames[0] < stop and not teams.is_bystander(each.kit)
        ]
        latest = [person.detections[owners[person.detections] > 0].max(initial=-1) for person in people]
        known, assigned = self._teams, []
        self._teams = {}
        for place in sorted(range(len(people)), key=lambda place: -latest[place]):
            person, team = people[place], teams.name(people[place].kit)
            identity = int(owners[latest[place]]) if latest[place] >= 0 else 0
            if known.pop(identity, None) != team:  # one id has one team
                if person.path.frames[-1] < start:
                    continue
                identity = next(self._count)
            self._teams[identity] = team
            assigned.append((identity, team, person))
        for identity, _, person in assigned:
            owners[person.detections] = identity
        self._owners = owners[part.firsts[max(stop - self._past, 0)] : part.firsts[stop]]
        return assigned
