"""The people of a stretch: its tracks, less those of nobody and of those who are off the pitch."""

from typing import NamedTuple

import numpy as np

from touchline.players.linking import chains, link
from touchline.players.paths import Path, jitter, path_of
from touchline.players.settings import Settings
from touchline.players.stretch import Stretch
from touchline.players.teams import kit_of

ON_PITCH = -0.1  # the depth that a quarter of a track must reach
BRIEFEST = 0.5  # of a stretch that is too short to prove anybody


class Person(NamedTuple):
    detections: np.ndarray  # rows of the stretch
    path: Path
    kit: np.ndarray


def people_in(stretch: Stretch, length: int, needs_pitch: bool, settings: Settings) -> list[Person]:
    """Of a stretch of `length` frames. With `needs_pitch`, nobody is on a pitch that is not seen."""
    found, fps = stretch.found, stretch.fps
    if not len(found):
        return []
    parents, margins = link(found, stretch.colours, fps, settings)
    noise, people = jitter(stretch, parents), []
    depths = np.nan_to_num(stretch.depths, nan=-1 if needs_pitch else 1)
    evidence = (found["strength"] - settings.weak) / fps
    proof = min(settings.proof, BRIEFEST * (1 - settings.weak) * length / fps)
    for rows in chains(parents):
        rows = rows[_richest(evidence[rows])]
        if evidence[rows].sum() >= proof and np.quantile(depths[rows], 0.75) > ON_PITCH:
            kit = kit_of(stretch.colours[rows], found["clarity"][rows])
            people.append(Person(rows, path_of(stretch, rows, margins[rows], noise), kit))
    return [person for person in people if len(person.path.frames)]


def _richest(evidence: np.ndarray) -> slice:
    """From the first detection that is evidence of a person to the last."""
    places = np.flatnonzero(evidence > 0)
    return slice(places[0], places[-1] + 1) if len(places) else slice(0)
