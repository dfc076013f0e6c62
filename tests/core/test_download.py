import random
import shutil
import stat
import zipfile
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from loopback import serving, sha256, zipped

from touchline.core.download import CHUNK_BYTES, download, unpack
from touchline.core.errors import InputError

DATA = random.Random(0).randbytes(8 * CHUNK_BYTES + 17)


@pytest.fixture
def server(monkeypatch):
    with serving(monkeypatch) as running:
        running.files["/file"] = DATA
        yield running


@pytest.fixture
def fetch(server, tmp_path):
    return lambda checksum=None: download(
        f"{server.url}/file", tmp_path / "file", sha256=checksum or sha256(DATA)
    )


def visible(folder):
    return sorted(path.name for path in folder.iterdir() if not path.name.endswith(".lock"))


def test_a_whole_file_is_fetched_once_and_a_damaged_one_again(server, fetch, tmp_path):
    assert fetch().read_bytes() == fetch().read_bytes() == DATA
    assert len(server.requests) == 1
    (tmp_path / "file").write_bytes(DATA[:-1])
    assert fetch().read_bytes() == DATA
    assert visible(tmp_path) == ["file"]


def test_a_download_continues_for_as_long_as_it_gains(server, fetch):
    server.stops = [CHUNK_BYTES] * 5
    assert fetch().read_bytes() == DATA
    assert server.ranges_asked() == [None] + [f"bytes={n * CHUNK_BYTES}-" for n in range(1, 6)]


def test_any_breaks_give_the_same_file_with_or_without_ranges(server, tmp_path_factory):
    @given(st.lists(st.integers(0, len(DATA)), max_size=2), st.booleans())
    def check(stops, ranges):
        server.stops, server.ranges = list(stops), ranges
        assert download(f"{server.url}/file", tmp_path_factory.mktemp("out") / "file").read_bytes() == DATA

    check()


def test_giving_up_keeps_the_bytes_for_the_next_run(server, fetch, tmp_path):
    server.stops = [2 * CHUNK_BYTES, 0, 0]
    with pytest.raises(InputError, match="run again"):
        fetch()
    assert not (tmp_path / "file").exists()
    assert fetch().read_bytes() == DATA
    assert server.ranges_asked()[-1] == f"bytes={2 * CHUNK_BYTES}-"


@pytest.mark.parametrize("left", [DATA, DATA + b"more"], ids=["complete", "too long"])
def test_a_partial_file_that_reaches_the_end(server, fetch, tmp_path, left):
    server.stops = [CHUNK_BYTES, 0, 0]
    with pytest.raises(InputError):
        fetch()
    next(tmp_path.glob("*.part")).write_bytes(left)
    assert fetch().read_bytes() == DATA


def test_bytes_of_another_file_are_not_continued(server, fetch, tmp_path):
    server.stops = [CHUNK_BYTES, 0, 0]
    with pytest.raises(InputError):
        fetch()
    server.files["/file"] = DATA[::-1]
    assert fetch(sha256(DATA[::-1])).read_bytes() == DATA[::-1]


def test_a_busy_server_is_tried_again(server, fetch):
    server.statuses = [503, 429]
    assert fetch().read_bytes() == DATA


@pytest.mark.parametrize("status", [202, 401, 403, 404])
def test_a_refusal_says_what_to_do_and_keeps_secrets(server, tmp_path, status):
    server.statuses = [status]
    url = server.url.replace("//", "//me:secret@") + "/file?key=secret"
    with pytest.raises(InputError, match=f"/file: the server answered {status} .*; ask the owner$") as caught:
        download(url, tmp_path / "file", advice="ask the owner")
    assert "secret" not in str(caught.value)
    assert len(server.requests) == 1
    assert visible(tmp_path) == []


def test_a_wrong_checksum_is_discarded(fetch, tmp_path):
    with pytest.raises(InputError, match=f"checksum {sha256(DATA)}, not the expected 000"):
        fetch("0" * 64)
    assert visible(tmp_path) == []


def test_an_address_without_a_scheme(tmp_path):
    with pytest.raises(InputError, match="cannot be fetched"):
        download("OTB2015.zip", tmp_path / "file")


def test_too_little_disk_is_refused_before_writing(fetch, tmp_path, monkeypatch):
    (tmp_path / "a.zip").write_bytes(zipped({"file": DATA}))
    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=1000))
    for action in (fetch, lambda: unpack(tmp_path / "a.zip", tmp_path / "out")):
        with pytest.raises(InputError, match="GB of disk"):
            action()
    assert visible(tmp_path) == ["a.zip"]


def test_unpacking_replaces_the_folder_and_keeps_names(tmp_path):
    names = ["a b/$(x) 'é' 足球.txt", "dots..in/name", "windows\\style.txt"]
    (tmp_path / "a.zip").write_bytes(zipped(dict.fromkeys(names, "text")))
    (tmp_path / "out" / "old").mkdir(parents=True)
    unpack(tmp_path / "a.zip", tmp_path / "out")
    assert visible(tmp_path / "out") == ["a b", "dots..in", "windows"]
    assert all((tmp_path / "out" / name.replace("\\", "/")).read_text() == "text" for name in names)


def test_a_zip_over_four_gigabytes(tmp_path):
    with (tmp_path / "a.zip").open("wb") as file:
        file.seek(2**32 + 1)  # a hole, which takes no disk
        with zipfile.ZipFile(file, "w") as bundle, bundle.open("far", "w", force_zip64=True) as entry:
            entry.write(DATA)
    unpack(tmp_path / "a.zip", tmp_path / "out")
    (tmp_path / "a.zip").unlink()
    assert (tmp_path / "out" / "far").read_bytes() == DATA


def link():
    entry = zipfile.ZipInfo("link")
    entry.external_attr = (stat.S_IFLNK | 0o777) << 16
    return zipped({entry: ".."})


def encrypted():
    data = bytearray(zipped({"file": "text"}))
    data[data.rindex(b"PK\x01\x02") + 8] |= 1
    return data


BAD_ARCHIVES = {
    **{name: (zipped({"fine": "", name: ""}), "outside") for name in ("../x", "a/../../x", "..\\x", "C:x")},
    "link": (link(), "symbolic link"),
    "encrypted": (encrypted(), "password"),
    "cut short": (zipped({"file": DATA})[:-40], "not a whole zip"),
    "damaged": (zipped({"fine": "", "file": "text"}).replace(b"text", b"next"), "not a whole zip"),
    "a web page": (b"<html>Sign in</html>", "not a whole zip"),
    "file and folder of one name": (zipped({"a": "", "a/b": ""}), "cannot unpack"),
}


@pytest.mark.parametrize("kind", [*BAD_ARCHIVES, "absolute"])
def test_a_bad_archive_changes_nothing(tmp_path, kind):
    data, cause = BAD_ARCHIVES.get(kind, (zipped({str(tmp_path / "x"): ""}), "outside"))
    (tmp_path / "a.zip").write_bytes(data)
    (tmp_path / "out" / "old").mkdir(parents=True)
    with pytest.raises(InputError, match=rf"a\.zip: .*{cause}"):
        unpack(tmp_path / "a.zip", tmp_path / "out")
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["a.zip", "old", "out"]
