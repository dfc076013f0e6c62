"""Snakemake and DVC together, on a tiny study."""

import csv
import json
import re
import shutil
from itertools import product
from pathlib import Path

import pytest
from conftest import ROOT
from dvc.utils.serialize import modify_yaml
from project import CLIPS, Project

from touchline.synthetic.tracking import render_otb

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


def test_the_scheduler_wakes_only_when_a_job_ends(origin, tmp_path):
    output = origin.copy(tmp_path / "copy").snakemake(
        "results/demo/scores/otb/kcf/ope.nc", "--forcerun", "track", "--verbose", cores=1
    )
    assert output.count("Resources before job selection") == output.count("Finished jobid") == 3


def test_a_fresh_clone_has_nothing_to_do_after_a_pull(origin, clone):
    assert clone.contents(*OUTPUTS) == origin.contents(*OUTPUTS) != {}
    assert "Nothing to be done" in clone.snakemake("all")
    assert "Nothing to be done" in clone.run("dvc", "repro")
    assert not clone.run("git", "status", "--porcelain", "--", "results")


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


def test_an_experiment_shows_in_dvc_s_metrics_plots_and_table(origin, tmp_path):
    project = origin.copy(tmp_path / "copy")
    own = "data/demo/fouls/clips/annotations.json", "data/own/match.txt"
    for name in own:
        project.write(name, "mine")
    output = project.run(
        "dvc", "exp", "run", "-S", "config/defaults.yaml:+trackers.sa.settings.learning_rate=0.5"
    )
    assert "tracker=sa" in output and "tracker=kcf" not in output
    assert all((project.root / name).exists() for name in own)
    changes = json.loads(project.run("dvc", "metrics", "diff", "--json"))["results/demo/headline.json"]
    assert changes["mean_auc"]["diff"] != 0
    assert (
        "comparison.main.sa.ope.auc 0." in changes["moved"]["new"] and ".kcf." not in changes["moved"]["new"]
    )
    assert len(next(csv.reader(project.run("dvc", "exp", "show", "--csv").splitlines()))) <= 12
    plots = json.loads(project.run("dvc", "plots", "diff", "--json"))["data"]
    assert sorted(Path(name).parent.name for name in plots) == ["precision", "success"]
    for (plot,) in plots.values():
        points = plot["content"]["data"]["values"]
        assert {(each["rev"], each["tracker"]) for each in points} == set(
            product(["HEAD", "workspace"], ["kcf", "sa"])
        )


def test_dvc_sees_a_module_in_the_project_s_root(origin, tmp_path):
    project = origin.copy(tmp_path / "copy")
    project.write("mine.py", (ROOT / "tests/release/extending/mine.py").read_text())
    project.edit("config/demo.yaml", "  kcf:\n", "  sa: {tracker: 'mine:Template'}\n  kcf:\n")
    project.run("dvc", "repro")
    project.edit("mine.py", "reach=20", "reach=2")
    assert "tracker=sa" in project.run("dvc", "repro")


@pytest.mark.parametrize(
    "path", [ROOT / "params.yaml", *sorted(ROOT.glob("config/*.yaml"))], ids=lambda path: path.name
)
def test_dvc_writes_a_config_back_as_it_is(path, tmp_path):
    copy = shutil.copy(path, tmp_path)
    with modify_yaml(copy):
        pass
    assert Path(copy).read_text() == path.read_text()


def test_the_order_of_the_includes_does_not_matter(origin, tmp_path):
    project = origin.copy(tmp_path / "copy")
    includes = re.findall(r"^include: .*\n", (project.root / "Snakefile").read_text(), re.M)
    project.edit("Snakefile", "".join(includes), "".join(reversed(includes)))
    assert "Nothing to be done" in project.snakemake("all")


def test_snakemake_s_own_report(origin, tmp_path):
    origin.run("snakemake", "--report", str(tmp_path / "report.html"))
    assert "claims.csv" in (tmp_path / "report.html").read_text()


def test_the_real_studies_plan_and_lint(tmp_path):
    project = Project.create(tmp_path / "real", study=None)
    assert "Congratulations" in project.run("snakemake", "--lint")
    targets = "scale_adaptation player_tracking local_tracker foul_clips foul_recognition blur_thresholds "
    targets += "confidence_gating fpga_timing speed general_tracking soccer_tracking match_tracking"
    assert {f"notebook {target}" for target in targets.split()} | {"site"} <= project.pending()
    assert "track otb sa-kcf sre Skating2" in project.pending("--config", "study=full")
    assert "absent: no such folder" in project.refusal("-n", "--config", "study=subset", "data=absent")


def test_the_release_s_configs_plan(tmp_path):
    project = Project.create(tmp_path / "old", study=None)
    for folder, to in ("config", "config"), ("extending", "."):
        shutil.copytree(ROOT / "tests/release" / folder, project.root / to, dirs_exist_ok=True)
    render_otb(folder=project.root / "data/own/lab", names=["Pan"], frames=4, seed=0)
    (project.root / "data/own/their-boxes").mkdir()
    added = sorted(path.stem for path in project.root.glob("my_*.yaml"))
    jobs = project.pending("--configfile", *(f"{name}.yaml" for name in added))
    assert {f"notebook {name}" for name in [*added, "speed", "foul_clips"]} <= jobs and len(added) == 5
    assert "ablations" not in project.snakemake("-n", "--configfile", *(f"{name}.yaml" for name in added))
    assert "track otb kcf ope Skating2" in project.pending("scale_adaptation", "--config", "study=full")
