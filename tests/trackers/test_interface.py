"""What every tracker promises, whatever it is given."""

import cv2
import numpy as np
import pytest
from toy_network import write_toy_network

import touchline
from touchline import InputError
from touchline.core.boxes import has_area, iou
from touchline.trackers.registry import TRACKERS

NEED_FILES = {"got10k", "opencv-nanotrack", "opencv-vittrack"}
ALL = sorted(TRACKERS.keys() - NEED_FILES)
OURS = [name for name in ALL if not name.startswith("opencv-") and name != "nanotrack"]
ODD_BOXES = [
    (80.3, 76.7, 40.5, 47.25),
    (100, 100, 3, 3),
    (-90, 100, 500, 10),
    (-20, -20, 50, 50),
    (0, 0, 320, 240),
]


@pytest.fixture(scope="module")
def create(tmp_path_factory):
    toy = {"weights": write_toy_network(tmp_path_factory.mktemp("weights"))}
    settings = {"player-aware": {"backbone": "timm/resnet18.a1_in1k"}, "general-net": toy, "nanotrack": toy}
    return lambda name: touchline.create(name, **settings.get(name, {}))


@pytest.mark.parametrize("name", ALL)
@pytest.mark.parametrize("is_grey", [False, True])
def test_odd_boxes_give_finite_boxes(name, is_grey, moving_target, create):
    frames = [cv2.cvtColor(f, cv2.COLOR_BGR2GRAY) if is_grey else f for f in moving_target(3)[0]]
    tracker = create(name)
    for box in ODD_BOXES:
        tracker.init(frames[0], box)
        for frame in [*frames[1:], np.zeros_like(frames[0])]:
            assert has_area(tracker.update(frame))
            assert 0 <= tracker.confidence <= 1


@pytest.mark.parametrize("name", OURS)
def test_confidence_falls_on_a_black_frame(name, moving_target, create):
    frames, truth = moving_target(4)
    tracker = create(name)
    tracker.init(frames[0], truth[0])
    for frame in frames[1:]:
        tracker.update(frame)
    before = tracker.confidence
    tracker.update(np.zeros_like(frames[0]))
    assert tracker.confidence < before / 2


@pytest.mark.parametrize("name", OURS)
def test_init_forgets_the_earlier_target(name, moving_target, create):
    frames, truth = moving_target(4)
    used, new = create(name), create(name)
    used.init(frames[3], (200, 30, 25, 60))
    used.update(frames[0])
    for tracker in (used, new):
        tracker.init(frames[0], truth[0])
    assert [used.update(frame) for frame in frames[1:]] == [new.update(frame) for frame in frames[1:]]


def test_kcf_survives_black_frames(moving_target, create):
    frames, truth = moving_target(6)
    tracker = create("kcf")
    tracker.init(frames[0], truth[0])
    boxes = [tracker.update(frame) for frame in [*[np.zeros_like(frames[0])] * 30, *frames[1:]]]
    assert iou(boxes[-1], truth[-1]) > 0.8


@pytest.mark.parametrize(
    ("box", "message"),
    [
        ((10, 10, 0, 5), "no area.*320x240"),
        ((10, 10, np.nan, 5), "no area"),
        ((400, 10, 20, 20), "outside the 320x240"),
        ((0, 0, 1e9, 1e9), "four times"),
        ((1, 2, 3), "four numbers"),
    ],
)
def test_bad_boxes_are_refused(box, message, create):
    with pytest.raises(InputError, match=message):
        create("kcf").init(np.zeros((240, 320), np.uint8), box)


@pytest.mark.parametrize(
    ("frame", "message"),
    [
        (None, "uint8"),
        (np.zeros((240, 320)), "uint8"),
        (np.zeros((240, 320, 4), np.uint8), "BGR"),
        (np.zeros((1, 20_000), np.uint8), "limit"),
        (np.zeros((100, 320), np.uint8), "first one was 320x240"),
    ],
)
def test_bad_frames_are_refused(frame, message, create):
    tracker = create("kcf")
    tracker.init(np.zeros((240, 320), np.uint8), (5, 5, 20, 20))
    with pytest.raises(InputError, match=message):
        tracker.update(frame)


@pytest.mark.parametrize(
    ("name", "settings", "message"),
    [
        ("sakcf", {}, "did you mean sa-kcf"),
        ("kcf", {"learnig_rate": 0.1}, "did you mean learning_rate"),
        ("kcf", {"learning_rate": "fast"}, "must be of type float"),
        ("kcf", {"learning_rate": 2}, "from 0 to 1"),
        ("sa", {"scales": [1.1]}, "includes 1"),
        ("sa-kcf", {"reference": "curent"}, "did you mean current"),
        ("no_such_module:Tracker", {}, "cannot load"),
    ],
)
def test_bad_names_and_settings_are_refused(name, settings, message):
    with pytest.raises(InputError, match=message):
        touchline.create(name, **settings)


@pytest.mark.parametrize("name", ["opencv-nanotrack", "opencv-vittrack"])
def test_peers_say_where_to_get_their_weights(name, moving_target, create):
    frames, truth = moving_target(1)
    with pytest.raises(InputError, match="get it from"):
        create(name).init(frames[0], truth[0])


@pytest.mark.parametrize("name", ["opencv-nanotrack", "opencv-vittrack"])
def test_peers_track_with_their_weights(name, moving_target, real_data):
    frames, truth = moving_target(4)
    tracker = touchline.create(name, weights=str(real_data / "peers"))
    tracker.init(frames[0], truth[0])
    assert iou([tracker.update(frame) for frame in frames[1:]], truth[1:]).min() > 0.5


def test_a_group_gives_each_target_its_own_boxes(moving_target, create):
    frames, truth = moving_target(5)
    group, alone = touchline.create_group("kcf"), create("kcf")
    assert [group.add(frames[0], box) for box in [(200, 20, 30, 30), truth[0]]] == [1, 2]
    alone.init(frames[0], truth[0])
    assert [group.update(frame)[2] for frame in frames[1:]] == [alone.update(frame) for frame in frames[1:]]
