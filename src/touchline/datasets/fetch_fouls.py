"""Fetch MVFoul and SoccerNet-v2 from Hugging Face into the layouts that their readers take."""

import shutil
from pathlib import Path, PurePosixPath

from huggingface_hub import HfApi
from huggingface_hub.utils import httpx

from touchline.core.download import unpack
from touchline.core.errors import InputError, unknown
from touchline.datasets.fetch import downloads_for, move_into_place
from touchline.datasets.hub import hub_file
from touchline.datasets.mvfoul import SPLIT_NAMES
from touchline.datasets.soccernet_v2 import CAMERAS, EVENTS, RESOLUTIONS, find_games

MVFOUL_REPOSITORY = "SoccerNet/SN-MVFouls-2025"
MVFOUL_SUFFIXES = {"224p": "", "720p": "_720p"}
LABELS_REPOSITORY = "SoccerNet/SN-Labels"
VIDEOS_REPOSITORY = "SoccerNet/SoccerNet_raw_HQ"  # gated


def fetch_mvfoul(*, folder: Path, split: str, resolution: str = "224p", endpoint: str | None = None) -> None:
    """Replace `folder` with one split."""
    if split not in SPLIT_NAMES:
        raise unknown("MVFoul split", split, SPLIT_NAMES)
    if resolution not in MVFOUL_SUFFIXES:
        raise unknown("MVFoul resolution", resolution, MVFOUL_SUFFIXES)
    downloads = downloads_for(folder)
    name = f"{split}{MVFOUL_SUFFIXES[resolution]}.zip"
    archive = hub_file(MVFOUL_REPOSITORY, name, downloads, endpoint=endpoint)
    unpack(archive, downloads / "unpacked")
    action = next((downloads / "unpacked").rglob("action_*/"), None)
    if action is None:
        raise InputError(f"{archive}: holds no action_N folder, so it is not MVFoul")
    move_into_place(action.parent, folder)


def fetch_labels(*, folder: Path, games: list[str], endpoint: str | None = None) -> None:
    """Replace `folder` with the labels of `games`, each as league/season/game; of all, if none is named."""
    gathered = downloads_for(folder) / "games"
    for game in games or _published_games(endpoint):
        if PurePosixPath(game).is_absolute() or ".." in PurePosixPath(game).parts:
            raise InputError(f"a game is named league/season/game, not {game!r}")
        for name in (EVENTS, CAMERAS):
            hub_file(LABELS_REPOSITORY, f"{game.rstrip('/')}/{name}", gathered, endpoint=endpoint)
    move_into_place(gathered, folder)


def fetch_videos(
    *, labels: Path | str, folder: Path, resolution: str = "224p", endpoint: str | None = None
) -> None:
    """Replace `folder` with both halves of each game under `labels`, beside a copy of its labels."""
    if resolution not in RESOLUTIONS:
        raise unknown("video resolution", resolution, RESOLUTIONS)
    gathered = downloads_for(folder) / "games"
    names = [f"{half}{RESOLUTIONS[resolution]}.mkv" for half in (1, 2)] + ["video.ini"] * (resolution == "HQ")
    for game in find_games(Path(labels)):
        for name in names:
            remote = (game.relative_to(labels) / name).as_posix()
            hub_file(VIDEOS_REPOSITORY, remote, gathered, revision=f"videos-{resolution}", endpoint=endpoint)
    shutil.copytree(labels, gathered, dirs_exist_ok=True)
    move_into_place(gathered, folder)


def _published_games(endpoint: str | None) -> list[str]:
    try:
        files = HfApi(endpoint).list_repo_files(LABELS_REPOSITORY, repo_type="dataset")
    except (OSError, httpx.HTTPError) as error:
        cause = type(error).__name__
        raise InputError(
            f"{LABELS_REPOSITORY}: cannot list the games ({cause}); run again, or name them"
        ) from None
    return sorted(name.removesuffix(f"/{EVENTS}") for name in files if name.endswith(f"/{EVENTS}"))
