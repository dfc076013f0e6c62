"""`touchline video` on files. tests/study/test_many_targets.py has it read a study."""

from itertools import combinations
from pathlib import Path

import cv2
import numpy as np
import pytest

from touchline.analysis.versus import COLOURS, WHITE, Layer, Versus
from touchline.cli.main import main
from touchline.footage.frames import open_frames

ZOOM, FRAMES = 3, 4  # 240 x 180 is enlarged to 540 lines
# Machado, Oliveira and Fernandes (2009), on linear RGB: protanopia, deuteranopia and tritanopia.
EYES = [
    [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
]


@pytest.fixture(autouse=True)
def sequence(tmp_path, monkeypatch):
    """Black frames in OTB's layout, whose pixels count from 1."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "Walk/img").mkdir(parents=True)
    (tmp_path / "results").mkdir()
    for number in range(FRAMES):
        cv2.imwrite(f"Walk/img/{number + 1:04}.png", np.zeros((180, 240, 3), np.uint8))
    (tmp_path / "Walk/groundtruth_rect.txt").write_text("21,41,30,40\n" * FRAMES)
    (tmp_path / "results/Walk.txt").write_text("21,41,30,40\n31,41,30,40\n41,41,30,40\n101,41,30,40\n")
    (tmp_path / "track.csv").write_text(
        "frame,id,x,y,w,h,confidence\n1,1,20,40,30,40,1\n4,1,160,40,30,40,1\n"
    )


def has(picture, colour, x):
    """Whether the left side of a box at (x, 40) is drawn in this colour."""
    return np.abs(picture[50 * ZOOM : 70 * ZOOM, x * ZOOM].astype(int) - colour).max(axis=1).min() < 60


@pytest.mark.parametrize(
    ("frames", "labels", "rows"),
    [
        ("UAV123/data_seq/UAV123/Walk", "UAV123/anno/UAV123/Walk.txt", FRAMES),
        ("UAVDT/S0101", "UAVDT/UAV-benchmark-SOT_v1.0/anno/S0101_gt.txt", FRAMES),
        ("TrackingNet/TEST/frames/Walk", "TrackingNet/TEST/anno/Walk.txt", 1),
    ],
)
def test_labels_apart_from_the_frames_are_drawn_and_may_end_before_the_results(frames, labels, rows):
    for path in map(Path, (frames, labels)):
        path.parent.mkdir(parents=True, exist_ok=True)
    Path("Walk/img").rename(frames)
    Path(labels).write_text("181,41,30,40\n" * rows)
    assert main(["video", frames, "results/Walk.txt", "--out", "out.mp4"]) == 0
    first, *later = open_frames("out.mp4").read()
    assert has(first, WHITE, 180) or has(first, WHITE, 181)
    assert len(later) == FRAMES - 1


def test_each_layer_is_where_its_file_says_and_in_the_legend():
    assert main(["video", "Walk", "a=results", "track.csv", "--out", "out.mp4"]) == 0
    *earlier, last = open_frames("out.mp4").read()
    assert len(earlier) == FRAMES - 1 and not has(earlier[-1], COLOURS[0], 100)
    assert has(last, WHITE, 20) and has(last, COLOURS[0], 100) and has(last, COLOURS[1], 160)
    legend = last[180 * ZOOM :].reshape(-1, 3).astype(int)
    assert [np.abs(legend - colour).max(axis=1).min() < 40 for colour in COLOURS[:3]] == [True, True, False]


def test_footage_without_labels_shows_tracks_between_the_times():
    assert main(["video", "Walk/img", "track.csv", "--start", "0.08", "--out", "out.mp4"]) == 0
    first, last = open_frames("out.mp4").read()
    assert has(last, COLOURS[0], 160) and not has(first, COLOURS[0], 160) and not has(last, WHITE, 20)


def test_a_file_that_is_no_overlay_is_kept(tmp_path):
    (tmp_path / "out.mp4").write_text("precious")
    for _ in range(2):
        assert main(["video", "Walk", "results/Walk.txt", "--out", "out.mp4"]) == 0
    assert [path.read_text() for path in tmp_path.glob("out.previous*")] == ["precious"]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["Walk", "absent.txt"], "absent.txt: no such file"),
        (["Walk", "results", "--target", "Wlak"], "did you mean Walk"),
        (["Walk", "results", "--dataset", "otb"], "need --study"),
        (["Walk", "kcf", "--study", "demo"], "no finished report"),
        (["Walk", *["results"] * 13], "at most 12"),
        (["Walk", "results", "--start", "9"], "no frame at"),
    ],
)
def test_a_mistake_gets_one_line_and_no_video(tmp_path, capsys, words, message):
    assert main(["video", *words, "--out", "out.mp4"]) == 2
    assert message in capsys.readouterr().err and not (tmp_path / "out.mp4").exists()


def test_a_long_legend_wraps_and_wild_boxes_are_drawn():
    wild = np.array([[1, 1, -1e12, 5, 1e13, 20], [1, 2, 5000, 5, 9, 9], [1, 3, np.nan, 5, 9, 9]])
    versus = Versus((240, 180), [Layer(f"a tracker's long name {n}", wild) for n in range(12)], None)
    picture = versus.draw(np.zeros((180, 240, 3), np.uint8), 1)
    assert picture.shape[1::-1] == versus.size and versus.size[1] > 180 * ZOOM + 100
    assert (picture[5 * ZOOM] == COLOURS[0]).all(axis=1).any()


@pytest.mark.parametrize("eye", EYES)
def test_the_colour_blind_can_tell_the_colours_apart(eye):
    linear = (np.array([*COLOURS, WHITE])[:, ::-1] / 255) ** 2.2
    seen = (linear @ np.transpose(eye)).clip(0, 1).astype(np.float32)
    lab = cv2.cvtColor(seen[None], cv2.COLOR_LRGB2Lab)[0]
    assert min(np.linalg.norm(a - b) for a, b in combinations(lab, 2)) > 12  # about 2 is just noticeable
