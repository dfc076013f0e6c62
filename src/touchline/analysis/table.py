"""Write tracks as they are found, so that even a killed run keeps its rows."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple, TextIO

from touchline.analysis.follow import Step
from touchline.core.backups import set_aside
from touchline.core.errors import InputError


class TableFormat(NamedTuple):
    header: str
    row_end: str


FORMATS = {
    "csv": TableFormat("frame,id,x,y,w,h,confidence\n", "\n"),
    "mot": TableFormat("", ",-1,-1,-1\n"),  # MOTChallenge's unused world coordinates
}
ROW = re.compile(rb"\d+,\d+(,-?\d+\.\d\d){4},\d\.\d{3}(,-1,-1,-1)?\n")  # as `format_rows` writes one


def format_rows(step: Step, table_format: TableFormat) -> str:
    return "".join(
        f"{step.frame + 1},{identity},{x:.2f},{y:.2f},{w:.2f},{h:.2f},{confidence:.3f}{table_format.row_end}"
        for identity, ((x, y, w, h), confidence) in step.tracks.items()
    )


@contextmanager
def open_table(path: Path, header: str, say: Callable[[str], None]) -> Iterator[TextIO]:
    """Write at `path` itself, a line at a time. However the run stops, its rows are kept.

    A file already there waits under another name, and is deleted only when the run has finished,
    and only if it is an earlier run's table. After an error it gets its name back, and the new rows are
    named partial.
    """
    if path.exists() and not path.is_file():  # a pipe or a device
        with _open(path) as file:
            file.write(header)
            yield file
        return
    path = path.resolve() if path.is_symlink() else path
    path.parent.mkdir(parents=True, exist_ok=True)
    previous = set_aside(path)
    try:
        with _open(path) as file:
            file.write(header)
            yield file
    except (InputError, OSError) as error:
        has_rows = path.exists() and path.stat().st_size > len(header)
        partial = set_aside(path, "partial") if has_rows else None
        path.unlink(missing_ok=True)
        if previous:
            previous.rename(path)
        if partial:
            raise InputError(f"{error}; the rows so far are in {partial}") from error
        raise
    except BaseException:
        say(
            f"the rows so far are in {path}" + (f"; its earlier content is in {previous}" if previous else "")
        )
        raise
    if previous and _is_output(previous):
        previous.unlink()
    elif previous:
        say(f"{path} was not as `track` writes it, so it is kept as {previous}")


def _is_output(path: Path) -> bool:
    """Labels, and tables that a spreadsheet has saved, have other columns or numbers of decimals."""
    with path.open("rb") as file:
        return all(ROW.fullmatch(line) or line == FORMATS["csv"].header.encode() for line in file)


def _open(path: Path) -> TextIO:
    return path.open("w", encoding="utf-8", newline="", buffering=1)
