import csv
import os
import signal
import subprocess
import sys
import time
import tracemalloc
import zipfile
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
import pytest
from video_samples import counting_video, encode, number_of, numbered

from touchline.analysis.job import _group
from touchline.analysis.overlay import colour_of
from touchline.cli.main import main
from touchline.core.boxes import iou
from touchline.footage.frames import open_frames
from touchline.trackers.base import Tracker

ROOT = Path(__file__).parents[2]  # from which a subprocess imports this module
SCRIPTED = f"{__name__}:Scripted"


@dataclass
class Scripted(Tracker):
    """Moves steadily, and reports the number of the frame that it saw as its confidence, in thousandths."""

    step_x: float = 0.0
    give_up_at: int = -1
    pause: float = 0.0
    throw_at: int = -1
    interrupt_at: int = -1

    def start(self, frame, box):
        if number_of(frame) == self.throw_at:
            raise RuntimeError("out of\nluck")
        if number_of(frame) == self.interrupt_at:
            raise KeyboardInterrupt
        self.confidence = number_of(frame) / 1000

    def follow(self, frame):
        time.sleep(self.pause)
        self.start(frame, self.box)
        self.ended = number_of(frame) == self.give_up_at
        return self.box[0] + self.step_x, *self.box[1:]


@pytest.fixture(autouse=True)
def clip(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return counting_video(tmp_path / "clip.mp4")


def track(options, source="clip.mp4"):
    usual = {"--tracker": SCRIPTED, "--out": "out.csv"}
    others = [f"{option}={value}" for option, value in usual.items() if option not in options]
    return main(["track", source, *others, *options.split()])


def rows(path="out.csv"):
    return np.loadtxt(path, delimiter=",", skiprows=1, ndmin=2, usecols=range(7), encoding="utf-8")


def records(path="out.csv"):
    with Path(path).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def save_folder(images, name="frames"):
    Path(name).mkdir()
    for index, image in enumerate(images):
        cv2.imwrite(f"{name}/{index}.bmp", image)
    return name


def test_a_real_tracker_follows_a_target(moving_target):
    frames, truth = moving_target()
    box = ",".join(map(str, truth[0]))
    assert track(f"--tracker opencv-medianflow --box {box}", save_folder(frames)) == 0
    assert (
        Path("out.csv")
        .read_text()
        .startswith("frame,id,x,y,w,h,confidence\n1,1,80.00,76.00,40.00,48.00,1.000\n")
    )
    assert iou(rows()[:, 2:6], truth).min() > 0.7


def test_start_and_end_select_frames_that_keep_their_numbers():
    assert track("--box 20,20,8,8 --box -3,1,8,8 --start 0:00,6 --end 1") == 0
    assert rows()[:, 0].tolist() == np.repeat(range(16, 26), 2).tolist()
    assert rows()[:, 6] * 1000 == pytest.approx(rows()[:, 0] - 1)
    assert rows()[:2, 1:3].tolist() == [[1, 20], [2, -3]]


def test_mot_text_can_be_read_back_as_starts():
    assert track("--box 20,20,8,8 --format mot --out mot.txt --set step-x=1") == 0
    assert Path("mot.txt").read_text().splitlines()[1] == "2,1,21.00,20.00,8.00,8.00,0.001,1,1,-1"
    assert Path("mot.txt").read_text().startswith("1,1,20.00,20.00,8.00,8.00,0.001,")  # 0 would mean "ignore"
    assert track("--boxes mot.txt --start 0.4") == 0
    assert rows()[0, :3].tolist() == [11, 1, 30]


def test_ids_in_a_file_are_kept_and_may_join_later():
    Path("boxes.csv").write_text("frame;id;name;x;y;w;h\n5;9;Son;1,5;2;8;8\n1;4;Kane;20;20;8;8\n")
    assert track("--boxes boxes.csv --box 30,30,5,5") == 0
    begins = {identity: rows()[rows()[:, 1] == identity][0, [0, 2]].tolist() for identity in (4, 9, 10)}
    assert begins == {4: [1, 20], 9: [5, 1.5], 10: [1, 30]}


@pytest.mark.parametrize(
    ("setting", "last", "message"),
    [
        ("give_up_at=10", 10, "track 1 ended at frame 11 (0:00.4): the tracker lost the target"),
        ("give_up_at=9 --set step_x=4", 9, "ended at frame 10 (0:00.36): the tracker lost the target"),
        ("step_x=4", 11, "track 1 ended at frame 12 (0:00.44): the target left the picture"),
    ],
)
def test_an_ended_track_is_explained_and_has_no_more_rows(capsys, setting, last, message):
    assert track(f"--box 20,20,8,8 --set {setting}") == 0
    assert rows()[:, 0].tolist() == list(range(1, last + 1))
    assert message in capsys.readouterr().err


def test_a_cut_ends_every_track_unless_ignored(capsys):
    shots = np.random.default_rng(0).integers(0, 256, (2, 72, 128, 3), np.uint8)
    folder = save_folder(np.repeat(shots, 6, axis=0))
    assert track("--box 20,20,8,8 --box 40,20,8,8", folder) == 0
    assert rows()[-1, 0] == 6
    assert "tracks 1, 2 ended at frame 7 (0:00.24): the broadcast cut" in capsys.readouterr().err
    assert track("--box 20,20,8,8 --ignore-cuts", folder) == 0
    assert rows()[-1, 0] == 12


def test_the_overlay_shows_box_and_trail():
    folder = save_folder([np.zeros((120, 160, 3), np.uint8)] * 10)
    assert track("--box 10,40,20,40 --set step_x=10 --video overlay.mp4", folder) == 0
    overlay = open_frames("overlay.mp4")
    last = cv2.cvtColor(next(overlay.read(9)), cv2.COLOR_BGR2GRAY)
    assert overlay.count == 10
    assert min(last[60, 100], last[80, 50]) > np.mean(colour_of(1)) / 2
    assert last[60, 50] < 20


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("", "nothing to follow"),
        ("--box 1,2,3", "four numbers"),
        ("--box 1,2,0,4", "64x48"),
        ("--box 100,2,3,4", "64x48"),
        ("--box 0.3,0.3,0.1,0.2", "fractions of the picture"),
        ("--box 1,2,3,4 --set pause=0 --set pause=1", "--set pause takes one value"),
        ("--box 1,2,3,4 --tracker absent.py:Mine", "absent.py: no such file"),
        ("--box nan,2,3,4", "no area"),
        ("--box 1,2,3,4 --tracker socer", "did you mean soccer"),
        ("--box 1,2,3,4 --set stepx=1", "did you mean step_x"),
        ("--box 1,2,3,4 --set step_x=fast", "step_x must be"),
        ("--box 1,2,3,4 --set step_x", "KEY=VALUE"),
        ("--box 1,2,3,4 --set step_x={[1]}", "step_x must be"),
        ("--box 1,2,3,4 --tracker json:JSONDecoder", "needs init(frame, box) and update(frame)"),
        ("--box 1,2,3,4 --tracker math:pi", "cannot create tracker 'math:pi'"),
        ("--box 1,2,3,4 --tracker :Mine", "tracker ':Mine'"),
        ("--box 1,2,3,4 --tracker fpga-kcf --set device=cpu", "device must be"),
        ("--box 1,2,3,4 --set throw_at=0", "failed at frame 1: RuntimeError: out of luck"),
        ("--box 1,2,3,4 --start 1:00", "clip.mp4: is 0:01.6 long"),
        ("--box 1,2,3,4 --start 1:75", "not a time"),
        ("--box 1,2,3,4 --start -1", "not a time"),
        ("--box 1,2,3,4 --start 1 --end 0.5", "after the start"),
        ("--box 1,2,3,4 --video clip.mp4", "is an input"),
        ("--box 1,2,3,4 --video overlay.gif", "must end in .mp4"),
        ("--box 1,2,3,4 --out clip.mp4", "takes a table"),
        ("--box 1,2,3,4 --out .", "is a folder"),
        ("--box 1,2,3,4 --out clip.mp4/out.csv", "clip.mp4"),
        ("--box 1,2,3,4 --video clip.mp4/overlay.mp4", "clip.mp4"),
        ("--box 1,2,3,4 --doubts out.csv", "both --out and --doubts"),
        ("--box 1,2,3,4 --doubts clip.mp4/doubts.csv", "clip.mp4"),
        ("--box 1,2,3,4 --cvat tracks.xml", "must end in .zip"),
        ("--boxes late.csv --doubts late.csv", "is an input"),
        ("--boxes out.csv", "is an input"),
        ("--boxes absent.csv", "absent.csv: No such file"),
        ("--boxes late.csv", "frame 41, but clip.mp4 has 40"),
        ("--boxes many.csv", "limit of 1000"),
    ],
)
def test_bad_input_is_one_line_and_changes_no_file(tmp_path, capfd, options, message):
    Path("out.csv").write_text("earlier work")
    Path("late.csv").write_text("frame,x,y,w,h\n41,1,2,3,4\n")
    Path("many.csv").write_text("1,2,3,4\n" * 1001)
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert track(options) == 2
    (line,) = capfd.readouterr().err.splitlines()
    assert message in line
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


@pytest.mark.parametrize(
    ("options", "cause"),
    [("", "9.bmp: is 32 x 24"), ("--set throw_at=9", "frame 10: RuntimeError: out of luck (test_track")],
)
def test_a_failure_midway_keeps_its_rows_under_another_name(tmp_path, capsys, options, cause):
    folder = save_folder([*map(numbered, range(9)), numbered(9) if options else numbered(9, 32, 24)])
    Path("out.csv").write_text("earlier work")
    for name in ("out.partial.csv", "out.partial1.csv"):
        assert track(f"--box 1,2,3,4 --video overlay.mp4 {options}", folder) == 2
        (line,) = capsys.readouterr().err.splitlines()
        assert cause in line
        assert line.endswith(name)
        assert len(rows(name)) == 9
    assert len(list(tmp_path.iterdir())) == 5
    assert Path("out.csv").read_text() == "earlier work"


@pytest.mark.parametrize(("table_format", "video"), [("csv", "overlay.mp4"), ("mot", "overlay.mkv")])
def test_a_run_replaces_earlier_output_and_keeps_anything_else(capsys, table_format, video):
    labels, footage = "1,7,20,20,8,8,1,-1,-1,-1\n", Path("clip.mp4").read_bytes()
    Path("out.csv").write_text(labels)
    Path(video).write_bytes(footage)
    for _ in range(2):
        assert track(f"--box 1,2,3,4 --format {table_format} --video {video}") == 0
    table, film = sorted(Path().glob("*.previous*"))
    assert (table.read_text(), film.read_bytes()) == (labels, footage)
    assert capsys.readouterr().err.count(".previous.") == 2


def test_an_interrupted_rerun_keeps_the_finished_overlay():
    assert track("--box 1,2,3,4 --video overlay.mp4") == 0
    finished = Path("overlay.mp4").read_bytes()
    assert track("--box 1,2,3,4 --video overlay.mp4 --set interrupt_at=5") == 130
    assert Path("overlay.previous.mp4").read_bytes() == finished
    assert open_frames("overlay.mp4").count == 5


@pytest.mark.parametrize("again", [11, 12, 30])
def test_an_ended_id_resumes_at_its_next_row(again):
    Path("boxes.csv").write_text(f"1,7,20,20,8,8\n{again},7,30,20,8,8\n")
    assert track("--boxes boxes.csv --set give_up_at=10 --video overlay.mp4") == 0
    assert rows()[:, 0].tolist() == [*range(1, 11), *range(again, 41)]
    assert rows()[-1, 1:3].tolist() == [7, 30]


def test_dense_labels_restart_an_id_only_after_a_gap(capsys):
    Path("boxes.csv").write_text("".join(f"{n},7,{n},20,8,8\n" for n in range(1, 41) if n not in (4, 7)))
    assert track("--boxes boxes.csv --set give_up_at=10") == 0
    assert rows()[:, 2].tolist() == [1] * 4 + [5] * 3 + [8] * 3
    assert "continue an id from the frame before: 35" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("header", "first", "later"),
    [("frame", 1, 21), ("Time (s)", 0, 0.8), ("time", "0:00", "0:00.81"), ("frame,time", "1,9", ",0.8")],
)
def test_a_later_row_corrects_a_live_track(capsys, header, first, later):
    Path("boxes.csv").write_text(
        f"id,{header},x,y,w,h\n7,{later},9,30,6,6\n7,{first},2,2,8,8\n8,{first},2,15,8,8\n"
    )
    assert track("--boxes boxes.csv --set step_x=1 --video overlay.mp4") == 0
    assert rows()[:, :2].tolist() == [[frame, identity] for frame in range(1, 41) for identity in (7, 8)]
    assert rows()[::2, 2].tolist() == [*range(2, 22), *range(9, 29)]
    assert rows()[1::2, 2].tolist() == list(range(2, 42))
    assert open_frames("overlay.mp4").count == 40
    assert "jumps" not in capsys.readouterr().err


@pytest.mark.parametrize("tracker", ["opencv-medianflow", "soccer"])
def test_a_real_tracker_takes_a_correction(moving_target, tracker):
    frames, truth = moving_target()
    Path("boxes.csv").write_text("1,1,200,150,40,48\n6,1," + ",".join(map(str, truth[5])))
    assert track(f"--tracker {tracker} --boxes boxes.csv", save_folder(frames)) == 0
    assert iou(rows()[-15:, 2:6], truth[5:]).min() > 0.5


NAMES = {
    "손흥민": "손흥민",
    'O\'Neil, "Tip"; jr': 'O\'Neil, "Tip"; jr',
    "=1+1": "'=1+1",
    "@home, away": "'@home, away",
    "007": "007",
    "-3": "-3",
    "#9": "#9",
    "NA": "NA",
    "": "",
}


@pytest.mark.parametrize("separator", ",;\t")
def test_own_columns_stay_text_and_survive_a_second_run(separator):
    with Path("boxes.csv").open("w", encoding="utf-8-sig", newline="") as file:
        table = csv.writer(file, delimiter=separator)
        table.writerows(
            [["Player Name", *"xywh", "score", "=팀"], *([name, 5, 5, 9, 9, 0.5, "A"] for name in NAMES)]
        )
    for options in ("--boxes boxes.csv", "--boxes boxes.csv", "--boxes out.csv --start 1 --out again.csv"):
        assert track(f"{options} --end 1.1") == 0
    for path in ("out.csv", "again.csv"):
        assert list(records(path)[0])[6:] == ["confidence", "Player Name", "'=팀"]
        assert [row["Player Name"] for row in records(path)[-len(NAMES) :]] == list(NAMES.values())
    assert not list(Path().glob("*.previous*"))


def test_a_correction_keeps_the_cells_that_it_leaves_empty():
    Path("boxes.csv").write_text("frame,id,x,y,w,h,name,role\n1,7,5,5,9,9,Son,wing\n9,7,5,5,9,9,,goal\n")
    assert track("--boxes boxes.csv --box 1,2,3,4") == 0
    cells = [(row["name"], row["role"]) for row in records()]
    assert cells[::2] == [("Son", "wing")] * 8 + [("Son", "goal")] * 32
    assert set(cells[1::2]) == {("", "")}


def test_a_column_that_a_user_added_to_the_output_is_not_lost():
    Path("out.csv").write_text(
        added := "frame,id,x,y,w,h,confidence,note\n1,1,1.00,2.00,3.00,4.00,1.000,mine\n"
    )
    assert track("--box 1,2,3,4") == 0
    assert Path("out.previous.csv").read_text() == added


def test_the_overlay_shows_a_name_that_its_font_can_draw():
    folder, tabs = save_folder([np.zeros((120, 160, 3), np.uint8)]), []
    for name in ("", "Kane", "\U00013000"):
        Path("boxes.csv").write_text(f"x,y,w,h,name\n10,40,20,40,{name}\n", encoding="utf-8")
        assert track("--boxes boxes.csv --video overlay.mp4", folder) == 0
        tabs.append((next(open_frames("overlay.mp4").read())[:38].max(axis=(0, 2)) > 128).sum())
    assert tabs[1] > tabs[0] + 20 and tabs[2] == tabs[0]


def test_doubts_are_brief_on_the_terminal_and_whole_in_their_file(capsys):
    boxes = " ".join(f"--box {5 * number},5,4,9" for number in range(10))
    for _ in range(2):
        capsys.readouterr()
        assert track(f"{boxes} --start 0.4 --doubts doubts.csv") == 0
    lines = capsys.readouterr().err.splitlines()
    assert lines[:2] == [
        "10 doubtful moments to check:",
        "  frame 12 (0:00.44): track 1 has a confidence of 0.02",
    ]
    assert lines[-2] == "  and 2 more; all are in doubts.csv"
    assert [(row["frame"], row["time"], row["id"], row["kind"]) for row in records("doubts.csv")] == [
        ("12", "0.440", str(identity), "confidence") for identity in range(1, 11)
    ]
    assert not list(Path().glob("*.previous*"))


def test_the_zip_for_cvat_has_visible_labelled_tracks(capsys):
    Path("boxes.csv").write_text("id,x,y,w,h,label\n0,5,5,9,9,referee\n4,20,5,9,9,\n")
    Path("cvat.zip").write_text("earlier work")
    for _ in range(2):
        assert track("--boxes boxes.csv --cvat cvat.zip") == 0
    with zipfile.ZipFile("cvat.zip") as archive:
        assert archive.read("gt/labels.txt") == b"referee\nplayer"
        tracks = np.loadtxt(archive.open("gt/gt.txt"), delimiter=",")
    assert tracks[:, [0, 2, 3, 4, 5]].tolist() == rows()[:, [0, 2, 3, 4, 5]].tolist()
    assert (tracks[:, [1, 6]] > 0).all()  # or CVAT would see no track, or a box to ignore
    assert tracks[:, 7:].tolist() == [[1, 1], [2, 1]] * 40
    assert [path.read_text() for path in Path().glob("*.previous*")] == ["earlier work"]
    assert "the labels: referee, player" in capsys.readouterr().err


def test_rows_out_of_range_are_reported_and_keep_their_ids(capsys):
    Path("boxes.csv").write_text("1,7,1,1,8,8\n11,2,1,1,8,8\n11,3,,,,nan\n35,8,1,1,8,8\n")
    assert track("--boxes boxes.csv --box 1,2,3,4 --start 0.4 --end 1 --quiet") == 0
    assert set(rows()[:, 1]) == {2, 9}
    notes = [line.split("rows ")[1] for line in capsys.readouterr().err.splitlines()]
    assert notes == ["before --start: id 7", "from --end on: id 8", "without a box: 1"]


@pytest.mark.parametrize("tracker", ["general", "soccer"])
def test_ignoring_cuts_reaches_the_trackers_own_detector(tracker):
    assert [_group(tracker, {}, cuts).make().cuts for cuts in (True, False)] == [True, False]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_an_interrupted_run_keeps_its_rows_and_the_earlier_file(number):
    Path("out.csv").write_text("earlier work")
    options = f"clip.mp4 --tracker {SCRIPTED} --set pause=0.2 --box 1,2,3,4 --out out.csv --video overlay.mp4"
    with subprocess.Popen(
        [sys.executable, "-m", "touchline", "track", *options.split()],
        env=os.environ | {"PYTHONPATH": os.pathsep.join([*sys.path, str(ROOT)])},
        stderr=subprocess.PIPE,
        text=True,
        # A shell's background jobs inherit an ignored SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        while process.poll() is None and sum(path.stat().st_size for path in Path().glob("out.csv")) < 120:
            time.sleep(0.02)
        process.send_signal(number)
        errors = process.communicate()[1]
    assert 3 <= len(rows()) < 40
    assert Path("out.previous.csv").read_text() == "earlier work"
    if number != signal.SIGKILL:
        assert (process.returncode, "Traceback" in errors) == (128 + number, False)
        assert open_frames("overlay.mp4").count >= len(rows()) - 1


def test_memory_does_not_grow_with_length():
    def peak(count):
        encode(f"{count}.mp4", [numbered(0)] * count)
        tracemalloc.start()
        track("--box 1,2,3,4 --box 5,6,7,8 --video overlay.mp4", f"{count}.mp4")
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return most

    peak(2)  # imports
    assert peak(1000) < peak(100) + 100_000


def test_help_loads_no_numerical_library():
    command = [sys.executable, "-X", "importtime", "-m", "touchline", "--help"]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    assert all(name in result.stdout for name in ("track", "score", "fouls"))
    loaded = {line.split("|")[-1].strip() for line in result.stderr.splitlines()}
    assert not loaded & {"numpy", "cv2", "numba", "torch", "av"}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--fromat mot", "--fromat"),
        ("--tracker kcf --tracker sa", "--tracker takes one value, but was given kcf and sa"),
        ("--boxes a.csv --boxes b.csv", "--boxes takes one value"),
    ],
)
def test_a_mistyped_or_repeated_option_is_one_line(capsys, options, message):
    with pytest.raises(SystemExit, match="2"):
        track(f"--box 1,2,3,4 {options}")
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line


@pytest.mark.parametrize(("file", "name"), [("standing.py", "standing"), ("own/idle.py", "own/idle.py")])
def test_a_users_tracker_is_found_where_it_lies(monkeypatch, file, name):
    monkeypatch.setattr(sys, "path", [each for each in sys.path if each])
    Path("own").mkdir()
    Path(file).write_text("class Mine:\n def init(s, f, b): s.b = b\n def update(s, f): return s.b\n")
    assert track(f"--box 1,2,3,4 --tracker {name}:Mine") == 0
    assert rows()[-1].tolist() == [40, 1, 1, 2, 3, 4, 1]


@pytest.mark.parametrize("table_format", ["csv", "mot"])
def test_a_track_that_ended_is_scored_as_holding_its_box(capsys, table_format):
    Path("truth").mkdir()
    Path("truth/a.txt").write_text("21,21,8,8\n" * 30 + "41,21,8,8\n" * 10)
    assert track(f"--box 20,20,8,8 --set give_up_at=10 --format {table_format} --out results/a.txt") == 0
    assert main(["score", "results", "--truth", "truth"]) == 0
    shown = capsys.readouterr()
    assert "mean_iou   0.750" in shown.out and "rows for 10 of 40 frames" in shown.err
