"""Seeds and grids, without running the workflow."""

import shutil
import sys
from pathlib import Path

import numpy as np
import pytest
import xarray as xr
from benchmarks import write
from conftest import ROOT

from touchline.benchmark.runs import load_runs
from touchline.core.errors import InputError
from touchline.core.files import read_json
from touchline.study.jobs import many_targets
from touchline.study.jobs.grids import choose
from touchline.study.jobs.tracking import track
from touchline.study.plan.study import open_study
from touchline.study.report.experiments import heat_map
from touchline.study.supervision import settings_of
from touchline.synthetic.tracking import render_otb

DRAWING = """
import random, cv2, numpy as np, torch

class Draws:
    def __init__(self, seed, rate=0.5):
        self.seed = seed
    def init(self, frame, box):
        self.start = random.random()
    def update(self, frame):
        opencv = cv2.randu(np.zeros(1), 0, 1).item()
        self.confidence = self.start
        return random.random(), np.random.rand(), 1 + opencv, 1 + self.seed + torch.rand(1).item()
"""


@pytest.fixture
def here(tmp_path, monkeypatch):
    """A project with two sequences, as the current folder."""
    for name in ("config", "workflow", "notebooks"):
        (tmp_path / name).symlink_to(ROOT / name)
    for name in ("a", "b"):
        (tmp_path / "clips" / name).mkdir(parents=True)
        (tmp_path / "clips" / name / "groundtruth_rect.txt").write_text(f"1,1,5,{ord(name)}\n")
    (tmp_path / "drawing.py").write_text(DRAWING)
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "addaudithook", lambda hook: None)  # A hook would outlive the test.
    return tmp_path


def study(trackers, tuning=None, test=None, **report):
    datasets = {
        "test": test or {"layout": "otb", "path": "clips", "clips": ["a"]},
        "tuning": tuning or {"same_as": "test", "clips": ["b"]},
    }
    report |= {"notebook": "comparison", "benchmarks": {"main": {"dataset": "test", "trackers": ["t"]}}}
    config = {"study": "blank", "datasets": datasets, "trackers": trackers, "reports": {"r": report}}
    return open_study(config)


def grid(**values):
    return {"tracker": "kcf", "grid": values, "choose_on": "tuning"}


def test_a_point_that_equals_another_tracker_takes_its_name(here):
    trackers = {"t": grid(window=[2.5, 2, 3]), "narrow": {"tracker": "kcf", "settings": {"window": 2.0}}}
    assert study(trackers).tracking.stored("t") == ["kcf", "narrow", "t@window-3"]
    trackers["t"]["seeds"], trackers["narrow"]["seeds"] = [1, 7], 2
    assert study(trackers).tracking.stored("t")[2:4] == ["narrow@seed-1", "t@window-2@seed-7"]


def test_another_setting_in_the_grid_leaves_the_earlier_points_as_they_are(here):
    short = study({"t": grid(window=[2, 3])}).tracking
    longer = study({"t": grid(learning_rate=[0.1, 0.02], window=[3, 2])}).tracking
    assert set(short.stored("t")) < set(longer.stored("t"))
    assert all(short.variant(each) == longer.variant(each) for each in short.stored("t"))


def test_a_variant_searches_only_what_it_does_not_set(here):
    trackers = {
        "all": grid(window=[2, 3], learning_rate=[0.1, 0.2]),
        "t": {"tracker": "all", "settings": {"window": 4}},
    }
    tracking = study(trackers).tracking
    assert [tracking.variant(each)["settings"] for each in tracking.stored("t")] == [
        {"learning_rate": rate, "window": 4} for rate in (0.1, 0.2)
    ]


def test_a_grid_is_timed_with_its_choice(here):
    planned = study({"t": grid(window=[2, 3])}, timing={"test": {"frames": 2}})
    timed = planned.reports.timing("r", "test").variant
    (choice,) = map(Path, planned.tracking.downloads(timed))
    choice.parent.mkdir(parents=True)
    choice.write_text('{"settings": {"window": 3}}')
    assert settings_of(timed) == {"window": 3}


@pytest.mark.parametrize(
    ("tracker", "message"),
    [
        (grid(window=[2]) | {"choose_on": "test"}, "chosen on test and reported on test"),
        (grid(window=[2]) | {"choose_on": "tunning"}, "did you mean tuning"),
        (grid(window=[2]) | {"choose_on": None}, "needs `choose_on`"),
        (grid(window=[2]) | {"choose_by": "acu"}, "did you mean auc"),
        (grid(window=[2]) | {"choose_by": "hota"}, "choose_by: the protocol mot needs whole clips"),
        (grid(windw=[2]), "did you mean window"),
        (grid(window=[2, -1]), "window must be"),
        (grid(window=2), "is not of type 'array'"),
        ({"tracker": "kcf", "choose_on": "tuning"}, "has no grid"),
        ({"tracker": "kcf", "seeds": [1, 1]}, "non-unique"),
        ({"tracker": "kcf", "seeds": 2, "settings": {"seed": 1}}, "keep only `seeds`"),
        ({"results": "clips", "seeds": 2}, "cannot run"),
    ],
)
def test_a_faulty_design_is_refused_before_any_job(here, tracker, message):
    with pytest.raises(InputError, match=message):
        study({"t": tracker})


@pytest.mark.parametrize("duplicate", [shutil.copytree, lambda old, new: new.symlink_to(old)])
def test_a_reported_sequence_under_another_name_is_no_tuning_data(here, duplicate):
    duplicate(here / "clips/a", here / "clips/c")
    with pytest.raises(InputError, match=r"share 1 clip\(s\), such as a"):
        study({"t": grid(window=[2, 3])}, {"same_as": "test", "clips": ["b", "c"]}).reports.check("r")


def test_two_benchmarks_that_label_one_video_are_not_apart(here):
    (here / "uav/data_seq/UAV123/car1").mkdir(parents=True)
    for folder, name in (("UAV123", "car1_1"), ("UAV20L", "car1")):
        (here / "uav/anno" / folder).mkdir(parents=True)
        (here / "uav/anno" / folder / f"{name}.txt").write_text(f"1,1,5,{len(name)}\n")
    with pytest.raises(InputError, match="such as car1"):
        study(
            {"t": grid(window=[2, 3])},
            {"layout": "uav20l", "path": "uav"},
            {"layout": "uav123", "path": "uav"},
        )


def test_a_seed_gives_the_same_boxes_whatever_else_the_job_runs(here):
    render_otb(folder=here / "rendered", names=["Pan"], frames=22, seed=0)

    def first_run(protocol, seed):
        variant = {"tracker": "drawing:Draws", "settings": {}, "seed": seed}
        dataset = {"layout": "otb", "path": "rendered"}
        track(dataset=dataset, clip="Pan", protocol=protocol, variant=variant, runs=here / "runs.npz")
        run = load_runs(here / "runs.npz")[0]
        return np.column_stack([run.boxes, run.confidence])[1:]

    alone, other = first_run("ope", 0), first_run("ope", 5)
    np.testing.assert_array_equal(first_run("tre", 0), alone)  # the first of twenty runs that take turns
    assert (alone[:, :4].std(axis=0) > 0.1).all() and (alone != other).any(axis=0).all()
    assert (other[:, 3] >= 6).all() and (alone[:, 3] <= 2).all()


def test_the_seed_reaches_a_tracker_behind_the_got10k_adapter(here):
    settings = {"tracker": "drawing:Draws", "arguments": {"rate": 1}}
    assert settings_of({"tracker": "got10k", "settings": settings, "seed": 3})["arguments"] == {
        "rate": 1,
        "seed": 3,
    }
    assert settings_of({"tracker": "kcf", "settings": {}, "seed": 3}) == {}


@pytest.mark.parametrize(("measure", "best"), [("auc", 1), ("lost", 0)])
def test_the_choice_goes_by_the_mean_over_the_seeds(tmp_path, measure, best):
    points = []
    for index, by_seed in enumerate([(0.9, 0.0), (0.5, 0.6), (0.6, 0.5)]):
        files = [str(tmp_path / f"{index}-{score}.nc") for score in by_seed]
        for file, score in zip(files, by_seed, strict=True):
            xr.Dataset({measure: ("target", [score])}, {"clip": ("target", ["a"])}).to_netcdf(
                file, engine="scipy"
            )
        points.append({"values": {}, "settings": {"index": index}, "scores": files})
    choose(grid={"measure": measure, "points": points}, choice=tmp_path / "choice.json")
    assert read_json(tmp_path / "choice.json")["settings"] == {"index": best}


def test_hota_chooses_from_the_counts_of_many_targets(tmp_path):
    """The second point keeps its id, and so wins although their boxes are the same."""
    rows = [(frame, 1, 10, 10, 20, 40) for frame in range(1, 5)]
    write(tmp_path / "clips/a/gt/gt.txt", rows)
    points = []
    for index, ids in enumerate([(1, 1, 2, 2), (1, 1, 1, 1)]):
        folder, file = tmp_path / str(index), tmp_path / f"{index}.nc"
        write(folder / "a.txt", [(row[0], each, *row[2:]) for row, each in zip(rows, ids, strict=True)])
        dataset = {"layout": "mot", "path": tmp_path / "clips"}
        many_targets.score(dataset=dataset, folders=[folder], runs=[], scores=file, boxes=folder / "boxes")
        points.append({"values": {}, "settings": {}, "scores": [file]})
    choose(grid={"measure": "hota", "points": points}, choice=tmp_path / "choice.json")
    choice = read_json(tmp_path / "choice.json")
    assert choice["best"] == 1
    assert [point["score"][0] for point in choice["points"]] == pytest.approx([0.5**0.5, 1])


@pytest.mark.parametrize("sizes", [(3,), (2, 3), (2, 2, 3)])
def test_the_heat_map_frames_the_best_point(sizes):
    values = {f"s{axis}": list(range(size)) for axis, size in enumerate(sizes)}
    scores = np.arange(np.prod(sizes)) / 100
    axes = heat_map(values, scores, len(scores) - 2, "AUC").axes[-1]
    centre = tuple(np.add(axes.patches[0].get_xy(), 0.5))
    assert [text.get_text() for text in axes.texts if text.get_position() == centre] == [f"{scores[-2]:.3f}"]
