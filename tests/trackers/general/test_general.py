import subprocess
import sys
import tracemalloc

import cv2
import numpy as np
import pytest
from conftest import texture
from hypothesis import given
from hypothesis import strategies as st

import touchline
from touchline.core.boxes import centres, iou
from touchline.core.errors import InputError
from touchline.trackers.base import Ending
from touchline.trackers.general.flood import barrier
from touchline.trackers.general.locator import Locator, LocatorSettings
from touchline.trackers.parts.pose import Pose, upright
from touchline.trackers.parts.regularised import RegularisedFilter

SKIN, GROUND = texture(1, 96, 96, 16), texture(0, 320, 240, 20) // 4 + 96
BRIGHT = SKIN // 4 + np.array((20, 60, 190), np.uint8)


def drawn(pose, skin=SKIN, ground=GROUND):
    x, y, w, h, angle = pose
    cos, sin, (rows, cols) = np.cos(angle), np.sin(angle), skin.shape[:2]
    linear = np.array([[cos, -sin], [sin, cos]]) * (w / cols, h / rows)
    placement = np.column_stack([linear, (x - 0.5, y - 0.5) - linear @ ((cols - 1) / 2, (rows - 1) / 2)])
    return cv2.warpAffine(
        skin, placement, ground.shape[1::-1], ground.copy(), borderMode=cv2.BORDER_TRANSPARENT
    )


def track(frames, box, **settings):
    tracker = touchline.create("general", **settings)
    tracker.init(frames[0], box)
    return tracker, np.array([box, *map(tracker.update, frames[1:])])


def final_overlap(poses, frames=None, **settings):
    _, boxes = track(frames or [drawn(pose) for pose in poses], poses[0].box, **settings)
    return iou(boxes[-1], poses[-1].box)


def test_follows_to_a_fraction_of_a_cell():
    poses = [Pose(100 + 2.3 * i, 100 + 0.7 * i, 40, 48) for i in range(30)]
    _, boxes = track([drawn(pose) for pose in poses], poses[0].box)
    assert np.abs(centres(boxes) - np.array(poses)[:, :2]).max() < 1


def test_a_box_rests_with_its_target_in_noise_and_then_follows_it_creeping_away():
    poses = [Pose(100 + 0.1 * max(i - 150, 0), 100, 40, 48) for i in range(250)]
    noise = np.random.default_rng(0).integers(-4, 5, (len(poses), *GROUND.shape), np.int16)
    frames = np.clip([drawn(pose) for pose in poses] + noise, 0, 255).astype(np.uint8)
    _, boxes = track(frames, poses[0].box)
    assert (boxes[5:150] == boxes[5]).all()
    assert np.abs(centres(boxes) - np.array(poses)[:, :2]).max() < 1.5


@pytest.mark.parametrize(
    ("part", "pose_at"),
    [
        ("scale", lambda i: Pose(160, 120, 40 * 1.02**i, 48 * 1.02**i)),
        ("scale", lambda i: Pose(160, 120, 80 / 1.02**i, 96 / 1.02**i)),
        ("aspect", lambda i: Pose(160, 120, 40 * 1.015**i, 60 / 1.015**i)),
        ("rotation", lambda i: Pose(160, 120, 30, 70, 0.055 * i)),
    ],
)
def test_follows_a_change_of_shape_only_with_that_part(part, pose_at):
    poses = [pose_at(i) for i in range(30)]
    assert final_overlap(poses, outline=False, **{part: True}) > 0.85
    assert final_overlap(poses, outline=False, **{part: False}) < 0.65


@pytest.mark.parametrize("grey", [False, True])
def test_the_outline_follows_a_sudden_change_of_pose(grey):
    poses = [Pose(160, 120, 40, 48)] * 5 + [Pose(166, 120, 52, 36)] * 3
    frames = [drawn(pose, BRIGHT)[..., 2] if grey else drawn(pose, BRIGHT) for pose in poses]
    assert final_overlap(poses, frames, scale=False, aspect=False) > 0.8
    assert final_overlap(poses, frames, scale=False, aspect=False, outline=False) < 0.65


def test_the_outline_leaves_alone_a_box_on_part_of_an_object():
    part = Pose(160, 120, 30, 30)
    assert final_overlap([part], [drawn(Pose(160, 120, 56, 56), BRIGHT)] * 10) > 0.9


@pytest.mark.parametrize(("weight", "is_found"), [(1.2, True), (0, False)])
def test_salience_leads_to_a_target_whose_looks_have_changed(weight, is_found):
    before, after = Pose(100, 120, 30, 30), Pose(114, 126, 30, 30)
    locator = Locator(drawn(before, BRIGHT), before, LocatorSettings(salience_weight=weight))
    found = locator.search(drawn(after, texture(9, 96, 96, 16) // 8), before).pose
    assert (iou(found.box, after.box) > 0.7) == is_found


def test_a_barrier_is_what_must_be_crossed_to_reach_the_border():
    picture = np.full((20, 20), 100, np.uint8)
    picture[2:9, 2:9], picture[4:7, 4:7] = 160, 100  # a ring
    picture[12:15, 12:15] = 70  # a pit
    picture[12:, 3] = 200  # a ridge that reaches the border
    heights = barrier(picture)
    assert heights[[5, 2, 13, 13, 10], [5, 2, 13, 3, 10]].tolist() == [60, 60, 30, 0, 0]


def test_a_distant_lookalike_does_not_take_the_track_of_a_hidden_target():
    pose, lookalike = Pose(60, 120, 30, 36), cv2.addWeighted(BRIGHT, 0.8, texture(5, 96, 96, 16), 0.2, 0)
    ground = drawn(Pose(260, 120, 30, 36), lookalike[::-1].copy())
    frames = [drawn(pose, BRIGHT, ground)] * 10 + [ground] * 12
    assert final_overlap([pose], frames) > 0.8


@pytest.mark.parametrize(
    ("on", "off"),
    [({"colour_channels": False}, {"colour_weight": 0}), ({"colour_weight": 0}, {"colour_channels": False})],
)
def test_either_use_of_colour_tells_the_target_from_a_nearer_twin(on, off):
    red, blue = (SKIN[..., :1] // 2 + np.array(tint, np.uint8) for tint in ((30, 60, 120), (120, 60, 30)))
    ground, poses = np.full_like(GROUND, 128), [Pose(160, 120, 30, 30), Pose(160 + 19, 120, 30, 30)]
    frames = [
        drawn(poses[0], red, ground),
        drawn(poses[1], red, drawn(Pose(160 - 16, 120, 30, 30), blue, ground)),
    ]
    assert final_overlap(poses, frames, **on) > 0.8
    assert final_overlap(poses, frames, **on, **off) < 0.1


def test_the_spatial_penalty_lets_go_of_a_busy_background():
    poses = [Pose(100 + 12 * i, 120, 30, 30) for i in range(10)]
    frames = [cv2.cvtColor(drawn(pose, ground=texture(2, 320, 240)), cv2.COLOR_BGR2GRAY) for pose in poses]
    assert final_overlap(poses, frames) > 0.8
    assert final_overlap(poses, frames, spatial=False) < 0.1


def test_the_temporal_penalty_turns_from_channels_that_vary():
    rng = np.random.default_rng(0)
    steady = rng.normal(0, 0.1, (32, 32, 32)).astype(np.float32)
    fickle = np.arange(32, dtype=np.float32) // 16

    def reliance(temporal):
        model = RegularisedFilter(32, 32, (8, 8), temporal=temporal)
        for _ in range(60):
            model.respond(steady + fickle * rng.normal(0, 0.3, steady.shape).astype(np.float32))
            model.learn(0.1)
        return model.respond(steady * fickle)[16, 16] / model.respond(steady * (1 - fickle))[16, 16]

    assert reliance(True) < 0.3 < 0.6 < reliance(False)


def test_learning_an_offset_sample_equals_learning_it_centred():
    features = np.random.default_rng(0).normal(0, 0.1, (24, 32, 32)).astype(np.float32)
    responses = []
    for dx, dy in ((0, 0), (3, -2)):
        model = RegularisedFilter(24, 32, (8, 6))
        model.respond(np.roll(features, (dy, dx), (0, 1)))
        model.learn(1, dx, dy)
        responses.append(model.respond(features).copy())
    assert np.unravel_index(responses[0].argmax(), (24, 32)) == (12, 16)
    np.testing.assert_allclose(*responses, atol=1e-4)


def test_the_gate_keeps_an_occluder_out_of_the_model():
    pose = Pose(160, 120, 40, 48)
    frames = [drawn(pose)] * 10 + [
        drawn(Pose(160, 120, 40, 48), cv2.addWeighted(SKIN, 0.2, texture(5, 96, 96, 16), 0.8, 0))
    ] * 25
    gated, ungated = (track(frames, pose.box, gate=gate)[0] for gate in (True, False))
    learnt = [each.locator.search(frames[-1], pose).value for each in (gated, ungated)]
    assert learnt[0] < learnt[1] / 1.5
    assert gated.confidence < 0.4 and not gated.ended


def test_finds_a_target_that_reappears_far_away_and_does_not_end_meanwhile():
    before, after = Pose(100, 120, 30, 36), Pose(200, 150, 30, 36)
    frames = [drawn(before)] * 10 + [GROUND] * 15 + [drawn(after)] * 40
    assert final_overlap([before, after], frames) > 0.8
    assert final_overlap([before, after], frames, redetect=False) < 0.1


def test_finds_a_target_by_its_colours_across_the_picture_after_a_long_occlusion():
    before, after = Pose(40, 40, 16, 20), Pose(280, 200, 16, 20)
    frames = [drawn(before, BRIGHT)] * 10 + [GROUND] * 80 + [drawn(after, BRIGHT)] * 6
    assert final_overlap([before, after], frames) > 0.8


def test_a_target_that_vanishes_near_the_edge_ends_as_lost():
    pose = Pose(70, 60, 80, 80)
    frames = [drawn(pose)] * 5 + [GROUND] * 21
    assert not track(frames[:-1], pose.box, patience=4)[0].ended
    assert track(frames, pose.box, patience=4)[0].ending is Ending.LOST


@pytest.mark.parametrize(("x", "is_taken"), [(290, True), (120, False)])
def test_a_target_that_left_is_taken_back_at_that_edge_only(x, is_taken):
    poses = [Pose(260 + 8 * i, 60, 30, 36) for i in range(40)] + [Pose(x, 190, 30, 36)] * 30
    tracker, boxes = track([drawn(pose, BRIGHT) for pose in poses], poses[0].box, patience=50)
    assert tracker.ending is (None if is_taken else Ending.LEFT)
    assert (iou(boxes[-1], poses[-1].box) > 0.8) == is_taken


@pytest.mark.parametrize(("dx", "dy"), [(2, 0), (-6, 0), (0, 15), (5, -5)])
def test_ends_soon_after_the_target_leaves_and_not_before(dx, dy):
    ground, start = (
        texture(2, 320, 240, 12) // 2 + 64,
        Pose(160 + 110 * np.sign(dx), 120 + 70 * np.sign(dy), 36, 44),
    )
    tracker, _ = track([drawn(start, ground=ground)], start.box, patience=10)
    pose, frames_out = start, 0
    while not tracker.ended and frames_out < 15:
        pose = pose._replace(x=pose.x + dx, y=pose.y + dy)
        tracker.update(drawn(pose, ground=ground))
        frames_out += min(pose.box_within(320, 240)[2:]) == 0
    assert tracker.ending is Ending.LEFT
    assert pose.inside(320, 240) != pose


def test_a_track_that_an_occluder_drags_out_of_the_picture_comes_back():
    pose = Pose(160, 120, 30, 36)
    lookalike = cv2.addWeighted(SKIN, 0.25, texture(5, 96, 96, 16), 0.75, 0)
    passing = [drawn(pose._replace(x=160 + 8 * i), lookalike) for i in range(40)]
    assert final_overlap([pose], [drawn(pose)] * 10 + passing + [drawn(pose)] * 6) > 0.8


def test_a_target_that_dips_out_of_view_is_kept():
    poses = [Pose(325 - 5 * abs(i), 120, 40, 48) for i in range(-15, 15)]
    assert final_overlap(poses) > 0.8


def test_ends_at_a_cut(moving_target):
    frames, boxes = moving_target(12)
    frames += [texture(7, 320, 240, 20)] * 6
    assert not track(frames, boxes[0], cuts=False)[0].ended
    tracker, found = track(frames, boxes[0])
    assert tracker.ending is Ending.CUT and tracker.confidence == 0
    assert np.array_equal(found[-1], found[-2])


def test_a_target_that_is_found_again_outlasts_a_suspected_cut():
    pose, other = Pose(160, 120, 40, 48), texture(7, 320, 240, 20)
    tracker, _ = track([drawn(pose)] * 10 + [other] + [drawn(pose, ground=other)] * 8, pose.box)
    assert not tracker.ended and tracker.confidence > 0.5


@pytest.mark.parametrize("after", [1, 10])
def test_black_frames_lower_the_confidence_and_do_no_harm(moving_target, after):
    frames, boxes = moving_target(after + 2)
    tracker, found = track([*frames[:after], *[np.zeros_like(frames[0])] * 20], boxes[0])
    assert tracker.confidence < 0.15 and not tracker.ended
    assert np.array_equal(found[-1], found[after - 1])
    assert iou(tracker.update(frames[-1]), boxes[-1]) > 0.85
    assert tracker.confidence > 0.7


def test_a_used_tracker_repeats_a_new_one(moving_target):
    frames, boxes = moving_target(10, growth=1.01)
    tracker, first = track(frames, boxes[0])
    tracker.init(frames[0], boxes[0])
    assert np.array_equal(first[1:], list(map(tracker.update, frames[1:])))


@pytest.mark.parametrize(("w", "h", "step"), [(8, 8, 5), (900, 700, 60), (500, 10, 2)])
def test_follows_tiny_huge_and_thin_targets_in_1080p(w, h, step):
    ground, poses = cv2.resize(GROUND, (1920, 1080)), [Pose(800 + step * i, 540 + i, w, h) for i in range(6)]
    skin = cv2.resize(SKIN, (w, h), interpolation=cv2.INTER_AREA)
    assert final_overlap(poses, [drawn(pose, skin, ground) for pose in poses]) > 0.6


@given(
    corner=st.tuples(st.floats(-0.9, 1), st.floats(-0.9, 1)),
    size=st.tuples(*[st.sampled_from([0.01, 1, 3, 17.5, 200, 900])] * 2),
    kinds=st.lists(st.sampled_from(["plain", "scene", "noise"]), min_size=6, max_size=6),
    grey=st.booleans(),
)
@pytest.mark.filterwarnings("error")
def test_any_box_on_any_frames_stays_finite(corner, size, kinds, grey):
    pictures = {"plain": np.full_like(GROUND, 255), "scene": GROUND, "noise": texture(3, 320, 240, 1)}
    frames = [pictures[kind][..., 0] if grey else pictures[kind] for kind in kinds]
    x, y = (c * (side if c < 0 else limit) for c, side, limit in zip(corner, size, (319, 239), strict=True))
    tracker, boxes = track(frames, (x, y, *size))
    assert np.isfinite(boxes).all() and (boxes[:, 2:] > 0).all()
    assert np.isfinite(tracker.motion.pose).all() and 0 <= tracker.confidence <= 1


@given(angle=st.floats(-7, 7), across=st.floats(-2, 2), down=st.floats(-2, 2))
def test_an_offset_undoes_a_shift(angle, across, down):
    pose = Pose(10, 20, 30, 50, angle)
    assert pose.offset_of(pose.shifted(across, down)) == pytest.approx((across, down), abs=1e-9)


@pytest.mark.parametrize("side", [96, 32])
def test_a_patch_shows_a_tilted_target_upright(side):
    pose = Pose(160, 120, 90, 130, 0.6)
    expected = cv2.resize(SKIN, (side, side), interpolation=cv2.INTER_AREA)
    difference = cv2.absdiff(upright(drawn(pose), pose, (side, side), (side, side)), expected)
    assert difference[2:-2, 2:-2].mean() < 2


@pytest.mark.parametrize(
    "setting", [{"window": 1}, {"learning_rate": 2}, {"colour_weight": -1}, {"patience": 0}]
)
def test_settings_out_of_range_are_refused_by_name(setting):
    with pytest.raises(InputError, match=next(iter(setting))):
        touchline.create("general", **setting)


def test_targets_share_their_scratch_buffers_and_keep_their_own_boxes(moving_target):
    frames, truth = moving_target(count=5)
    group, alone = touchline.create_group("general"), touchline.create("general")
    alone.init(frames[0], truth[0])
    expected = [alone.update(frame) for frame in frames[1:]]
    tracemalloc.start()
    for shift in range(4):
        group.add(frames[0], truth[0] + (30 * shift, 0, 0, 0))
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert held / 4 < 3.6e6
    assert [group.update(frame)[1] for frame in frames[1:]] == expected


def test_needs_no_torch():
    code = "import sys, touchline; touchline.create('general'); sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
