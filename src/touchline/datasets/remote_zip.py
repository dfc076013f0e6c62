"""Some members of a zip file on a server, read by HTTP ranges.

`zipfile` reads the format. Neighbouring members share a request, because each request to a data host costs a
redirect and a new connection, and a sequence has hundreds of frames.
"""

import io
import re
import shutil
import zipfile
import zlib
from collections.abc import Mapping
from http import HTTPStatus
from itertools import pairwise
from pathlib import Path

from touchline.core.download import Interrupted, public, request, require_space, retry
from touchline.core.errors import InputError
from touchline.core.files import atomic

BLOCK_BYTES = 2**23  # the most that is read ahead, and so the most that a broken transfer loses
GAP_BYTES = 2**17  # unwanted bytes that cost less than another request


def extract(
    url: str, members: Mapping[str, Path], size: int | None, headers: Mapping[str, str], advice: str
) -> None:
    """Write each member to its path, whole and with the right CRC-32. `size` is the archive's, if known."""
    remote = RemoteFile(url, headers, advice)
    if size not in (None, remote.size):
        raise InputError(f"{public(url)}: has {remote.size} bytes, not the expected {size}; {advice}")
    try:
        with zipfile.ZipFile(remote) as bundle:
            entries = sorted(bundle.infolist(), key=lambda entry: entry.header_offset)
            if missing := members.keys() - {entry.filename for entry in entries}:
                raise InputError(f"{public(url)}: holds no {min(missing)}; {advice}")
            ends = dict(pairwise([*(entry.header_offset for entry in entries), bundle.start_dir]))
            wanted = [entry for entry in entries if entry.filename in members]
            for entry in wanted:
                remote.expect(entry.header_offset, ends[entry.header_offset])
                members[entry.filename].parent.mkdir(parents=True, exist_ok=True)
            require_space(members[wanted[0].filename], sum(entry.file_size for entry in wanted))
            for entry in wanted:
                with (
                    bundle.open(entry) as member,
                    atomic(members[entry.filename]) as temporary,
                    temporary.open("wb") as file,
                ):
                    shutil.copyfileobj(member, file)
    except (zipfile.BadZipFile, zlib.error, EOFError) as error:
        raise InputError(f"{public(url)}: not a whole zip file ({error}); run again, or {advice}") from error
    except RuntimeError as error:  # how zipfile reports a password or an unknown compression
        raise InputError(f"{public(url)}: is encrypted, or packed in an unknown way; {advice}") from error


class RemoteFile(io.RawIOBase):
    """Fetches what is read, and reads ahead only within the spans that it was told to expect."""

    def __init__(self, url: str, headers: Mapping[str, str], advice: str) -> None:
        self.url, self.headers, self.advice = url, headers, advice
        self.spans: list[range] = []
        self.position = 0
        self._load(0, 1)

    def expect(self, start: int, stop: int) -> None:
        """In rising order."""
        if self.spans and start - self.spans[-1].stop <= GAP_BYTES:
            start = self.spans.pop().start
        self.spans.append(range(start, stop))

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self.position = max(0, offset + (0, self.position, self.size)[whence])
        return self.position

    def read(self, count: int = -1) -> bytes:
        stop = self.size if count < 0 else min(self.position + count, self.size)
        pieces = []
        while (start := self.position) < stop:
            if not 0 <= start - self.block_start < len(self.block):
                ahead = next((span.stop for span in self.spans if start in span), stop)
                self._load(start, min(ahead, start + BLOCK_BYTES))
            pieces.append(self.block[start - self.block_start : stop - self.block_start])
            self.position += len(pieces[-1])
        return b"".join(pieces)

    def _load(self, start: int, stop: int) -> None:
        def attempt() -> tuple[bytes, int]:
            # Always from the first address: the one that it redirects to is signed, and expires.
            headers = {**self.headers, "Range": f"bytes={start}-{stop - 1}"}
            with request(self.url, headers, self.advice) as response:
                extent = re.fullmatch(rf"bytes {start}-\d+/(\d+)", response.headers.get("Content-Range", ""))
                if response.status_code != HTTPStatus.PARTIAL_CONTENT or not extent:
                    raise InputError(f"{public(self.url)}: the server sends no parts of it; {self.advice}")
                if not response.content:
                    raise Interrupted("the server stopped early")
                return response.content, int(extent[1])

        self.block_start, (self.block, self.size) = start, retry(attempt, self.url)
