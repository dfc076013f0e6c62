"""The folder that cut clips go to."""

import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from touchline.core.errors import InputError
from touchline.core.files import atomic
from touchline.datasets.mvfoul import ANNOTATIONS


def visible(folder: Path) -> list[Path]:
    """What a folder holds, apart from hidden files such as .DS_Store; nothing if it does not exist."""
    return sorted(path for path in folder.glob("*") if not path.name.startswith("."))


@contextmanager
def filling(out: Path) -> Iterator[Path]:
    """Yield an empty folder whose content moves to `out` on success, in place of an earlier cut.

    An existing `out` is itself kept, since it may be a mount point or a shell's working folder.
    """
    if not out.exists():
        with atomic(out) as staged:
            staged.mkdir()
            yield staged
        return
    if not out.is_dir():
        raise InputError(f"{out}: is a file; clips need a folder")
    earlier = visible(out)
    for path in earlier:
        if path.name != ANNOTATIONS and not (re.fullmatch(r"action_\d+", path.name) and path.is_dir()):
            raise InputError(f"{out}: holds {path.name}, which is no cut clip; choose another folder")
    with TemporaryDirectory(dir=out, prefix=".partial-") as scratch:
        yield Path(scratch)
        # The annotations mark a whole cut, so they go first and come last.
        (out / ANNOTATIONS).unlink(missing_ok=True)
        for path in earlier:
            if path.name != ANNOTATIONS:
                shutil.rmtree(path)
        for path in sorted(Path(scratch).iterdir(), key=lambda path: path.name == ANNOTATIONS):
            path.rename(out / path.name)
