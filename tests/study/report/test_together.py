"""Datasets together, and the separation of confidences."""

from types import SimpleNamespace

import numpy as np
import pytest
import xarray as xr
from scipy.stats import mannwhitneyu

from touchline.study.report.prose import costly
from touchline.study.report.separation import separation
from touchline.study.report.together import Sets


def benchmark(name, **aucs):
    def of(tracker, where=None):
        clips = [f"{name}{number}" for number in range(len(aucs[tracker]))]
        scores = xr.Dataset({"auc": ("target", aucs[tracker])}, {"target": clips, "clip": ("target", clips)})
        return scores if where is None else scores.isel(target=np.isin(clips, where))

    return SimpleNamespace(dataset_name=name, trackers=list(aucs), of=of)


SETS = Sets(benchmark("x", a=[0.2], b=[0.1], c=[0.9]), benchmark("y", a=[0.4, 0.9], b=[0.3, 0.8]))


def test_together_targets_weigh_equally_and_differences_are_paired():
    assert SETS.estimate("a").value == pytest.approx(0.5)
    assert SETS.estimate("a", clips=["x0", "y0"]).value == pytest.approx(0.3)
    assert SETS.estimate("a", less="b") == pytest.approx((0.1, 0.1, 0.1))


def test_too_few_clips_decide_nothing():
    sets = Sets(benchmark("x", whole=[0.5, 0.6, 0.7, 0.8, 0.9], less=[0.1, 0.3, 0.2, 0.7, 0.4]))
    assert "clearly falls without part" in costly({"part": sets.estimate("less", less="whole")})
    assert "too few" in costly({"part": sets.estimate("less", clips=["x0", "x1"], less="whole")})


def test_a_tracker_that_missed_a_dataset_has_no_figure_together():
    row = SETS.table("auc", "AUC").loc["c"]
    assert row["AUC, x"].value == 0.9 and row[["AUC, y", "AUC, together"]].isna().all()


def test_separation_is_the_area_under_the_roc_curve_of_all_frames():
    random = np.random.default_rng(0)
    clips = [(random.beta(4, 2, 30).round(1), random.beta(2, 3, size).round(1)) for size in (0, 5, 9, 20, 3)]
    on, lost = map(np.concatenate, zip(*clips, strict=True))
    found = separation(clips)
    assert found["separation"].value == pytest.approx(mannwhitneyu(on, lost).statistic / on.size / lost.size)
    assert found["warned when lost"].value == pytest.approx((lost < 0.5).mean())


def test_a_tracker_that_is_never_lost_has_no_separation():
    assert np.isnan(separation([(np.ones(3), np.ones(0))] * 2)["separation"].value)
