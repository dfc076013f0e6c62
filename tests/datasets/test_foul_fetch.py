import pytest
from loopback import serving, zipped

from touchline.core import download
from touchline.core.errors import InputError
from touchline.datasets import fetch_fouls
from touchline.datasets.fetch_fouls import fetch_labels, fetch_mvfoul, fetch_videos
from touchline.datasets.hub import REVISIONS
from touchline.datasets.mvfoul import read_split
from touchline.datasets.soccernet_v2 import find_half

GAME = "league/2015-2016/2015-09-29 - 21-45 Home 2 - 1 Away"
PIN = REVISIONS[fetch_fouls.LABELS_REPOSITORY]


@pytest.fixture
def hub(monkeypatch):
    with serving(monkeypatch) as server:
        yield server


@pytest.mark.parametrize("prefix", ["", "Valid/"])
def test_an_mvfoul_split_is_unpacked_for_the_reader(hub, tmp_path, prefix):
    files = {f"{prefix}annotations.json": '{"Actions": {"0": {}}}', f"{prefix}action_0/clip_0.mp4": "clip"}
    hub.datasets[
        fetch_fouls.MVFOUL_REPOSITORY, REVISIONS[fetch_fouls.MVFOUL_REPOSITORY], "valid_720p.zip"
    ] = zipped(files)
    fetch_mvfoul(folder=tmp_path / "valid", split="valid", resolution="720p", endpoint=hub.url)
    assert read_split(tmp_path / "valid").actions[0].views[0].path.read_text() == "clip"
    assert [path.name for path in tmp_path.iterdir()] == ["valid"]


def test_labels_are_open_and_videos_need_the_users_token(hub, tmp_path, monkeypatch):
    for name in ("Labels-v2.json", "Labels-cameras.json"):
        hub.datasets[fetch_fouls.LABELS_REPOSITORY, PIN, f"{GAME}/{name}"] = b"{}"
    for name in ("1_224p.mkv", "2_224p.mkv"):
        hub.datasets[fetch_fouls.VIDEOS_REPOSITORY, "videos-224p", f"{GAME}/{name}"] = name.encode()
    hub.files[f"/api/datasets/{fetch_fouls.LABELS_REPOSITORY}/tree/{PIN}"] = (
        f'[{{"type": "file", "path": "{GAME}/Labels-v2.json", "size": 2, "oid": "0"}}]'.encode()
    )
    labels, videos = tmp_path / "labels", tmp_path / "videos"
    fetch_labels(folder=labels, games=[], endpoint=hub.url)

    hub.token = "hf_made_up"
    with pytest.raises(InputError, match=r"ask for access at .*HF_TOKEN"):
        fetch_videos(labels=labels, folder=videos, endpoint=hub.url)
    assert not videos.exists()
    monkeypatch.setenv("HF_TOKEN", hub.token)
    fetch_videos(labels=labels, folder=videos, endpoint=hub.url)
    assert find_half(videos / GAME, 2).path.read_bytes() == b"2_224p.mkv"
    assert (videos / GAME / "Labels-cameras.json").exists()


def test_a_missing_half_is_named_and_a_second_run_asks_for_nothing_that_it_has(hub, tmp_path, capsys):
    labels, videos = tmp_path / "labels", tmp_path / "videos"
    for game in ("a", "b"):
        (labels / game).mkdir(parents=True)
        (labels / game / "Labels-v2.json").write_text("{}")
    with pytest.raises(InputError, match="no video of these games"):
        fetch_videos(labels=labels, folder=videos)
    for name in ("a/1_224p.mkv", "b/1_224p.mkv", "b/2_224p.mkv"):
        hub.datasets[fetch_fouls.VIDEOS_REPOSITORY, "videos-224p", name] = b"video"
    hub.files["/blobs/b/2_224p.mkv"] = b"wrong"
    with pytest.raises(InputError, match="checksum"):
        fetch_videos(labels=labels, folder=videos)
    hub.files.clear(), hub.requests.clear(), capsys.readouterr()
    fetch_videos(labels=labels, folder=videos)
    assert not any("1_224p" in path for _, path, _ in hub.requests)
    assert "has no a/2_224p.mkv" in capsys.readouterr().err
    assert len(list(videos.rglob("*.mkv"))) == 3


@pytest.mark.parametrize(
    ("headers", "wait"),
    [({"Retry-After": "300"}, 300), ({"RateLimit": '"resolvers";r=0;t=280'}, 281), ({}, 4)],
)
def test_a_rate_limit_is_waited_out(hub, tmp_path, monkeypatch, headers, wait):
    waits = []
    monkeypatch.setattr(download, "RETRY_WAITS", (1,))
    monkeypatch.setattr(download.time, "sleep", waits.append)
    hub.datasets[fetch_fouls.LABELS_REPOSITORY, PIN, f"{GAME}/Labels-v2.json"] = hub.files["/file"] = b"{}"
    hub.statuses, hub.status_headers = [429], headers
    fetch_labels(folder=tmp_path / "labels", games=[GAME])
    hub.statuses = [429]
    assert download.download(f"{hub.url}/file", tmp_path / "file").read_bytes() == b"{}"
    assert waits == [wait, wait]
    hub.statuses, hub.status_headers = [429], {"Retry-After": "7200"}
    with pytest.raises(InputError, match="run again in 120 minutes"):
        download.download(f"{hub.url}/file", tmp_path / "other")
