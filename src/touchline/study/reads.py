"""Finds out which files a user's tracker reads, by watching it."""

import os
import site
import sys
import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from touchline.study.digests import LITTER
from touchline.study.imports import SOURCE, read_module
from touchline.study.records import content_digest

# Libraries count by their versions, and the rest is no input.
ELSEWHERE = (sys.prefix, sys.base_prefix, site.getusersitepackages(), "/proc", "/sys", "/dev", "/etc", "/usr")
CLOCK_TICK = 0.02  # s by which a file's time may trail the clock


def texts_in(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from texts_in(each)


def is_users(variant: dict[str, Any]) -> bool:
    return ":" in variant.get("tracker", "") or variant.get("tracker") == "got10k"


class Reads:
    """Watches this process from now on. A file that is written meanwhile, such as a log, does not count."""

    def __init__(self, variants: Iterable[dict[str, Any]], footage: Iterable[Path] = ()) -> None:
        self.variants = list(filter(is_users, variants))
        self.skipped = [path.absolute() for path in (*footage, Path(".cache"))]
        self.modules, self.began = set(sys.modules), time.time()
        self.read: set[str] = set()
        if self.variants:
            sys.addaudithook(self._note)

    def _note(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event in ("open", "os.listdir", "os.scandir") and isinstance(
            arguments[0], str | bytes | os.PathLike
        ):
            self.read.add(os.fsdecode(arguments[0]))

    def record(self) -> dict[str, Any]:
        """The digest of each file. Compiled code opens files unseen, so those that are named count too."""
        if not self.variants:
            return {}
        loaded = (vars(sys.modules[name]).get("__file__") for name in sys.modules.keys() - self.modules)
        paths = {Path(file).absolute() for file in [*self.read, *loaded] if isinstance(file, str)}
        paths = {path for path in paths if not any(map(path.is_relative_to, ELSEWHERE)) or _is_ours(path)}
        root, given = Path.cwd(), {text for each in self.variants for text in texts_in(each["settings"])}
        for module in [path for path in paths if path.suffix == ".py" and not path.is_relative_to(SOURCE)]:
            paths |= _named(
                read_module(module).texts | given if module.is_file() else given, {root, module.parent}
            )
        # Within the project a path is relative, so that a clone finds it.
        kept = filter(self._can_matter, paths | _named(given, {root}))
        names = sorted(str(path.relative_to(root) if path.is_relative_to(root) else path) for path in kept)
        return {"read": {name: content_digest(Path(name)) for name in names}}

    def _can_matter(self, path: Path) -> bool:
        is_searched = (
            str(path) in sys.path_importer_cache
        )  # Python lists the folders in which it seeks modules.
        is_compiled = path.suffix in (".pyc", ".nbi", ".nbc") or LITTER & set(path.parts)
        is_written = os.path.exists(path) and path.stat().st_mtime > self.began - CLOCK_TICK  # noqa: PTH110
        return not (is_searched or is_compiled or is_written or any(map(path.is_relative_to, self.skipped)))


def _named(texts: set[str], folders: set[Path]) -> set[Path]:
    """The files that these texts name, alone or joined, as `folder / "models" / "net.onnx"` is."""
    files: set[Path] = set()
    for _ in range(3):
        joined = {folder / text for folder in folders for text in texts if text.strip("./")}
        files |= set(filter(os.path.isfile, joined))
        folders = set(filter(os.path.isdir, joined))
    return files


def _is_ours(path: Path) -> bool:
    """The project may itself lie under one of the system's folders."""
    return path.is_relative_to(Path.cwd()) and not path.is_relative_to(sys.prefix)
