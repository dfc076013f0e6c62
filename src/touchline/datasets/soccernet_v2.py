"""SoccerNet-v2 game folders: fouls, the replays linked to them, and the video of each half."""

import configparser
import math
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from touchline.core.errors import InputError, note
from touchline.core.files import read_json, read_text

EVENTS = "Labels-v2.json"
CAMERAS = "Labels-cameras.json"
RESOLUTIONS = {"720p": "_720p", "224p": "_224p", "LQ": "", "HQ": "_HQ"}  # in order of preference
CONTAINERS = (".mkv", ".mp4", ".mov", ".ts")
LINK_TOLERANCE_MS = 1000
CLOCK_TOLERANCE_MS = 2000  # between gameTime, which is in whole seconds, and position
KINDS = (
    "Foul, Penalty, Kick-off, Goal, Substitution, Offside, Shots on target, Shots off target, Clearance, Corner, "
    "Ball out of play, Throw-in, Indirect free-kick, Direct free-kick, Yellow card, Red card, Yellow->red card"
)


@dataclass(frozen=True)
class Shot:
    half: int
    start_ms: int
    end_ms: int
    camera: str


@dataclass
class Foul:
    half: int
    position_ms: int
    team: str
    visibility: str
    camera: str = ""
    replays: list[Shot] = field(default_factory=list)

    def __str__(self) -> str:
        minutes, seconds = divmod(self.position_ms // 1000, 60)
        return f"the foul at {minutes:02}:{seconds:02} of half {self.half}"


@dataclass(frozen=True)
class Game:
    name: str
    synthetic: bool
    fouls: list[Foul]
    duplicates: int


@dataclass(frozen=True)
class Half:
    path: Path
    kick_off_seconds: float


def find_games(root: Path) -> list[Path]:
    """The game folders at or under `root`."""
    if games := sorted(path.parent for path in root.rglob(EVENTS)):
        return games
    raise InputError(f"{root}: no {EVENTS} here; expected a SoccerNet game folder")


def read_game(folder: Path) -> Game:
    """A game's fouls in order of time, each once, with replays if the folder has camera labels."""
    with _labels(folder / EVENTS) as content:
        listed = [
            Foul(_half(event), _position(event), event.get("team", ""), event.get("visibility", ""))
            for event in content["annotations"]
            if _is(event["label"], "foul")
        ]
        for doubt in _doubts(content["annotations"]):
            note(f"{folder / EVENTS}: {doubt}")
    distinct = {(foul.half, foul.position_ms): foul for foul in reversed(listed)}
    fouls = [distinct[key] for key in sorted(distinct)]
    if (folder / CAMERAS).exists():
        with _labels(folder / CAMERAS) as cameras:
            _attach_shots(fouls, cameras["annotations"])
    name = str(content.get("UrlLocal") or folder.resolve().name).strip("/")
    return Game(name, content.get("Synthetic") is True, fouls, len(listed) - len(fouls))


def _doubts(events: list[dict[str, Any]]) -> Iterator[str]:
    """What suggests a slip in labels that somebody typed."""
    known = set(map(_letters, KINDS.split(",")))
    if others := Counter(str(each["label"]) for each in events if _letters(each["label"]) not in known):
        listed = ", ".join(f"{label!r} ({count})" for label, count in others.most_common())
        yield f"not taken for fouls, and no event of SoccerNet's: {listed}; label a foul Foul"
    for event in (each for each in events if _is(each["label"], "foul")):
        if clock := re.search(r"(\d+):(\d\d)", event["gameTime"]):
            stated = 1000 * (60 * int(clock[1]) + int(clock[2]))
            if stated and abs(stated - _position(event)) > CLOCK_TOLERANCE_MS:
                yield (
                    f"the foul at {event['gameTime']} has the position {event['position']}, which is used; "
                    f"in milliseconds, that time is {stated}"
                )


def find_half(folder: Path, half: int, resolution: str | None = None) -> Half | None:
    """The video of a half, at the given resolution or else the preferred one that is there."""
    files = {path.name.lower(): path for path in folder.iterdir()}
    for name in [resolution] if resolution else RESOLUTIONS:
        for container in CONTAINERS:
            if path := files.get(f"{half}{RESOLUTIONS[name]}{container}".lower()):
                # Only the HQ files are untrimmed.
                return Half(path, _kick_off(folder / "video.ini", half) if name == "HQ" else 0.0)
    return None


def _kick_off(path: Path, half: int) -> float:
    section = f"{half}_HQ.mkv"
    problem = f"{path}: need start_time_second under [{section}], since HQ videos start before the kick-off"
    if not path.is_file():
        raise InputError(problem)
    parser = configparser.ConfigParser(interpolation=None, inline_comment_prefixes=("#", ";"))
    text = read_text(path)
    try:
        parser.read_string(text)
        seconds = float(parser.get(section, "start_time_second").strip("'\""))
    except (configparser.Error, ValueError) as error:
        raise InputError(problem) from error
    if not math.isfinite(seconds):
        raise InputError(problem)
    return seconds


def _attach_shots(fouls: list[Foul], entries: list[dict[str, Any]]) -> None:
    # An entry's position is the end of its shot, which starts at the entry before.
    ends: dict[int, int] = {}
    for entry in sorted(entries, key=lambda entry: (_half(entry), _position(entry))):
        half = _half(entry)
        shot = Shot(half, ends.get(half, 0), _position(entry), entry.get("label", ""))
        ends[half] = shot.end_ms
        link = entry.get("link")
        if link and _is(link["label"], "foul") and shot.end_ms > shot.start_ms:
            if linked := _nearest(fouls, int(link["half"]), _position(link)):
                linked.replays.append(shot)
        elif _is(entry.get("replay"), "realtime"):
            for foul in fouls:
                if foul.half == half and shot.start_ms <= foul.position_ms < shot.end_ms:
                    foul.camera = shot.camera


def _nearest(fouls: list[Foul], half: int, position_ms: int) -> Foul | None:
    def gap(foul: Foul) -> int:
        return abs(foul.position_ms - position_ms)

    return min((f for f in fouls if f.half == half and gap(f) <= LINK_TOLERANCE_MS), key=gap, default=None)


@contextmanager
def _labels(path: Path) -> Iterator[Any]:
    """The content of a label file; a missing or malformed field inside the block names the file."""
    content = read_json(path)
    try:
        yield content
    except KeyError as error:
        raise InputError(f"{path}: the field {error} is missing") from error
    except (AttributeError, OverflowError, TypeError, ValueError) as error:
        raise InputError(f"{path}: not SoccerNet-v2 labels: {error}") from error


def _is(label: object, name: str) -> bool:
    return _letters(label) == name


def _letters(label: object) -> str:
    return re.sub(r"[\W_]", "", str(label).lower())


def _half(entry: dict[str, Any]) -> int:
    return int(re.split("[-–—]", entry["gameTime"])[0])


def _position(entry: dict[str, Any]) -> int:
    return round(float(entry["position"]))
