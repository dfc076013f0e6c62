"""What stands between Snakemake and a person's files: it deletes a job's outputs before it starts the job."""

import os
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from filelock import FileLock, Timeout

from touchline.core.errors import InputError
from touchline.study.names import LOCKS
from touchline.study.records import (
    committed,
    edits,
    is_finished,
    is_recorded,
    note_spoilt,
    read_record,
    record_path,
)


@contextmanager
def refusing() -> Iterator[None]:
    """End with one line on bad input. Snakemake would add a traceback to an exception, even to SystemExit."""
    try:
        yield
    except InputError as error:
        print(f"error: {error}", file=sys.stderr, flush=True)
        os._exit(2)


def start_mark(renew: bool) -> str:
    """An input of each rule that is newer than every result and never changes.

    Snakemake's checksum excuses it for a job that it has a record of. Any other job runs again, where
    Snakemake alone would take its result to be up to date.
    """
    mark = Path(".cache/started")
    if renew:
        mark.parent.mkdir(exist_ok=True)
        mark.touch()
    return str(mark)


@cache
def lock(study: str) -> FileLock:
    """Snakemake's own lock outlives a killed run and blocks the next; the system releases this one."""
    held = FileLock(LOCKS / f"study-{study}")
    try:
        held.acquire(blocking=False)
    except Timeout:
        raise InputError(f"the {study} study is already running in this folder") from None
    return held


def require_own(folder: Path) -> None:
    """Refuse to make data where somebody else's lies."""
    if folder.is_dir() and any(folder.iterdir()) and not record_path(folder).exists():
        raise InputError(
            f"{folder}: the workflow has no record of making this folder, and would replace it; "
            "to use it, name it as the data's `path`, or else move it away"
        )


def make_way(outputs: Iterable[str]) -> None:
    """Refuse if any of these outputs holds a person's work. Move aside those whose record is lost."""
    unknown, due = [], sorted(path for path in map(Path, outputs) if is_recorded(path) and path.exists())
    for output in due:
        if output.parts[0] == "data":
            require_own(output)
        if not (changed := [path for path in edits(output) if path not in committed()]):
            continue
        if not is_finished(read_record(output)):
            unknown.append(output)
            continue
        more = f" (as were {len(changed) - 1} more)" if changed[1:] else ""
        raise InputError(
            f"{changed[0]} was added or edited by someone else{more}, and this run would replace it; "
            f"move {output} away or delete it, then run again"
        )
    for output in due:
        note_spoilt(output)
    now, places = time.strftime("%Y-%m-%d_%H-%M-%S"), set()
    for output in filter(Path.exists, unknown):  # A file goes with its folder.
        place = Path(*output.parts[:2], "replaced", now)
        kept = place.joinpath(*output.parts[2:])
        kept.parent.mkdir(parents=True, exist_ok=True)
        output.rename(kept)
        places.add(place)
    for place in sorted(places):
        print(f"Earlier outputs without a record of their making are now in {place}", file=sys.stderr)
