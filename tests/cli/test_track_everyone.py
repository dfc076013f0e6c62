"""`touchline track` with --all and --detections, on a rendered clip."""

import csv
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest
from conftest import ROOT

from touchline.analysis.detections import read_detections
from touchline.analysis.overlay import TEAM_COLOURS
from touchline.benchmark.many.counts import score_tracks
from touchline.cli.main import main
from touchline.core.boxes import has_area, intersect, iou
from touchline.footage.frames import open_frames
from touchline.footage.writer import VideoWriter
from touchline.synthetic.plays import play

SIZE, COUNT = (640, 360), 40


@pytest.fixture(scope="module")
def match(tmp_path_factory):
    """The video, its true rows, and each id's role."""
    scene = play("Opponents", frames=COUNT, size=SIZE, players=4)
    path = tmp_path_factory.mktemp("match") / "match.mp4"
    with VideoWriter(path, 25, SIZE) as writer:
        for picture in scene:
            writer.write(picture)
    boxes = intersect(scene.boxes[:, :-1], (0, 0, *SIZE))
    places = np.argwhere(has_area(boxes))
    roles = {number: actor.role for number, actor in enumerate(scene.actors, 1)}
    return path, np.hstack([places + 1, boxes[tuple(places.T)]]).round(2), roles


@pytest.fixture(autouse=True)
def detections(match, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("match.mp4").symlink_to(match[0])
    rows = match[1].copy()
    rows[:, 1] = -1
    rows = np.column_stack([rows, np.random.default_rng(0).uniform(0.7, 0.9, len(rows)).round(2)])
    np.savetxt("det.txt", rows, "%g", ",", newline=",-1,-1,-1\n")
    return rows


def track(options="--detections det.txt"):
    return main(["track", "match.mp4", "--out", "out.csv", *options.split()])


def table(path="out.csv"):
    with Path(path).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def numbers(path="out.csv"):
    return np.loadtxt(path, delimiter=",", skiprows=1, usecols=range(7))


def person_of(row, truth):
    here = truth[truth[:, 0] == int(row["frame"])]
    return int(here[iou(here[:, 2:], [float(row[key]) for key in "xywh"]).argmax(), 1])


def test_detections_become_tracks_with_times_and_teams_and_an_overlay(match, capsys):
    _, truth, roles = match
    assert track("--detections det.txt --video overlay.mp4") == 0
    rows = table()
    assert list(rows[0]) == ["frame", "id", "x", "y", "w", "h", "confidence", "time", "team"]
    assert all(float(row["time"]) == (int(row["frame"]) - 1) / 25 for row in rows)
    assert score_tracks(truth, numbers())["hota"] > 0.95
    sides = {"player team left": "A", "player team right": "B"}  # in orange and in navy
    players = [(sides[role], row["team"]) for row in rows if (role := roles[person_of(row, truth)]) in sides]
    assert np.mean([side == team for side, team in players]) > 0.93

    pictures = list(open_frames("overlay.mp4").read())
    assert len(pictures) == COUNT and "frames 1 to 40" in capsys.readouterr().err
    for team in "AB":
        assert (np.abs(pictures[-1] - np.array(TEAM_COLOURS[team])).max(axis=2) < 60).sum() > 50


OFFLINE = """
import socket, sys
socket.socket.connect = None
import touchline.cli.main
assert touchline.__file__.startswith(sys.argv[1])
status = touchline.cli.main.main(["track", "match.mp4", "--all", "--out", "out.csv"])
assert "torch" not in sys.modules
sys.exit(status)
"""


def test_all_finds_everyone_from_a_wheel_with_no_download_and_no_torch(match, tmp_path):
    shutil.copytree(
        ROOT / "src/touchline", "project/src/touchline", ignore=shutil.ignore_patterns("__pycache__")
    )
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, "project")
    build = "from setuptools import build_meta; build_meta.build_wheel('..')"
    subprocess.run([sys.executable, "-c", build], cwd="project", check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(site := tmp_path / "site")
    subprocess.run(
        [sys.executable, "-c", OFFLINE, site], env=os.environ | {"PYTHONPATH": str(site)}, check=True
    )
    assert score_tracks(match[1], numbers())["idf1"] > 0.75


def test_a_second_run_replaces_the_first_and_mot_text_has_the_same_rows(tmp_path):
    assert track() == track() == 0 and not list(tmp_path.glob("*previous*"))
    rows = numbers()
    assert track("--detections det.txt --format mot") == 0
    assert np.array_equal(np.loadtxt("out.csv", delimiter=","), np.c_[rows, [[1, 1, -1]] * len(rows)])


def test_start_and_end_keep_the_source_s_frames_and_times(match):
    assert track("--detections det.txt --start 0.4 --end 1.2") == 0
    truth = match[1][(match[1][:, 0] > 10) & (match[1][:, 0] <= 30)]
    assert score_tracks(truth, numbers())["hota"] > 0.9 and table()[0]["time"] == "0.400"


def test_a_row_gives_its_id_and_name_to_a_person_from_its_frame_on(match, capsys):
    assert track() == 0
    before = numbers()
    box = ",".join(map(str, before[(before[:, 0] == 21) & (before[:, 1] == 2)][0, 2:6]))
    Path("fixes.csv").write_text(
        f"frame,id,x,y,w,h,Name,Team\n21,1,{box},Son,Spurs\n5,9,600,300,20,50,Nobody,\n"
    )
    assert track("--detections det.txt --boxes fixes.csv") == 0
    assert "nobody was found in the box of id 9 at frame 5" in capsys.readouterr().err
    later = before[:, 0] >= 21
    before[:, 1] = np.select([later & (before[:, 1] == 2), later & (before[:, 1] == 1)], [1, 2], before[:, 1])
    assert sorted(map(tuple, numbers())) == sorted(map(tuple, before))
    for row in table():
        is_named = row["id"] == "1" and int(row["frame"]) >= 21
        assert (row["Name"] == "Son") == (row["team"] == "Spurs") == is_named and row["team"]


def read(path):
    found = read_detections(Path(path), open_frames("match.mp4"))
    return np.column_stack([found.frames, found.rows])


def test_the_layout_the_order_and_the_scale_of_scores_make_no_difference(detections):
    frame, _, x, y, w, h, score = detections[::-1].T
    rows = np.column_stack([100 * score, x, y, x + w, y + h, frame - 1])
    np.savetxt(
        "other.csv", np.vstack([rows, rows[:3]]), "%g", ";", header="Score;x1;y1;x2;y2;frame", comments=""
    )
    assert read("other.csv") == pytest.approx(read("det.txt"), abs=0.01)


@pytest.mark.parametrize("ending", ["", ",-1", ",0,-1,-1,-1", ",1,-1,-1,-1"])
def test_detections_without_scores_are_all_strong(detections, ending):
    np.savetxt("bare.txt", detections[:, :6], "%g", ",", newline=ending + "\n")
    assert (read("bare.txt")[:, 5] == 1).all() and len(read("bare.txt")) == len(detections)


def test_negative_scores_keep_their_order(detections):
    detections[:, 6] = np.where(detections[:, 2] < 100, -4.5, -0.5)
    np.savetxt("logs.txt", detections, "%g", ",")
    assert (read("logs.txt")[:, 5] == (read("logs.txt")[:, 1] >= 100)).all()


@pytest.mark.parametrize(
    ("options", "text", "message"),
    [
        ("--all", None, "give one of the two"),
        ("--box 1,2,30,40", None, "takes no --box"),
        ("--tracker general", None, "takes no --tracker"),
        ("--set cuts=false", None, "or --set"),
        ("--doubts det.txt", None, "is an input"),
        ("", "x,y,w,h\n1,2,30,40\n", "has no frames"),
        ("", "41,-1,100,50,30,40,0.9\n", "the footage has 40 frames"),
        ("", "1,-1,1500,900,30,40,0.9\n", "outside the 640x360 frame"),
        ("", "1,-1,100,50,0,0,0.9\n", "no row has a box"),
        ("--start 1", "1,-1,100,50,30,40,0.9\n", "no box in frames 26 to the end"),
        ("", "".join(f"1,-1,{n / 2},50,30,40,0.9\n" for n in range(1001)), "the limit is 1000"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_mistakes_are_refused_before_any_file_is_written(options, text, message, capsys):
    if text:
        Path("det.txt").write_text(text)
    assert track(f"--detections det.txt {options}") == 2
    assert message in capsys.readouterr().err and not Path("out.csv").exists()


def test_a_run_that_finds_nobody_says_so(capsys):
    Path("det.txt").write_text("1,-1,100,200,30,60,0.9\n")
    assert track() == 0 and not table() and "nobody was found" in capsys.readouterr().err
