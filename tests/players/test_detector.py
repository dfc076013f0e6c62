"""The shipped detector, on rendered scenes that it was never trained on."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import touchline
from touchline.core.boxes import has_area, intersect, iou
from touchline.core.errors import InputError
from touchline.players.detector import LEAST_SCORE, WEIGHTS, Detector, shipped
from touchline.players.grid import resized
from touchline.players.training.scoring import summary
from touchline.synthetic.plays import play


@pytest.fixture(scope="module")
def scene():
    """A frame, and the boxes of those in it."""
    rendered = play("TeamMates", frames=2, size=(960, 540), seed=0)
    boxes = intersect(rendered.boxes[0], (0, 0, 960, 540))
    return next(iter(rendered)), boxes[has_area(boxes)]


@pytest.mark.parametrize("scale", [224 / 540, 1, 1.33, 4])
def test_people_are_found_from_224p_to_4k(scene, scale):
    frame, boxes = scene
    assert summary([(touchline.detect_players(resized(frame, scale)), boxes * scale)])["ap50"] > 0.8


def test_grey_frames_will_do(scene):
    frame, boxes = scene
    grey = cv2.cvtColor(frame, cv2.COLOR_BGR2GRAY)
    found = touchline.detect_players(grey)
    assert summary([(found, boxes)])["ap50"] > 0.7
    assert np.array_equal(found, touchline.detect_players(grey[..., None]))


def test_a_close_up_is_one_person(scene):
    frame, boxes = scene
    alone = boxes[(iou(boxes[:, None], boxes) > 0).sum(axis=1) == 1]
    x, y, w, h = alone[alone[:, 3].argmax()]
    zoom = 380 / h
    placement = np.array([(zoom, 0, 400 - zoom * x), (0, zoom, 80 - zoom * y)])
    best = touchline.detect_players(cv2.warpAffine(frame, placement, (960, 540)))[0]
    assert iou(best[:4], (400, 80, zoom * w, 380)) > 0.6


def test_tiny_people_get_a_closer_look(scene):
    frame, boxes = scene
    shrink = 24 / np.median(boxes[:, 3])
    small = resized(frame, shrink)
    wide = cv2.copyMakeBorder(small, 0, 1080 - len(small), 0, 2560 - small.shape[1], cv2.BORDER_CONSTANT)
    closer, usual = (
        summary([(found, boxes * shrink)]) for found in (shipped()(wide), shipped().at_scale(wide, 0.43))
    )
    assert closer["ap50"] > 0.8 and closer["ap"] > usual["ap"]


def test_plain_grass_holds_nobody():
    assert touchline.detect_players(np.full((360, 640, 3), (60, 130, 70), np.uint8)).shape == (0, 5)


@given(st.integers(1, 70), st.integers(1, 300), st.sampled_from([(), (3,)]))
def test_rows_are_sorted_and_inside_a_frame_of_any_shape(height, width, channels):
    frame = np.random.default_rng(width).integers(0, 256, (height, width, *channels), np.uint8)
    found = touchline.detect_players(frame[:, ::-1])
    assert found.shape[1] == 5 and has_area(found[:, :4]).all()
    assert np.allclose(intersect(found[:, :4], (0, 0, width, height)), found[:, :4])
    assert (np.diff([1, *found[:, 4], LEAST_SCORE]) <= 1e-6).all()


def test_threads_can_share_a_detector(scene):
    frames = [np.roll(scene[0], 40 * shift, axis=1) for shift in range(6)]
    with ThreadPoolExecutor(2) as pool:
        together = list(pool.map(shipped(), frames))
    assert all(map(np.array_equal, together, map(shipped(), frames)))


@pytest.mark.parametrize(
    ("frame", "cause"),
    [
        (None, "uint8 array"),
        (np.zeros((9, 9, 3)), "uint8 array"),
        (np.zeros((9, 9, 4), np.uint8), "grey .* or BGR"),
        (np.zeros((0, 9, 3), np.uint8), "grey .* or BGR"),
        (np.zeros((1, 20_000), np.uint8), "the limit is"),
    ],
)
def test_a_bad_frame_is_refused(frame, cause):
    with pytest.raises(InputError, match=cause):
        touchline.detect_players(frame)


@pytest.mark.parametrize("scale", [0, -1, np.nan, 1000])
def test_a_bad_scale_is_refused(scene, scale):
    with pytest.raises(InputError, match="the scale must be"):
        shipped().at_scale(scene[0], scale)


def test_weights_that_are_absent_or_cut_short_are_refused(tmp_path):
    with pytest.raises(InputError, match="No such file"):
        Detector(tmp_path / "own.onnx")
    (tmp_path / "own.onnx").write_bytes(WEIGHTS.read_bytes()[:5000])
    with pytest.raises(InputError, match="damaged"):
        Detector(tmp_path / "own.onnx")


def test_it_is_small_and_needs_no_torch():
    assert WEIGHTS.stat().st_size < 3e6
    code = "import sys, numpy, touchline; touchline.detect_players(numpy.zeros((9, 9), 'uint8'))"
    subprocess.run([sys.executable, "-c", f"{code}; assert 'torch' not in sys.modules"], check=True)
