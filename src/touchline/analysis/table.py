"""Write tracks as they are found, so that even a killed run keeps its rows."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from touchline.analysis.follow import Step
from touchline.core.backups import set_aside
from touchline.core.errors import InputError
from touchline.core.track_rows import TableFormat, is_track_output


def format_rows(step: Step, table_format: TableFormat) -> str:
    return "".join(
        table_format.row(step.frame + 1, identity, *seen) for identity, seen in step.tracks.items()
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
    if previous and is_track_output(previous):
        previous.unlink()
    elif previous:
        say(f"{path} was not as `track` writes it, so it is kept as {previous}")


def _open(path: Path) -> TextIO:
    return path.open("w", encoding="utf-8", newline="", buffering=1)
