"""The machinery of the speed report. Nothing here depends on how fast the machine is."""

import csv
import shutil
import subprocess
import sys

import cv2
import numpy as np
import pytest
import yaml
from conftest import ROOT
from foul_samples import TINY
from hypothesis import given
from hypothesis import strategies as st

from touchline.core.files import read_json
from touchline.footage.frames import open_frames
from touchline.study.jobs.speed import time_case
from touchline.study.jobs.timing import time_protocols, time_team, time_trackers
from touchline.study.plan.speed import CASES, STARTERS
from touchline.study.speed import cutting, decoding, fouls, inputs, measure, scoring, stopwatch, tracking
from touchline.study.speed.trials import API, COMMAND, WORKFLOW, Done, Trial, job, run
from touchline.synthetic.tracking import render_mot

KCF = {"tracker": "kcf", "settings": {"colour": True, "window": 2.0}}
BLOCK = 200  # MB


@pytest.fixture(autouse=True)
def scratch_folder(tmp_path, monkeypatch):
    """Also undoes the limit on threads that a timing job sets."""
    monkeypatch.chdir(tmp_path)
    for name in stopwatch.THREAD_COUNTS:
        monkeypatch.setenv(name, "1")
    before = cv2.getNumThreads()
    yield
    cv2.setNumThreads(before)


def toy_case(folder, size, stop):
    return [Trial("toy", API, lambda: Done(min(size, stop))), Trial("toy", API, None, "a peer")]


def test_a_case_is_timed_at_both_sizes_and_keeps_its_absent_peer(tmp_path):
    out = tmp_path / "rows.json"
    time_case(case=f"{__name__}:toy_case", size=3, unit="toys", arguments={"stop": 25}, timings=out)
    found = [(row["peer"], row["scale"], row["size"], row["seconds"] is None) for row in read_json(out)]
    assert found == [("", 1, 3, False), ("", 10, 25, False), ("a peer", 1, 3, True), ("a peer", 10, 30, True)]


@pytest.mark.parametrize(("laps", "best"), [([0.2, 0.1, 0.15, 0.01], 0.1), ([0.9, 0.01], 0.9)])
def test_only_a_quick_call_is_repeated_and_its_best_lap_counts(monkeypatch, laps, best):
    clock = iter([reading for lap in laps for reading in (0, lap)])
    monkeypatch.setattr(stopwatch, "perf_counter", lambda: next(clock))
    assert measure.measure(lambda: None).seconds == best


def test_the_timing_job_limits_threads_before_a_numerical_library_loads(tmp_path, monkeypatch):
    for name in stopwatch.THREAD_COUNTS:
        monkeypatch.setenv(name, "2")
    (tmp_path / "case.py").write_text(
        "import os, cv2, numpy, threadpoolctl\n"
        "pools = [pool['num_threads'] for pool in threadpoolctl.threadpool_info()]\n"
        "print({cv2.getNumThreads(), int(os.environ['OMP_NUM_THREADS']), *pools})\n"
        "def prepare(folder, size): return []\n"
    )
    program = (
        "import sys, pathlib; from touchline.study.jobs.speed import time_case;"
        "print({'numpy', 'cv2', 'torch'} & set(sys.modules));"
        "time_case(case='case:prepare', size=1, unit='', arguments={}, timings=pathlib.Path('rows.json'))"
    )
    assert run(sys.executable, "-c", program).split() == ["set()", "{1}"]


def test_memory_is_that_of_the_program_started():
    def peak(megabytes):
        program = f"import time; block = b'x' * {megabytes * 10**6}; time.sleep(1)"
        return measure.measure(lambda: run(sys.executable, "-c", program)).megabytes

    assert peak(BLOCK) - peak(0) == pytest.approx(BLOCK, rel=0.1)


def test_a_failed_job_is_not_timed(tmp_path):
    with pytest.raises(subprocess.CalledProcessError):
        measure.measure(job("scoring:absent", tmp_path))


@given(st.integers(2, 500))
def test_looped_footage_never_jumps(frames):
    order = inputs.to_and_fro(frames)
    assert len(order) == frames and set(np.abs(np.diff(order))) == {1}


def test_the_table_of_cases_matches_the_schema_and_names_real_modules():
    schema = yaml.safe_load((ROOT / "workflow/schemas/speed.schema.yaml").read_text())
    assert CASES.keys() == schema["properties"]["cases"]["properties"].keys()
    for case in CASES.values():
        for module in (f"study.speed.{case.function.partition(':')[0]}", *STARTERS, *case.programs):
            assert (ROOT / "src/touchline" / module.replace(".", "/")).with_suffix(".py").is_file()


def test_the_command_and_the_job_track_the_same_boxes(tmp_path):
    results = {trial.interface: trial.call() for trial in tracking.tracker(tmp_path, 30, "kcf", KCF, True)}
    assert results.keys() == {API, COMMAND, WORKFLOW} and results[COMMAND] == 30
    table = np.loadtxt(tmp_path / "boxes.csv", delimiter=",", skiprows=1)
    assert table[:, 2:6] == pytest.approx(np.load(tmp_path / "runs.npz")["0.boxes"], abs=0.01)


def test_boxes_are_scored_as_got10k_scores_them(tmp_path):
    pytest.importorskip("got10k", reason="needs got10k, which `make setup` installs")
    ours, *_, theirs = scoring.boxes(tmp_path, 2)
    assert ours.call()["auc"] == pytest.approx(theirs.call()["success_score"])


def test_every_decoder_reads_every_frame(tmp_path):
    assert [trial.call() for trial in decoding.decoding(tmp_path, 7, [320, 180])] == [7] * 4


def test_trackers_are_timed_on_the_frames_after_the_first(tmp_path):
    dataset, out = inputs.sequences(tmp_path, ["a", "b"], 8), tmp_path / "trackers.csv"
    time_trackers(dataset=dataset, trackers={"mine": KCF}, frames=5, runs=1, timings=out)
    header, *rows = csv.reader(out.read_text().splitlines())
    assert header == ["tracker", "clip", "target", "frames", "seconds"]
    assert [row[:4] for row in rows] == [["mine", clip, clip, "4"] for clip in "ab"]
    assert all(float(row[4]) > 0 for row in rows)


def test_every_tracker_is_timed_on_the_same_boxes(tmp_path):
    render_mot(folder=tmp_path / "soccer", names=["TeamMates"], frames=105, seed=0)
    trackers = {name: {"tracker": name, "settings": {}} for name in ("soccer", "kcf")}
    dataset = {"layout": "mot", "path": "soccer", "clips": ["TeamMates"]}
    time_team(dataset=dataset, trackers=trackers, frames=6, threads=2, timings=tmp_path / "team.csv")
    rows = list(csv.DictReader((tmp_path / "team.csv").read_text().splitlines()))
    assert [(row["tracker"], row["players"], row["frames"], row["boxes"]) for row in rows] == [
        (name, "3", "5", "15") for name in trackers
    ]


def test_decoding_again_for_each_run_gives_the_runner_s_boxes(tmp_path):
    dataset = inputs.sequences(tmp_path, ["clip"], 22)
    time_protocols(dataset=dataset, variant=KCF, timings=tmp_path / "rows.json")
    rows = {row["protocol"]: row for row in read_json(tmp_path / "rows.json")}
    assert (rows["ope"]["boxes"], rows["sre"]["boxes"]) == (22, 12 * 22)
    assert [row["equal"] for row in rows.values()] == [True] * 3


def test_the_api_and_the_command_score_alike(tmp_path):
    api, command, *_ = scoring.boxes(tmp_path, 2)
    assert f"{api.call()['auc']:.3f}" in command.call()


@pytest.mark.skipif(not shutil.which("ffmpeg"), reason="needs the ffmpeg program")
def test_ffmpeg_cuts_the_same_clip_at_the_same_quality(tmp_path):
    for trial in cutting.cutting(tmp_path, 1)[:2]:
        trial.call()
    ours, theirs = tmp_path / "clips/action_0/clip_0.mp4", tmp_path / "0.mp4"
    assert ours.stat().st_size == pytest.approx(theirs.stat().st_size, rel=0.05)
    for one, other in zip(open_frames(ours).read(), open_frames(theirs).read(), strict=True):
        assert abs(one.astype(int) - other).mean() < 1


def test_both_timed_recipes_train(tmp_path):
    losses = [trial.call() for trial in fouls.fine_tuning(tmp_path, 2, TINY | {"epochs": 2})]
    assert len(losses) == 2 and all(0 < loss < 10 for loss in losses)


def test_a_warm_start_compiles_nothing(monkeypatch):
    monkeypatch.setenv("NUMBA_DEBUG_CACHE", "1")
    program = (
        "import numpy, touchline; frame = numpy.zeros((64, 64), 'uint8'); kcf = touchline.create('kcf');"
        "kcf.init(frame, (20, 20, 16, 16)); kcf.update(frame)"
    )
    run(sys.executable, "-c", program)  # may compile
    log = run(sys.executable, "-c", program)
    assert "data loaded" in log and "data saved" not in log
