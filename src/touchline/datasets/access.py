"""What a fetch will need, found by asking its servers before anything is downloaded."""

import zipfile
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from huggingface_hub.utils import build_hf_headers

from touchline.core.download import open_zip, size_of
from touchline.core.errors import InputError
from touchline.datasets import fetch, fetch_fouls
from touchline.datasets.hub import Absent, locate
from touchline.datasets.remote_zip import RemoteFile
from touchline.datasets.soccernet_v2 import EVENTS, find_games

GAMES_TRIED = 3  # Some lack a half.


class Need(NamedTuple):
    size: int = 0  # bytes, while an archive lies beside what it held
    clips: int = 0


def need_of(recipe: Mapping[str, Any], folder: Path, recipes: Mapping[str, Any]) -> Need:
    """Refuse a fetch that its server or password would. Nothing is known of other functions than ours."""
    settings = dict(recipe["settings"])
    if recipe["function"] == f"{fetch_fouls.__name__}:fetch_videos":
        return _videos(named=recipes[settings["labels"]]["settings"]["games"], **settings)
    ask = ASKING.get(recipe["function"])
    return ask(folder=folder, **settings) if ask else Need()


def _otb(*, folder: Path, url: str = fetch.OTB_URL, **_: Any) -> Need:
    archive, advice = fetch.otb_archive(folder)
    size = archive.stat().st_size if archive.is_file() else size_of(url, advice)
    return Need(2 * size)


def _tracking(*, folder: Path, splits: list[str], endpoint: str | None = None) -> Need:
    names = fetch.tracking_archives(splits)
    return Need(sum(_zip(fetch.TRACKING_REPOSITORY, name, None, endpoint).size for name in names))


def _mvfoul(
    *,
    folder: Path,
    split: str,
    resolution: str = "224p",
    repository: str = fetch_fouls.MVFOUL_REPOSITORY,
    revision: str | None = None,
    endpoint: str | None = None,
) -> Need:
    return _zip(repository, fetch_fouls.mvfoul_archive(split, resolution), revision, endpoint)


def _labels(*, folder: Path, games: list[str], endpoint: str | None = None) -> Need:
    game = fetch_fouls.games_named(games, endpoint)[0]
    locate(fetch_fouls.LABELS_REPOSITORY, f"{game}/{EVENTS}", endpoint=endpoint)
    return Need()


def _videos(*, labels: str, named: list[str], resolution: str = "224p", endpoint: str | None = None) -> Need:
    if Path(labels).is_dir():
        named = [game.relative_to(labels).as_posix() for game in find_games(Path(labels))]
    games, (half, *_) = fetch_fouls.games_named(named, endpoint), fetch_fouls.video_names(resolution)
    for game in games[:GAMES_TRIED]:
        try:
            found = locate(fetch_fouls.VIDEOS_REPOSITORY, f"{game}/{half}", f"videos-{resolution}", endpoint)
        except Absent:
            continue
        return Need(found.size * 2 * len(games))
    return Need()


def _zip(repository: str, name: str, revision: str | None, endpoint: str | None) -> Need:
    """From its table of contents."""
    found = locate(repository, name, revision, endpoint)
    try:
        with open_zip(
            RemoteFile(found.url, build_hf_headers(), found.advice), f"{repository}: {name}"
        ) as bundle:
            entries = bundle.infolist()
    except zipfile.BadZipFile as error:
        raise InputError(f"{repository}: {name} is not a whole zip file ({error})") from None
    clips = sum(entry.filename.endswith(".mp4") for entry in entries)
    return Need(found.size + sum(entry.file_size for entry in entries), clips)


ASKING: dict[str, Callable[..., Need]] = {
    f"{fetch.__name__}:fetch_otb": _otb,
    f"{fetch.__name__}:fetch_soccernet_tracking": _tracking,
    f"{fetch_fouls.__name__}:fetch_mvfoul": _mvfoul,
    f"{fetch_fouls.__name__}:fetch_labels": _labels,
}
