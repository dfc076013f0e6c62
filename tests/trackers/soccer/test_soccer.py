"""Each part of the soccer tracker, on a drawn pitch where only that part can succeed."""

import gc
import tracemalloc
from types import SimpleNamespace
from unittest.mock import Mock

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import touchline
from touchline.core.boxes import centres, iou
from touchline.core.errors import InputError
from touchline.synthetic.plays import play
from touchline.trackers.base import Ending
from touchline.trackers.soccer.camera import Camera
from touchline.trackers.soccer.neighbours import NEAR, Crowd, within

SIZE = (400, 200)
RED, BLUE = ((40, 40, 210), (235, 235, 235)), ((200, 70, 30), (30, 30, 30))
GREEN = ((80, 130, 50), (80, 130, 50))


def ground(seed=0, base=(40, 130, 80)):
    patches = np.random.default_rng(seed).normal(0, 5, (50, 400, 1)) + base
    return cv2.resize(patches, (1600, 200), interpolation=cv2.INTER_CUBIC).clip(0, 255).astype(np.uint8)


GRASS = ground()


def draw(frame, x, y=100, kit=RED, height=48, stride=0.16):
    """Draw a player about (x, y), and return the box."""

    def part(left, top, right, bottom, colour):
        corners = np.round([x, y] + np.array([[left, top], [right, bottom]]) * height).astype(int)
        cv2.rectangle(frame, corners[0].tolist(), (corners[1] - 1).tolist(), colour, -1)

    part(-0.07, -0.5, 0.07, -0.34, (90, 120, 190))
    part(-0.17, -0.34, 0.17, 0, kit[0])
    part(-stride, 0, stride, 0.2, kit[1])
    part(-stride, 0.2, 0.11 - stride, 0.5, kit[0])
    part(stride - 0.11, 0.2, stride, 0.5, kit[0])
    half = max(stride, 0.17) * height
    return x - half, y - height / 2, 2 * half, height


def film(count, stage):
    """`stage(frame, t)` draws a frame and returns the target's box."""
    frames = [GRASS[:, : SIZE[0]].copy() for _ in range(count)]
    return frames, np.array([stage(frame, t) for t, frame in enumerate(frames)])


def follow(frames, box, **settings):
    tracker = touchline.create("soccer", **settings)
    tracker.init(frames[0], box)
    return np.array([box] + [tracker.update(frame) for frame in frames[1:]]), tracker


def jolted_camera(frame, t):
    pan = 45 * (t % 2) * (t > 3) // 2 + 20 * (t // 6)
    frame[:] = GRASS[:, pan : pan + SIZE[0]]
    draw(frame, 226 - pan)
    draw(frame, 174 - pan)
    return draw(frame, 200 - pan)


def behind_a_wall(frame, t):
    box = draw(frame, 60 + 4 * t)
    frame[50:150, 140:185] = 120
    return box


def opponent_takes_the_place(frame, t):
    draw(frame, 200 if t >= 8 else 340, kit=((20, 20, 110), RED[1]))
    return draw(frame, 200 + 20 * (t >= 8))


def growing(frame, t):
    return draw(frame, 200, height=48 * 1.005**t, stride=0.16 + min(t, 30) / 200)


def beside_a_post(frame, t):
    frame[78:122, 208:216] = frame[78:122, 184:192] = RED[0]
    return draw(frame, 200 - 3 * max(14 - t, 0))


def team_mate_passes_in_front(frame, t):
    box = draw(frame, 200)
    draw(frame, 160 + 1.5 * t, 104)
    return box


def reappears_elsewhere(frame, t):
    box = draw(frame, 200 if t < 15 else 160)
    frame[50:150, 180:260] = 120 if t > 8 else frame[50:150, 180:260]
    return box


@pytest.mark.parametrize(
    ("part", "stage", "count", "others"),
    [
        ("camera", jolted_camera, 14, {}),
        ("motion", behind_a_wall, 42, {"recovery": False}),
        ("kit", opponent_takes_the_place, 16, {}),
        ("silhouette", growing, 60, {}),
        ("background", beside_a_post, 26, {"neighbours": False}),
        ("neighbours", team_mate_passes_in_front, 55, {}),
        ("recovery", reappears_elsewhere, 30, {}),
    ],
)
def test_each_part_is_needed(part, stage, count, others):
    frames, truth = film(count, stage)
    on, off = (
        iou(follow(frames, truth[0], **others, **{part: x})[0], truth)[-4:].mean() for x in (True, False)
    )
    assert on > 0.6
    assert off < on - 0.2


@pytest.mark.parametrize("kit", [RED, GREEN])
def test_a_runner_is_followed_into_shade(kit):
    def stage(frame, t):
        box = draw(frame, 100 + 3 * t, kit=kit)
        frame[:, 190:] = frame[:, 190:] * 0.55
        return box

    frames, truth = film(85, stage)
    boxes, tracker = follow(frames, truth[0])
    assert iou(boxes, truth).min() > 0.3
    assert tracker.confidence > 0.6


def test_a_long_occlusion_lowers_confidence_and_does_not_end_the_track():
    frames, truth = film(50, lambda frame, t: draw(frame, 200))
    for frame in frames[5:45]:
        frame[60:140, 170:230] = 120
    _, hidden = follow(frames[:45], truth[0])
    assert hidden.confidence < 0.4
    assert not hidden.ended
    assert iou([hidden.update(frame) for frame in frames[45:]][-1], truth[-1]) > 0.6


@pytest.mark.parametrize("step", [(5, 0), (-5, 0), (0, 3)])
def test_the_track_ends_when_the_player_leaves(step):
    def stage(frame, t):
        draw(frame, 200, 40)
        return draw(frame, 200 + step[0] * (t + 20), 120 + step[1] * t)

    frames, truth = film(45, stage)
    assert not follow(frames[:16], truth[0])[1].ended
    _, tracker = follow(frames, truth[0])
    assert tracker.ending is Ending.LEFT
    assert tracker.confidence == 0


def test_a_cut_ends_the_track_unless_cuts_are_ignored():
    frames, truth = film(12, lambda frame, t: draw(frame, 200))
    frames[-1][:] = ground(1, (120, 90, 130))[:, : SIZE[0]]
    assert follow(frames, truth[0])[1].ending is Ending.CUT
    assert not follow(frames, truth[0], cuts=False)[1].ended


def test_a_black_frame_lowers_confidence_and_is_survived():
    frames, truth = film(10, lambda frame, t: draw(frame, 200 + t))
    frames[5][:] = 0
    assert follow(frames[:6], truth[0])[1].confidence < 0.2
    assert iou(follow(frames, truth[0])[0], truth)[-1] > 0.7


def test_grey_frames_are_followed():
    frames, truth = film(20, lambda frame, t: draw(frame, 100 + 2 * t))
    boxes, _ = follow([cv2.cvtColor(frame, cv2.COLOR_BGR2GRAY) for frame in frames], truth[0])
    assert iou(boxes, truth)[-1] > 0.6


@given(
    st.sampled_from([(1, 1), (7, 300), (90, 160)]),
    st.tuples(st.floats(-0.4, 0.99), st.floats(-0.4, 0.99), st.floats(0.01, 3), st.floats(0.01, 3)),
)
def test_any_box_in_any_frame_gives_finite_boxes(shape, shares):
    x, y, w, h = np.array(shares) * (shape[::-1] * 2)
    frames = np.random.default_rng(0).integers(0, 256, (4, *shape, 3), np.uint8)
    boxes, tracker = follow(frames, (x, y, w + max(-x, 0), h + max(-y, 0)))
    assert np.isfinite(boxes).all()
    assert (boxes[:, 2:] > 0).all()
    assert 0 <= tracker.confidence <= 1


def test_the_camera_finds_a_pan_and_a_zoom():
    motion = np.array([[1.02, 0, -9], [0, 1.02, 2]])
    before = cv2.resize(GRASS[:, :400], (1200, 600), interpolation=cv2.INTER_CUBIC)
    found = Camera(before).update(cv2.warpAffine(before, motion, (1200, 600), borderMode=cv2.BORDER_REFLECT))
    assert found[:2] @ (900, 400, 1) == pytest.approx(motion @ (900, 400, 1), abs=0.5)


def follow_team(frames, boxes, threads=1):
    group, before = touchline.create_group("soccer"), cv2.getNumThreads()
    for box in boxes:
        group.add(frames[0], box)
    cv2.setNumThreads(threads)
    try:
        return np.array([list(group.update(frame).values()) for frame in frames[1:]])
    finally:
        cv2.setNumThreads(before)


def test_a_rendered_team_is_followed_alike_on_any_number_of_threads():
    scene = play("Crowd", frames=20, size=(640, 360))
    frames, truth = list(scene), scene.boxes[:, :-1]
    boxes = follow_team(frames, truth[0])
    assert iou(boxes, truth[1:]).mean() > 0.6
    assert np.array_equal(boxes, follow_team(frames, truth[0], threads=3))


def test_two_team_mates_who_cross_keep_their_own_bodies():
    frames, far = film(50, lambda frame, t: draw(frame, 160 + 1.5 * t))
    near = np.array([draw(frame, 240 - 1.5 * t, 104) for t, frame in enumerate(frames)])
    boxes = follow_team(frames, [far[0], near[0]])
    assert centres(boxes[-1]) == pytest.approx(centres([far[-1], near[-1]]), abs=4)


def test_players_join_and_leave_a_team():
    frames, first = film(12, lambda frame, t: draw(frame, 100 + t))
    second = [draw(frame, 300 - t, kit=BLUE) for t, frame in enumerate(frames)]
    group = touchline.create_group("soccer")
    group.add(frames[0], first[0])
    group.update(frames[1])
    with pytest.raises(InputError, match="first one was 400x200"):
        group.add(frames[1][:150], second[1])
    joined = group.add(frames[1], second[1])
    group.remove(1)
    boxes = [group.update(frame) for frame in frames[2:]]
    assert list(boxes[-1]) == [joined]
    assert iou(boxes[-1][joined], second[-1]) > 0.7


def test_a_crowd_finds_those_nearby_without_asking_everyone():
    random = np.random.default_rng(0)
    bodies = [
        Mock(place=random.uniform(0, 1000, 2), motion=SimpleNamespace(stature=random.uniform(20, 60)))
        for _ in range(100)
    ]
    crowd = Crowd(bodies[:10])
    bodies[0].place = np.array([500.0, 500.0])
    for body in bodies:
        crowd.put(body)
    assert bodies[0] in crowd.around(bodies[0].place)
    for point in random.uniform(0, 1000, (50, 2)):
        assert crowd.has_near(point, NEAR) == any(within(point, body, NEAR) for body in bodies)
        assert len(crowd.around(point, 50)) < 10


def test_memory_stays_flat():
    frames, truth = film(60, team_mate_passes_in_front)
    _, tracker = follow(frames[:2], truth[0])
    tracemalloc.start()
    held = []
    for _ in range(3):
        for frame in frames + frames[::-1]:
            tracker.update(frame)
        gc.collect()
        held.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    assert not tracker.ended
    assert held[-1] < held[0] + 100_000
