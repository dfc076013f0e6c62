import csv
import weakref
from dataclasses import replace
from functools import partial

import numpy as np
import pytest
import xarray as xr
from hypothesis import given
from hypothesis import strategies as st

import touchline
from touchline.benchmark import resets
from touchline.benchmark.curves import frame_errors
from touchline.benchmark.protocols import PROTOCOLS, spatial, tre_rows
from touchline.benchmark.runner import run_all
from touchline.benchmark.runs import FAILED, SKIPPED, STARTED, TRACKED, Run, load_runs, save_runs
from touchline.benchmark.scores import score_runs
from touchline.core.boxes import iou
from touchline.core.statistics import Estimate, mean_estimate, resampled, resampling_weights
from touchline.datasets.clip import Clip, Target
from touchline.datasets.truth import read_truth
from touchline.trackers.base import Group

boxes = st.tuples(*[st.floats(-50, 50)] * 2, *[st.floats(0.5, 80)] * 2)


def target_of(truth, **fields):
    everywhere = np.ones(len(truth), bool)
    return replace(Target("t", np.array(truth, float), everywhere, everywhere), **fields)


def run_of(rows, row=0):
    return replace(Run.blank("t", "t", row, len(rows)), boxes=np.array(rows, float))


class Still:
    confidence = 1.0

    def init(self, frame, box):
        self.box = box

    def update(self, frame):
        return self.box


@given(boxes, boxes)
def test_iou_is_symmetric_and_bounded(a, b):
    assert 0 <= iou(a, b) == pytest.approx(iou(b, a))
    assert 1 >= iou(a, a) == pytest.approx(1)


def test_perfect_boxes_pass_every_threshold_but_the_last():
    truth = [(0.1, 0.2, 10.3, 10.7)] * 3
    expected = {"precision": 1, "auc": 20 / 21, "mean_iou": 1, "lost": 0}
    assert frame_errors(target_of(truth), [run_of(truth)]).measures() == pytest.approx(expected)


def test_the_first_row_is_the_truth_and_empty_rows_repeat():
    result = [(90, 90, 5, 5), (np.nan,) * 4, (5, 0, 10, 10), (0, 0, 0, 0)]
    errors = frame_errors(target_of([(0, 0, 10, 10)] * 4), [run_of(result)])
    assert errors.overlap == pytest.approx([1, 1, 1 / 3, 1 / 3])


def test_invalid_truth_is_a_miss_and_a_hit_unless_it_is_not_scored():
    valid, result = np.array([True, False]), [run_of([(0, 0, 10, 10), (99, 99, 5, 5)])]
    target = target_of([(0, 0, 10, 10), (np.nan,) * 4], valid=valid)
    assert frame_errors(target, result).measures() == {
        "precision": 1,
        "auc": 10 / 21,
        "mean_iou": 0.5,
        "lost": 0.5,
    }
    assert frame_errors(replace(target, scored=valid), result).measures()["mean_iou"] == 1


def test_runs_of_a_target_pool_their_frames():
    box, away = (0, 0, 10, 10), (50, 50, 10, 10)
    errors = frame_errors(target_of([box] * 4), [run_of([box] * 4), run_of([box, away], row=2)])
    assert errors.measures()["mean_iou"] == pytest.approx(5 / 6)


def test_sre_boxes():
    starts = spatial(target_of([(50, 2, 30, 45)]), (100, 100))
    assert [start.box for start in starts] == [
        *[(47, 2, 30, 45), (53, 2, 30, 45), (50, 0, 30, 42), (50, 7, 30, 45)],
        *[(47, 0, 33, 47), (50, 0, 33, 47), (47, 2, 33, 50), (50, 2, 33, 50)],
        *[(53, 7, 24, 36), (52, 4, 27, 41), (49, 0, 33, 50), (47, 0, 36, 52)],
    ]


@given(st.integers(20, 400), st.integers(0, 100))
def test_tre_starts_are_valid_and_leave_twenty_frames(length, seed):
    valid = np.random.default_rng(seed).random(length) < 0.8
    valid[0] = True
    rows = tre_rows(target_of([(1, 1, 5, 5)] * length, valid=valid))
    assert len(rows) == 20 and rows == sorted(rows) and rows[0] == 0
    assert valid[rows].all() and rows[-1] <= length - 20


def test_tre_starts_equal_the_observed_ones(real_data):
    targets = {target.name: target for target in read_truth(real_data / "otb" / "groundtruth")}
    observed = list(csv.DictReader((real_data / "otb" / "tre_starts_observed.csv").read_text().splitlines()))
    assert len(observed) == 100
    for row in observed:
        target = targets[row["name"]]
        assert (
            " ".join(str(start + target.first + 1) for start in tre_rows(target)) == row["start_rows_1based"]
        )


def test_one_pass_gives_the_boxes_of_separate_runs_and_holds_one_frame(moving_target):
    frames, truth = moving_target(25)
    starts, alive = PROTOCOLS["tre"].starts(target_of(truth), (320, 240)), []

    def decoded():
        for frame in frames:
            assert sum(reference() is not None for reference in alive) <= 1
            alive.append(weakref.ref(copy := frame.copy()))
            yield copy

    runs = run_all(partial(touchline.create_group, "kcf"), starts, decoded(), PROTOCOLS["tre"])
    assert len(alive) == len(frames)
    for start, run in list(zip(starts, runs, strict=True))[::6]:
        tracker = touchline.create("kcf")
        tracker.init(frames[start.row], start.box)
        np.testing.assert_allclose(
            run.boxes[1:], [tracker.update(frame) for frame in frames[start.row + 1 :]]
        )


@pytest.mark.parametrize(("protocol", "most"), [("ope", 1), ("joint", 2)])
def test_dependent_trackers_see_each_other_only_under_the_joint_protocol(protocol, most):
    sizes = []

    class Team(Group):
        independent = False

        def update(self, frame):
            sizes.append(len(self.trackers))
            return super().update(frame)

    clip = Clip("c", [target_of([(0, 0, 5, 5)] * 3), target_of([(9, 9, 5, 5)] * 3, name="u", first=1)], None)
    run_all(partial(Team, Still), PROTOCOLS[protocol].plan(clip, (50, 50)), [None] * 4, PROTOCOLS[protocol])
    assert max(sizes) == most


@pytest.fixture
def reset_run():
    """A tracker that stands still, on a target that jumps away at frame 15 and half away at frame 30."""
    target = target_of([(0, 0, 10, 10)] * 15 + [(40, 0, 10, 10)] * 15 + [(40, 0, 20, 10)] * 5)
    starts = PROTOCOLS["reset"].starts(target, (99, 99))
    return target, run_all(partial(Group, Still), starts, [None] * 35, PROTOCOLS["reset"])[0]


def test_a_failure_restarts_five_frames_later(reset_run):
    expected = [STARTED, *[TRACKED] * 14, FAILED, *[SKIPPED] * 4, STARTED, *[TRACKED] * 14]
    assert reset_run[1].states.tolist() == expected


def test_vot_measures(reset_run):
    target, run = reset_run
    scores = score_runs([Clip("c", [target], None)], [run], with_resets=True, eao_lengths=[14, 16])
    assert scores["failures"] == 1
    assert scores["accuracy"] == pytest.approx((5 * 1 + 5 * 0.5) / 10)
    # The piece that did not fail has 14 frames, so longer lengths rest on the failed one alone.
    assert resampled(scores, "eao")[0] == pytest.approx(np.mean([(1 + 11.5 / 14) / 2, 14 / 15, 14 / 16]))


def test_resets_measure_overlap_with_the_polygon():
    target = target_of([(0, 0, 20, 20)], polygons=np.array([[(10, 0), (20, 10), (10, 20), (0, 10)]]))
    assert resets.region_overlap(target, 0, (0, 0, 20, 20)) == pytest.approx(0.5)
    assert resets.region_overlap(target, 0, (0, 0, 3, 3)) == 0


def test_runs_and_scores_come_back_from_their_files(reset_run, tmp_path):
    target, run = reset_run
    save_runs(tmp_path / "runs.npz", [run])
    np.testing.assert_equal(vars(load_runs(tmp_path / "runs.npz")[0]), vars(run))
    scores = score_runs([Clip("клип <b>", [replace(target, tags={"OCC": target.valid})], None)], [run])
    scores.to_netcdf(tmp_path / "scores.nc", engine="scipy")
    xr.testing.assert_equal(xr.load_dataset(tmp_path / "scores.nc"), scores)


def test_intervals_cover_the_true_mean_about_as_often_as_they_say():
    estimates = [mean_estimate(sample) for sample in np.random.default_rng(0).normal(size=(200, 40))]
    assert 0.9 <= np.mean([each.low < 0 < each.high for each in estimates]) <= 0.99


def test_targets_of_a_clip_are_resampled_together_and_one_target_has_no_interval():
    weights = resampling_weights(list("aabcde"))
    assert (weights[:, 0] == weights[:, 1]).all() and (weights[:, 1] != weights[:, 2]).any()
    assert np.isnan(mean_estimate([0.5]).low)
    assert f"{mean_estimate([0.5])} and {Estimate(1, 0, 2):.1f}" == "0.500 and 1.0 [0.0, 2.0]"
