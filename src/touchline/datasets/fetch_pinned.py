"""Fetch a folder file by file from pinned addresses, and check it."""

from pathlib import Path
from typing import Any

from huggingface_hub import constants
from huggingface_hub.utils import build_hf_headers

from touchline.core.download import download, mirrored, public
from touchline.core.errors import InputError
from touchline.core.files import atomic, write_json
from touchline.core.parallel import ahead
from touchline.datasets.fetch import downloads_for, move_into_place
from touchline.datasets.matlab import read_matlab
from touchline.datasets.pins import Source, as_text, expand
from touchline.datasets.remote_zip import extract

HUB = "https://huggingface.co"
ADVICE = "put a copy in a folder as docs/datasets.md describes, and name that as DATA"
CONNECTIONS = 4


def fetch_pinned(*, folder: Path, sources: list[dict[str, Any]]) -> None:
    """Replace `folder` with the files of the sources. Those that an earlier run left are checked and kept."""
    gathered, pinned = downloads_for(folder) / "files", [Source(**each) for each in sources]
    for url, size in dict.fromkeys((each.url, each.size) for each in pinned if each.member):
        members = {
            source.member.format(name): path
            for source in pinned
            if source.url == url
            for name, path in _missing(source, gathered)
        }
        if members:
            address, headers = _route(url)
            extract(address, members, size, headers, ADVICE)
    for source in pinned:
        if source.values is not None:
            write_json(gathered / source.to, source.values)
        elif not source.member:
            _fetch_files(source, gathered)
    if problems := [problem for source in pinned for problem in _discard_wrong(source, gathered)]:
        more = f", as were {len(problems) - 1} more" if problems[1:] else ""
        raise InputError(
            f"{problems[0]}; it was discarded{more}. If that repeats, the published copy differs from ours: {ADVICE}"
        )
    move_into_place(gathered, folder)


def _route(url: str) -> tuple[str, dict[str, str]]:
    """Where to ask, and with which headers. Only the Hub is given the Hub's token."""
    if address := mirrored(url):
        return address, {}
    if not url.startswith(f"{HUB}/"):
        return url, {}
    if constants.HF_HUB_OFFLINE:
        raise InputError(f"{url}: cannot be fetched while HF_HUB_OFFLINE is set")
    return constants.ENDPOINT + url.removeprefix(HUB), build_hf_headers()


def _missing(source: Source, folder: Path) -> list[tuple[str, Path]]:
    paths = ((name, folder / source.to.format(name)) for each in source.files for name in expand(each))
    return [(name, path) for name, path in paths if not path.exists()]


def _fetch_files(source: Source, folder: Path) -> None:
    def fetch(wanted: tuple[str, Path]) -> None:
        (url, headers), path = _route(source.address(wanted[0])), wanted[1]
        if url.endswith(".mat"):
            _convert(
                download(url, folder.with_name("mat") / path.name, headers=headers, advice=ADVICE), path, url
            )
        else:
            download(url, path, headers=headers, advice=ADVICE)

    list(ahead(fetch, _missing(source, folder), CONNECTIONS))


def _convert(results: Path, text: Path, url: str) -> None:
    """From the one-pass results of OTB's MATLAB toolkit to a box a line."""
    try:
        boxes = as_text(read_matlab(results)[0][0])
    except (InputError, IndexError) as error:
        raise InputError(
            f"{public(url)}: holds no results of OTB's toolkit; run again, or {ADVICE}"
        ) from error
    finally:
        results.unlink()
    with atomic(text) as temporary:
        temporary.write_bytes(boxes)


def _discard_wrong(source: Source, folder: Path) -> list[str]:
    """Says what was wrong with each."""
    problems = []
    for pattern, expected in source.files.items():
        try:
            if expected is None or (found := source.checksum(folder, pattern)) == expected:
                continue
            cause = f"has the checksum {found}, not the expected {expected}"
        except InputError:
            cause = "cannot be read"
        problems.append(f"{public(_route(source.url)[0].replace('{}', pattern))}: {pattern} {cause}")
        for name in expand(pattern):
            (folder / source.to.format(name)).unlink()
    return problems
