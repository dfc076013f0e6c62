"""`general-net`'s logic on the toy network, and its accuracy with the real one."""

import cv2
import numpy as np
import pytest
from conftest import texture
from toy_network import scene, write_toy_network

import touchline
from touchline import InputError
from touchline.core.boxes import has_area, iou
from touchline.datasets.layouts import load_clip
from touchline.trackers.base import Ending
from touchline.trackers.endings import CUT_FRAMES, HIDDEN_PATIENCE
from touchline.trackers.general_net.course import Course
from touchline.trackers.general_net.identity import Identity, signature
from touchline.trackers.parts.colour import colour_bins
from touchline.trackers.parts.pose import Pose

BOX = np.array([100, 90, 36, 44])
OTHER_SHOT = texture(5, 320, 240, 12) // np.uint8([1, 1, 8])


@pytest.fixture(scope="module")
def started(tmp_path_factory):
    weights = write_toy_network(tmp_path_factory.mktemp("weights"))

    def start(**settings):
        tracker = touchline.create("general-net", weights=weights, **settings)
        tracker.init(scene(BOX), BOX)
        for _ in range(3):
            tracker.update(scene(BOX))
        return tracker

    return start


def test_it_follows_a_target_that_moves_and_grows(started):
    tracker, truth = started(), BOX + np.outer(range(20), (5, -2, 1, 1))
    assert iou([tracker.update(scene(box)) for box in truth], truth).min() > 0.7
    assert tracker.confidence > 0.8


@pytest.mark.parametrize("redetect", [True, False])
def test_a_hidden_target_is_found_again_far_away(started, redetect):
    tracker, far = started(redetect=redetect), (240, 100, 36, 44)
    for _ in range(3):
        tracker.update(scene())
    assert tracker.confidence < 0.2
    boxes = [tracker.update(scene(far)) for _ in range(50)]
    assert (iou(boxes[-1], far) > 0.7) == redetect


def test_of_two_alike_it_keeps_the_one_on_its_course(started):
    tracker, truth = started(), BOX + np.outer(range(12), (4, 0, 0, 0))
    frames = [scene(box, np.add(box, (-45, -50, 0, 0))) for box in truth]
    assert iou([tracker.update(frame) for frame in frames], truth).min() > 0.7


def test_a_target_that_leaves_ends_as_left(started):
    tracker = started(patience=10)
    for step in range(35):
        tracker.update(scene(BOX - (8 * step, 0, 0, 0)))
    assert tracker.ending is Ending.LEFT and tracker.box[0] < 5


def test_a_target_that_vanishes_ends_as_lost_after_a_long_wait(started):
    tracker, empty = started(cuts=False, patience=4), scene()
    for _ in range(4 * HIDDEN_PATIENCE + 1):
        assert not tracker.ended
        tracker.update(empty)
    assert tracker.ending is Ending.LOST and tracker.confidence == 0


@pytest.mark.parametrize(("cuts", "ending"), [(True, Ending.CUT), (False, None)])
def test_another_shot_ends_it(started, cuts, ending):
    tracker = started(cuts=cuts)
    for _ in range(CUT_FRAMES + 1):
        tracker.update(OTHER_SHOT)
    assert tracker.ending is ending


def test_a_target_that_is_found_again_outlasts_a_suspected_cut(started):
    tracker = started()
    for frame in [OTHER_SHOT, *[scene(BOX)] * 2 * CUT_FRAMES]:
        tracker.update(frame)
    assert not tracker.ended and iou(tracker.box, BOX) > 0.7


def test_short_gaps_do_not_add_up_to_an_ending(started):
    tracker = started(cuts=False, patience=1)
    for frame in ([scene()] * 3 + [scene(BOX)] * 4) * 3:
        tracker.update(frame)
    assert not tracker.ended and iou(tracker.box, BOX) > 0.7


def test_a_box_that_began_far_outside_is_searched_for_inside():
    course = Course(Pose.of((-1270, 100, 1280, 2)), 320, 240)
    for _ in range(8):
        course.miss(True)
        assert course.wide_search().w == 1280


def test_other_colours_surprise_but_another_background_does_not():
    def colours(target, ground):
        patch = np.full((96, 96, 3), ground, np.uint8)
        cv2.ellipse(patch, (48, 48), (9, 16), 30, 0, 360, target, -1)
        return signature(colour_bins(patch), 48.0, 48.0, 32.0, 36.0)

    identity = Identity(colours((0, 0, 200), (0, 150, 0)))
    assert identity.surprise(colours((0, 0, 200), (200, 200, 200))) < 0
    assert identity.surprise(colours((200, 0, 0), (0, 150, 0))) > 1.5


@pytest.mark.parametrize("settings", [{"threads": 0}, {"calibration": 2}, {"colour_weight": -1}])
def test_settings_out_of_range_are_refused(settings):
    with pytest.raises(InputError, match="must be from"):
        touchline.create("general-net", **settings)


def test_the_real_network_takes_any_box(real_data):
    tracker, frame = touchline.create("general-net", weights=str(real_data / "peers")), scene(BOX)
    for box in [(50, 50, 1, 1), (0, 0, 1280, 960), (-90, 100, 500, 2), (319, 239, 40, 40)]:
        for first in (frame, frame[..., 2], frame[:240, :320] * 0):
            tracker.init(first, box)
            assert all(has_area(tracker.update(each)) for each in (frame, frame * 0, frame))


@pytest.mark.parametrize("is_grey", [False, True])
def test_the_real_network_keeps_a_runner_who_passes_behind_a_pole(real_data, is_grey):
    clip = load_clip({"layout": "otb", "path": str(real_data / "otb/sequences")}, "Jogging")
    first, *later = (cv2.cvtColor(f, cv2.COLOR_BGR2GRAY) if is_grey else f for f in clip.open().read(0, 120))
    tracker, truth = touchline.create("general-net", weights=str(real_data / "peers")), clip.targets[0].truth
    tracker.init(first, truth[0])
    boxes, confidence = zip(*((tracker.update(frame), tracker.confidence) for frame in later), strict=True)
    assert iou(boxes[-20:], truth[100:120]).min() > 0.4
    assert min(confidence[68:79]) < 0.5 < min(confidence[:50])
