import logging
import random
import subprocess
import sys
import threading
import time
import traceback

import pytest
from huggingface_hub import constants
from loopback import serving, sha256, zipped

from touchline.core.download import CHUNK_BYTES
from touchline.core.errors import InputError
from touchline.datasets.fetch import TRACKING_REPOSITORY, downloads_for, fetch_otb, fetch_soccernet_tracking
from touchline.datasets.hub import REVISIONS, hub_file

IMAGE = random.Random(0).randbytes(6 * CHUNK_BYTES)
OTB = zipped(
    {
        "OTB2015/Boy/img/0001.jpg": IMAGE,
        "OTB2015/Boy/groundtruth_rect.txt": "1,1,5,5",
        "OTB2015/Jogging/groundtruth_rect.1.txt": "1,1,5,5",
        "OTB2015/Jogging/groundtruth_rect.2.txt": "1,1,5,5",
        "__MACOSX/OTB2015/Boy/._groundtruth_rect.txt": "",
    }
)
VIDEO = "a league/2015 - 18-00 Home 1 - 0 Away/1_224p.mkv"
TOKEN = "hf_" + "madeup" * 5


@pytest.fixture
def server(monkeypatch):
    with serving(monkeypatch) as running:
        running.files["/otb"] = OTB
        running.datasets["owner/videos", "videos-224p", VIDEO] = IMAGE
        for split, clip in (("train", "SNMOT-060"), ("test", "SNMOT-116")):
            archive = zipped({f"{split}/{clip}/seqinfo.ini": "", f"{split}/{clip}/img1/000001.jpg": IMAGE})
            running.datasets[TRACKING_REPOSITORY, REVISIONS[TRACKING_REPOSITORY], f"{split}.zip"] = archive
        yield running


def video(folder):
    return hub_file("owner/videos", VIDEO, folder, revision="videos-224p")


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def test_otb_is_all_that_remains(server, tmp_path):
    fetch_otb(folder=tmp_path / "otb", url=f"{server.url}/otb", sha256=sha256(OTB))
    assert names(tmp_path) == ["otb"]
    assert names(tmp_path / "otb") == ["Boy", "Jogging"]
    assert (tmp_path / "otb/Boy/img/0001.jpg").read_bytes() == IMAGE


def test_otb_saved_from_a_browser_is_used(server, tmp_path):
    arguments = {"folder": tmp_path / "otb", "url": f"{server.url}/gone", "sha256": sha256(OTB)}
    archive = downloads_for(tmp_path / "otb") / "OTB2015.zip"
    with pytest.raises(InputError, match="404") as caught:
        fetch_otb(**arguments)
    assert str(archive) in str(caught.value)
    archive.write_bytes(OTB)
    fetch_otb(**arguments)
    assert names(tmp_path / "otb") == ["Boy", "Jogging"]


def test_an_archive_of_something_else(server, tmp_path):
    other = server.files["/otb"] = zipped({"notes.txt": ""})
    with pytest.raises(InputError, match="not the expected dataset"):
        fetch_otb(folder=tmp_path / "otb", url=f"{server.url}/otb", sha256=sha256(other))
    assert not (tmp_path / "otb").exists()


def test_a_killed_fetch_continues_in_the_next_run(server, tmp_path):
    server.stops, server.stall = [3 * CHUNK_BYTES], threading.Event()
    folder = tmp_path / "otb"
    code = (
        "import sys, pathlib; from touchline.datasets.fetch import fetch_otb;"
        "fetch_otb(folder=pathlib.Path(sys.argv[1]), url=sys.argv[2], sha256=sys.argv[3])"
    )
    with subprocess.Popen([sys.executable, "-c", code, folder, f"{server.url}/otb", sha256(OTB)]) as process:
        while process.poll() is None and not any(p.stat().st_size for p in tmp_path.glob("*/*.part")):
            time.sleep(0.02)
        process.kill()
    server.stall.set()
    assert not folder.exists()
    kept = next(tmp_path.glob("*/*.part")).stat().st_size

    fetch_otb(folder=folder, url=f"{server.url}/otb", sha256=sha256(OTB))
    assert server.ranges_asked() == [None, f"bytes={kept}-"]
    assert (folder / "Boy/img/0001.jpg").read_bytes() == IMAGE


def test_soccernet_splits_end_up_side_by_side(server, tmp_path):
    fetch_soccernet_tracking(folder=tmp_path / "clips", splits=["train", "test"], endpoint=server.url)
    assert names(tmp_path) == ["clips"]
    assert names(tmp_path / "clips") == ["SNMOT-060", "SNMOT-116"]
    assert (tmp_path / "clips/SNMOT-116/img1/000001.jpg").read_bytes() == IMAGE


def test_a_failed_split_keeps_the_others_downloaded(server, tmp_path):
    missing = server.datasets.popitem()
    with pytest.raises(InputError, match=r"has no test\.zip"):
        fetch_soccernet_tracking(folder=tmp_path / "clips", splits=["train", "test"])
    assert not (tmp_path / "clips").exists()
    server.datasets.update([missing])
    fetch_soccernet_tracking(folder=tmp_path / "clips", splits=["train", "test"])
    assert len(server.ranges_asked()) == 2


def test_a_misspelt_split_is_refused_before_any_request(server, tmp_path):
    with pytest.raises(InputError, match="did you mean test"):
        fetch_soccernet_tracking(folder=tmp_path / "clips", splits=["train", "tset"])
    assert not server.requests


def test_a_hub_file_survives_a_busy_hub_and_resumes_in_the_next_run(server, tmp_path):
    server.statuses, server.stops = [503], [CHUNK_BYTES, 0, 0]
    with pytest.raises(InputError, match="run again"):
        video(tmp_path)
    assert video(tmp_path) == tmp_path / VIDEO
    assert (tmp_path / VIDEO).read_bytes() == IMAGE
    assert server.ranges_asked()[-1] == f"bytes={CHUNK_BYTES}-"
    assert names((tmp_path / VIDEO).parent) == ["1_224p.mkv"]


def test_a_hub_file_is_checked_against_the_hubs_checksum(server, tmp_path):
    server.files[f"/blobs/{VIDEO}"] = IMAGE[::-1]
    with pytest.raises(InputError, match="checksum"):
        video(tmp_path)
    assert not (tmp_path / VIDEO).exists()


@pytest.mark.parametrize(
    "token", ["", f"{TOKEN}wrong", f"“{TOKEN}”"], ids=["none", "wrong", "pasted with quotes"]
)
def test_a_gated_dataset_says_where_to_apply(server, tmp_path, monkeypatch, caplog, capsys, token):
    server.token = TOKEN
    monkeypatch.setenv("HF_TOKEN", token)
    caplog.set_level(logging.DEBUG)
    with pytest.raises(
        InputError, match=f"ask for access at {server.url}/datasets/owner/videos.*HF_TOKEN"
    ) as caught:
        video(tmp_path)
    assert "\n" not in str(caught.value)
    assert TOKEN not in "".join(
        [*traceback.format_exception(caught.value), caplog.text, *capsys.readouterr()]
    )
    assert names(tmp_path) == []


def test_the_token_opens_the_gate_and_goes_nowhere_else(server, tmp_path, monkeypatch, caplog):
    server.token = TOKEN
    monkeypatch.setenv("HF_TOKEN", f" {TOKEN}\n")
    caplog.set_level(logging.DEBUG)
    assert video(tmp_path).read_bytes() == IMAGE
    assert {headers["Authorization"] for _, path, headers in server.requests if path in server.files} == {
        None
    }
    assert TOKEN not in caplog.text


def test_an_answer_that_is_not_the_hubs(server, tmp_path):
    server.statuses = [200]
    with pytest.raises(InputError, match="not Hugging Face's"):
        video(tmp_path)


def test_offline_mode_is_respected(server, tmp_path, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    with pytest.raises(InputError, match="HF_HUB_OFFLINE"):
        video(tmp_path)
    assert not server.requests


def test_a_stray_label_file_adds_no_target_to_otb(server, tmp_path):
    labels = [f"Jogging/groundtruth_rect{number}.txt" for number in (".1", ".2", "")]
    server.files["/stray"] = archive = zipped(dict.fromkeys(labels, "1,1,9,9"))
    fetch_otb(folder=tmp_path / "otb", url=f"{server.url}/stray", sha256=sha256(archive))
    assert names(tmp_path / "otb/Jogging") == [
        "groundtruth_rect.1.txt",
        "groundtruth_rect.2.txt",
        "unused_groundtruth_rect.txt",
    ]
