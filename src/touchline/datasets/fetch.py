"""Fetch the tracking datasets into the layouts that their readers take."""

import shutil
from pathlib import Path

from touchline.core.download import download, unpack
from touchline.core.errors import InputError, note, unknown
from touchline.core.files import atomic
from touchline.datasets import otb
from touchline.datasets.hub import hub_file

# Figshare's public API: the link on its web page answers programs with a browser check.
OTB_URL = "https://api.figshare.com/v2/file/download/42879853"
OTB_SHA256 = "aad6be170d417777a5cee0b99bdd367e540b81f9020ac08b5c96d4d5d5094be5"
OTB_PAGE = "https://doi.org/10.6084/m9.figshare.24427468.v1"
TRACKING_REPOSITORY = "SoccerNet/SN-Tracking-2023"
TRACKING_SPLITS = ("train", "test")  # those with labels


def downloads_for(folder: Path) -> Path:
    """Where archives wait: beside `folder`, since a workflow deletes the output of a stopped job."""
    return folder.with_name(f"{folder.name}.downloads")


def move_into_place(complete: Path, folder: Path) -> None:
    """Replace `folder` with one gathered among its downloads, and delete the rest of those."""
    with atomic(folder) as temporary:
        complete.rename(temporary)
    shutil.rmtree(downloads_for(folder))


def fetch_otb(*, folder: Path, url: str = OTB_URL, sha256: str = OTB_SHA256) -> None:
    """Replace `folder` with OTB-2015, one sub-folder per sequence."""
    archive, advice = otb_archive(folder)
    download(url, archive, sha256=sha256, advice=advice)
    _install([archive], folder, labels=otb.MARKER)
    for sequence in sorted(folder.iterdir()):  # Copies of the benchmark differ in their stray label files.
        known = {path: otb.target_name(path) in otb.table() for path in sorted(sequence.glob(otb.MARKER))}
        for path in (
            path for path in known if any(known.values()) and not known[path] and path.stat().st_size
        ):
            path.rename(path.with_name(f"unused_{path.name}"))
            note(f"{path}: is none of OTB-2015's 100 targets, so it was set aside")


def otb_archive(folder: Path) -> tuple[Path, str]:
    """Where it waits, and what to do if Figshare refuses it."""
    archive = downloads_for(folder) / "OTB2015.zip"
    return archive, f"save the file from {OTB_PAGE} as {archive} and run again"


def tracking_archives(splits: list[str]) -> list[str]:
    for split in splits or [""]:
        if split not in TRACKING_SPLITS:
            raise unknown("SoccerNet-Tracking split", split, TRACKING_SPLITS)
    return [f"{split}.zip" for split in dict.fromkeys(splits)]


def fetch_soccernet_tracking(*, folder: Path, splits: list[str], endpoint: str | None = None) -> None:
    """Replace `folder` with the SNMOT clips of the given splits, side by side."""
    names = tracking_archives(splits)
    archives = [
        hub_file(TRACKING_REPOSITORY, name, downloads_for(folder), endpoint=endpoint) for name in names
    ]
    _install(archives, folder, labels="seqinfo.ini")


def _install(archives: list[Path], folder: Path, labels: str) -> None:
    """Gather the folders that hold a `labels` file, at whatever depth the archives keep them."""
    downloads = downloads_for(folder)
    # Unpacking among the downloads means that what a killed run leaves is deleted with them.
    with atomic(downloads / "sequences") as gathered:
        gathered.mkdir()
        for archive in archives:
            unpacked = gathered.with_name(archive.stem)
            unpack(archive, unpacked)
            sequences = {path.parent for path in unpacked.rglob(labels)}
            if not sequences:
                raise InputError(f"{archive}: holds no {labels}, so it is not the expected dataset")
            for sequence in sorted(sequences):
                if (gathered / sequence.name).exists():
                    raise InputError(f"{archive}: a second sequence is named {sequence.name}")
                sequence.rename(gathered / sequence.name)
    move_into_place(downloads / "sequences", folder)
