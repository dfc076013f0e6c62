"""Layouts that are data: an entry of layouts.toml, or a user's file with the same keys."""

import glob
import re
import tomllib
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from types import GenericAlias
from typing import Any, NamedTuple

from touchline.core.errors import InputError, unknown
from touchline.core.files import read_text
from touchline.datasets.rules import rules_named

BUILT_IN = Path(__file__).with_name("layouts.toml")
TEST_SETS = {"lasot-test.txt": BUILT_IN.parent}  # Named here, so that an edit to one reruns what read it.


class Entry(NamedTuple):
    """One target's label file."""

    name: str
    video: str
    labels: Path

    def beside(self, *patterns: str) -> Path | None:
        """The first of these that exists, from the label file's folder."""
        for pattern in filter(None, patterns):
            if "*" not in pattern:
                if (path := self.path(pattern)).exists():
                    return path
                continue
            escaped = pattern.format(name=glob.escape(self.name), video=glob.escape(self.video))
            if found := sorted(self.labels.parent.glob(escaped.replace("/*", "/[!.]*"))):
                return next((path for path in found if not path.name.startswith(".")), None)
        return None

    def path(self, pattern: str) -> Path:
        return self.labels.parent / pattern.format(name=self.name, video=self.video)


class Layout(NamedTuple):
    """docs/benchmarks.md explains the keys."""

    rules: str
    labels: Sequence[str]
    frames: Sequence[str]
    origin: int = 0
    corners: Sequence[int] = ()
    absent: Sequence[dict[str, int]] = ()
    video: str = "(.*)"
    first: str = ""
    starts: Sequence[list[Any]] = ()
    every: int = 1
    slack: int = 0
    size: str = ""
    attribute_file: str = ""
    attributes: Sequence[str] = ()
    test_set: str = ""
    signs: Sequence[str] = ()
    names: str = ""

    def entries(self, folder: Path, video: str | None = None) -> list[Entry]:
        """The label files that the first fruitful pattern finds: all, or those of one video."""
        whole, start = folder.resolve().as_posix(), "[!.]" if video is None else glob.escape(video)
        for pattern in self.labels:
            parts, tail = pattern.split("/"), _expression(pattern)
            for depth in range(len(parts), 0, -1):  # `folder` may be any of the folders in the pattern.
                wanted = "/".join(parts[-depth:]).replace("{name}", start + "*")
                found = [
                    Entry(match["name"], self._video_of(match["name"]), folder / path)
                    for path in sorted(glob.iglob(wanted, root_dir=folder))  # noqa: PTH207 - skips hidden files
                    if (match := tail.search(f"{whole}/{path}"))
                ]
                if found := [entry for entry in found if video in (None, entry.video)]:
                    return sorted(found)
        return []

    def _video_of(self, name: str) -> str:
        return match[1] if (match := re.fullmatch(self.video, name)) else name

    def is_certain(self, entries: list[Entry]) -> bool:
        """Whether these can be of no other benchmark."""
        is_named = self.names and all(re.fullmatch(self.names, entry.name) for entry in entries)
        return bool(entries) and bool(is_named or any(entry.beside(*self.signs) for entry in entries))

    def tested(self, entries: list[Entry]) -> list[Entry]:
        """The test set, if all of it is among them; or else all."""
        names = (
            set(read_text(TEST_SETS.get(self.test_set, Path()) / self.test_set).split())
            if self.test_set
            else set()
        )
        chosen = [entry for entry in entries if entry.name in names]
        return chosen if names and len(chosen) == len(names) else entries

    def files(self, entry: Entry) -> list[Path]:
        """All that is read for a target."""
        patterns = [
            *(name for flags in self.absent for name in flags),
            self.first,
            self.size,
            self.attribute_file,
        ]
        return [entry.labels, *filter(None, [*map(entry.beside, patterns), entry.beside(*self.frames)])]


def _expression(pattern: str) -> re.Pattern[str]:
    text = re.escape(pattern).replace(r"\*", "[^/]*").replace(r"\{name\}", "(?P<name>[^/]+)", 1)
    return re.compile("/" + text.replace(r"\{name\}", "(?P=name)") + "$")


@cache
def built_in() -> dict[str, dict[str, Any]]:
    return _read_toml(BUILT_IN)


def describe(layout: str) -> Layout:
    """By its name, or the path of a .toml file."""
    if not layout.endswith(".toml") and layout not in built_in():
        raise unknown("layout", layout, built_in())
    keys = dict(built_in().get(layout) or _read_toml(Path(layout)))
    if "like" in keys:
        if (like := str(keys.pop("like"))) not in built_in():
            raise unknown(f"`like` of {layout}", like, built_in())
        keys = describe(like)._asdict() | keys
    _check(layout, keys)
    return Layout(**keys)


def _read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path}: not valid TOML: {error}") from error


def _check(layout: str, keys: dict[str, Any]) -> None:
    for key, value in keys.items():
        if key not in Layout._fields:
            raise unknown(f"key of {layout}", key, Layout._fields)
        kind = Layout.__annotations__[key]
        is_list = isinstance(kind, GenericAlias)
        item = getattr(kind.__args__[0], "__origin__", kind.__args__[0]) if is_list else kind
        values = value if is_list else [value]
        if not isinstance(values, list | tuple) or not all(isinstance(each, item) for each in values):
            raise InputError(
                f"{layout}: {key} must be {'a list of ' * is_list}{item.__name__}, not {value!r}"
            )
    if missing := [key for key in Layout._fields if key not in keys and key not in Layout._field_defaults]:
        raise InputError(f"{layout}: lacks {', '.join(missing)}")
    if nameless := [pattern for pattern in keys["labels"] if "{name}" not in pattern]:
        raise InputError(f"{layout}: the pattern {nameless[0]} of labels needs {{name}} in it")
    if odd := re.search(r"\{(?!name\}|video\})\w*\}", repr({**keys, "names": "", "video": ""})):
        raise InputError(f"{layout}: {odd[0]} stands for nothing; a path may have {{name}} and {{video}}")
    try:
        re.compile(keys.get("names", ""))
        re.sub(keys.get("video", "(.*)"), r"\1", "")
    except re.error as error:
        raise InputError(f"{layout}: video must be a regular expression with a group: {error}") from error
    if keys.get("every", 1) < 1 or len(keys.get("corners", ())) not in (0, 4):
        raise InputError(f"{layout}: every must be at least 1, and corners four columns")
    rules_named(keys["rules"])
