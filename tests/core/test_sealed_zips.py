"""The files in zips/ are 7-Zip's: `7zz a -tzip`, with `-mm=Deflate64`, `-mem=AES256` or `-mem=ZipCrypto`."""

import random
import traceback
from pathlib import Path

import pytest

from touchline.core.download import unpack
from touchline.core.errors import InputError
from touchline.core.sealed_zips import PASSWORD

ZIPS = Path(__file__).with_name("zips")
CLIP = b"foul " * 20000 + random.Random(0).randbytes(5000) + b"card " * 20000


@pytest.mark.parametrize("kind", ["deflate64", "aes-deflate64", "zipcrypto"])
def test_it_unpacks_to_the_same_bytes_or_not_at_all(tmp_path, monkeypatch, kind):
    monkeypatch.setenv(PASSWORD, "made-up")
    unpack(ZIPS / f"{kind}.zip", tmp_path / "out")
    assert (tmp_path / "out/action_0/clip_0.mp4").read_bytes() == CLIP

    damaged = bytearray((ZIPS / f"{kind}.zip").read_bytes())
    damaged[3000] ^= 1
    (tmp_path / "damaged.zip").write_bytes(damaged)
    with pytest.raises(InputError, match="not a whole zip"):
        unpack(tmp_path / "damaged.zip", tmp_path / "other")
    assert not (tmp_path / "other").exists()


@pytest.mark.parametrize(("password", "cause"), [("", "is encrypted.*NDA"), ("mistyped", "does not open it")])
def test_a_password_is_asked_for_and_never_shown(tmp_path, monkeypatch, password, cause):
    monkeypatch.setenv(PASSWORD, password)
    with pytest.raises(InputError, match=cause) as caught:
        unpack(ZIPS / "aes-deflate64.zip", tmp_path / "out")
    assert "mistyped" not in "".join(traceback.format_exception(caught.value))
