"""Snakemake and DVC together, on a tiny study."""

import json

import pytest
from project import CLIPS, Project

DOWNSTREAM = {"notebook comparison", "summary", "site", "all"}
OUTPUTS = ("results/demo/boxes", "results/demo/scores")


def reruns(trackers, clips=CLIPS):
    tracks = {f"track otb {tracker} ope {clip}" for tracker in trackers for clip in clips}
    return tracks | {f"score otb {tracker} ope" for tracker in trackers} | DOWNSTREAM


@pytest.fixture(scope="module")
def origin(tmp_path_factory):
    folder = tmp_path_factory.mktemp("workflow")
    project = Project.create(folder / "origin")
    project.run("git", "init", "--quiet")
    project.run("dvc", "remote", "add", "--default", "store", str(folder / "store"))
    project.run("dvc", "repro")
    project.run("git", "add", "--all")
    project.run("git", "commit", "--quiet", "--message", "Run the study")
    project.run("dvc", "push")
    return project


@pytest.fixture(scope="module")
def clone(origin):
    project = Project(origin.root.with_name("clone"))
    origin.run("git", "clone", "--quiet", ".", str(project.root))
    project.run("dvc", "pull")
    return project


@pytest.fixture(params=["origin", "clone"])
def project(request, tmp_path):
    return request.getfixturevalue(request.param).copy(tmp_path / "copy")


def test_a_second_run_does_nothing(origin):
    assert "Nothing to be done" in origin.snakemake("all")


def test_a_fresh_clone_has_nothing_to_do_after_a_pull(origin, clone):
    assert clone.contents(*OUTPUTS) == origin.contents(*OUTPUTS) != {}
    assert "Nothing to be done" in clone.snakemake("all")
    assert "up to date" in clone.run("dvc", "status")


def test_a_changed_setting_reruns_its_tracker(project):
    project.edit("config/demo.yaml", "window: 2.5", "window: 2.0")
    assert project.pending() == reruns(["kcf"])


def test_a_changed_data_file_reruns_its_clip(project):
    frames = project.root / "data/demo/otb/Pan/img"
    (frames / "0005.jpg").write_bytes((frames / "0006.jpg").read_bytes())
    assert project.pending() == reruns(["kcf", "sa"], ["Pan"])


def test_a_changed_source_file_reruns_what_imports_it(project):
    project.edit(
        "src/touchline/trackers/parts/hog.py", "CLIP = 0.2", "CLIP = 0.2  # a comment changes nothing"
    )
    project.edit("src/touchline/datasets/vot.py", 'groundtruth.txt"\n', 'truth.txt"\n')
    project.edit("src/touchline/study/report/templates/style.css", "16px", "17px")
    assert project.pending() == DOWNSTREAM
    project.edit("src/touchline/trackers/kcf/scales.py", "0.5 <=", "0.6 <=")
    assert project.pending() == reruns(["sa"])


def test_an_edit_to_a_kernel_that_another_file_calls_is_compiled_anew(origin, tmp_path):
    project = origin.copy(tmp_path / "copy")
    code = """import sys; sys.path.insert(0, "src")
import numpy as np
from touchline.trackers.parts import fft
spectrum = fft.zero_spectrum(6, 6, 1)
fft.forward(fft.plan(6, 6, 1), np.eye(6, k=1, dtype="f4")[..., None], spectrum)
print(spectrum.round(3).tolist())"""
    before = project.run("python", "-c", code)
    project.edit("src/touchline/trackers/parts/butterflies.py", "math.sin(math.pi / 3)", "0.1")
    assert project.run("python", "-c", code) != before


def test_results_do_not_depend_on_the_number_of_cores(origin, tmp_path):
    project = Project.create(tmp_path / "serial")
    project.snakemake(*(f"results/demo/scores/otb/{tracker}/ope.nc" for tracker in ("kcf", "sa")), cores=1)
    assert project.contents(*OUTPUTS) == origin.contents(*OUTPUTS)


def test_an_experiment_changes_the_metrics_of_its_tracker_alone(origin, tmp_path):
    project = origin.copy(tmp_path / "copy")
    output = project.run("dvc", "exp", "run", "-S", "config/demo.yaml:trackers.kcf.settings.window=1.2")
    assert "tracker=kcf" in output and "tracker=sa" not in output
    changes = json.loads(project.run("dvc", "metrics", "diff", "--json"))["results/demo/metrics.json"]
    assert "comparison.main.kcf.ope.auc" in changes and not any(".sa." in key for key in changes)


def test_snakemake_s_own_report(origin, tmp_path):
    origin.run("snakemake", "--report", str(tmp_path / "report.html"))
    assert "claims.csv" in (tmp_path / "report.html").read_text()


def test_the_real_studies_plan_and_lint(tmp_path):
    project = Project.create(tmp_path / "real", study=None)
    assert "Congratulations" in project.run("snakemake", "--lint")
    targets = "scale_adaptation player_tracking local_tracker foul_clips foul_recognition blur_thresholds "
    targets += "confidence_gating fpga_timing speed general_tracking soccer_tracking"
    assert {f"notebook {target}" for target in targets.split()} | {"site"} <= project.pending()
    assert "track otb sa-kcf sre Skating2" in project.pending("--config", "study=full")
    assert "DATA=folder" in project.snakemake("--config", "study=subset", check=False)
