import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import touchline
from touchline.core.boxes import centres
from touchline.core.errors import InputError
from touchline.trackers.kcf.confidence import Gate, GateSettings, sharpness
from touchline.trackers.parts.gaussian import gaussian_label

PSR_ONLY_FAILS = {"psr_delta": 1.0, "apce_delta": 0.0}


def started(frames, boxes, **settings):
    tracker = touchline.create("blur-kcf", **settings)
    tracker.init(frames[0], boxes[0])
    for frame in frames[1:]:
        tracker.update(frame)
    return tracker


def error(tracker, box):
    return np.hypot(*(centres(np.array(tracker.box)) - centres(box)))


def noise(seed=0):
    return np.random.default_rng(seed).integers(0, 256, (240, 320, 3), np.uint8)


def response(noisiness):
    return gaussian_label(24, 32, 1.2) + noisiness * np.random.default_rng(0).random((24, 32), np.float32)


@given(st.integers(0, 999), st.integers(4, 30), st.integers(4, 30), st.floats(0, 0.35))
def test_the_measures_match_their_equations(seed, half_rows, half_cols, radius):
    values = np.random.default_rng(seed).normal(size=(2 * half_rows, 2 * half_cols)).astype(np.float32)
    peak, reach = np.unravel_index(values.argmax(), values.shape), round(radius * np.sqrt(values.size))
    is_sidelobe = np.ones(values.shape, bool)
    is_sidelobe[: 2 * reach + 1, : 2 * reach + 1] = False
    sidelobe = values[np.roll(is_sidelobe, np.subtract(peak, reach), (0, 1))]
    psr = (values.max() - sidelobe.mean()) / sidelobe.std()
    apce = np.ptp(values) ** 2 / np.mean((values - values.min()) ** 2)
    assert sharpness(values, radius) == pytest.approx((psr, apce), rel=1e-4)


def test_a_flat_response_is_lost_and_a_bare_spike_is_finite():
    values = np.full((8, 8), 0.3, np.float32)
    assert Gate(GateSettings()).judge(values).verdict == "lost"
    values[0, 0] = 1
    assert np.isfinite(sharpness(values, 0.2)).all()


@pytest.mark.parametrize(
    ("psr_delta", "apce_delta", "verdicts"),
    [
        (0, 0, "trusted trusted trusted trusted"),
        (1, 0, "doubtful lost trusted trusted"),
        (0, 1, "doubtful trusted lost trusted"),
        (1, 1, "lost lost lost trusted"),
    ],
)
def test_the_chosen_measures_decide(psr_delta, apce_delta, verdicts):
    for measures, verdict in zip(("both", "psr", "apce", "none"), verdicts.split(), strict=True):
        gate = Gate(GateSettings(measures, psr_delta, apce_delta))
        gate.record(gate.judge(response(0.05)))
        assert gate.judge(response(0.5)).verdict == verdict


def test_the_bars_are_shares_of_the_last_frames_means():
    gate, readings = Gate(GateSettings(history=3)), []
    for noisiness in (0.05, 0.06, 0.07, 0.08, 0.09):
        readings.append(gate.judge(response(noisiness)))
        gate.record(readings[-1])
    last = gate.judge(response(0.1))
    assert last.psr_bar == pytest.approx(0.25 * np.mean([each.psr for each in readings[-3:]]))
    assert last.apce_bar == pytest.approx(0.30 * np.mean([each.apce for each in readings[-3:]]))


@pytest.mark.parametrize(("remember", "verdict"), [("found", "lost"), ("all", "trusted")])
def test_a_long_occlusion_lowers_the_bars_only_if_it_is_remembered(remember, verdict):
    gate = Gate(GateSettings(remember=remember))
    for noisiness in [0.02] * 10 + [5] * 50:
        gate.record(reading := gate.judge(response(noisiness)))
    assert reading.verdict == verdict


@pytest.mark.parametrize(
    ("size", "step"),
    [((56, 51), 1), ((2857 / 50, 50), 4 / 3), ((99, 100), 4 / 3), ((104, 107), 8 / 3), ((105, 106), 3)],
)
def test_blur_follows_the_size_class_on_top_of_the_halving(size, step):
    layout = started([noise()], [(50, 50, *size)]).core.layout
    assert np.multiply(layout.reduction, layout.step) == pytest.approx((step, step))


def test_a_blurred_target_is_followed_in_a_smaller_window(moving_target):
    frames, boxes = moving_target()
    sharp, blurred = started(frames, boxes), started(frames, boxes, medium_from=1000)
    assert blurred.core.response.size < 0.7 * sharp.core.response.size
    assert error(blurred, boxes[-1]) < 5


def test_one_failed_measure_learns_at_a_third_of_the_rate(moving_target):
    frames, boxes = moving_target(4, (0, 0))
    changes = []
    for settings, verdict in ((PSR_ONLY_FAILS, "doubtful"), ({"measures": "none"}, "trusted")):
        tracker = started(frames, boxes, **settings)
        before = tracker.core.filter.template.copy()
        tracker.update(frames[0] // 2 + noise() // 8)
        assert tracker.reading.verdict == verdict
        changes.append(np.linalg.norm(tracker.core.filter.template - before))
    assert changes[0] / changes[1] == pytest.approx(1 / 3, rel=1e-3)


@pytest.mark.parametrize(("settings", "moved"), [({}, 8), ({"doubtful_step": 0.5}, 4)])
def test_damping_shortens_a_doubtful_move(moving_target, settings, moved):
    frames, boxes = moving_target(2, (8, 0))
    tracker = started([frames[0], *frames], boxes, **PSR_ONLY_FAILS, **settings)
    assert tracker.reading.verdict == "doubtful"
    assert tracker.box[0] - boxes[0, 0] == pytest.approx(moved)


@pytest.mark.parametrize(("measures", "is_held"), [("both", True), ("none", False)])
def test_a_hidden_target_keeps_its_place_and_model(moving_target, measures, is_held):
    tracker = started(*moving_target(10), measures=measures)
    box, model = tracker.box, tracker.core.filter.template.copy()
    for seed in range(5):
        tracker.update(noise(seed))
    assert (tracker.box == box) == is_held
    assert np.array_equal(tracker.core.filter.template, model) == is_held


@pytest.mark.parametrize("jump", [(-48, 0), (48, 0), (0, -56), (0, 56)])
def test_the_four_windows_find_the_target_after_a_jolt_of_the_camera(moving_target, jump):
    frames, boxes = moving_target(10)
    frames, moved = [*frames, np.roll(frames[-1], jump, (1, 0))], boxes[-1] + (*jump, 0, 0)
    assert error(started(frames, boxes), moved) < 5
    assert error(started(frames, boxes, search=False), moved) > 40


def test_a_still_start_does_not_shut_the_gate(moving_target):
    frames, boxes = moving_target(20)
    grainy = [cv2.addWeighted(frame, 0.97, noise(seed), 0.03, 0) for seed, frame in enumerate(frames)]
    tracker = started([grainy[0]] * 3 + grainy, boxes)
    assert tracker.reading.verdict == "trusted"
    assert error(tracker, boxes[-1]) < 5


@pytest.mark.parametrize("box", [(100, 100, 3, 3), (-90, 50, 500, 10), (-10.5, -8.2, 40, 48)])
def test_odd_boxes_survive_grey_and_black_frames(box):
    grey = noise()[..., 0]
    tracker = started([grey, grey, np.zeros_like(grey)], [box])
    assert tracker.confidence == 0
    assert tracker.update(grey) == pytest.approx(box, abs=0.5)  # KCF rounds the centre
    assert tracker.confidence > 0.5


@pytest.mark.parametrize(
    "settings",
    [{"psr_delta": 25}, {"history": 0}, {"medium_shrink": 0.75}, {"medium_from": 20000}, {"measures": "pce"}],
)
def test_a_bad_setting_is_refused_by_name(settings):
    with pytest.raises(InputError, match=next(iter(settings))):
        touchline.create("blur-kcf", **settings)
