"""Write tracks as they are found, so that even a killed run keeps its rows."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from touchline.analysis.follow import Step
from touchline.core.backups import set_aside
from touchline.core.cells import as_cell
from touchline.core.errors import InputError
from touchline.core.track_rows import FORMATS, is_track_output


@contextmanager
def track_table(
    path: Path, table_format: str, columns: Sequence[str], say: Callable[[str], None]
) -> Iterator[Callable[[Step], None]]:
    """A function that adds a step's rows. Their cells under `columns` follow the usual seven."""
    form = FORMATS[table_format]
    if columns and not form.header:
        say(f"{path}: MOT's format has no place for the columns {', '.join(columns)}")
        columns = ()
    header = extended(form.header, columns)

    def add(step: Step) -> None:
        rows = []
        for identity, seen in step.tracks.items():
            cells = step.cells.get(identity, {})
            row = form.row(step.frame + 1, identity, *seen)
            rows.append(extended(row, (cells.get(column, "") for column in columns)))
        file.write("".join(rows))

    with open_table(path, header, say, lambda earlier: is_track_output(earlier, header)) as file:
        yield add


def extended(line: str, texts: Iterable[str]) -> str:
    """A line of a CSV file, with more cells at its end."""
    return line[:-1] + "".join(f",{as_cell(text)}" for text in texts) + line[-1:]


@contextmanager
def open_table(
    path: Path, header: str, say: Callable[[str], None], is_earlier: Callable[[Path], bool]
) -> Iterator[TextIO]:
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
        has_rows = path.exists() and path.stat().st_size > len(header.encode())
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
    if previous and is_earlier(previous):
        previous.unlink()
    elif previous:
        say(f"{path} was not as `track` writes it, so it is kept as {previous}")


def _open(path: Path) -> TextIO:
    return path.open("w", encoding="utf-8", newline="", buffering=1)
