import numpy as np
import pytest

from touchline.benchmark.runs import FAILED, SKIPPED, TRACKED, Run
from touchline.datasets.clip import Target
from touchline.study.report.failures import Course

BOX = np.array([10.0, 10, 20, 20])


def course(offsets, row=0, absent=(), states=None):
    """Of a run whose boxes lie this far to the right of a target that enters in the clip's frame 101."""
    frames = row + len(offsets)
    valid = ~np.isin(np.arange(frames), absent)
    target = Target("t", np.tile(BOX, (frames, 1)), valid, np.ones(frames, bool), first=100)
    boxes = BOX + np.outer(offsets, (1, 0, 0, 0))
    confidence = np.arange(len(offsets)) / 10
    return Course.of(
        target, Run("t", "t", row, boxes, confidence, np.array(states or [TRACKED] * len(offsets)))
    )


def test_the_first_lost_frame_is_the_clip_s_and_has_a_true_box():
    row = course([0, 10, 50, 50, 0], row=2, absent=[4]).row()
    assert row == {
        "mean IoU": pytest.approx((1 + 1 / 3 + 0 + 1) / 4),
        "frames": "103–107",
        "first lost frame": 106,
        "confidence there": 0.3,
        "lost frames": 1,
    }


def test_a_run_that_is_never_lost_says_so():
    assert course([0, 10, 10]).row()["first lost frame"] == "never"


def test_the_wait_for_a_restart_is_a_gap():
    found = course([0, 50, np.nan, 0], states=[TRACKED, FAILED, SKIPPED, TRACKED])
    np.testing.assert_array_equal(found.overlap, [1, 0, np.nan, 1])
    assert found.lost.tolist() == [False, True, False, False] and np.isnan(found.confidence[2])
