"""Where files are published, and checksums of what they hold. config/downloads/subset.yaml explains the keys.

Copies of one label file differ in separators, line ends and layout, so labels are checked by what they say.
"""

import hashlib
import json
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import quote

import numpy as np

from touchline.core.files import read_ini, read_json
from touchline.core.tables import read_rows
from touchline.datasets.mvfoul import read_annotations, read_label

MOT_COLUMNS = 7  # frame, id, box and flag; the rest is padding


@dataclass(frozen=True)
class Source:
    """Files at one address. In `url`, `member` and `to`, {} stands for a file's name."""

    files: dict[str, str | None] = field(default_factory=dict)  # checksums, by name or range of names
    url: str = ""
    member: str = ""
    size: int | None = None
    to: str = "{}"
    content: str = "bytes"
    last_frame: int | None = None
    values: Any = None

    def address(self, name: str) -> str:
        return self.url.format(quote(name))

    def checksum(self, folder: Path, pattern: str) -> str:
        """The SHA-256 of the files' contents, one after the other."""
        found = hashlib.sha256()
        for name in expand(pattern):
            found.update(CONTENTS[self.content](folder / self.to.format(name), self))
        return found.hexdigest()


def expand(pattern: str) -> list[str]:
    """The names that a shell makes of img/{0001..0100}.jpg."""
    if not (parts := re.fullmatch(r"(.*)\{(\d+)\.\.(\d+)\}(.*)", pattern)):
        return [pattern]
    before, first, last, after = parts.groups()
    return [f"{before}{number:0{len(first)}}{after}" for number in range(int(first), int(last) + 1)]


def as_text(rows: Any) -> bytes:
    return "".join(",".join(f"{value:.10g}" for value in row) + "\n" for row in rows).encode()


def _as_json(value: Any) -> bytes:
    return json.dumps(value, sort_keys=True).encode()


def _tracks(path: Path, source: Source) -> bytes:
    rows = read_rows(path)[:, :MOT_COLUMNS]
    return as_text(sorted(rows[rows[:, 0] <= (source.last_frame or np.inf)].tolist()))


def _roles(path: Path, _: Source) -> bytes:
    return _as_json({key: role for key, role in read_ini(path).items() if key.startswith("trackletid_")})


def _scored_fouls(path: Path, _: Source) -> bytes:
    labels = {key: read_label(path, key, record) for key, record in read_annotations(path)["Actions"].items()}
    return _as_json({key: label.record() for key, label in labels.items() if label})


CONTENTS: dict[str, Callable[[Path, Source], bytes]] = {
    "bytes": lambda path, _: path.read_bytes(),
    "numbers": lambda path, _: as_text(read_rows(path).tolist()),
    "json": lambda path, _: _as_json(read_json(path)),
    "tracks": _tracks,
    "roles": _roles,
    "fouls": _scored_fouls,
}
