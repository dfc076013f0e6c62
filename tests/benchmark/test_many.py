"""HOTA, IDF1 and MOTA: worked by hand, against TrackEval, and from files as people have them."""

import json
import shutil

import cv2
import numpy as np
import pytest
from reference_mot import trackeval_scores

from touchline.benchmark.many.counts import score_tracks
from touchline.cli.main import main
from touchline.core.errors import InputError

FRAMES = 30
# Two people stand apart for four frames.
PAIR = np.array([(frame, who, 100 * who, 50, 20, 40) for frame in (1, 2, 3, 4) for who in (1, 2)], float)


def write(path, rows, header=""):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(header + "".join(",".join(f"{value:g}" for value in row) + "\n" for row in rows))
    return path


def scored(capsys, results, truth, *options):
    assert main(["score", str(results), "--truth", str(truth), "--json", *options]) == 0
    shown = capsys.readouterr()
    return json.loads(shown.out) | {"notes": shown.err}


def scene(random):
    """A crowd with classes and flags, and a tracker that misses, doubles and swaps. A coarse grid makes ties."""
    people, grid = random.integers(1, 12), random.choice([0.1, 1, 5])
    corners = random.uniform(-10, 80, (people, 2)) + random.normal(0, 2, (FRAMES, people, 2)).cumsum(axis=0)
    classes = np.where(random.random(people) < 0.6, 1, random.integers(1, 14, people))
    classes[0], sizes, ids = 1, random.uniform(10, 40, (people, 2)), random.permutation(people)
    truth, results = [(1, 99, 0, 0, 9, 9, 1, 1, 1)], []
    for frame in range(FRAMES):
        if random.random() < 0.2:
            ids = np.roll(ids, 1) + people * random.integers(2)
        has_truth, has_results = random.random(2) > 0.1
        for person in random.permutation(people):
            box = np.array([*corners[frame, person], *sizes[person]])
            if has_truth and random.random() < 0.9:
                flag = int(random.random() < 0.9)
                truth.append((frame + 1, person, *(box / grid).round() * grid, flag, classes[person], 1))
            for copy in range(has_results * random.choice(3, p=[0.15, 0.7, 0.15])):
                seen = ((box + random.normal(0, 2, 4)) / grid).round() * grid
                results.append((frame + 1, ids[person] + 1000 * copy, *seen, 0.9, -1, -1, -1))
    return random.permutation(truth), random.permutation(results)


def assert_agreement(ours, theirs):
    for name, expected in theirs.items():
        found = ours if name == "combined" else ours["by_sequence"][name]
        assert {key: found[key] for key in expected} == pytest.approx(expected, abs=1e-9), name


def test_a_swap_halfway_worked_by_hand():
    swapped = PAIR.copy()
    swapped[4:, 1] = 3 - swapped[4:, 1]
    # Each pair of ids shares two boxes of their six.
    expected = {"hota": 3**-0.5, "deta": 1, "assa": 1 / 3, "idf1": 0.5, "mota": 0.75}
    assert score_tracks(PAIR, swapped) == pytest.approx(
        expected | {"misses": 0, "false_positives": 0, "switches": 2}
    )
    assert score_tracks(PAIR, PAIR[::-1])["hota"] == 1
    assert score_tracks(PAIR, [])["misses"] == score_tracks([], PAIR)["false_positives"] == 8
    with pytest.raises(InputError, match="frame 1 of the results has two boxes for id 1"):
        score_tracks(PAIR, PAIR[[0, 0]])


@pytest.mark.parametrize("benchmark", ["MOT15", "MOT17", "MOT20"])
def test_random_scenes_agree_with_trackeval(tmp_path, capsys, benchmark):
    lengths = {f"{benchmark}-{seed}": FRAMES for seed in range(25)}
    for seed, name in enumerate(lengths):
        truth, results = scene(np.random.default_rng([seed, int(benchmark[3:])]))
        if benchmark == "MOT15":
            truth[:, 7] = -1
        write(tmp_path / "truth" / name / "gt/gt.txt", truth)
        write(tmp_path / "results" / f"{name}.txt", results if seed else [])
    ours = scored(capsys, tmp_path / "results", tmp_path / "truth")
    assert_agreement(ours, trackeval_scores(tmp_path / "truth", tmp_path / "results", lengths, benchmark))
    assert 0.1 < ours["hota"] < 0.9 and ours["switches"] > 100


@pytest.mark.parametrize(
    ("folder", "benchmark"), [("soccernet-tracking", "MOT15"), ("mot-labels-only", "MOT17")]
)
def test_real_labels_agree_with_trackeval(real_data, tmp_path, capsys, folder, benchmark):
    random, lengths = np.random.default_rng(0), {}
    for path in real_data.glob(f"{folder}/*/gt/gt.txt"):
        rows, name = np.loadtxt(path, delimiter=","), path.parents[1].name
        lengths[name] = int(rows[:, 0].max())
        rows[:, 1] += 100 * (rows[:, 0] // (50 + rows[:, 1]))
        rows[:, 2:6] += random.normal(0, 3, (len(rows), 4)).round(1)
        write(tmp_path / "results" / f"{name}.txt", rows[random.random(len(rows)) < 0.9])
    if not lengths:
        pytest.skip(f"needs {folder} in the real data")
    ours = scored(capsys, tmp_path / "results", real_data / folder)
    assert_agreement(ours, trackeval_scores(real_data / folder, tmp_path / "results", lengths, benchmark))


@pytest.fixture
def clip(tmp_path):
    write(tmp_path / "truth/clip/gt/gt.txt", PAIR)
    (tmp_path / "truth/clip/seqinfo.ini").write_text("[Sequence]\nseqLength=4\n")
    return tmp_path / "truth/clip"


def test_the_ball_counts_unless_it_is_left_out(clip, tmp_path, capsys):
    (clip / "gameinfo.ini").write_text("trackletID_1= player team left;4\ntrackletID_2= ball;1\n")
    people, both = write(tmp_path / "a.txt", PAIR[::2]), write(tmp_path / "b.txt", PAIR)
    counted = scored(capsys, people, clip)
    assert counted["deta"] == 0.5 and "4 boxes of the ball count" in counted["rules"]
    assert [scored(capsys, each, clip, "--no-ball")["hota"] for each in (people, both)] == [1, 1]


def test_classes_that_cvat_numbered_all_count(clip, tmp_path, capsys):
    write(clip / "gt/gt.txt", [(*row, 1, row[1], 1) for row in PAIR])
    first = write(tmp_path / "a.txt", PAIR[::2])
    assert scored(capsys, first, clip)["deta"] == 1
    (clip / "gt/labels.txt").write_text("player\nreferee\n")
    assert scored(capsys, first, clip)["deta"] == 0.5


def test_results_and_truth_may_be_files_or_folders(clip, tmp_path, capsys):
    path = write(tmp_path / "mine/data/clip.txt", PAIR)
    flat = write(tmp_path / "flat/clip.txt", PAIR).parent
    for results in (path, path.parent, path.parents[1]):
        for truth in (clip, clip.parent, clip / "gt/gt.txt", flat):
            assert scored(capsys, results, truth)["by_sequence"]["clip"]["hota"] == 1
    for root in (path.parent, path.parents[1]):
        archive = shutil.make_archive(tmp_path / "packed", "zip", root)
        assert scored(capsys, archive, clip)["hota"] == 1
    shutil.copytree(clip, clip.with_name("other"))
    assert main(["score", archive, "--truth", str(clip.parent)]) == 2
    assert f"{archive}/data: no result for 1 of 2" in capsys.readouterr().err
    assert main(["score", str(path.parent), "--truth", str(clip.parent)]) == 2
    assert "1 of 2 sequences; expected other.txt" in capsys.readouterr().err
    assert scored(capsys, path.parent, clip.parent, "--partial")["sequences"] == 1


@pytest.mark.parametrize(
    ("header", "rows", "note"),
    [
        ("frame,track_id,x1,y1,x2,y2\n", PAIR + PAIR[:, [0, 0, 0, 0, 2, 3]] * [0, 0, 0, 0, 1, 1], ""),
        ("frame,id,x,y,w,h\n", PAIR - [1, 0, 0, 0, 0, 0], "count from 0"),
        ("", [*PAIR, (1, -1, 5, 5, 9, 9), (1, -1, 50, 5, 9, 9)], "rows without an id: 2"),
        ("", [*PAIR, PAIR[0]], "rows that repeat another: 1"),
    ],
)
def test_other_forms_of_a_result_are_read(clip, tmp_path, capsys, header, rows, note):
    found = scored(capsys, write(tmp_path / "a.csv", rows, header), clip)
    assert found["hota"] == 1 and note in found["notes"]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (PAIR + PAIR[:, [0, 0, 0, 0, 2, 3]] * [0, 0, 0, 0, 1, 1], "better as frame,id,x1,y1,x2,y2"),
        (PAIR + np.array([0, 0, 10, 20, 0, 0]), "better as frame,id,cx,cy,w,h"),
        (PAIR * [1, -1, 1, 1, 1, 1], "detections"),
        (PAIR * [1, 0, 1, 1, 1, 1], "frame 1 has two boxes for id 0"),
        (PAIR * [2, 1, 1, 1, 1, 1], "up to frame 8, but clip has 4"),
        (PAIR - [1, 0, 0, 0, 0, 0], "frames count from 1"),
        (PAIR[:, 2:], "no frame or id column"),
    ],
)
def test_a_result_that_is_something_else_is_refused(clip, tmp_path, capsys, rows, message):
    assert main(["score", str(write(tmp_path / "a.txt", rows)), "--truth", str(clip)]) == 2
    assert message in capsys.readouterr().err


@pytest.mark.parametrize("table_format", ["csv", "mot"])
def test_what_track_writes_is_scored(moving_target, tmp_path, capsys, table_format):
    frames, boxes = moving_target(6)
    labels = write(tmp_path / "clip/gt/gt.txt", [(n, 7, *box) for n, box in enumerate(boxes, start=1)])
    (tmp_path / "clip/img1").mkdir()
    for number, frame in enumerate(frames):
        cv2.imwrite(str(tmp_path / f"clip/img1/{number}.png"), frame)
    options = ["--boxes", str(labels), "--tracker", "opencv-csrt", "--format", table_format]
    assert main(["track", str(tmp_path / "clip"), *options, "--out", str(tmp_path / "out/clip.txt")]) == 0
    assert main(["score", str(tmp_path / "out"), "--truth", str(tmp_path / "clip")]) == 0
    heading, row = (line.split() for line in capsys.readouterr().out.splitlines())
    assert float(row[heading.index("HOTA")]) > 0.8 and row[heading.index("IDF1")] == "1.000"
