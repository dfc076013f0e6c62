"""Digests of values and of files."""

import hashlib
import json
import os
from collections.abc import Iterator
from pathlib import Path

from touchline.core.files import read_json, write_json

KNOWN_FILES = Path(".cache/digests")
ABSENT = "absent"
# Programs leave these in any folder; nobody's work is in them.
LITTER = {".snakemake_timestamp", ".DS_Store", "Thumbs.db", ".ipynb_checkpoints", "__pycache__"}


def digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:16]


def file_digest(path: str | Path) -> str:
    if not Path(path).is_file():
        return ABSENT
    with Path(path).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]


def files_under(folder: str, hidden: bool) -> Iterator[str]:
    for entry in os.scandir(folder):
        if entry.name not in LITTER and (hidden or not entry.name.startswith(".")):
            yield from files_under(entry.path, hidden) if entry.is_dir() else [entry.path]


def listing(path: Path, hidden: bool = False) -> dict[str, str]:
    """The digest of each file under a folder, by its path from there. A file lists itself as ""."""
    if not path.exists():
        return {}
    # One memo a folder, written at once: a cluster job reads only its own, and a kill loses little.
    root, memo = str(path), KNOWN_FILES / digest(str(path), hidden)
    known = read_json(memo) if memo.exists() else {}
    files = files_under(root, hidden) if path.is_dir() else [root]
    found = {file: _stamped_digest(file, known.get(file, "")) for file in files}
    if found != known:
        write_json(memo, found)
    return {file[len(root) + 1 :]: entry.split()[-1] for file, entry in sorted(found.items())}


def _stamped_digest(path: str, known: str) -> str:
    """A file's size, times and digest. It is read again only when its size or one of its times has changed."""
    try:
        status = Path(path).stat()
    except FileNotFoundError:  # a dangling link
        return ABSENT
    stamp = f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} "
    return known if known.startswith(stamp) else stamp + file_digest(path)
