"""Cut the fouls out of a SoccerNet game, into MVFoul's layout."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tqdm import tqdm

from touchline.core.errors import InputError
from touchline.core.files import atomic, write_json
from touchline.core.parallel import Item, Result
from touchline.datasets.mvfoul import ANNOTATIONS, CLIP_FPS, CLIP_FRAMES, FOUL_FRAME, MAX_VIEWS
from touchline.datasets.soccernet_v2 import Foul, Game, Half, Shot, find_games, find_half, read_game
from touchline.footage.video import VideoFrames
from touchline.footage.writer import VideoWriter
from touchline.fouls.clips.destination import filling
from touchline.fouls.clips.sampling import frames_at

FRAME_MS = 1000 // CLIP_FPS


class OpenHalf(threading.local):
    """A half whose video each thread opens once."""

    def __init__(self, half: Half) -> None:
        self.path, self.kick_off_seconds = half.path, half.kick_off_seconds
        self.video = VideoFrames(half.path)


@dataclass(frozen=True)
class _FoulToCut:
    game: Game
    foul: Foul
    halves: dict[int, OpenHalf]
    folder: Path


def cut_games(
    *, games: Path, out: Path, resolution: str | None = None, replays: bool = True, threads: int = 1
) -> dict[str, Any]:
    """Cut every foul of the game folder, or of all under it, and return the annotations.

    Among several games, one whose video is missing or damaged is skipped and named.
    An unedited earlier cut in `out` is replaced; a folder that holds anything else is refused.
    """
    folders = find_games(games)
    actions: dict[str, Any] = {}
    skipped: list[str] = []
    duplicates, synthetic = 0, False
    with filling(out) as root:
        for folder in folders:
            try:
                game = read_game(folder)
                with atomic(root / "game") as scratch:
                    records, notes = _cut_game(folder, game, scratch, resolution, replays, threads)
            except InputError as error:
                if len(folders) == 1:
                    raise
                skipped.append(str(error))
                continue
            for name, record in records.items():
                number = str(len(actions))
                (root / "game" / name).rename(root / f"action_{number}")
                for view, clip in enumerate(record["Clips"]):
                    clip["Url"] = f"Dataset/action_{number}/clip_{view}"
                actions[number] = record
            (root / "game").rmdir()
            skipped += notes
            duplicates, synthetic = duplicates + game.duplicates, synthetic or game.synthetic
        if not actions:
            raise InputError(f"no clip was cut: {skipped[0] if skipped else f'{games} lists no foul'}")
        annotations = {
            "Set": "clips",
            "Number of actions": len(actions),
            "Synthetic": synthetic,
            "Duplicate fouls": duplicates,
            "Skipped": [
                note.replace(f"{games}/", "").replace(f"{games}:", f"{games.name}:") for note in skipped
            ],
            "Actions": actions,
        }
        write_json(root / ANNOTATIONS, annotations)
    return annotations


def _cut_game(
    folder: Path, game: Game, out: Path, resolution: str | None, replays: bool, threads: int
) -> tuple[dict[str, Any], list[str]]:
    """Each action's record, by the name of its folder in `out`, and what was skipped."""
    wanted = sorted({1, 2} | {foul.half for foul in game.fouls})
    halves = {number: OpenHalf(half) for number in wanted if (half := find_half(folder, number, resolution))}
    if not halves:
        raise InputError(f"{folder}: no match video such as 1_{resolution or '224p'}.mkv")
    notes = [
        f"{folder}: half {number} has no video, so its fouls were not cut ({count})"
        for number in wanted
        if number not in halves and (count := sum(foul.half == number for foul in game.fouls))
    ]
    out.mkdir()
    jobs = [_FoulToCut(game, f, halves, out / str(i)) for i, f in enumerate(game.fouls) if f.half in halves]
    records = {}
    results = side_by_side(lambda job: _cut_action(job, replays), jobs, threads)
    for job, (record, problems) in zip(jobs, results, strict=True):
        notes += problems
        if record:
            records[job.folder.name] = record
    return records, notes


def side_by_side(cut: Callable[[Item], Result], fouls: Sequence[Item], threads: int) -> list[Result]:
    """Fouls have one to four clips, so all are queued at once and no thread waits for a longer one."""
    with ThreadPoolExecutor(threads) as pool:
        try:
            return list(tqdm(pool.map(cut, fouls), total=len(fouls), unit="foul", leave=False, disable=None))
        finally:
            pool.shutdown(cancel_futures=True)


def _cut_action(job: _FoulToCut, replays: bool) -> tuple[dict[str, Any] | None, list[str]]:
    foul, half = job.foul, job.halves[job.foul.half]
    padding = cut_clip(half, foul.position_ms, job.folder / "clip_0.mp4")
    if padding is None:
        return None, [f"{half.path}: {foul} is outside the video"]
    clips, notes = [clip_record(foul.camera, foul.half, foul.position_ms, padding, live=True)], []
    for shot in foul.replays if replays else []:
        if len(clips) == MAX_VIEWS:
            break
        # The labels do not say where in a replay the foul is; the middle is the best guess.
        middle, source = (shot.start_ms + shot.end_ms) // 2, job.halves.get(shot.half)
        padding = cut_clip(source, middle, job.folder / f"clip_{len(clips)}.mp4", shot) if source else None
        if padding is None:
            notes.append(f"{half.path}: a replay of {foul} is outside the video")
        else:
            clips.append(clip_record(shot.camera, shot.half, middle, padding, live=False))
    return {
        "UrlLocal": job.game.name.replace("/", "\\"),
        "Half": foul.half,
        "Team": foul.team,
        "Visibility": foul.visibility,
        "Action class": "",
        "Offence": "",
        "Severity": "",
        "Clips": clips,
    }, notes


def clip_record(
    camera: str, half: int | None, position_ms: int, padding: Sequence[int], live: bool
) -> dict[str, Any]:
    return {
        "Url": "",
        "Camera type": camera,
        "Half": half,
        "Timestamp": position_ms,
        "Replay speed": 1.0 if live else None,
        "Aligned": live,
        "Padding": list(padding),
    }


def cut_clip(
    half: OpenHalf, position_ms: int, path: Path, shot: Shot | None = None
) -> tuple[int, int] | None:
    """Write five seconds with `position_ms` at the third, holding the edge frames of the video or `shot`.

    Returns how many frames were held at each end, or None, with no file, if the video lacks that moment.
    """
    video = half.video
    first = position_ms // FRAME_MS - FOUL_FRAME
    wanted = numbers = list(range(first, first + CLIP_FRAMES))
    if shot:
        low = -(-shot.start_ms // FRAME_MS)
        high = max(shot.end_ms // FRAME_MS - 1, low)
        numbers = [min(max(number, low), high) for number in wanted]
    times = [half.kick_off_seconds + number / CLIP_FPS for number in numbers]
    held = []
    try:
        with VideoWriter(path, CLIP_FPS, video.size) as writer:
            for index, (frame, covered) in enumerate(frames_at(video, times)):
                if index <= FOUL_FRAME and not covered and (times[index] > 0 or index == FOUL_FRAME):
                    raise _Outside
                writer.write(frame if video.picture.is_as_decoded(frame) else video.picture(frame))
                held.append(not covered or numbers[index] != wanted[index])
    except _Outside:
        if not any(path.parent.iterdir()):
            path.parent.rmdir()
        return None
    return sum(held[:FOUL_FRAME]), sum(held[FOUL_FRAME:])


class _Outside(Exception):
    """The moment is not in the video; raised so that the writer discards its file."""
