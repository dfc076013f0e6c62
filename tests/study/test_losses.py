"""The workflow replaces only what it made and nobody has edited, and checks its sources first."""

import shutil

import pytest
from project import TINY, Project

from touchline.study.plan.config import merged
from touchline.synthetic.fouls import render_match
from touchline.synthetic.tracking import render_otb

SCORES, CUT = "results/demo/scores/otb/kcf/ope.nc", "data/demo/fouls/clips"
FOULS = {
    "mvfoul": {"render": {"actions": {"train": 1, "valid": 1, "test": 1}, "seed": 0}},
    "seeds": [0],
    "settings": {},
}


def test_footage_where_a_study_would_render_is_left_alone(finished):
    render_otb(folder=finished.root / "data/own/otb", names=["Hidden"], frames=3, seed=1)
    finished.write("config/own.yaml", "extends: demo")
    before = finished.contents("data/own")
    assert "data/own/otb: the workflow has no record" in finished.refusal("all", "--config", "study=own")
    assert finished.contents("data/own") == before


@pytest.mark.parametrize(
    "name",
    [
        "data/demo/otb/Pan/groundtruth_rect.txt",
        "data/demo/otb/Mine/groundtruth_rect.txt",
        "results/demo/site/.git/HEAD",
        "results/demo/claims.csv",
        "results/demo/reports/comparison/notebook.ipynb",
    ],
)
def test_a_file_that_someone_edited_or_added_stops_even_a_forced_run(finished, name):
    finished.write(name, "1,1,5,5\n")
    before = finished.contents("data", "results")
    assert f"{name} was added or edited" in finished.refusal("all", "--forceall")
    assert finished.contents("data", "results") == before


def test_results_without_a_record_are_moved_aside(finished):
    (finished.root / ".made/results/demo/figures.made").unlink()
    finished.write("results/demo/figures/mine.png", "mine")
    assert "results/demo/replaced/" in finished.snakemake("summary")
    assert [path.read_text() for path in finished.root.glob("results/demo/replaced/*/figures/mine.png")] == [
        "mine"
    ]


def test_finished_runs_outlive_a_source_that_is_renamed_or_spoilt(finished):
    footage = finished.root / "footage"
    shutil.copytree(finished.root / "data/demo/otb", footage)
    finished.write("config/demo.yaml", merged(TINY, {"datasets": {"otb": {"path": "footage"}}}))
    finished.snakemake(SCORES)
    runs = finished.contents("results/demo/runs")
    for moved, cause in (footage, "footage: no such"), (footage / "Pan", "Pan: no such folder"):
        moved.rename(finished.root / "elsewhere")
        assert cause in finished.refusal(SCORES)
        (finished.root / "elsewhere").rename(moved)
    shutil.rmtree(footage / "Pan/img")
    for _ in range(2):
        assert "Pan/img" in finished.snakemake(SCORES, check=False)
    assert finished.contents("results/demo/runs") == runs


def test_labels_typed_into_cut_clips_are_kept(tmp_path):
    project = Project.create(tmp_path / "project", TINY | {"fouls": FOULS | {"games": {"path": "match"}}})
    render_match(folder=project.root / "match", seed=0)
    project.snakemake(CUT)
    project.edit(f"{CUT}/annotations.json", '"Offence": ""', '"Offence": "Offence"')
    labelled = project.contents(CUT)
    project.write("match/notes.txt", "a good match")
    assert "Nothing to be done" in project.snakemake(CUT)
    (labels,) = project.root.glob("match/**/Labels-v2.json")
    labels.write_text(labels.read_text() + " ")
    assert "annotations.json was added or edited" in project.refusal(CUT)
    assert project.contents(CUT) == labelled


@pytest.mark.parametrize("name", ["config/demo.yaml", "twice.yaml"])
def test_a_key_twice_in_a_config_is_refused(finished, name):
    finished.write("twice.yaml", "study: demo\n")
    with (finished.root / name).open("a") as file:
        file.write("trackers: {a: {tracker: kcf}}\ntrackers: {b: {tracker: sa}}\n")
    assert f"{name}: not valid YAML: the key 'trackers' stands twice" in finished.refusal(
        "--configfile", "twice.yaml"
    )
