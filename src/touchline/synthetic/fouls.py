"""Rendered fouls, written in the layouts of SoccerNet-MVFoul and SoccerNet-v2."""

import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from touchline.core.files import atomic, write_json
from touchline.footage.writer import VideoWriter
from touchline.synthetic.body import FPS
from touchline.synthetic.incidents import FALLS, LIVE_CAMERA, MOVES, REPLAY_CAMERA, Incident
from touchline.synthetic.stadium import build_stadium

SIZE = (398, 224)
CLIP_FRAMES, CONTACT = 126, 75
SMOOTH_FRAMES, HOLD = range(60, 91), 6  # outside this range a picture is held for some frames
VIEW_SHARES = {2: 0.75, 3: 0.20, 4: 0.05}  # as in MVFoul
STADIUMS_PER_SPLIT = 8
ENCODING: dict[str, Any] = {"preset": "ultrafast", "quality": 26}
VERDICTS = (("No offence", ""), ("Offence", "1.0"), ("Offence", "3.0"), ("Offence", "5.0"))
DIVE_SANCTIONS = 2  # the official evaluator gives no credit for a dive with a card

GAME = Path("synthetic_league", "2024-2025", "2024-08-17 - 15-00 Home 0 - 0 Away")
# For each half, its fouls: seconds of live play before the contact, and the number of replays.
HALVES = (((2.0, 1), (4.2, 2)), ((3.6, 1), (4.0, 0)))
LIVE_AFTER, REPLAY_BEFORE, REPLAY_AFTER = 2.4, 3.0, 2.2  # seconds


def render_mvfoul(*, folder: Path, actions: dict[str, int], seed: int, size: tuple[int, int] = SIZE) -> None:
    """Replace `folder` with `actions[split]` fouls per split; no two splits share a stadium or scene."""
    with atomic(folder) as temporary:
        temporary.mkdir()
        for split, count in actions.items():
            random = np.random.default_rng([seed, zlib.crc32(split.encode())])
            records = {}
            for number, incident in enumerate(_incidents(count, random)):
                views = random.choice(list(VIEW_SHARES), p=list(VIEW_SHARES.values()))
                clips = []
                for view, camera in enumerate([LIVE_CAMERA] + [REPLAY_CAMERA] * (views - 1)):
                    name = f"action_{number}/clip_{view}"
                    _write_clip(incident, camera, view, temporary / split / f"{name}.mp4", size)
                    clips.append(_clip_record(f"Dataset/{split.title()}/{name}", camera))
                records[str(number)] = _action_record(incident) | {"Clips": clips}
            header = {"Set": split, "Synthetic": True, "Number of actions": count}
            write_json(temporary / split / "annotations.json", header | {"Actions": records})


def render_match(*, folder: Path, seed: int) -> None:
    """Replace `folder` with one short match, at `folder / GAME`."""
    random = np.random.default_rng(seed)
    incidents = _incidents(sum(map(len, HALVES)), random, stadiums=1)
    events, shots = [], []
    with atomic(folder) as temporary:
        for half, fouls in enumerate(HALVES, 1):
            frames = 0
            with VideoWriter(temporary / GAME / f"{half}_224p.mkv", FPS, SIZE, **ENCODING) as video:
                for (before, replays), incident in zip(fouls, incidents, strict=False):
                    foul = {"label": "Foul", "team": "home", "visibility": "visible"}
                    events.append(_moment(half, frames + round(before * FPS)) | foul)
                    takes = [(LIVE_CAMERA, before, LIVE_AFTER)]
                    takes += [(REPLAY_CAMERA, REPLAY_BEFORE, REPLAY_AFTER)] * replays
                    for take, (camera, lead, tail) in enumerate(takes):
                        seconds = np.arange(-round(lead * FPS), round(tail * FPS)) / FPS
                        for picture in incident.film(camera, seconds, SIZE, take):
                            video.write(picture)
                        frames += len(seconds)
                        shots.append(_moment(half, frames) | _shot_record(camera, events[-1]))
        header = {"UrlLocal": f"{GAME.as_posix()}/", "UrlYoutube": "", "Synthetic": True}
        game = {"gameHomeTeam": "Home", "gameAwayTeam": "Away", "gameDate": "17/08/2024 - 15:00"}
        for name, annotations in (("Labels-v2.json", events), ("Labels-cameras.json", shots)):
            write_json(
                temporary / GAME / name, header | game | {"gameScore": "0 - 0", "annotations": annotations}
            )


def _incidents(
    count: int, random: np.random.Generator, stadiums: int = STADIUMS_PER_SPLIT
) -> Iterator[Incident]:
    """Fouls in random order, with types and sanctions about equally frequent."""
    grounds = [build_stadium(random) for _ in range(min(stadiums, count))]
    for index in random.permutation(count).tolist():
        turn, position = divmod(index, len(MOVES))
        kind = list(MOVES)[position]
        sanction = (turn + position) % (DIVE_SANCTIONS if kind == "Dive" else len(FALLS))
        yield Incident(grounds[random.integers(len(grounds))], kind, sanction, int(random.integers(2**63)))


def _write_clip(incident: Incident, camera: str, take: int, path: Path, size: tuple[int, int]) -> None:
    scene = incident.film(camera, (np.arange(CLIP_FRAMES) - CONTACT) / FPS, size, take)
    with VideoWriter(path, FPS, (size[0], size[1]), **ENCODING) as video:
        for frame in range(CLIP_FRAMES):
            if frame in SMOOTH_FRAMES or frame % HOLD == 0:
                picture = scene.picture(frame)
            video.write(picture)


def _action_record(incident: Incident) -> dict[str, str]:
    offence, severity = VERDICTS[incident.sanction]
    upper_part, dive = MOVES[incident.kind].upper_body_part, incident.kind == "Dive"
    return {
        "UrlLocal": "\\".join(GAME.parts),
        "Offence": offence,
        "Contact": "Without contact" if dive else "With contact",
        "Bodypart": "" if dive else "Upper body" if upper_part else "Under body",
        "Upper body part": upper_part,
        "Action class": incident.kind,
        "Severity": severity,
        "Multiple fouls": "No",
        "Try to play": "" if dive or upper_part else "Yes",
        "Touch ball": "" if dive or upper_part else "No",
        "Handball": "No handball",
        "Handball offence": "",
    }


def _clip_record(url: str, camera: str) -> dict[str, Any]:
    return {"Url": url, "Camera type": camera, "Timestamp": _milliseconds(CONTACT), "Replay speed": 1.0}


def _shot_record(camera: str, foul: dict[str, str]) -> dict[str, Any]:
    if camera == LIVE_CAMERA:
        return {"label": camera, "change_type": "abrupt", "replay": "real-time"}
    link = dict(foul)
    link["half"], link["time"] = link.pop("gameTime").split(" - ")
    return {"label": camera, "change_type": "abrupt", "replay": "replay", "link": link}


def _moment(half: int, frame: int) -> dict[str, str]:
    minutes, seconds = divmod(frame // FPS, 60)
    return {"gameTime": f"{half} - {minutes:02}:{seconds:02}", "position": str(_milliseconds(frame))}


def _milliseconds(frame: int) -> int:
    return frame * 1000 // FPS
