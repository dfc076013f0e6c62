import csv

import cv2
import pytest

from touchline.study.speed.team import race
from touchline.synthetic.tracking import render_mot


@pytest.fixture
def same_threads():
    before = cv2.getNumThreads()
    yield
    cv2.setNumThreads(before)


def test_every_tracker_is_timed_on_the_same_boxes(tmp_path, monkeypatch, same_threads):
    monkeypatch.chdir(tmp_path)
    render_mot(folder=tmp_path / "soccer", names=["TeamMates"], frames=105, seed=0)
    trackers = {name: {"tracker": name, "settings": {}} for name in ("soccer", "kcf")}
    dataset = {"layout": "mot", "path": "soccer", "clips": ["TeamMates"]}
    race(dataset=dataset, trackers=trackers, frames=6, threads=2, timings=tmp_path / "team.csv")
    rows = list(csv.DictReader((tmp_path / "team.csv").read_text().splitlines()))
    assert [(row["tracker"], row["players"], row["frames"], row["boxes"]) for row in rows] == [
        (name, "3", "5", "15") for name in trackers
    ]
