"""The folder that cut clips go to."""

import hashlib
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from touchline.core.errors import InputError
from touchline.core.files import atomic, read_json, write_json
from touchline.datasets.mvfoul import ANNOTATIONS

RECORD = ".cut.json"  # a fingerprint of each file as it was cut
CLUTTER = {".DS_Store", "Thumbs.db"}  # what file browsers leave behind


def visible(folder: Path) -> list[Path]:
    """What a folder holds, apart from hidden files such as .DS_Store; nothing if it does not exist."""
    return sorted(path for path in folder.glob("*") if not path.name.startswith("."))


def check_replaceable(out: Path) -> None:
    """Refuse a folder that holds anything but an earlier cut, or part of one, as it was written."""
    if out.exists() and not out.is_dir():
        raise InputError(f"{out}: is a file; clips need a folder")
    recorded = read_json(out / RECORD) if (out / RECORD).is_file() else {}
    for name, path in _files(out):
        if name not in recorded:
            raise InputError(f"{out}: holds {name}, which is not on record as cut; move it or the folder")
        if path.is_symlink() or recorded[name] != _fingerprint(path):
            raise InputError(f"{out}: {name} was edited after the cut; move the folder elsewhere to keep it")


@contextmanager
def filling(out: Path) -> Iterator[Path]:
    """Yield an empty folder whose content moves to `out` on success, in place of an unedited earlier cut.

    An existing `out` is itself kept, since it may be a mount point or a shell's working folder.
    """
    check_replaceable(out)
    with _in_place(out) if out.exists() else atomic(out) as staged:
        staged.mkdir(exist_ok=True)
        yield staged
        write_json(staged / RECORD, {name: _fingerprint(path) for name, path in _files(staged)})
        check_replaceable(out)  # A cut can take hours, in which somebody may begin to label.


@contextmanager
def _in_place(out: Path) -> Iterator[Path]:
    with TemporaryDirectory(dir=out, prefix=".partial-") as scratch:
        yield Path(scratch)
        # The annotations mark a whole cut, so they go first and come last. The record covers all between.
        (out / ANNOTATIONS).unlink(missing_ok=True)
        for path in visible(out):
            if path.is_dir():
                shutil.rmtree(path)
            elif path.name not in CLUTTER:
                path.unlink()
        made = sorted(visible(Path(scratch)), key=lambda path: path.name == ANNOTATIONS)
        for path in [Path(scratch, RECORD), *made]:
            path.replace(out / path.name)


def _files(folder: Path) -> Iterator[tuple[str, Path]]:
    """The files and links that replacing a cut would delete, each with its name within `folder`."""
    for entry in visible(folder):
        for path in [entry, *sorted(entry.rglob("*"))]:
            if (path.is_symlink() or not path.is_dir()) and path.name not in CLUTTER:
                yield path.relative_to(folder).as_posix(), path


def _fingerprint(path: Path) -> str | int:
    """A clip's size stands for it, since a season's clips are gigabytes. Times do not survive a copy."""
    return hashlib.sha256(path.read_bytes()).hexdigest() if path.suffix != ".mp4" else path.stat().st_size
