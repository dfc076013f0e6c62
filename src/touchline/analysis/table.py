"""Write tracks as they are found, so that even a killed run keeps its rows."""

import itertools
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple, TextIO

from touchline.analysis.follow import Step
from touchline.errors import InputError


class TableFormat(NamedTuple):
    header: str
    row_end: str


FORMATS = {
    "csv": TableFormat("frame,id,x,y,w,h,confidence\n", "\n"),
    "mot": TableFormat("", ",-1,-1,-1\n"),  # MOTChallenge's unused world coordinates
}


def format_rows(step: Step, table_format: TableFormat) -> str:
    return "".join(
        f"{step.frame + 1},{identity},{x:.2f},{y:.2f},{w:.2f},{h:.2f},{confidence:.3f}{table_format.row_end}"
        for identity, ((x, y, w, h), confidence) in step.tracks.items()
    )


@contextmanager
def open_table(path: Path, say: Callable[[str], None]) -> Iterator[TextIO]:
    """Write at `path` itself, a line at a time. Bad input undoes it all; any other stop keeps the rows.

    A file already there waits under another name, and is deleted only when the run has finished.
    """
    if path.exists() and not path.is_file():  # a pipe or a device
        with _open(path) as file:
            yield file
        return
    path = path.resolve() if path.is_symlink() else path
    path.parent.mkdir(parents=True, exist_ok=True)
    previous = path.rename(_spare_name(path)) if path.exists() else None
    file = _open(path)
    try:
        with file:
            yield file
    except InputError:
        path.unlink()
        if previous:
            previous.rename(path)
        raise
    except BaseException:
        say(
            f"the rows so far are in {path}" + (f"; its earlier content is in {previous}" if previous else "")
        )
        raise
    if previous:
        previous.unlink()


def _open(path: Path) -> TextIO:
    return path.open("w", encoding="utf-8", newline="", buffering=1)


def _spare_name(path: Path) -> Path:
    names = (path.with_stem(f"{path.stem}.previous{number or ''}") for number in itertools.count())
    return next(name for name in names if not name.exists())
