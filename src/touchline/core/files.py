"""Whole-or-nothing writing, and text, INI and JSON files."""

import json
import re
import shutil
from collections import Counter
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TextIO

from touchline.core.errors import InputError
from touchline.core.limits import MAX_TEXT_BYTES


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Yield a path at which to create a file or folder; it replaces `path` once the block succeeds."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=path.parent, prefix=".partial-") as scratch:
        temporary = Path(scratch) / path.name
        yield temporary
        if temporary.is_dir() and path.is_dir():
            shutil.rmtree(path)
        temporary.replace(path)


def read_text(path: Path) -> str:
    """The text of a UTF-8 file."""
    with _opened(path) as file:
        return file.read()


def read_lines(path: Path) -> Generator[str, None, None]:
    """The same, a line at a time."""
    with _opened(path) as file:
        yield from file


@contextmanager
def _opened(path: Path) -> Iterator[TextIO]:
    try:
        if path.stat().st_size > MAX_TEXT_BYTES:
            raise InputError(f"{path}: larger than the limit of {MAX_TEXT_BYTES // 2**20} MiB")
        with path.open(encoding="utf-8-sig") as file:
            yield file
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise InputError(f"{path}: not UTF-8 text; save it as UTF-8") from error


def read_ini(path: Path) -> dict[str, str]:
    """The keys, in lower case and whatever their section, of a file that may be absent."""
    pairs = re.findall(r"^[ \t]*(\w+)[ \t]*[=:](.*)$", read_text(path) if path.is_file() else "", re.M)
    return {key.lower(): re.split(r"\s[#;]", value)[0].strip().strip('"') for key, value in pairs}


def read_json(path: Path) -> Any:
    return parse_json(read_text(path), path)


def parse_json(text: str, path: Path) -> Any:
    """JSON that came from `path`. A key given twice is refused, since one of its values would be lost."""

    def unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(content := dict(pairs)) < len(pairs):
            ((key, _),) = Counter(key for key, _ in pairs).most_common(1)
            raise InputError(f"{path}: has the key {key!r} twice in one object")
        return content

    try:
        return json.loads(text, object_pairs_hook=unique)
    except json.JSONDecodeError as error:
        raise InputError(f"{path}: not valid JSON: {error}") from error


def write_json(path: Path, value: Any) -> None:
    with atomic(path) as temporary:
        text = json.dumps(value, indent=2, ensure_ascii=False, allow_nan=False)
        temporary.write_text(text + "\n", encoding="utf-8")
