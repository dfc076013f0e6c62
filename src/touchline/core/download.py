"""Downloads that resume, and unpacking that stays inside its folder.

A file or folder appears under its final name only when it is complete and checked.
"""

import hashlib
import os
import re
import shutil
import stat
import sys
import time
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, suppress
from email.utils import parsedate_to_datetime
from http import HTTPStatus
from pathlib import Path, PureWindowsPath
from typing import Any, TypeVar
from urllib.parse import urlsplit

import requests
from filelock import FileLock
from tqdm import tqdm

from touchline.core.errors import InputError
from touchline.core.files import atomic

MIRROR = "TOUCHLINE_MIRROR"
RETRY_WAITS = (1, 4, 15, 60)  # seconds after each failure in a row
LIMITED = 4  # times as long under a rate limit, to outlast Hugging Face's windows of 300 s
LONGEST_WAIT = 900  # seconds that a server may ask for
TIMEOUT = 60  # seconds of silence from the server
CHUNK_BYTES = 2**16
GIGABYTE = 1e9
ANSWERS = {HTTPStatus.OK, HTTPStatus.PARTIAL_CONTENT, HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE}
PASSING_STATUSES = {408, 429, 500, 502, 503, 504}
PASSING_ERRORS = (requests.ConnectionError, requests.Timeout, requests.exceptions.ChunkedEncodingError)
ZIP_ENCRYPTED_FLAG = 0x1
ZIP_METHODS = {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}

Result = TypeVar("Result")


class Interrupted(Exception):
    """A failure that may pass, so that another attempt is worthwhile."""

    def __init__(self, message: str, status: int = 0, headers: Mapping[str, str] | None = None) -> None:
        super().__init__(message)
        self.is_limit = status == HTTPStatus.TOO_MANY_REQUESTS
        self.asked_wait = _asked_wait(headers or {}, self.is_limit)


def _asked_wait(headers: Mapping[str, str], is_limit: bool) -> int | None:
    """Seconds, from Retry-After (RFC 9110) or else from the reset of RateLimit, which other answers carry too."""
    if (after := headers.get("Retry-After", "").strip()).isdecimal():
        return int(after)
    with suppress(ValueError):
        return max(round(parsedate_to_datetime(after).timestamp() - time.time()), 0)
    reset = re.search(r";\s*t=(\d+)", headers.get("RateLimit", ""))
    return int(reset[1]) + 1 if reset and is_limit else None  # The reset is rounded down.


def mirrored(url: str) -> str | None:
    """A pinned address on the user's mirror, if there is one."""
    mirror = os.environ.get(MIRROR)
    return f"{mirror.rstrip('/')}/{url.partition('://')[2]}" if mirror else None


def download(
    url: str,
    path: Path,
    *,
    sha256: str | None = None,
    size: int | None = None,
    headers: Mapping[str, str] | None = None,
    advice: str = "check the address",
) -> Path:
    """Fetch `url` to `path` unless it is there already, continuing what an earlier run left.

    `advice` ends the error if the server refuses. `headers` may carry a token: it appears in no
    message and does not follow a redirect to another host.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    lock = path.with_name(f".{path.name}.lock")
    with FileLock(lock):
        if not path.is_file() or _mismatch(path, sha256, size):
            # Named after its source, so that bytes of two different files are never joined.
            source = hashlib.sha256((sha256 or url).encode()).hexdigest()[:12]
            partial = path.with_name(f"{path.name}.{source}.part")
            _complete(url, partial, headers or {}, advice)
            if problem := _mismatch(partial, sha256, size):
                partial.unlink()
                raise InputError(f"{public(url)}: {problem}; the download was discarded, so run again")
            partial.replace(path)
    lock.unlink(missing_ok=True)  # safe now: whoever comes next finds the file and writes nothing
    return path


@contextmanager
def request(url: str, headers: Mapping[str, str], advice: str) -> Iterator[requests.Response]:
    """One GET whose answer is the file or concerns a range of it. Its body is yet to be read."""
    try:
        headers = {**headers, "Accept-Encoding": "identity"}
        with requests.get(url, headers=headers, stream=True, timeout=TIMEOUT) as response:
            said = f"the server answered {response.status_code} {response.reason}"
            if response.status_code in PASSING_STATUSES:
                raise Interrupted(said, response.status_code, response.headers)
            if response.status_code not in ANSWERS:  # such as the empty 202 of a site that wants a browser
                raise InputError(f"{public(url)}: {said}; {advice}")
            yield response
    # The library's own messages quote headers and signed addresses, so only their kind is passed on.
    except PASSING_ERRORS as error:
        raise Interrupted(f"the connection failed ({type(error).__name__})") from None
    except (requests.RequestException, UnicodeError) as error:
        raise InputError(f"{public(url)}: cannot be fetched ({type(error).__name__}); {advice}") from None


def size_of(url: str, advice: str = "check the address") -> int:
    """0 if the server does not say. It is asked for one byte, since a signed address may refuse HEAD."""

    def attempt() -> int:
        with request(url, {"Range": "bytes=0-0"}, advice) as response:
            extent = response.headers.get("Content-Range", response.headers.get("Content-Length", ""))
            return int(size) if (size := extent.rpartition("/")[2]).isdecimal() else 0

    return retry(attempt, url)


def retry(attempt: Callable[[], Result], url: str, progress: Callable[[], int] = lambda: 0) -> Result:
    """Repeat `attempt` while it is interrupted; the waits start over whenever `progress` grows."""
    waits, furthest = iter(RETRY_WAITS), progress()
    while True:
        try:
            return attempt()
        except Interrupted as error:
            if progress() > furthest:
                waits, furthest = iter(RETRY_WAITS), progress()
            if (wait := next(waits, None)) is None:
                raise InputError(f"{public(url)}: {error}; run again to continue from here") from None
            if error.asked_wait is None:
                wait *= LIMITED if error.is_limit else 1
            elif (wait := max(wait, error.asked_wait)) > LONGEST_WAIT:
                raise InputError(f"{public(url)}: {error}; run again in {wait // 60} minutes") from None
            tqdm.write(f"{public(url)}: {error}; trying again in {wait} s", sys.stderr)
            time.sleep(wait)


def open_zip(file: Any, name: Path | str) -> AbstractContextManager[zipfile.ZipFile]:
    """A zip in a path or a seekable file. Only one that is encrypted, or oddly packed, needs other libraries."""
    bundle = zipfile.ZipFile(file)
    if not any(
        e.flag_bits & ZIP_ENCRYPTED_FLAG or e.compress_type not in ZIP_METHODS for e in bundle.infolist()
    ):
        return bundle
    bundle.close()
    try:
        from touchline.core.sealed_zips import opened
    except ModuleNotFoundError:
        raise InputError(
            f"{name}: has a password or an unusual compression; install Touchline with its `workflow` extra"
        ) from None
    return opened(file, name)


def unpack(archive: Path, folder: Path, advice: str = "delete it and run again") -> None:
    """Replace `folder` with the contents of a zip file, or leave it as it was."""
    try:
        with open_zip(archive, archive) as bundle, atomic(folder) as temporary:
            entries = bundle.infolist()
            for entry in entries:
                if problem := _objection(entry):
                    raise InputError(f"{archive}: entry {entry.filename!r} {problem}")
            temporary.mkdir()
            require_space(folder, sum(entry.file_size for entry in entries))
            for entry in tqdm(entries, f"unpacking {archive.name}", unit="file", disable=None):
                entry.filename = entry.filename.replace("\\", "/")  # as some Windows tools write them
                bundle.extract(entry, temporary)
    except (zipfile.BadZipFile, zlib.error, EOFError) as error:
        raise InputError(f"{archive}: not a whole zip file ({error}); {advice}") from error
    except (OSError, NotImplementedError) as error:
        raise InputError(f"{archive}: cannot unpack into {folder}: {error}") from error


def _complete(url: str, partial: Path, headers: Mapping[str, str], advice: str) -> None:
    partial.touch()
    try:
        retry(lambda: _transfer(url, partial, headers, advice), url, lambda: _length(partial))
    except InputError:
        if not _length(partial):
            partial.unlink()
        raise


def _transfer(url: str, partial: Path, headers: Mapping[str, str], advice: str) -> None:
    """Append the rest of the file to `partial`, or start over if the server cannot resume."""
    have = _length(partial)
    try:
        with request(url, {**headers, "Range": f"bytes={have}-"} if have else headers, advice) as response:
            status, extent = response.status_code, response.headers.get("Content-Range", "")
            rest = re.fullmatch(rf"bytes {have}-\d+/(\d+)", extent)
            if status == HTTPStatus.OK:
                _save(response, partial, 0, int(response.headers.get("Content-Length", 0)))
            elif status == HTTPStatus.PARTIAL_CONTENT and rest:
                _save(response, partial, have, int(rest[1]))
            elif extent != f"bytes */{have}":  # which says that nothing was missing
                partial.write_bytes(b"")
                raise Interrupted("the server could not resume")
    except OSError as error:
        raise InputError(f"{partial}: {error.strerror}") from error


def _save(response: requests.Response, partial: Path, start: int, total: int) -> None:
    """Write the body from byte `start`; `total` is the whole file's size, or 0 if unknown."""
    name = partial.with_suffix("").stem
    with partial.open("ab") as file:
        file.truncate(start)
        require_space(partial, total - start)
        with tqdm(None, name, total, initial=start, unit="B", unit_scale=True, disable=None) as bar:
            for chunk in response.iter_content(CHUNK_BYTES):
                bar.update(file.write(chunk))
    if _length(partial) < total:
        raise Interrupted("the server stopped early")


def _mismatch(path: Path, sha256: str | None, size: int | None) -> str | None:
    if size is not None and _length(path) != size:
        return f"has {_length(path)} bytes, not the expected {size}"
    if sha256 is not None:
        with path.open("rb") as file:
            found = hashlib.file_digest(file, "sha256").hexdigest()
        if found != sha256.lower():
            return f"has the SHA-256 checksum {found}, not the expected {sha256}"
    return None


def _objection(entry: zipfile.ZipInfo) -> str | None:
    name = PureWindowsPath(entry.filename)  # knows both separators, and drive letters
    if name.anchor or ".." in name.parts:
        return "points outside its folder, so nothing was unpacked"
    if stat.S_ISLNK(entry.external_attr >> 16):
        return "is a symbolic link, so nothing was unpacked"
    return None


def require_space(path: Path, needed: int) -> None:
    if needed > (free := shutil.disk_usage(path.parent).free):
        raise InputError(
            f"{path}: needs {needed / GIGABYTE:.2f} GB of disk, but {free / GIGABYTE:.2f} GB is free"
        )


def _length(path: Path) -> int:
    return path.stat().st_size


def public(url: str) -> str:
    """An address without the password or query that may be part of it."""
    parts = urlsplit(url)
    return parts._replace(netloc=parts.netloc.rpartition("@")[2], query="", fragment="").geturl()
