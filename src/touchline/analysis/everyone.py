"""From footage alone, or with somebody's detections, to everyone's tracks and teams."""

import itertools
import time
from collections.abc import Generator, Iterable, Sequence
from contextlib import closing
from pathlib import Path

import numpy as np

from touchline.analysis.detections import read_detections
from touchline.analysis.filming import EVERY_CORE
from touchline.analysis.follow import Sighting, Step
from touchline.analysis.job import check_starts, frame_range
from touchline.analysis.outputs import Outputs, say
from touchline.analysis.own_columns import Cells
from touchline.analysis.renaming import Renaming
from touchline.analysis.starts import Start, read_starts
from touchline.footage.frames import Frames, open_frames
from touchline.players.match import Player, follow_everyone
from touchline.players.observe import detected, observe

COLUMNS = ("time", "team")
NO_IMAGE = np.empty((0, 0, 3), np.uint8)


def track_everyone(
    source: Path,
    outputs: Outputs,
    *,
    detections: Path | None = None,
    corrections: Path | None = None,
    start: float = 0.0,
    end: float | None = None,
    end_at_cuts: bool = True,
) -> None:
    """Do what `touchline track --all` does, or `--detections`. `corrections` is the file of `--boxes`."""
    outputs.check([source, *filter(None, (detections, corrections))])
    frames = open_frames(source, threads=EVERY_CORE)
    first, stop = frame_range(frames, start, end, source)
    rows, notes = list[Start](), list[str]()
    if corrections:
        rows, notes, _ = read_starts(corrections, first, stop, frames)
        check_starts(rows, frames, source, corrections)
    given = read_detections(detections, frames, first, stop) if detections else None
    notes += given.notes if given else []
    own = [heading for row in rows for heading in _headed(row.cells) if heading not in COLUMNS]
    columns = [*(COLUMNS if outputs.table_format == "csv" else ()), *dict.fromkeys(own)]

    began = time.perf_counter()
    with (
        closing(observe(frames.read(first, stop), given or detected, first, end_at_cuts)) as observations,
        outputs.progress(frames, first, stop, observations) as counted,
        closing(
            _steps(follow_everyone(counted, frames.size, frames.fps), frames, first, rows, outputs)
        ) as steps,
    ):
        outputs.write(steps, frames, stop, columns=columns, notes=notes, working_since=began)


def _steps(
    found: Iterable[dict[int, Player]], frames: Frames, first: int, rows: Sequence[Start], outputs: Outputs
) -> Generator[Step, None, None]:
    """Tracks lag far behind the frames that they were found in, so an overlay decodes those again."""
    images = frames.read(first) if outputs.video else itertools.repeat(NO_IMAGE)
    renaming, own, is_empty = Renaming(rows, say), dict[int, Cells](), True
    for index, (players, image) in enumerate(zip(found, images, strict=False), first):
        players, used = renaming.apply(index, players) if rows else (players, [])
        own |= {row.id: _headed(row.cells) for row in used}
        when = f"{frames.time_of(index):.3f}"
        cells = {key: {"time": when, "team": each.team, **own.get(key, {})} for key, each in players.items()}
        for key, each in cells.items():
            each["team"] = each["team"] or players[key].team
        tracks = {key: Sighting(each.box, each.confidence) for key, each in players.items()}
        unsure = tuple(key for key, each in players.items() if each.may_have_changed)
        is_empty = is_empty and not players
        yield Step(index, image, tracks, {}, tuple(row.id for row in used), cells, unsure)
    if is_empty:
        say("nobody was found on a pitch for long enough to make a track")


def _headed(cells: Cells) -> dict[str, str]:
    """A user's column of teams, in any case, takes the place of ours."""
    return {"team" if heading.lower() == "team" else heading: text for heading, text in cells.items()}
