"""Tell a user where to look: a few doubtful moments on the terminal, and all of them in a file."""

import re
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from touchline.analysis.clock import format_time
from touchline.analysis.doubts import Doubt, Doubts
from touchline.analysis.follow import Step
from touchline.analysis.table import open_table
from touchline.footage.frames import Frames

HEADER = "frame,time,id,other_id,kind,description\n"
ROW = re.compile(rb"\d+,\d+\.\d{3},\d+,\d*,\w+,track [\w .]+\n")
SHOWN = 8  # on the terminal


class Review:
    """A track's later doubts often follow from its first, so only first ones are shown."""

    def __init__(self, frames: Frames, path: Path | None) -> None:
        self._frames, self._path, self._doubts = frames, path, Doubts(frames.fps, frames.size)
        self._shown: list[Doubt] = []
        self._count = 0

    @contextmanager
    def watching(self, say: Callable[[str], None]) -> Iterator[Callable[[Step], None]]:
        """A function to call with each step."""

        def note(doubts: list[Doubt]) -> None:
            for doubt in doubts:
                self._count += 1
                if len(self._shown) < SHOWN and all(doubt.id != each.id for each in self._shown):
                    self._shown.append(doubt)
                if file:
                    file.write(self._row(doubt))

        with ExitStack() as stack:
            file = self._path and stack.enter_context(open_table(self._path, HEADER, say, _is_earlier))
            try:
                yield lambda step: note(self._doubts.see(step.frame, step.tracks, step.anchored, step.unsure))
            finally:
                note(self._doubts.rest())

    def summary(self) -> list[str]:
        if not self._count:
            return []
        lines = [f"{self._count} doubtful moment{'s' * (self._count > 1)} to check:"]
        for frame, identity, _, what, _ in self._shown:
            lines.append(
                f"  frame {frame + 1} ({format_time(self._frames.time_of(frame))}): track {identity} {what}"
            )
        if more := self._count - len(self._shown):
            lines.append(
                f"  and {more} more; "
                + (f"all are in {self._path}" if self._path else "--doubts FILE lists all")
            )
        return lines

    def _row(self, doubt: Doubt) -> str:
        when, other = self._frames.time_of(doubt.frame), "" if doubt.other is None else doubt.other
        return f"{doubt.frame + 1},{when:.3f},{doubt.id},{other},{doubt.kind},track {doubt.id} {doubt.what}\n"


def _is_earlier(path: Path) -> bool:
    with path.open("rb") as file:
        return all(line == HEADER.encode() or ROW.fullmatch(line) for line in file)
