"""Each benchmark's layout and rules, through `touchline score`."""

import json
import shutil
import struct
import zipfile
from pathlib import Path

import benchmarks
import numpy as np
import pytest
from benchmarks import images, write
from project import examples
from scipy.io import savemat

from touchline.benchmark.resultfolders import ResultFolder
from touchline.benchmark.runs import load_runs
from touchline.benchmark.scores import score_runs
from touchline.cli.main import main
from touchline.core.errors import InputError
from touchline.core.statistics import resampled
from touchline.datasets.descriptions import BUILT_IN
from touchline.datasets.layouts import clip_paths, load_clips
from touchline.datasets.truth import require_own_rules
from touchline.study.jobs.tracking import track

BOX, HALF, AWAY, NONE = [11, 11, 20, 20], [11, 11, 20, 10], [41, 11, 20, 20], ["NaN"] * 4
TRUTH, RESULTS = Path("truth"), Path("res")
FULL = 20 / 21  # the AUC of perfect boxes, since no overlap is above 1


@pytest.fixture
def score(tmp_path, monkeypatch, capsys):
    """What the command reports, or its error."""
    monkeypatch.chdir(tmp_path)

    def score(*options, truth=TRUTH, results=RESULTS):
        capsys.readouterr()
        status = main(["score", str(results), "--truth", str(truth), "--json", *options])
        out, err = capsys.readouterr()
        return err.splitlines()[-1] if status else json.loads(out)

    return score


def figures(report, *measures):
    return pytest.approx([report[measure] for measure in measures])


def test_lasot_counts_absent_frames_as_misses_however_it_is_laid_out(score):
    benchmarks.lasot(TRUTH, "cat-1", [BOX] * 4 + [[0] * 4], occluded=[3], outside=[4])
    write(Path("kit/annos/cat-1.txt"), [BOX] * 4 + [[0] * 4])
    write(Path("kit/annos/absent/cat-1.txt"), [0, 0, 0, 1, 1])
    write(RESULTS / "cat-1.txt", [BOX, BOX, HALF, BOX, BOX, BOX])
    for truth in (TRUTH, "truth/cat", "truth/cat/cat-1", "kit", "kit/annos"):
        report = score(truth=truth)
        assert report["rules"] == "lasot"
        assert figures(report, "auc", "norm_precision", "precision") == [50 / 105, 0.4, 0.6]
    assert "6 rows, but the truth has 5" in score("--rules", "visible")
    assert "in the lasot layout" in score("--layout", "vot", truth="truth/cat")
    require_own_rules({"layout": "vot", "path": "truth/cat", "rules": "visible"})
    Path("truth/cat/cat-1/out_of_view.txt").write_text("0,1")
    assert "has 2 flags, but groundtruth.txt has 5 rows" in score()


def test_of_all_of_lasot_the_test_set_is_taken(score):
    for name in [*BUILT_IN.with_name("lasot-test.txt").read_text().split(), "zebra-99"]:
        write(TRUTH / f"{name}.txt", [BOX] * 2)
        write(TRUTH / "absent" / f"{name}.txt", [0, 0])
        write(RESULTS / f"{name}.txt", [BOX] * 2)
    assert (score()["targets"], score("--layout", "lasot-all")["targets"]) == (280, 281)


def test_got10k_pools_frames_and_runs(score):
    benchmarks.got10k(TRUTH, "GOT-10k_Val_000001", [BOX] * 2)
    benchmarks.got10k(TRUTH, "GOT-10k_Val_000002", [[0, 11, 20, 20]] * 4, covered=[3])
    benchmarks.got10k(TRUTH, "GOT-10k_Test_000001", [BOX] * 2)
    write(RESULTS / "GOT-10k_Val_000001.txt", [BOX, HALF])
    write(RESULTS / "GOT-10k_Val_000002.txt", [[0, 11, 20, 20], [-5, 11, 20, 20], NONE, BOX])
    report = score()
    assert report["rules"] == "got10k" and figures(report, "ao", "sr50", "sr75") == [0.5, 1 / 3, 1 / 3]


def random_boxes(random, count):
    return np.hstack([random.integers(1, 40, (count, 2)), random.integers(15, 30, (count, 2))])


def test_got10k_agrees_with_its_toolkit_in_the_command_and_in_a_study(score):
    experiments = pytest.importorskip(
        "got10k.experiments", reason="needs got10k, which `make setup` installs"
    )
    random, results = np.random.default_rng(0), Path("results/GOT-10k/mine")
    for number, count in enumerate((30, 7, 18), start=1):
        name, boxes = f"GOT-10k_Val_{number:06}", random_boxes(random, count)
        benchmarks.got10k(TRUTH, name, boxes, covered=[3, 4])
        for run in (1, 2, 3):
            noisy = boxes + random.normal(0, 3, boxes.shape) * (np.arange(count) > 0)[:, None]
            write(results / name / f"{name}_{run:03}.txt", noisy)
        write(results / name / f"{name}_time.txt", [[0.02] * 3] * count)
    toolkit = experiments.ExperimentGOT10k(str(TRUTH), "val")
    toolkit.plot_curves = lambda *_: None
    theirs, ours = toolkit.report(["mine"])["mine"]["overall"], score(results=results)
    assert figures(ours, "ao", "sr50", "sr75", "stored_fps") == [
        theirs["ao"],
        theirs["sr"],
        theirs["succ_curve"][75],
        theirs["speed_fps"],
    ]
    clips = load_clips({"layout": "got10k", "path": TRUTH})
    stored = score_runs(clips, [run for clip in clips for run in ResultFolder(results).read(clip.targets[0])])
    assert resampled(stored, "ao")[0] == pytest.approx(theirs["ao"])


def test_withheld_labels_give_the_server_s_zip(score):
    name = "GOT-10k_Test_000001"
    benchmarks.got10k(TRUTH, name, [BOX] * 3)
    write(RESULTS / f"{name}.txt", [BOX, HALF, NONE])
    write(RESULTS / f"{name}_time.txt", [1, 0.5, 0.5])
    with zipfile.ZipFile(score()["submission"]) as bundle:
        assert np.loadtxt(bundle.open(f"{name}/{name}_001.txt"), delimiter=",").tolist() == [BOX, HALF, HALF]
        assert np.loadtxt(bundle.open(f"{name}/{name}_time.txt")).tolist() == [0.5] * 3
    assert "res-submission.zip: is there already" in score()
    write(RESULTS / f"{name}.txt", [BOX, HALF])
    assert "2 rows, but the truth has 3" in score("--submission", "short.zip")

    benchmarks.trackingnet(Path("net"), "TEST", "-x_0", [BOX] * 2)
    write(RESULTS / "-x_0.txt", [BOX, HALF])
    assert zipfile.ZipFile(score("--submission", "net.zip", truth="net")["submission"]).namelist() == [
        "-x_0.txt"
    ]


def test_trackingnet_rounds_and_integrates_its_curves(score):
    benchmarks.trackingnet(TRUTH, "TRAIN_0", "a_0", [BOX] * 2)
    write(RESULTS / "a_0.txt", [BOX, [11.4, 11, 20, 10.4]])
    # The second frame has IoU 0.5, and its centre is 5 px or 0.25 heights off.
    assert figures(score(), "auc", "precision", "norm_precision") == [29 / 40, 38.5 / 40, 30.5 / 40]


@pytest.mark.parametrize(
    ("layout", "folder", "start"), [("uav123", "UAV123", 577), ("uav123-10fps", "UAV123_10fps", 193)]
)
def test_uav123_s_sequences_are_parts_of_their_videos(score, layout, folder, start):
    write(TRUTH / "anno" / folder / "truck4_2.txt", [BOX, NONE, BOX])
    write(TRUTH / "anno" / folder / "att/truck4_2.txt", [[0, 1] + [0] * 10])
    write(TRUTH / "anno/UAV20L/bike1.txt", [BOX] * 2)
    images(TRUTH / "data_seq" / folder / "truck4", "%06d.jpg", range(start - 1, start + 4))
    write(RESULTS / "uav_truck4_2.txt", [BOX] * 3, "\t")
    assert figures(score(), "auc", "precision") == [FULL * 2 / 3, 1]
    assert score("--rules", "visible")["auc"] == pytest.approx(FULL)
    (clip,) = load_clips(dataset := {"layout": layout, "path": TRUTH})
    assert [int(path.stem) for path in clip.open().paths] == [start, start + 1, start + 2]
    assert list(clip.targets[0].tags) == ["ARC"] and len(clip_paths(dataset, "truck4")) == 3
    clip.open().paths[1].unlink()
    with pytest.raises(InputError, match=f"lacks image {start + 1}"):
        clip.open()


def test_nfs_has_two_rates_and_labels_at_the_higher(score):
    boxes = [[11 + frame, 11, 20, 20] for frame in range(17)]
    benchmarks.nfs(TRUTH, "cat", boxes)
    for run, rows in enumerate([boxes[::8], [boxes[0], AWAY, [1, 40, 5, 5]]]):
        write(RESULTS / f"default_{run:03}/nfs_cat.txt", rows, "\t")
    assert "holds nfs240 and nfs30; choose with --layout" in score()
    assert figures(score("--layout", "nfs30"), "runs", "lost") == [2, 2 / 6]
    assert [load_clips({"layout": each, "path": TRUTH})[0].open().count for each in ("nfs30", "nfs240")] == [
        3,
        17,
    ]


@pytest.mark.parametrize(
    ("layout", "labels", "frames", "more"),
    [
        ("dtb70", "S0101/groundtruth_rect.txt", "S0101/img/%05d.jpg", {}),
        ("uavdt", "UAV-benchmark-SOT_v1.0/anno/S0101_gt.txt", "UAV-benchmark-S/S0101/img%06d.jpg", {}),
        ("tc128", "S0101/S0101_gt.txt", "S0101/img/%04d.jpg", {"S0101/S0101_frames.txt": [[3, 4]]}),
        ("drones.toml", "labels/S0101.csv", "frames/S0101/%d.png", {"labels/S0101.hidden": [0, 0]}),
    ],
)
def test_other_layouts(score, layout, labels, frames, more):
    Path("drones.toml").write_text(examples("benchmarks.md")["drones.toml"])
    for name, rows in {labels: [BOX] * 2, **more}.items():
        write(TRUTH / name, rows)
    images((TRUTH / frames).parent, Path(frames).name, range(1 if layout == "tc128" else 3, 5))
    write(RESULTS / "S0101.txt", [BOX, HALF])
    assert score("--layout", layout)["mean_iou"] == 0.75
    assert layout in ("drones.toml", "tc128") or score()["mean_iou"] == 0.75
    (clip,) = load_clips({"layout": layout, "path": TRUTH})
    assert [frame[0, 0, 0] for frame in clip.open().read()] == [3, 4]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('like = "lasot"\nlabel = []', "did you mean labels"),
        ('like = "lasot"\nlabels = "{name}.txt"', "labels must be a list of str"),
        ('like = "lasot"\nlabels = ["a.txt"]', "needs {name}"),
        ('like = "lasot"\nframes = ["{clip}"]', "{clip} stands for nothing"),
        ('like = "lasot"\nvideo = "("', "video must be a regular expression"),
        ('like = "lasot"\nrules = "got10"', "did you mean got10k"),
        ('rules = "otb"', "lacks labels, frames"),
        ("rules = otb", "not valid TOML"),
    ],
)
def test_a_faulty_layout_is_refused(score, text, message):
    Path("mine.toml").write_text(text)
    write(TRUTH / "a.txt", [BOX])
    assert message in score("--layout", "mine.toml", results=TRUTH)


def binary(rows):
    regions = (
        struct.pack("<BI", 0, row) if isinstance(row, int) else struct.pack("<B4f", 1, *row) for row in rows
    )
    return struct.pack("<hI", 1, len(rows)) + b"".join(regions)


def test_long_term_runs_are_scored_at_the_best_confidence(score):
    write(TRUTH / "cat/groundtruth.txt", [BOX, BOX, NONE, BOX, BOX])
    images(TRUTH / "cat/color", "%08d.jpg", range(1, 6))
    folder = RESULTS / "longterm/cat"
    write(folder / "cat_001_confidence.value", ["", 0.9, 0.2, 0.8, 0.1])
    (folder / "cat_001.bin").write_bytes(binary([1, BOX, BOX, HALF, AWAY]))
    # Above 0.2, two frames have overlaps 1 and 0.5, and four show the target.
    assert figures(score(), "tracking_precision", "tracking_recall", "f_score") == [0.75, 0.375, 0.5]


def test_runs_with_restarts_get_the_reset_measures(score):
    write(TRUTH / "cat/groundtruth.txt", [BOX] * 20)
    write(RESULTS / "baseline/cat/cat_001.txt", [1, BOX, 2, 0, 0, 0, 0, 1, *[HALF] * 12])
    write(RESULTS / "baseline/cat/cat_002.txt", [1, *[BOX] * 19])
    report = score("--eao-lengths", "4", "4")
    assert report["rules"] == "reset"
    assert figures(report, "accuracy", "failures", "eao") == [0.75, 0.5, (0.25 + 0.5 + 1) / 3]

    job = {"dataset": {"layout": "vot", "path": TRUTH}, "clip": "cat", "runs": Path("runs.npz")}
    track(**job, protocol="reset", variant={"results": RESULTS})
    assert [run.has_failed for run in load_runs(job["runs"])] == [True, False]
    with pytest.raises(InputError, match="no run of the ope protocol"):
        track(**job, protocol="ope", variant={"results": RESULTS})
    write(Path("once/cat.txt"), [BOX, *[AWAY] * 19])
    with pytest.raises(InputError, match="without a restart"):
        track(**job, protocol="reset", variant={"results": "once"})


def test_matlab_results_of_one_pass_and_of_several_starts(score):
    write(TRUTH / "Jogging-1.txt", [BOX] * 3)
    RESULTS.mkdir()
    for tracker, runs in {"A": [[BOX, BOX, AWAY]], "B_2": [[BOX] * 3, [BOX, HALF]]}.items():
        cells = np.array([{"type": "rect", "res": np.array(boxes), "fps": 50.0} for boxes in runs], object)
        savemat(RESULTS / f"jogging-1_{tracker}.mat", {"results": cells})
    assert "several trackers" in score()
    assert figures(score("--tracker", "A"), "mean_iou", "stored_fps") == [2 / 3, 50]
    assert figures(score("--tracker", "B_2"), "mean_iou", "runs") == [0.9, 2]


def test_runs_from_anchors_are_scored_in_pixels(score):
    diagonal, square, away = "m5,5,2,2,0,1,2,1", "5,5,2,2", "30,30,2,2"
    write(TRUTH / "cat/groundtruth.txt", [diagonal] * 15)
    write(TRUTH / "cat/anchor.value", [1, *[0] * 13, -1])
    write(RESULTS / "baseline/cat/cat_00000000.txt", [1, *[diagonal] * 14])
    assert "lacks cat_00000014" in score()
    write(RESULTS / "baseline/cat/cat_00000014.txt", [1, square, square, *[away] * 10, diagonal, diagonal])
    report = score("--eao-lengths", "4", "4")
    assert figures(report, "accuracy", "robustness", "eao") == [15 / 18, 18 / 30, (1 + 0.25) / 2]


def test_several_label_files_in_a_folder_are_not_taken_for_one_target_s(score):
    for name in ("S0101", "S0102"):
        write(TRUTH / f"anno/{name}_gt.txt", [BOX] * 2)
        write(RESULTS / f"{name}.txt", [BOX] * 2)
    assert score()["targets"] == score(truth=TRUTH / "anno")["targets"] == 2
    assert "are both labels of anno" in score("--layout", "tc128")


def test_a_workspace_of_vot_and_a_zip_of_one_target_s_runs_are_scored(score):
    write(TRUTH / "sequences/ball/groundtruth.txt", [BOX] * 3)
    write(RESULTS / "ball/ball_001.txt", [BOX] * 3)
    assert score(results=shutil.make_archive("packed", "zip", RESULTS))["auc"] == pytest.approx(FULL)
