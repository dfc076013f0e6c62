"""The `mot` protocol in a study, and a video from that study's results."""

import json

import numpy as np
import pytest
from project import Project

from touchline.cli.main import main
from touchline.footage.frames import open_frames

CLIP = "TeamMates"
RENDER = {
    "function": "touchline.synthetic.tracking:render_mot",
    "settings": {"names": [CLIP], "frames": 101, "seed": 0},
}
STUDY = {
    "site": {},
    "datasets": {"soccer": {"layout": "mot", "clips": [CLIP], "make": RENDER}},
    "trackers": {"theirs": {"results": "data/own/theirs"}},
    "reports": {
        "comparison": {
            "benchmarks": {
                "all": {"dataset": "soccer", "trackers": ["opencv-mosse", "theirs"], "protocols": ["mot"]}
            }
        }
    },
}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """`theirs` is the labels, with new ids from halfway."""
    project = Project.create(tmp_path_factory.mktemp("many") / "project", STUDY)
    project.snakemake("data/demo/soccer")
    rows = np.loadtxt(project.root / f"data/demo/soccer/{CLIP}/gt/gt.txt", delimiter=",")
    rows[:, 1] += 100 * (rows[:, 0] > 50)
    (project.root / "data/own/theirs").mkdir()
    np.savetxt(project.root / f"data/own/theirs/{CLIP}.txt", rows, "%g", ",")
    project.snakemake("all")
    return project


@pytest.mark.parametrize("tracker", ["opencv-mosse", "theirs"])
def test_the_page_has_the_scores_that_the_command_gives_its_boxes(project, capsys, tracker):
    recorded = project.json("results/demo/metrics.json")["comparison"]["all"][tracker]["mot"]
    boxes, truth = (
        project.root / f"results/demo/boxes/soccer/{tracker}/mot",
        project.root / "data/demo/soccer",
    )
    assert main(["score", str(boxes), "--truth", str(truth), "--no-ball", "--json"]) == 0
    scores = json.loads(capsys.readouterr().out)
    assert recorded == pytest.approx({key: scores[key] for key in recorded}, abs=1e-5)
    assert (
        len(recorded) == 5 and 0 < recorded["hota"] < 0.9 and (recorded["deta"] == 1) == (tracker == "theirs")
    )
    assert f"{recorded['hota']:.3f}" in (project.root / "results/demo/site/comparison/index.html").read_text()


def test_an_edited_result_is_scored_again_and_nothing_is_tracked(project, tmp_path):
    copy = project.copy(tmp_path / "copy")
    copy.edit(f"data/own/theirs/{CLIP}.txt", "\n2,", "\n#2,")
    assert {job for job in copy.pending() if job.startswith(("track", "score"))} == {
        "score_many soccer theirs"
    }


def test_a_sample_of_crossings_is_refused(project):
    project.write("sample.yaml", {"datasets": {"soccer": {"sample": {"runs": 1, "frames": 30}}}})
    assert "needs whole clips in the mot layout" in project.refusal("all", "--configfile", "sample.yaml")


def test_a_video_is_made_from_the_study_s_names(project, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(project.root)
    options = ["--study", "demo", "--end", "0.2", "--out", str(tmp_path / "out.mp4")]
    assert main(["video", CLIP, "opencv-mosse", "theirs", *options]) == 0
    assert open_frames(tmp_path / "out.mp4").count == 5
    assert main(["video", CLIP, "thiers", *options]) == 2
    assert "did you mean theirs" in capsys.readouterr().err
