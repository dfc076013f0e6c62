"""Each part of player-aware on a drawn scene that the tracker passes with that part and fails without."""

import subprocess
import sys

import cv2
import numpy as np
import pytest
from conftest import texture
from hypothesis import given
from hypothesis import strategies as st

import touchline
from touchline.core.boxes import iou
from touchline.core.errors import InputError
from touchline.trackers.player_aware.distractors import colour_window
from touchline.trackers.player_aware.settings import REFERENCE
from touchline.trackers.player_aware.tracker import UPPER, WHOLE

RESNET = "timm/resnet18.a1_in1k"
RED, BLUE, WHITE, SKIN = (30, 30, 210), (210, 70, 30), (235, 235, 235), (120, 160, 210)
GRASS = (texture(0, 320, 200, 10) // 24 + np.uint8((40, 130, 60))).astype(np.uint8)
# The paper's colour model with nothing to stand in for it: no deep model and none of our additions.
PAPER_COLOUR = {
    "colour_weight": 1,
    "fit_box": False,
    "anchor": 0,
    "momentum": 0,
    "occluder_ratio": 0,
    "recovery_ratio": 0,
}


def draw(frame, x, y=70, shirt=RED, shorts=WHITE, height=64, stride=6, hoops=False):
    """Draw a player whose head is at (x, y), and give his box."""

    def at(across, down):
        return round(x + across * height / 64), round(y + down * height / 64)

    for side in (-1, 1):
        cv2.line(frame, at(4 * side, 42), at(stride * side, 61), shirt, round(height / 13))
    cv2.rectangle(frame, at(-9, 12), at(9, 33), shirt, -1)
    cv2.rectangle(frame, at(-8, 33), at(8, 44), shorts, -1)
    if hoops:
        cv2.rectangle(frame, at(-9, 12), at(9, 22), shorts, -1)
        cv2.rectangle(frame, at(-8, 33), at(8, 44), shirt, -1)
    cv2.circle(frame, at(0, 6), round(height / 11), SKIN, -1)
    half = max(11, stride + 4) * height / 64
    return x - half, y, 2 * half, height


def film(count, scene):
    frames = [GRASS.copy() for _ in range(count)]
    return frames, np.array([scene(frame, index) for index, frame in enumerate(frames)], float)


def started(frame, box, **settings):
    tracker = touchline.create("player-aware", backbone=RESNET, **settings)
    tracker.init(frame, box)
    return tracker


def overlaps(clip, **settings):
    frames, truth = clip
    tracker = started(frames[0], truth[0], **settings)
    return iou([tracker.update(frame) for frame in frames[1:]], truth[1:])


def team_mates_cross(frame, t):
    box = draw(frame, 65 + 5 * t)
    draw(frame, 215 - 5 * t)
    return box


def opponent_in_white(frame, t):
    """An opponent who wears the colour of his shorts waits nearby, then takes his place."""
    draw(frame, 90 if t < 2 else 140, shirt=WHITE)
    return draw(frame, 140 if t < 2 else 170)


def legs_hidden(frame, t):
    """He runs behind a board, in front of which stands a team-mate in full view."""
    box = draw(frame, 80 + 3 * t)
    frame[100:140, 105:] = 90
    draw(frame, 125, 96)
    return box


def sidestep(**rival):
    """He jumps aside, and somebody else takes his place."""

    def scene(frame, t):
        if t:
            draw(frame, 140, **rival)
        return draw(frame, 164 if t else 140)

    return scene


def growing(frame, t):
    return draw(frame, 140, 70 - t, height=64 + t)


def lengthening_stride(frame, t):
    return draw(frame, 140, stride=6 + t)


def beyond_reach(frame, t):
    if t:
        draw(frame, 140, shirt=BLUE)
    return draw(frame, 192 if t else 140)


@pytest.mark.parametrize(
    ("scene", "count", "settings", "off"),
    [
        (team_mates_cross, 30, {}, {"momentum": 0}),
        (team_mates_cross, 30, {}, {"occluder_ratio": 0}),
        (opponent_in_white, 7, PAPER_COLOUR, {"distractor_weight": 0}),
        (legs_hidden, 35, {}, {"local_tracker": False}),
        (sidestep(hoops=True), 8, {}, {"colour_weight": 1}),
        (sidestep(shirt=(30, 90, 210)), 8, {"recovery_ratio": 0}, {"colour_weight": 0}),
        (beyond_reach, 8, {}, {"recovery_ratio": 0}),
        (growing, 30, {"fit_box": False}, {"scale_step": 0}),
        (lengthening_stride, 15, {}, {"fit_box": False}),
    ],
    ids=[
        "motion",
        "occluder",
        "distractors",
        "local",
        "deep",
        "colour",
        "recovery",
        "scale search",
        "box fit",
    ],
)
def test_each_part_is_needed(scene, count, settings, off):
    clip = film(count, scene)
    assert overlaps(clip, **settings)[-5:].mean() > 0.6
    assert overlaps(clip, **settings, **off)[-5:].mean() < 0.55


def test_an_occluder_is_marked_down_without_the_distractor_model():
    (alone, covered), (box, _) = film(2, lambda frame, _: draw(frame, 140))
    covered[70:134, 129:151] = WHITE
    bins = colour_window(covered, box)
    centre = tuple(side // 2 for side in bins.values.shape)
    marked, unmarked = (
        started(alone, box, colour_weight=1, distractor_weight=0, occluder_ratio=ratio)
        .parts[WHOLE]
        .colour.likelihood(bins, box)
        .values[centre]
        for ratio in (2, 0)
    )
    assert marked < 0.6 < 0.9 < unmarked


@pytest.mark.parametrize(("drifted", "leader"), [(WHOLE, UPPER), (UPPER, WHOLE)])
@pytest.mark.parametrize("corrects", [True, False])
def test_a_tracker_forced_onto_an_opponent_is_corrected_by_the_other(drifted, leader, corrects):
    def scene(frame, _):
        draw(frame, 165, shirt=BLUE)
        return draw(frame, 140)

    (frame,), (box,) = film(1, scene)
    tracker = started(frame, box, reach=0.1, recovery_ratio=0)
    tracker.update(frame)
    assert tracker.leader is None
    tracker.corners[drifted, 0] += 25
    if not corrects:
        tracker.stable_iou = -1  # any two boxes now agree
    tracker.update(frame)
    assert tracker.leader == (leader if corrects else None)
    assert (abs(tracker.corners[drifted, 0] - box[0]) < 3) == corrects


@pytest.mark.parametrize(
    "settings",
    [
        REFERENCE,
        {"colour_weight": 0},
        {"colour_weight": 1},
        {"compare": "boxes", "judge": "vote", "upper_weight": 1},
    ],
)
def test_other_settings_follow_a_runner(settings):
    assert overlaps(film(6, lambda frame, t: draw(frame, 100 + 4 * t)), **settings).min() > 0.7


def test_a_group_gives_each_player_the_boxes_he_gets_alone():
    frames, truth = film(6, team_mates_cross)
    starts = [truth[0], (204, 70, 22, 64)]
    group, alone = (
        touchline.create_group("player-aware", backbone=RESNET),
        [started(frames[0], b) for b in starts],
    )
    for box in starts:
        group.add(frames[0], box)
    for frame in frames[1:]:
        np.testing.assert_allclose(list(group.update(frame).values()), [each.update(frame) for each in alone])


def test_a_player_who_leaves_is_given_up():
    frames, truth = film(35, lambda frame, t: draw(frame, 280 + 5 * t))
    tracker = started(frames[0], truth[0])
    for frame in frames[1:]:
        tracker.update(frame)
    assert tracker.ended


def test_confidence_falls_on_a_black_frame():
    (frame,), (box,) = film(1, growing)
    tracker = started(frame, box)
    tracker.update(frame)
    assert tracker.confidence > 0.9
    tracker.update(np.zeros_like(frame))
    assert tracker.confidence < 0.1


@given(
    st.sampled_from([(3, 3), (500, 10), (0.2, 0.3), (1, 190), (22.5, 64.25), (1200, 700)]),
    st.sampled_from([(-0.1, -0.1), (130.5, 70.25), (319, 199)]),
    st.sampled_from(["colour", "grey", "black"]),
)
def test_awkward_input_gives_finite_boxes(size, corner, kind):
    frames, _ = film(3, growing)
    frames = [{"colour": frame, "grey": frame[..., 1], "black": frame * 0}[kind] for frame in frames]
    tracker = started(frames[0], (*corner, *size))
    for frame in frames[1:]:
        assert np.isfinite(tracker.update(frame)).all()
        assert 0 <= tracker.confidence <= 1


@pytest.mark.parametrize(
    "settings", [{"window": 100}, {"window": 8000}, {"stride": 3}, {"colour_weight": 2}, {"max_side": 10}]
)
def test_settings_out_of_range_are_refused_by_name(settings):
    with pytest.raises(InputError, match=next(iter(settings))):
        touchline.create("player-aware", **settings)


def test_colour_alone_needs_no_torch():
    script = (
        "import sys, numpy, touchline; frame = numpy.zeros((50, 50, 3), 'uint8');"
        "tracker = touchline.create('player-aware', colour_weight=1); tracker.init(frame, (9, 9, 9, 9));"
        "tracker.update(frame); sys.exit('torch' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
