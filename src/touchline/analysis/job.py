"""From footage and boxes to a table of tracks and an overlay video."""

import inspect
from collections.abc import Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

import numpy as np

from touchline.analysis.clock import format_time
from touchline.analysis.failures import reported_as
from touchline.analysis.filming import EVERY_CORE
from touchline.analysis.follow import follow
from touchline.analysis.outputs import Outputs
from touchline.analysis.starts import Start, plan_starts
from touchline.core.boxes import Box
from touchline.core.errors import InputError
from touchline.core.limits import MAX_BOXES
from touchline.footage.frames import Frames, open_frames
from touchline.footage.images import TIME_TOLERANCE
from touchline.trackers.base import Group, checked_box
from touchline.trackers.registry import create_group, load


def track(
    source: Path,
    out: Path,
    *,
    boxes: Sequence[Box] = (),
    boxes_file: Path | None = None,
    start: float = 0.0,
    end: float | None = None,
    tracker: str = "general",
    settings: Mapping[str, Any] | None = None,
    end_at_cuts: bool = True,
    table_format: str = "csv",
    video: Path | None = None,
    doubts: Path | None = None,
    cvat: Path | None = None,
    quiet: bool = False,
) -> None:
    """Do what `touchline track` does. Times are seconds from the first frame; messages go to stderr."""
    outputs = Outputs(out, table_format, video, doubts, cvat, quiet)
    outputs.check([source, *([boxes_file] if boxes_file else [])])
    frames = open_frames(source, threads=EVERY_CORE)
    first, stop = frame_range(frames, start, end, source)
    starts, notes, _ = plan_starts(boxes_file, boxes, first, stop, frames)
    check_starts(starts, frames, source, boxes_file)
    group = _group(tracker, dict(settings or {}), end_at_cuts)
    columns = list(dict.fromkeys(heading for start in starts for heading in start.cells))
    with closing(follow(frames, starts, group, first=first, stop=stop, end_at_cuts=end_at_cuts)) as steps:
        outputs.write(steps, frames, stop, columns=columns, notes=notes)


def frame_range(frames: Frames, start: float, end: float | None, source: Path) -> tuple[int, int | None]:
    """The first frame on screen from `start` until just before `end`, and the one after the last."""
    if start < 0 or (end is not None and end <= start):
        raise InputError("the end must come after the start, and neither before 0")
    first = frames.index_at(start)
    if first and first == frames.count:
        length = format_time(frames.time_of(first - 1) + 1 / frames.fps)
        raise InputError(f"{source}: is {length} long, so it has no frame at {format_time(start)}")
    if end is None:
        return first, None
    return first, min(max(frames.index_at(end - 2 * TIME_TOLERANCE), first) + 1, frames.count)


def _group(tracker: str, settings: dict[str, Any], end_at_cuts: bool) -> Group:
    with reported_as(f"cannot create tracker {tracker!r}"):
        factory = load(tracker)
        if inspect.isclass(factory) and not (hasattr(factory, "init") and hasattr(factory, "update")):
            raise InputError(f"{tracker}: is not a tracker; it needs init(frame, box) and update(frame)")
        if not end_at_cuts:
            cuts = inspect.signature(factory).parameters.get("cuts")
            if cuts and cuts.default is True:
                settings.setdefault("cuts", False)
        return create_group(tracker, **settings)


def check_starts(starts: list[Start], frames: Frames, source: Path, boxes_file: Path | None) -> None:
    """Refuse now what would otherwise stop the run when a late track begins."""
    if not 0 < (targets := len({start.id for start in starts})) <= MAX_BOXES:
        raise InputError(f"{targets} boxes were given; from 1 to {MAX_BOXES} can be followed")
    blank = np.broadcast_to(0, frames.size[::-1])
    for start in starts:
        try:
            checked_box(start.box, blank)
        except InputError as error:
            raise InputError(f"{boxes_file or source}: {error}") from None
    if (last := max(start.frame for start in starts)) and last >= frames.count:
        raise InputError(f"{boxes_file}: has a box in frame {last + 1}, but {source} has {frames.count}")
