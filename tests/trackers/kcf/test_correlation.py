import subprocess
import sys
import tracemalloc

import numpy as np
import oracle
import pytest
from conftest import texture
from hypothesis import example, given
from hypothesis import strategies as st

import touchline
from touchline.core.boxes import iou
from touchline.trackers.parts import fft
from touchline.trackers.parts.gaussian import GaussianFilter, gaussian_label, unmoved
from touchline.trackers.parts.hog import DOLLAR, Hog
from touchline.trackers.parts.patches import Sampler

sizes = st.integers(1, 60)
seeds = st.integers(0, 1000)


def follow(name, frames, box, **settings):
    tracker = touchline.create(name, **settings)
    tracker.init(frames[0], box)
    return np.array([box, *(tracker.update(frame) for frame in frames[1:])])


@given(sizes, sizes, st.sampled_from([1, 3, 16, 32]), seeds)
@example(1, 1, 1, 0)
@example(2, 211, 1, 0)
@example(49, 77, 32, 0)
@example(53, 59, 16, 0)
@example(46, 37, 32, 0)
def test_fft_agrees_with_numpy_and_inverts(rows, cols, channels, seed):
    values = np.random.default_rng(seed).normal(size=(rows, cols, channels)).astype(np.float32)
    plan, spectrum, back = fft.plan(*values.shape), fft.zero_spectrum(*values.shape), np.empty_like(values)
    fft.forward(plan, values, spectrum)
    fft.inverse(plan, spectrum, back)
    np.testing.assert_allclose(fft.as_complex(spectrum), np.fft.rfft2(values, axes=(1, 0)), atol=2e-4)
    np.testing.assert_allclose(back, values, atol=1e-5)


def test_a_transform_owes_nothing_to_the_one_before():
    values, plan = np.random.default_rng(0).random((7, 21, 1), np.float32), fft.plan(7, 21, 1)
    first, second = fft.zero_spectrum(7, 21, 1), fft.zero_spectrum(7, 21, 1)
    fft.forward(plan, values, first)
    fft.inverse(plan, first * np.float32(1e20), np.empty_like(values))
    fft.forward(plan, values, second)
    np.testing.assert_array_equal(first, second)


@given(st.integers(2, 9), st.integers(2, 9), st.integers(1, 6), st.booleans(), seeds)
def test_hog_agrees_with_the_oracle(rows, cols, cell, is_colour, seed):
    patch = np.random.default_rng(seed).integers(0, 40, (rows * cell, cols * cell, 3), np.uint8)
    patch = patch if is_colour else patch[..., 0].copy()
    features = Hog(rows, cols, cell)(patch)
    np.testing.assert_allclose(features[..., :31], oracle.hog(patch, cell), atol=1e-5)
    assert not features[..., 31].any()


@given(st.integers(12, 40), st.integers(12, 40), st.integers(1, 6), st.booleans(), seeds)
def test_dollars_hog_agrees_with_the_oracle_on_patches_of_any_size(height, width, cell, is_colour, seed):
    patch = np.random.default_rng(seed).integers(0, 40, (height, width, 3), np.uint8)
    patch = patch if is_colour else patch[..., 0].copy()
    features = Hog(height // cell, width // cell, cell, conventions=DOLLAR)(patch)
    np.testing.assert_allclose(features[..., :31], oracle.hog(patch, cell, dollar=True), atol=1e-5)


@pytest.mark.parametrize("sigma", [0.5, 0.1])
@pytest.mark.parametrize(("rows", "cols"), [(12, 10), (11, 13)])
def test_filter_agrees_with_the_oracle(sigma, rows, cols):
    scene, hog = texture(3, 120, 120), Hog(rows, cols, weights=np.outer(np.hanning(rows), np.hanning(cols)))
    first, second, later = (
        hog(scene[y : y + 4 * rows, x : x + 4 * cols].copy()).copy()
        for x, y in [(30, 30), (31, 30), (22, 34)]
    )
    label = gaussian_label(rows, cols, 1.0)
    model = GaussianFilter(label, sigma, 1e-4)
    for sample in (first, second):
        model.train(sample, 0.3)
    samples = [sample[..., :31].astype(float) for sample in (first, second)]
    expected = oracle.kcf_response(samples, later[..., :31], label, sigma, 1e-4, 0.3)
    np.testing.assert_allclose(model.respond(later), expected, atol=2e-4)
    assert np.unravel_index(expected.argmax(), expected.shape) == (unmoved(rows) - 1, unmoved(cols) + 2)


def test_a_patch_at_unit_step_is_a_crop_with_repeated_edges():
    frame = texture(0, 60, 48)
    patch = Sampler(20, 10, colour=True)(frame, (5, 25), (1, 1))
    np.testing.assert_array_equal(patch, np.pad(frame, ((0, 0), (5, 0), (0, 0)), mode="edge")[20:30, :20])


@pytest.mark.parametrize("name", ["kcf", "sa", "sa-kcf", "opencv-csrt", "opencv-medianflow"])
def test_follows_a_moving_target(name, moving_target):
    frames, truth = moving_target()
    assert iou(follow(name, frames, truth[0]), truth).min() > 0.75


@pytest.mark.parametrize(
    ("name", "settings"), [("sa", {}), ("sa-kcf", {}), ("sa-kcf", {"reference": "current"})]
)
def test_scale_search_follows_growth_that_kcf_misses(name, settings, moving_target):
    frames, truth = moving_target(60, (1, 0), 1.01)
    assert iou(follow("kcf", frames, truth[0])[-1], truth[-1]) < 0.35
    assert iou(follow(name, frames, truth[0], **settings)[-1], truth[-1]) > 0.6


def test_sa_kcf_keeps_its_scale_when_no_weighted_peak_can_win(moving_target):
    frames, truth = moving_target(30, (1, 0), 1.02)
    assert (follow("sa-kcf", frames, truth[0], scale_weight=0.0)[:, 2:] == truth[0, 2:]).all()


def test_only_colour_gradients_see_a_target_of_the_background_s_brightness():
    stripes = np.where((texture(1, 42, 42)[..., :1] > 128), (0, 0, 255), (0, 129, 0))  # both are grey 76
    frames = [np.full((160, 200, 3), 76, np.uint8) for _ in range(8)]
    for index, frame in enumerate(frames):
        frame[60:102, 40 + 4 * index : 82 + 4 * index] = stripes
    assert follow("sa-kcf", frames, (40, 60, 42, 42))[-1, 0] == pytest.approx(68, abs=3)
    assert follow("sa-kcf", frames, (40, 60, 42, 42), colour=False)[-1, 0] == 40


def test_an_update_allocates_next_to_nothing(moving_target):
    frames, truth = moving_target()
    tracker = touchline.create("sa-kcf")
    tracker.init(frames[0], truth[0])
    tracker.update(frames[1])
    tracemalloc.start()
    for frame in frames[2:]:
        tracker.update(frame)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < tracker.core.hog.features.nbytes / 10


def test_correlation_trackers_do_not_import_torch():
    code = """
import sys, numpy, touchline
for name in ["kcf", "sa-kcf", "blur-kcf", "general", "soccer"]:
    tracker, frame = touchline.create(name), numpy.zeros((90, 90, 3), "uint8")
    tracker.init(frame, (30, 30, 20, 20)); tracker.update(frame)
print("torch" in sys.modules)"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
