"""Finds out which files a user's tracker reads, by watching it."""

import os
import site
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from touchline.study.digests import LITTER
from touchline.study.imports import SOURCE, read_module
from touchline.study.records import content_digest

# Libraries count by their versions, and the rest is no input.
ELSEWHERE = (sys.prefix, sys.base_prefix, site.getusersitepackages(), "/proc", "/sys", "/dev", "/etc", "/usr")


class Reads:
    """Watches this process from now on. A file that it also writes, such as a log, does not count."""

    def __init__(self, variants: Iterable[dict[str, Any]], footage: str) -> None:
        self.is_needed = any(
            ":" in str(each.get("tracker")) or each.get("tracker") == "got10k" for each in variants
        )
        self.footage, self.modules = footage, set(sys.modules)
        self.read: set[str] = set()
        self.written: set[str] = set()
        if self.is_needed:
            sys.addaudithook(self._note)

    def _note(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event in ("open", "os.listdir", "os.scandir") and isinstance(
            arguments[0], str | bytes | os.PathLike
        ):
            writes = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)
            (self.written if writes else self.read).add(os.path.abspath(os.fsdecode(arguments[0])))  # noqa: PTH100

    def record(self) -> dict[str, Any]:
        """The digest of each file. Compiled code opens files unseen, so those that the source names count too."""
        if not self.is_needed:
            return {}
        loaded = (vars(sys.modules[name]).get("__file__") for name in sys.modules.keys() - self.modules)
        paths = {Path(file) for file in [*self.read, *loaded] if isinstance(file, str)}
        root, skipped = Path.cwd(), (Path(self.footage).absolute(), Path(".cache").absolute())
        paths = {path for path in paths if not any(map(path.is_relative_to, ELSEWHERE)) or _is_ours(path)}
        for module in [path for path in paths if path.suffix == ".py" and not path.is_relative_to(SOURCE)]:
            named = (folder / text for text in read_module(module).texts for folder in (root, module.parent))
            paths |= set(filter(os.path.isfile, named))
        kept = [
            path
            for path in paths - set(map(Path, self.written))
            if not any(map(path.is_relative_to, skipped))
            and not LITTER & set(path.parts)
            and _can_matter(path)
        ]
        # Within the project a path is relative, so that a clone finds it.
        names = sorted(str(path.relative_to(root) if path.is_relative_to(root) else path) for path in kept)
        return {"read": {name: content_digest(Path(name)) for name in names}}


def _is_ours(path: Path) -> bool:
    """The project may itself lie under one of the system's folders."""
    return path.is_relative_to(Path.cwd()) and not path.is_relative_to(sys.prefix)


def _can_matter(path: Path) -> bool:
    """Python lists each folder in which it looks for modules."""
    searched = str(path) in sys.path_importer_cache or str(path) == tempfile.gettempdir()
    return not (searched or path.suffix in (".pyc", ".nbi", ".nbc"))
