"""Fetch MVFoul and SoccerNet-v2 from Hugging Face into the layouts that their readers take."""

import shutil
from pathlib import Path, PurePosixPath

from touchline.core.download import unpack
from touchline.core.errors import InputError, note, unknown
from touchline.datasets.fetch import downloads_for, move_into_place
from touchline.datasets.hub import Absent, hub_file, hub_listing
from touchline.datasets.mvfoul import SPLIT_NAMES
from touchline.datasets.soccernet_v2 import CAMERAS, EVENTS, RESOLUTIONS, find_games

MVFOUL_REPOSITORY = "SoccerNet/SN-MVFouls-2024"
MVFOUL_SUFFIXES = {"224p": "", "720p": "_720p"}
LABELS_REPOSITORY = "SoccerNet/SN-Labels"
VIDEOS_REPOSITORY = "SoccerNet/SoccerNet_raw_HQ"  # gated


def fetch_mvfoul(
    *,
    folder: Path,
    split: str,
    resolution: str = "224p",
    repository: str = MVFOUL_REPOSITORY,
    revision: str | None = None,
    endpoint: str | None = None,
) -> None:
    """Replace `folder` with one split."""
    name, downloads = mvfoul_archive(split, resolution), downloads_for(folder)
    archive = hub_file(repository, name, downloads, revision=revision, endpoint=endpoint)
    unpack(archive, downloads / "unpacked")
    action = next((downloads / "unpacked").rglob("action_*/"), None)
    if action is None:
        raise InputError(f"{archive}: holds no action_N folder, so it is not MVFoul")
    move_into_place(action.parent, folder)


def mvfoul_archive(split: str, resolution: str) -> str:
    if split not in SPLIT_NAMES:
        raise unknown("MVFoul split", split, SPLIT_NAMES)
    if resolution not in MVFOUL_SUFFIXES:
        raise unknown("MVFoul resolution", resolution, MVFOUL_SUFFIXES)
    return f"{split}{MVFOUL_SUFFIXES[resolution]}.zip"


def fetch_labels(*, folder: Path, games: list[str], endpoint: str | None = None) -> None:
    """Replace `folder` with the labels of `games`, each as league/season/game; of all, if none is named."""
    gathered, named = downloads_for(folder) / "games", games_named(games, endpoint)
    for game in named:
        _gather(LABELS_REPOSITORY, f"{game}/{EVENTS}", gathered, None, endpoint)
        _gather(LABELS_REPOSITORY, f"{game}/{CAMERAS}", gathered, None, endpoint, optional=True)
    # A stopped run may have been after other games.
    for game_folder in set(find_games(gathered)) - {gathered / game for game in named}:
        shutil.rmtree(game_folder)
    move_into_place(gathered, folder)


def games_named(games: list[str], endpoint: str | None) -> list[str]:
    for game in games:
        if PurePosixPath(game).is_absolute() or ".." in PurePosixPath(game).parts:
            raise InputError(f"a game is named league/season/game, not {game!r}")
    if games:
        return [game.rstrip("/") for game in games]
    files = hub_listing(LABELS_REPOSITORY, endpoint)
    if not (
        games := sorted(name.removesuffix(f"/{EVENTS}") for name in files if name.endswith(f"/{EVENTS}"))
    ):
        raise InputError(f"{LABELS_REPOSITORY}: lists no game; name them")
    return games


def fetch_videos(
    *, labels: Path | str, folder: Path, resolution: str = "224p", endpoint: str | None = None
) -> None:
    """Replace `folder` with each published half of the games under `labels`, beside a copy of their labels."""
    gathered, names = downloads_for(folder) / "games", video_names(resolution)
    wanted = [
        (game.relative_to(labels) / name).as_posix() for game in find_games(Path(labels)) for name in names
    ]
    branch = f"videos-{resolution}"
    found = [_gather(VIDEOS_REPOSITORY, name, gathered, branch, endpoint, optional=True) for name in wanted]
    if not any(found):
        raise InputError(f"{VIDEOS_REPOSITORY}: has no video of these games at {branch}, such as {wanted[0]}")
    shutil.copytree(labels, gathered, dirs_exist_ok=True)
    move_into_place(gathered, folder)


def video_names(resolution: str) -> list[str]:
    if resolution not in RESOLUTIONS:
        raise unknown("video resolution", resolution, RESOLUTIONS)
    return [f"{half}{RESOLUTIONS[resolution]}.mkv" for half in (1, 2)] + ["video.ini"] * (resolution == "HQ")


def _gather(
    repository: str,
    name: str,
    folder: Path,
    revision: str | None,
    endpoint: str | None,
    optional: bool = False,
) -> bool:
    """A file has its name only once it is checked, so a second run neither asks for it nor hashes it again."""
    try:
        if not (folder / name).is_file():
            hub_file(repository, name, folder, revision=revision, endpoint=endpoint)
    except Absent as error:
        if not optional:
            raise
        note(f"skipped: {error}")
        return False
    return True
