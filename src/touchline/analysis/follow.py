"""Run a group of trackers through footage, beginning and ending tracks on the way."""

from collections import defaultdict
from collections.abc import Generator, Iterable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from touchline.analysis.failures import reported_as
from touchline.analysis.own_columns import Cells
from touchline.analysis.starts import Start
from touchline.core.boxes import Box
from touchline.core.errors import InputError
from touchline.footage.frames import Frames
from touchline.footage.prefetch import prefetch
from touchline.footage.shots import CutDetector
from touchline.trackers.base import Ending, Group


class Sighting(NamedTuple):
    box: Box
    confidence: float


@dataclass(frozen=True)
class Step:
    """One frame (counted from 0): the live tracks, and the reason for each that ended at it, by id."""

    frame: int
    image: np.ndarray
    tracks: dict[int, Sighting]
    ended: dict[int, str]
    anchored: tuple[int, ...] = ()  # ids whose box here was given, not found
    cells: Mapping[int, Cells] = field(default_factory=dict)  # each id's text for further columns
    unsure: tuple[int, ...] = ()  # ids that may be on another target from here on


def follow(
    frames: Frames,
    starts: Sequence[Start],
    group: Group,
    *,
    first: int = 0,
    stop: int | None = None,
    end_at_cuts: bool = True,
) -> Generator[Step, None, None]:
    """A step for each frame from `first`, until `stop` or until no track is live or still to begin.

    A later start of an id resumes its track if that has ended, and otherwise corrects it: its tracker
    begins afresh from that box.
    """
    waiting = defaultdict(list)
    for start in starts:
        waiting[start.frame].append(start)
    ids: dict[int, int] = {}  # the group's id -> the user's
    cells: dict[int, Cells] = {}

    with closing(prefetch(_with_cuts(frames.read(first, stop), end_at_cuts))) as decoded:
        for index, (image, is_cut) in enumerate(decoded, start=first):
            with reported_as(f"the tracker failed at frame {index + 1}"):
                if ids and not is_cut:
                    group.update(image)
                ended, given = {}, {start.id: start for start in waiting.pop(index, [])}
                for key in list(ids):
                    tracker = group.trackers[key]
                    if is_cut or tracker.ended:
                        ended[ids.pop(key)] = (Ending.CUT if is_cut else tracker.ending).value
                        group.remove(key)
                    elif ids[key] in given:
                        del ids[key]
                        group.remove(key)
                for start in given.values():
                    ids[group.add(image, start.box)] = start.id
                    cells = cells | {start.id: start.cells}
                tracks = {
                    identity: Sighting(group.trackers[key].box, float(group.trackers[key].confidence))
                    for key, identity in ids.items()
                }
            yield Step(index, image, dict(sorted(tracks.items())), ended, tuple(given), cells)
            if not ids and not waiting:
                return
    if waiting:
        raise InputError(f"a box is given for frame {min(waiting) + 1}, which is outside the frames read")


def _with_cuts(images: Iterable[np.ndarray], detect: bool) -> Iterable[tuple[np.ndarray, bool]]:
    detector = CutDetector()
    return ((image, detect and detector.update(image)) for image in images)
