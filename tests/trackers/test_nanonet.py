"""NanoTrack's network, its weights, and the peer that runs it."""

import shutil
from pathlib import Path

import cv2
import numpy as np
import pytest
import yaml
from conftest import ROOT
from loopback import serving, sha256
from toy_network import scene, write_toy_network

import touchline
from touchline import InputError
from touchline.core.boxes import iou
from touchline.core.download import MIRROR
from touchline.datasets.layouts import load_clip
from touchline.trackers.parts import nanonet
from touchline.trackers.parts.nanonet import BACKBONE, HEAD, load_network

BOX = (100, 90, 40, 48)


@pytest.fixture
def weights(tmp_path):
    return write_toy_network(tmp_path)


@pytest.fixture
def server(weights, tmp_path, monkeypatch):
    """A mirror whose files are the toy network's, and an empty cache."""
    with serving(monkeypatch) as running:
        monkeypatch.setenv(MIRROR, running.url)
        monkeypatch.setattr(nanonet, "user_cache_path", lambda name: tmp_path / "cache" / name)
        for name in (BACKBONE, HEAD):
            content = Path(weights, name).read_bytes()
            running.files[nanonet.ADDRESS.format(name).removeprefix("https:/")] = content
            monkeypatch.setitem(nanonet.CHECKSUMS, name, sha256(content))
        load_network.cache_clear()
        yield running
    load_network.cache_clear()


def test_weights_are_downloaded_once(server):
    for _ in range(2):
        tracker = touchline.create("nanotrack")
        tracker.init(scene(BOX), BOX)
        assert iou(tracker.update(scene(BOX)), BOX) > 0.7
        load_network.cache_clear()
    assert len(server.requests) == 2


def test_a_download_with_other_bytes_is_discarded(server, tmp_path):
    server.files = dict.fromkeys(server.files, b"<html>")
    with pytest.raises(InputError, match="checksum"):
        touchline.create("nanotrack").init(scene(BOX), BOX)
    assert not list(tmp_path.glob("cache/**/*.onnx"))


def test_a_refused_download_names_the_other_way(server):
    server.files.clear()
    with pytest.raises(InputError, match=r"404.*name their folder in `weights`"):
        touchline.create("nanotrack").init(scene(BOX), BOX)


def test_the_subset_study_pins_the_same_files():
    sources = yaml.safe_load((ROOT / "config/downloads/subset.yaml").read_text())["peers"]
    assert {"url": nanonet.ADDRESS, "files": nanonet.CHECKSUMS} in sources


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (Path.unlink, "not found"),
        (lambda path: path.write_bytes(path.read_bytes()[:200]), "damaged"),
        (lambda path: shutil.copy(path.with_name(BACKBONE), path), "not that part"),
    ],
)
def test_a_bad_folder_is_refused_in_one_line(weights, spoil, message):
    spoil(Path(weights, HEAD))
    with pytest.raises(InputError, match=rf"^[^\n]*{HEAD}: .*{message}[^\n]*$"):
        touchline.create("nanotrack", weights=weights).init(scene(BOX), BOX)


def test_targets_share_the_network(weights):
    group = touchline.create_group("nanotrack", weights=weights)
    first, second = (group.trackers[group.add(scene(BOX), BOX)] for _ in range(2))
    assert first.network is second.network


def test_the_peer_follows_a_moving_target(weights):
    truth = np.add(BOX, np.outer(range(12), (6, -3, 0, 0)))
    tracker = touchline.create("nanotrack", weights=weights)
    tracker.init(scene(BOX), BOX)
    assert iou([tracker.update(scene(box)) for box in truth[1:]], truth[1:]).min() > 0.6


def test_the_peer_agrees_with_opencv_on_real_footage(real_data):
    clip = load_clip({"layout": "otb", "path": str(real_data / "otb/sequences")}, "Deer")
    first, *later = clip.open().read(0, 20)
    tracks = []
    for name in ("nanotrack", "opencv-nanotrack"):
        tracker = touchline.create(name, weights=str(real_data / "peers"))
        tracker.init(first, clip.targets[0].truth[0])
        tracks.append([tracker.update(frame) for frame in later])
    assert iou(*tracks).mean() > 0.8


def test_grey_is_colour_without_chroma(weights):
    grey, network = scene(BOX)[:127, :127, 2].copy(), load_network(weights, 1)
    assert np.array_equal(network.embed(grey), network.embed(cv2.cvtColor(grey, cv2.COLOR_GRAY2BGR)))
