"""The people of a stretch: its tracks, less those of nobody and of those who are off the pitch."""

from typing import NamedTuple

import numpy as np

from touchline.core.boxes import centres
from touchline.players.linking import chains, link
from touchline.players.paths import Path, jitter, path_of
from touchline.players.settings import Settings
from touchline.players.stretch import CUT_OFF, Stretch
from touchline.players.teams import Kit, kit_of

BRIEFEST = 0.5  # of a stretch that is too short to prove anybody
MOSTLY = 0.75  # of a track
ON_PITCH = -0.1  # the least depth
FAR_FRINGE, NEAR_FRINGE = (
    0.3,
    0.8,
)  # depths; the slant squeezes the far side, where a keeper's is not much more
NEAR_SIDE = 0.7  # of the way down the picture
FIXED, CARRIED = 0.06, 0.7  # heights by which a caption moves on screen, and at least against the scene


class Person(NamedTuple):
    detections: np.ndarray  # rows of the stretch
    path: Path
    kit: Kit


def people_in(stretch: Stretch, length: int, needs_pitch: bool, settings: Settings) -> list[Person]:
    """Of a stretch of `length` frames. With `needs_pitch`, nobody is on a pitch that is not seen."""
    found, fps = stretch.found, stretch.fps
    if not len(found):
        return []
    parents, margins = link(found, stretch.colours, fps, settings)
    noise, people = jitter(stretch, parents), []
    is_off = np.nan_to_num(stretch.depths, nan=-1 if needs_pitch else 1) <= ON_PITCH
    on_fringe = _on_fringe(stretch)
    evidence = (found["strength"] - settings.weak) / fps
    proof = min(settings.proof, BRIEFEST * (1 - settings.weak) * length / fps)
    for rows in chains(parents):
        rows = rows[_evident(evidence[rows])]
        if evidence[rows].sum() < proof or is_off[rows].mean() > MOSTLY:
            continue
        if not _is_caption(stretch, rows) and len(
            (path := path_of(stretch, rows, margins[rows], noise)).frames
        ):
            kit = kit_of(stretch.colours[rows], found["clarity"][rows], on_fringe[rows].mean() > MOSTLY)
            people.append(Person(rows, path, kit))
    return people


def _evident(evidence: np.ndarray) -> slice:
    """From the first detection that is evidence of a person to the last."""
    places = np.flatnonzero(evidence > 0)
    return slice(places[0], places[-1] + 1) if len(places) else slice(0)


def _on_fringe(stretch: Stretch) -> np.ndarray:
    """At the edge of the grass, or with feet below the picture, as those at the near touchline often are."""
    height, (_, top, _, tall) = stretch.size[1], stretch.boxes.T
    fringe = np.where(top + tall > NEAR_SIDE * height, NEAR_FRINGE, FAR_FRINGE)
    return (stretch.depths < fringe) | (np.isfinite(stretch.depths) & (top + (1 + CUT_OFF) * tall > height))


def _is_caption(stretch: Stretch, rows: np.ndarray) -> bool:
    """A logo stays where it is while the camera moves, as no player whom it follows does."""

    def travel(places: np.ndarray, heights: np.ndarray) -> float:
        return float(np.hypot(*np.subtract(*np.percentile(places, (75, 25), axis=0))) / np.median(heights))

    boxes, steady = stretch.boxes[rows], stretch.steady[rows]
    return travel(centres(boxes), boxes[:, 3]) < FIXED and travel(steady[:, :2], steady[:, 3]) > CARRIED
