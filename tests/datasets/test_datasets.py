import json
import shutil

import cv2
import numpy as np
import pytest

from touchline import InputError
from touchline.cli.main import main
from touchline.datasets import mot, otb, vot
from touchline.datasets.layouts import load_clips


def write_images(folder, numbers, digits=4):
    """Each image's grey level is its number modulo 256."""
    folder.mkdir(parents=True)
    for number in numbers:
        cv2.imwrite(str(folder / f"{number:0{digits}}.png"), np.full((8, 8), number % 256, np.uint8))


def write_rows(path, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(",".join(map(str, row)) + "\n" for row in rows))


def score(capsys, results, truth, *options):
    status = main(["score", str(results), "--truth", str(truth), "--json", *options])
    out, err = capsys.readouterr()
    return err if status else json.loads(out)


@pytest.mark.parametrize(
    ("name", "images", "digits", "first_image"),
    [
        ("David", range(1, 771), 4, 300),
        ("David", range(300, 771), 4, 300),
        ("Football1", range(1, 82), 4, 1),
        ("BlurCar3", range(3, 360), 4, 3),
        ("Board", range(1, 699), 5, 1),
        ("Tiger1", range(1, 355), 4, 6),
    ],
)
def test_otb_frame_ranges(tmp_path, name, images, digits, first_image):
    entry = otb.table()[name]
    write_images(tmp_path / name / "img", images, digits)
    write_rows(tmp_path / name / "groundtruth_rect.txt", [(1, 1, *entry.size)] * len(entry.images))
    clip = otb.load(tmp_path / name)
    target, frames = clip.targets[0], clip.open()
    assert next(frames.read(target.first))[0, 0, 0] == first_image % 256
    assert frames.count == target.first + len(target)
    assert tuple(target.truth[0, :2]) == (0, 0) and list(target.tags) == entry.attributes


def test_otb_label_files_name_the_targets_and_empty_ones_are_passed_over(tmp_path):
    write_rows(tmp_path / "Human4" / "groundtruth_rect.1.txt", [])
    write_rows(tmp_path / "Human4" / "groundtruth_rect.2.txt", [(1, 1, 5, 5), (0, 1, 5, 5)])
    (target,) = otb.load(tmp_path / "Human4").targets
    assert (target.name, target.valid.tolist(), target.scored.all()) == ("Human4-2", [True, False], True)


def test_the_otb_table_is_whole():
    table = otb.table().values()
    assert (len(table), sum(entry.otb2013 for entry in table), sum(entry.tb50 for entry in table)) == (
        100,
        51,
        50,
    )


@pytest.mark.parametrize(
    ("reader", "images", "labels"), [(otb, "img", "groundtruth_rect.txt"), (vot, "", "groundtruth.txt")]
)
def test_frames_and_rows_must_agree(tmp_path, reader, images, labels):
    write_images(tmp_path / "s" / images, range(9))
    write_rows(tmp_path / "s" / labels, [(1, 1, 5, 5)] * 10)
    with pytest.raises(InputError, match="10 rows of truth, but 9 frames"):
        reader.load(tmp_path / "s").open()


def test_vot_polygons_nan_rows_and_zero_coordinates(tmp_path):
    write_rows(
        tmp_path / "groundtruth.txt",
        [(10, 10, 20, 10, 20, 20, 10, 20), ["nan"] * 8, (0, 0, 5, 0, 5, 5, 0, 5)],
    )
    write_rows(tmp_path / "occlusion.tag", [[0], [1]])
    (target,) = vot.load(tmp_path).targets
    assert target.truth[[0, 2]].tolist() == [[10, 10, 10, 10], [0, 0, 5, 5]]
    assert target.scored.tolist() == [True, False, True]
    assert target.tags["occlusion"].tolist() == [False, True, False]


@pytest.fixture
def match(tmp_path):
    """1 stands still; team-mate 2 walks across in front; 3 walks in from the edge; 4 is brief; 5 is the ball."""
    rows = []
    for frame in range(1, 131):
        rows += [(frame, 1, 200, 100, 30, 80), (frame, 2, 100 + 2 * frame, 105, 30, 80)]
        rows += [(frame, 3, frame - 1, 300, 30, 80), (frame, 5, 500, 50, 9, 9)]
        rows += [(frame, 4, 500, 300, 30, 80)] * (frame < 100)
    write_rows(tmp_path / "m" / "gt" / "gt.txt", rows)
    (tmp_path / "m" / "seqinfo.ini").write_text("[Sequence]\nimWidth=640\nimHeight=480\n")
    roles = ["player team left", "goalkeepers team left", "referee", "player team right", "ball"]
    (tmp_path / "m" / "gameinfo.ini").write_text(
        "".join(f"trackletID_{n}= {r};1\n" for n, r in enumerate(roles, 1))
    )
    return tmp_path / "m"


def test_the_player_protocol(match):
    runs = {target.name: (target.first, len(target), set(target.tags)) for target in mot.load(match).targets}
    assert runs == {
        "m_1_1": (0, 130, {"team-mate", "occluded"}),
        "m_2_1": (0, 130, {"open play"}),
        "m_3_6": (5, 125, {"open play"}),
    }
    (piece,) = mot.load(match, sample={"runs": 5, "frames": 40}).targets
    assert len(piece) == 40 and np.flatnonzero(piece.tags["team-mate"])[0] == 10
    assert [len(target) for target in mot.load(match, last_frame=102).targets] == [102, 102]


def test_without_roles_the_ball_is_still_left_out_and_no_team_is_guessed(match):
    (match / "gameinfo.ini").unlink()
    assert [set(target.tags) for target in mot.load(match).targets] == [
        {"occluded"},
        {"open play"},
        {"open play"},
    ]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([(0, 1, 5, 5, 5, 5)], "count from 1"),
        ([(1, 1, 5, 5, 5, 5), (1, 1, 6, 5, 5, 5)], "two boxes for id 1"),
        ([(1, 5, 5, 5)], "frame,id,x,y,w,h"),
        ([(10**9, 1, 5, 5, 5, 5)], "frames × ids"),
    ],
)
def test_bad_mot_labels_are_refused(match, rows, message):
    write_rows(match / "gt" / "gt.txt", rows)
    with pytest.raises(InputError, match=message):
        mot.load(match)


def test_real_player_runs(real_data):
    clips = load_clips({"layout": "mot", "path": real_data / "soccernet-tracking"})
    assert [len(clip.targets) for clip in clips] == [27, 20]
    assert sum(len(target) for clip in clips for target in clip.targets) == 13_542
    (sports_mot,) = load_clips({"layout": "mot", "path": real_data / "mot-labels-only"})
    assert min(len(target) for target in sports_mot.targets) >= 100


def test_real_otb_sequences_have_a_frame_for_each_row(real_data):
    clips = load_clips({"layout": "otb", "path": real_data / "otb" / "sequences"})
    assert [clip.open().count for clip in clips] == [len(clip.targets[0]) for clip in clips]
    assert sum(len(clip.targets) for clip in clips) == 16


@pytest.mark.parametrize(("tracker", "expected"), [("KCF", (0.696, 0.477)), ("SAMF", (0.751, 0.553))])
def test_published_boxes_get_their_published_scores(real_data, capsys, tracker, expected):
    scores = score(capsys, real_data / "otb" / "published" / tracker, real_data / "otb" / "groundtruth")
    assert (round(scores["precision"], 3), round(scores["auc"], 3), scores["targets"]) == (*expected, 100)


def test_score_matches_names_loosely_but_never_pads_or_skips(tmp_path, capsys):
    rows, results, truth = [(11, 11, 20, 20)] * 3, tmp_path / "results", tmp_path / "truth"
    for number in (1, 2):
        write_rows(truth / "Pair" / f"groundtruth_rect.{number}.txt", rows)
    write_rows(results / "pair.1.txt", rows)
    assert "no result for 1 of 2 targets (Pair-2)" in score(capsys, results, truth)
    assert score(capsys, results, truth / "Pair", "--partial")["targets"] == 1
    write_rows(results / "Pair_2.txt", rows[:2])
    assert "2 rows, but the truth has 3" in score(capsys, results, truth)
    shutil.copy(results / "pair.1.txt", results / "Pair_2.txt")
    assert score(capsys, results, truth)["mean_iou"] == 1


def test_score_knows_that_the_track_command_counts_from_zero(tmp_path, capsys):
    write_rows(tmp_path / "truth" / "a.txt", [(11, 11, 20, 20)] * 2)
    rows = [(frame, 1, 10, 10, 20, 20, 1) for frame in (1, 2)]
    write_rows(tmp_path / "results" / "a.csv", [["frame,id,x,y,w,h,confidence"], *rows])
    assert score(capsys, tmp_path / "results", tmp_path / "truth")["mean_iou"] == 1


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([["frame,id,x,y,w,h"], (1, 1, 11, 11, 20, 20), (1, 2, 11, 11, 20, 20)], "has 2 ids"),
        ([["frame,x,y,w,h"], (1, 11, 11, 20, 20), (3, 11, 11, 20, 20)], "gaps or repeats"),
    ],
)
def test_results_that_would_be_misread_are_refused(tmp_path, capsys, rows, message):
    write_rows(tmp_path / "truth" / "a.txt", [(11, 11, 20, 20)] * 2)
    write_rows(tmp_path / "results" / "a.txt", rows)
    assert message in score(capsys, tmp_path / "results", tmp_path / "truth")


def test_mot_labels_follow_their_header(match):
    write_rows(match / "gt" / "gt.txt", [["id,frame,x1,y1,x2,y2,class"], (7, 1, 50, 50, 70, 110, 0)])
    assert mot.read_labels(match).boxes.tolist() == [[[50, 50, 20, 60]]]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([["who,frame,x,y,w,h"], (7, 1, 50, 50, 20, 60)], "has no id column"),
        ([(1, -1, 50, 50, 20, 60, 0.9)], "detections, not labels"),
    ],
)
def test_mot_labels_are_not_guessed_at(match, rows, message):
    write_rows(match / "gt" / "gt.txt", rows)
    with pytest.raises(InputError, match=message):
        mot.read_labels(match)


@pytest.mark.parametrize(
    ("row", "box"),
    [
        ("m10,20,4,3,0,12", [10, 20, 4, 3]),
        ("m10,20,4,3,5,2,2,1", [11, 21, 2, 2]),
        ("m0,0,4,3,3,2", [0, 0, 4, 2]),
    ],
)
def test_vot_masks_become_the_box_around_their_pixels(tmp_path, row, box):
    write_rows(tmp_path / "groundtruth.txt", [[row], [0], ["m0,0,0,0,0"]])
    (target,) = vot.load(tmp_path).targets
    assert (target.truth[0].tolist(), target.scored.tolist()) == (box, [True, False, False])


def test_own_attributes_as_a_spreadsheet_saves_them(tmp_path):
    write_rows(tmp_path / "s" / "groundtruth_rect.txt", [(1, 1, 5, 5)])
    (tmp_path / "attributes.csv").write_text("Name;rain;fog;night\r\ns ;1,0;TRUE;0\r\n")
    assert list(otb.load(tmp_path / "s").targets[0].tags) == ["rain", "fog"]
