import io
import json
import random
import zipfile

import pytest
import yaml
from huggingface_hub import constants
from loopback import serving, sha256, zipped
from mirror import TABLE, mirror

from touchline.core.download import MIRROR
from touchline.core.errors import InputError
from touchline.datasets import remote_zip
from touchline.datasets.fetch_pinned import fetch_pinned
from touchline.datasets.pins import Source

KB = 1000
FRAMES = {f"{number:02}.jpg": random.Random(number).randbytes(50 * KB) for number in range(1, 11)}
ARCHIVE = zipped(
    {f"set/{clip}/{name}": body for clip in ("a", "b", "c") for name, body in FRAMES.items()}
    | {"set/b/truth.txt": "1\t2\t3.50\t4\r\n"}
)
ZIP = {"url": "https://host.invalid/set.zip", "member": "set/{}", "size": len(ARCHIVE)}
SOURCES = [
    ZIP | {"files": {"b/{01..10}.jpg": sha256(b"".join(FRAMES.values()))}},
    ZIP | {"files": {"b/truth.txt": sha256(b"1,2,3.5,4\n")}, "content": "numbers"},
]


@pytest.fixture
def server(monkeypatch):
    with serving(monkeypatch) as running:
        monkeypatch.setenv(MIRROR, running.url)
        running.files["/host.invalid/set.zip"] = ARCHIVE
        yield running


def test_only_the_wanted_members_are_read_and_neighbours_share_a_request(server, tmp_path):
    fetch_pinned(folder=tmp_path / "set", sources=SOURCES)
    assert {path.name: path.read_bytes() for path in tmp_path.glob("set/*/*.jpg")} == FRAMES
    assert [path.name for path in tmp_path.iterdir()] == ["set"]
    assert sum(server.sent) < 510 * KB and len(server.sent) < 8


def test_a_stopped_fetch_keeps_its_whole_members(server, tmp_path, monkeypatch):
    monkeypatch.setattr(remote_zip, "BLOCK_BYTES", 120 * KB)
    server.statuses, server.stops = [503], [None] * 7 + [KB] * 3
    with pytest.raises(InputError, match="run again"):
        fetch_pinned(folder=tmp_path / "set", sources=SOURCES)
    assert not (tmp_path / "set").exists()
    kept = len(list(tmp_path.glob("set.downloads/files/b/*.jpg")))
    server.sent.clear()
    fetch_pinned(folder=tmp_path / "set", sources=SOURCES)
    assert 0 < kept < 10 and sum(server.sent) < (510 - 50 * kept) * KB


def damaged():
    start = zipfile.ZipFile(io.BytesIO(ARCHIVE)).getinfo("set/b/03.jpg").header_offset + KB
    return ARCHIVE[:start] + bytes(8) + ARCHIVE[start + 8 :]


@pytest.mark.parametrize(
    ("archive", "change", "cause"),
    [
        (ARCHIVE, {"size": 5}, "not the expected 5"),
        (ARCHIVE, {"files": {"d/01.jpg": None}}, "holds no set/d/01.jpg"),
        (ARCHIVE, {"files": {"b/{01..02}.jpg": "0" * 64}}, r"b/\{01..02\}.jpg has the checksum"),
        (ARCHIVE, {"url": "https://host.invalid/gone.zip"}, "404"),
        (damaged(), {"files": {"b/03.jpg": None}}, "Bad CRC-32"),
    ],
    ids=["size", "member", "checksum", "address", "damage"],
)
def test_what_is_not_the_pinned_file_is_refused_and_not_kept(server, tmp_path, archive, change, cause):
    server.files["/host.invalid/set.zip"] = archive
    with pytest.raises(InputError, match=f"{cause}.*DATA"):
        fetch_pinned(folder=tmp_path / "set", sources=[SOURCES[0] | change])
    assert not list(tmp_path.rglob("*.jpg")) and not (tmp_path / "set").exists()


def test_a_server_without_ranges_is_refused(server, tmp_path):
    server.ranges, server.files["/host.invalid/set.zip"] = False, zipped({"set/b/01.jpg": ""})
    with pytest.raises(InputError, match="sends no parts"):
        fetch_pinned(folder=tmp_path / "set", sources=SOURCES)


@pytest.mark.parametrize("suffix", ["txt", "mat"])
def test_a_page_in_place_of_boxes_is_not_kept(server, tmp_path, suffix):
    server.files[f"/host.invalid/Boy.{suffix}"] = b"<html>Sign in to use this network</html>" * 9
    source = {"url": f"https://host.invalid/{{}}.{suffix}", "to": "{}.txt", "content": "numbers"}
    with pytest.raises(InputError, match=rf"Boy\.{suffix}: .*put a copy in a folder"):
        fetch_pinned(folder=tmp_path / "boxes", sources=[source | {"files": {"Boy": "0" * 64}}])
    assert not list(tmp_path.rglob("Boy*"))


def test_the_hub_s_token_goes_to_the_hub_alone(server, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "hf_made_up")
    server.files["/huggingface.co/a"] = server.files["/a"] = server.files["/b"] = b""
    hub, other = (
        {"url": f"{host}/{{}}", "files": {name: sha256(b"")}}
        for host, name in [("https://huggingface.co", "a"), (server.url, "b")]
    )
    fetch_pinned(folder=tmp_path / "mirrored", sources=[hub])
    monkeypatch.delenv(MIRROR)
    assert server.url == constants.ENDPOINT
    fetch_pinned(folder=tmp_path / "direct", sources=[hub, other])
    tokens = {path: headers["Authorization"] for _, path, headers in server.requests}
    assert tokens == {"/huggingface.co/a": None, "/a": "Bearer hf_made_up", "/b": None}


FOUL = {"Action class": "Holding", "Offence": "Offence", "Severity": "1.0"}


@pytest.mark.parametrize(
    ("content", "ours", "theirs", "other"),
    [
        ("json", '{"a": 1, "b": 2}', '{\n "b": 2,\n "a": 1}', '{"a": 1, "b": 3}'),
        (
            "tracks",
            "1,1,5,5,9,9,1\n2,1,6,5,9,9,1",
            "2,1,6,5,9,9,1\n3,1,7,5,9,9,1\n1,1,5,5,9,9,1",
            "1,1,5,5,9,9,1",
        ),
        ("roles", "trackletID_1= ball;1", "[Sequence]\r\ntrackletID_1=ball;1\r\n", "trackletID_1= referee;1"),
        (
            "fouls",
            *(
                json.dumps({"Actions": actions})
                for actions in (
                    {"0": FOUL},
                    {"0": FOUL | {"Clips": []}, "1": FOUL | {"Severity": "2.0"}},
                    {"0": FOUL | {"Severity": "3.0"}},
                )
            ),
        ),
    ],
    ids=["json", "tracks", "roles", "fouls"],
)
def test_labels_are_checked_by_what_the_study_reads(tmp_path, content, ours, theirs, other):
    def checksum(text):
        (tmp_path / "labels").write_text(text)
        return Source(content=content, last_frame=2).checksum(tmp_path, "labels")

    assert checksum(ours) == checksum(theirs) != checksum(other)


def test_the_checksums_are_those_of_the_real_data(real_data):
    for folder, sources in yaml.safe_load(TABLE.read_text()).items():
        for source in (Source(**each) for each in sources if (real_data / folder).exists()):
            pinned = {pattern: checksum for pattern, checksum in source.files.items() if checksum}
            assert {pattern: source.checksum(real_data / folder, pattern) for pattern in pinned} == pinned


def test_the_mirror_serves_from_a_repository_what_the_data_folder_lacks(tmp_path, monkeypatch):
    (tmp_path / "copies/tracker/seq").mkdir(parents=True)
    (tmp_path / "copies/tracker/seq/1.jpg").write_bytes(b"frame")
    url = "https://raw.githubusercontent.com/lab/tracker/c0ffee/seq/{}"
    sources = [{"url": url, "files": {"1.jpg": sha256(b"frame")}}]
    with mirror({"beyond": sources}, tmp_path / "data", tmp_path / "copies") as running:
        for name, value in running.environment.items():
            monkeypatch.setenv(name, value)
        fetch_pinned(folder=tmp_path / "fetched", sources=sources)
    assert (tmp_path / "fetched/1.jpg").read_bytes() == b"frame"
