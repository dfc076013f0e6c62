"""Digests of code and data. They are part of a result's identity, so an edit reruns what it affects."""

import ast
import hashlib
import json
import os
import sys
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

from touchline.core.files import read_json, read_text, write_json

SOURCE = Path(__file__).parents[3]
KNOWN_FILES = Path(".cache/digests")


def digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:16]


def code_digest(modules: Iterable[str]) -> str:
    """Covers the modules and the project modules that they import, but not comments or docstrings."""
    found: dict[str, str] = {}
    pending = list(modules)
    while pending:
        if (module := pending.pop()) not in found:
            found[module], imports = _read_module(module)
            pending += imports
    return digest(found)


def imported_by(source: str, package: str = "") -> list[str]:
    """The modules that `source` imports from this project's folders or from its own package."""
    names = []
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            parent = package.rsplit(".", node.level - 1)[0] if node.level else None
            base = ".".join(filter(None, [parent, node.module]))
            names += [base, *(f"{base}.{alias.name}" for alias in node.names)]
    own = package.partition(".")[0]
    return [name for name in names if _locate(name, anywhere=name.partition(".")[0] == own)]


@cache
def _locate(module: str, anywhere: bool) -> Path | None:
    for root in [SOURCE, Path(), *map(Path, sys.path if anywhere else [])]:
        stem = root.joinpath(*module.split("."))
        for path in (stem.with_name(stem.name + ".py"), stem / "__init__.py"):
            if path.is_file():
                return path
    return None


@cache
def _read_module(module: str) -> tuple[str, list[str]]:
    """A module's own digest, which takes in the data files that it names, and its imports."""
    if not (path := _locate(module, anywhere=True)):
        return "absent", []
    source = read_text(path)
    tree, beside = ast.parse(source, path), _data_beside(path)
    named = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef) and ast.get_docstring(node):
            del node.body[0]
        elif isinstance(node, ast.Constant) and isinstance(node.value, str) and node.value in beside:
            named.add(node.value)
    package = module if path.name == "__init__.py" else module.rpartition(".")[0]
    files = [data_digest(path.with_name(name)) for name in sorted(named)]
    return digest(ast.unparse(tree), files), imported_by(source, package)


def _data_beside(module: Path) -> set[str]:
    """Names of a package's data files and folders. The project's root is no package, and holds results."""
    entries = module.parent.iterdir() if module.with_name("__init__.py").exists() else ()
    return {each.name for each in entries if each.suffix != ".py" and not any(each.glob("*.py*"))}


def data_digest(path: Path) -> str:
    """Covers the names and bytes under a path, hidden files aside. Data that is yet to be made is "absent"."""
    if not path.exists():
        return "absent"
    status = path.stat()
    return _tree_digest(str(path), status.st_ino, status.st_mtime_ns)


@cache
def _tree_digest(root: str, *_: int) -> str:
    """Kept for the length of a run, unless the folder itself is replaced."""
    # One record a folder, written at once: a cluster job reads only its own, and a kill loses little.
    record = KNOWN_FILES / digest(root)
    known = read_json(record) if record.exists() else {}
    found = {path: _stamped_digest(path, known.get(path, "")) for path in _files(root)}
    if found != known:
        write_json(record, found)
    return digest(sorted((path.removeprefix(root), entry.split()[-1]) for path, entry in found.items()))


def _files(path: str) -> Iterator[str]:
    if not Path(path).is_dir():
        yield path
        return
    for entry in os.scandir(path):
        if not entry.name.startswith("."):
            yield from _files(entry.path) if entry.is_dir() else [entry.path]


def _stamped_digest(path: str, known: str) -> str:
    """A file's size, times and digest. It is read again only when its size or one of its times has changed."""
    status = Path(path).stat()
    stamp = f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} "
    if known.startswith(stamp):
        return known
    with Path(path).open("rb") as file:
        return stamp + hashlib.file_digest(file, "sha256").hexdigest()[:16]
