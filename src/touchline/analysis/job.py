"""From footage and boxes to a table of tracks and an overlay video."""

import inspect
import itertools
import sys
import time
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any

import numpy as np
from tqdm import tqdm

from touchline.analysis.clock import format_time
from touchline.analysis.failures import reported_as
from touchline.analysis.filming import (
    EVERY_CORE,
    VIDEO_SUFFIXES,
    check_output,
    check_video_name,
    overlay_video,
)
from touchline.analysis.follow import Step, follow
from touchline.analysis.overlay import Overlay
from touchline.analysis.starts import Start, plan_starts
from touchline.analysis.table import format_rows, open_table
from touchline.core.boxes import Box
from touchline.core.errors import InputError, unknown
from touchline.core.limits import MAX_BOXES
from touchline.core.track_rows import FORMATS
from touchline.footage.frames import Frames, open_frames
from touchline.footage.images import IMAGE_SUFFIXES, TIME_TOLERANCE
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
    quiet: bool = False,
) -> None:
    """Do what `touchline track` does. Times are seconds from the first frame; messages go to stderr."""
    if table_format not in FORMATS:
        raise unknown("format", table_format, FORMATS)
    _check_outputs(out, video, [source, *([boxes_file] if boxes_file else [])])
    frames = open_frames(source, threads=EVERY_CORE)
    first, stop = frame_range(frames, start, end, source)
    starts, notes, _ = plan_starts(boxes_file, boxes, first, stop, frames)
    _check_starts(starts, frames, source, boxes_file)
    group = _group(tracker, dict(settings or {}), end_at_cuts)

    with ExitStack() as stack:
        steps = follow(frames, starts, group, first=first, stop=stop, end_at_cuts=end_at_cuts)
        opening = next(stack.enter_context(closing(steps)))  # what can fail at once does, before any file
        film = stack.enter_context(overlay_video(video, frames.fps, frames.size, _say)) if video else None
        overlay = Overlay(frames.fps)
        table = stack.enter_context(open_table(out, FORMATS[table_format].header, _say))
        for note in notes:
            _say(note)
        total = stop or round((frames.duration or 0) * frames.fps)
        progress = stack.enter_context(
            tqdm(total=max(total - first, 0), unit=" frames", leave=False, disable=quiet or None)
        )
        began = time.perf_counter()
        told: set[int] = set()
        for step in itertools.chain([opening], steps):
            table.write(format_rows(step, FORMATS[table_format]))
            if film:
                film(overlay.draw(step))
            _report_endings(step, frames)
            for identity in sorted(set(step.still_live) - told):
                _say(
                    f"track {identity} is still live at frame {step.frame + 1}, so its row there is not used"
                )
                told.add(identity)
            progress.update()
    if not quiet:
        rate = (step.frame + 1 - first) / (time.perf_counter() - began)
        written = f"{out} and {video}" if video else out
        _say(f"wrote {written}: frames {first + 1} to {step.frame + 1}, at {rate:.0f} frames/s")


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


def _check_outputs(out: Path, video: Path | None, inputs: list[Path]) -> None:
    if out.suffix.lower() in {*VIDEO_SUFFIXES, *IMAGE_SUFFIXES}:
        raise InputError(f"{out}: --out takes a table such as boxes.csv; --video takes the overlay")
    if video:
        check_video_name(video)
    for path in filter(None, (out, video)):
        check_output(path, inputs)


def _check_starts(starts: list[Start], frames: Frames, source: Path, boxes_file: Path | None) -> None:
    """Refuse now what would otherwise stop the run when a late track begins."""
    if not 0 < len(starts) <= MAX_BOXES:
        raise InputError(f"{len(starts)} boxes were given; from 1 to {MAX_BOXES} can be followed")
    blank = np.broadcast_to(0, frames.size[::-1])
    for start in starts:
        try:
            checked_box(start.box, blank)
        except InputError as error:
            raise InputError(f"{boxes_file or source}: {error}") from None
    if (last := max(start.frame for start in starts)) and last >= frames.count:
        raise InputError(f"{boxes_file}: has a box in frame {last + 1}, but {source} has {frames.count}")


def _report_endings(step: Step, frames: Frames) -> None:
    for reason in dict.fromkeys(step.ended.values()):
        ids = [str(identity) for identity, why in step.ended.items() if why == reason]
        subject = f"track{'s' * (len(ids) > 1)} {', '.join(ids)}"
        _say(
            f"{subject} ended at frame {step.frame + 1} ({format_time(frames.time_of(step.frame))}): {reason}"
        )


def _say(message: str) -> None:
    tqdm.write(message, file=sys.stderr)
