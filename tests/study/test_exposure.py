"""Frames are published only if the workflow rendered them, whatever a study says of itself."""

import shutil

import pytest
from project import TINY, Project

from touchline.study.plan.config import merged
from touchline.study.plan.study import open_study
from touchline.synthetic.fouls import render_match

FOULS = {
    "games": {"render": {"seed": 0}, "description": "A rendered match."},
    "mvfoul": {"render": {"actions": {"train": 1, "valid": 1, "test": 1}, "seed": 0}},
    "seeds": [0],
    "settings": {},
}


def test_a_user_s_match_in_a_study_that_extends_the_demo(tmp_path):
    project = Project.create(
        tmp_path / "project",
        merged(TINY, {"synthetic": True, "fouls": FOULS, "reports": {"comparison": None, "foul_clips": {}}}),
    )
    start = "page = Page(name, study, data, cut_replays=cut_replays)"
    pictures = ";import matplotlib.pyplot as plt"
    pictures += ";plt.imshow([[0, 1]]);plt.show();page.figure(plt.imshow([[0, 1]]).figure, 'unmarked', '')"
    project.edit("notebooks/foul_clips.ipynb", start, start + pictures)
    render_match(folder=project.root / "match", seed=1)
    project.write("config/club.yaml", {"extends": "demo", "fouls": {"games": {"path": "match"}}})
    project.snakemake("all", "--config", "study=club")
    page = (project.root / "results/club/site/foul_clips/index.html").read_text()
    assert "Real data" in page and "Synthetic data" not in page and "A rendered match" not in page
    assert page.count("Licensed footage is left out") == 3 and page.count("<img") == 2  # panels
    assert [path.name for path in project.root.glob("results/club/figures/*/*")] == ["replays.png"]


@pytest.mark.parametrize(
    ("dataset", "flags"),
    [
        ({}, (True, False, True)),
        ({"path": "data/demo/otb"}, (True, False, True)),
        ({"path": "copy"}, (False, False, False)),
        ({"path": "copy", "make": None}, (False, False, False)),
        ({"path": "copy", "synthetic": True}, (True, False, False)),
    ],
)
def test_a_page_s_flags_follow_its_dataset(finished, monkeypatch, dataset, flags):
    shutil.copytree(finished.root / "data/demo/otb", finished.root / "copy")
    finished.write(
        "config/demo.yaml", merged(TINY, {"synthetic": True, "datasets": {"otb": {"synthetic": True}}})
    )
    assert flags_of(finished, monkeypatch, datasets={"otb": dataset}) == flags


def test_rendered_data_with_a_frame_from_elsewhere_is_withheld(finished, monkeypatch):
    finished.write("data/demo/otb/Pan/img/0003.jpg", "somebody's picture")
    assert flags_of(finished, monkeypatch) == (True, True, False)


def flags_of(project, monkeypatch, **overrides):
    monkeypatch.chdir(project.root)
    context = open_study({"study": "demo", **overrides}).reports.context("comparison")
    return context["synthetic"], context["mixed"], context["publishable"]
