"""Zips with AES or Deflate64, which the standard library lacks: pyzipper has the one and inflate64 the other."""

import os
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import inflate64
import pyzipper
from pyzipper.zipfile_aes import AESZipExtFile

from touchline.core.errors import InputError

PASSWORD = "TOUCHLINE_ZIP_PASSWORD"  # Only this module reads it, so no command line, record or log holds it.
DEFLATE64 = 9


class _Inflater:
    """inflate64, under the names of the standard decompressors."""

    eof = False  # The entry's sizes say where it ends.

    def __init__(self) -> None:
        self.inflate = inflate64.Inflater().inflate

    def decompress(self, data: bytes) -> bytes:
        try:
            return bytes(self.inflate(data))
        except ValueError as error:
            raise zipfile.BadZipFile("bad Deflate64 data") from error


class _Entry(AESZipExtFile):
    def get_decompressor(self, compress_type: int) -> Any:
        return _Inflater() if compress_type == DEFLATE64 else super().get_decompressor(compress_type)

    def check_wz_aes(self) -> None:
        while self._read2(self.MIN_READ_SIZE):  # The stream's end mark may follow its last byte of content.
            pass
        super().check_wz_aes()


class _Bundle(pyzipper.AESZipFile):
    zipextfile_cls = _Entry


@contextmanager
def opened(file: Any, name: Path | str) -> Iterator[Any]:
    """Like a `ZipFile`, with the user's password, which has been tried on one entry."""
    password = os.fsencode(os.environ.get(PASSWORD, ""))
    try:
        with _Bundle(file) as bundle:
            bundle.setpassword(password)
            if locked := next((entry for entry in bundle.infolist() if entry.is_encrypted), None):
                if not password:
                    raise InputError(
                        f"{name}: is encrypted; put its owners' password in {PASSWORD} "
                        "(SoccerNet's comes with the NDA at https://www.soccer-net.org/data)"
                    )
                bundle.open(locked).close()
            yield bundle
    except pyzipper.BadZipFile as error:
        raise zipfile.BadZipFile(str(error)) from None
    except RuntimeError as error:
        if "password" not in str(error):
            raise
        raise InputError(f"{name}: the password in {PASSWORD} does not open it") from None
