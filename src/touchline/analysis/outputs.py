"""Everything that a run writes and says, from steps of any origin."""

import itertools
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from tqdm import tqdm

from touchline.analysis.clock import format_time
from touchline.analysis.cvat import cvat_archive
from touchline.analysis.filming import VIDEO_SUFFIXES, check_output, check_video_name, overlay_video
from touchline.analysis.follow import Step
from touchline.analysis.overlay import Overlay
from touchline.analysis.review import Review
from touchline.analysis.table import track_table
from touchline.core.errors import InputError, unknown
from touchline.core.track_rows import FORMATS
from touchline.footage.frames import Frames
from touchline.footage.images import IMAGE_SUFFIXES


@dataclass(frozen=True)
class Outputs:
    table: Path
    table_format: str = "csv"
    video: Path | None = None
    doubts: Path | None = None
    cvat: Path | None = None
    quiet: bool = False

    @property
    def paths(self) -> list[Path]:
        return [path for path in (self.table, self.video, self.doubts, self.cvat) if path]

    def check(self, inputs: list[Path]) -> None:
        if self.table_format not in FORMATS:
            raise unknown("format", self.table_format, FORMATS)
        for option, path in (("--out", self.table), ("--doubts", self.doubts)):
            if path and path.suffix.lower() in {*VIDEO_SUFFIXES, *IMAGE_SUFFIXES, ".zip"}:
                raise InputError(
                    f"{path}: {option} takes a table such as boxes.csv; --video takes the overlay, and --cvat a zip"
                )
        if self.video:
            check_video_name(self.video)
        if self.cvat and self.cvat.suffix.lower() != ".zip":
            raise InputError(f"{self.cvat}: the name of a file for CVAT must end in .zip")
        if self.doubts and self.doubts.resolve() == self.table.resolve():
            raise InputError(f"{self.doubts}: is given to both --out and --doubts")
        for path in self.paths:
            check_output(path, inputs)

    def progress(self, frames: Frames, first: int, stop: int | None, items: Iterable) -> tqdm:
        """The items, one for each frame, under a progress bar."""
        total = max((stop or round((frames.duration or 0) * frames.fps)) - first, 0)
        return tqdm(items, total=total, unit=" frames", leave=False, disable=self.quiet or None)

    def write(
        self,
        steps: Iterator[Step],
        frames: Frames,
        stop: int | None,
        *,
        columns: Sequence[str] = (),
        notes: Sequence[str] = (),
        working_since: float | None = None,
    ) -> None:
        """Take a step for each frame in turn, up to `stop`. Only the overlay looks at their images.

        `columns` are the headings of the steps' cells, which follow the usual seven. A source of steps that
        works far ahead of them shows its own `progress`, and says since when by `time.perf_counter`.
        """
        opening = next(steps)  # what can fail at once does, before any file
        first, review = opening.frame, Review(frames, self.doubts)
        with ExitStack() as stack:
            writers: list[Callable[[Step], None]] = []
            if self.cvat:
                writers.append(stack.enter_context(cvat_archive(self.cvat, say)))
            if self.video:
                film = stack.enter_context(overlay_video(self.video, frames.fps, frames.size, say))
                overlay = Overlay(frames.fps)
                writers.append(lambda step: film(overlay.draw(step)))
            writers.append(stack.enter_context(review.watching(say)))
            writers.append(stack.enter_context(track_table(self.table, self.table_format, columns, say)))
            for note in notes:
                say(note)
            every: Iterable[Step] = itertools.chain([opening], steps)
            if working_since is None:
                every = stack.enter_context(self.progress(frames, first, stop, every))
            began = working_since or time.perf_counter()
            for step in every:
                for write in reversed(writers):  # the table first, since it matters most
                    write(step)
                _report_endings(step, frames)
        if not self.quiet:
            rate = (step.frame + 1 - first) / (time.perf_counter() - began)
            written = ", ".join(map(str, self.paths))
            for line in review.summary():
                say(line)
            say(f"wrote {written}: frames {first + 1} to {step.frame + 1}, at {rate:.0f} frames/s")


def say(message: str) -> None:
    tqdm.write(message, file=sys.stderr)


def _report_endings(step: Step, frames: Frames) -> None:
    for reason in dict.fromkeys(step.ended.values()):
        ids = [str(identity) for identity, why in step.ended.items() if why == reason]
        subject = f"track{'s' * (len(ids) > 1)} {', '.join(ids)}"
        say(
            f"{subject} ended at frame {step.frame + 1} ({format_time(frames.time_of(step.frame))}): {reason}"
        )
