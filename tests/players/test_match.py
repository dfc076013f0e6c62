"""Linking, on scripted detections without pictures."""

import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from touchline.benchmark.many.counts import score_tracks
from touchline.core.errors import InputError
from touchline.players.looks import BANDS
from touchline.players.match import follow_everyone
from touchline.players.observe import Observation

SIZE, HEIGHT = (1280, 720), 60
WHITE, RED, YELLOW = (230, 128, 128, 5), (110, 190, 170, 5), (210, 110, 210, 5)  # Lab, and a spread


def observed(people, seconds, fps=25, *, pan=lambda t: 0, cuts=(), noise=0.02, seed=0):
    """Each person is a function of time to None or x, y, kit, and perhaps a strength and a depth."""
    random = np.random.default_rng(seed)
    for frame in range(round(seconds * fps)):
        t = frame / fps
        seen = [(*each, 0.9, 2.0)[:4] + (each[4:] or (2.0,)) for person in people if (each := person(t))]
        seen = [(x - pan(t), *rest) for x, *rest in seen if 0 <= x - pan(t) < SIZE[0] - 24]
        boxes = np.array([(x, y, 24, HEIGHT) for x, y, *_ in seen]).reshape(-1, 4)
        colours = np.array([np.tile(each[2], BANDS) for each in seen]).reshape(-1, 4 * BANDS)
        camera = np.array([[1, 0, pan(t - 1 / fps) - pan(t)], [0, 1, 0], [0, 0, 1.0]])
        yield Observation(
            np.float32(boxes + random.normal(0, noise * HEIGHT, boxes.shape)),
            np.float32([each[3] for each in seen]),
            np.float32(colours + random.normal(0, 3, colours.shape)),
            np.float32([each[4] for each in seen]),
            camera,
            frame in cuts,
        )


def follow(people, seconds, fps=25, **options):
    return list(follow_everyone(observed(people, seconds, fps, **options), SIZE, fps))


def standing(x, y, *rest):
    return lambda t: (x, y, *rest)


def hidden(person, start, stop):
    return lambda t: None if start <= t < stop else person(t)


def id_at(frame, x, y):
    (identity,) = (key for key, each in frame.items() if np.hypot(each.box[0] - x, each.box[1] - y) < 15)
    return identity


def ids_of(frames):
    return {identity for frame in frames for identity in frame}


@pytest.mark.parametrize("fps", [5, 10, 25, 60])
def test_team_mates_who_cross_keep_their_ids_and_the_hidden_one_gets_rows(fps):
    behind = hidden(lambda t: (700 - 100 * t, 300, WHITE), 1.7, 2.3)
    frames = follow([lambda t: (300 + 100 * t, 304, WHITE), behind], 4, fps)
    assert id_at(frames[0], 300, 304) == id_at(frames[3 * fps], 600, 304)
    assert all(list(frame) == [1, 2] for frame in frames)
    other = id_at(frames[0], 700, 300)
    assert frames[2 * fps][other].box[0] == pytest.approx(500, abs=8)
    assert frames[2 * fps][other].confidence < frames[fps][other].confidence


def test_opponents_who_meet_and_turn_back_are_told_apart_by_their_kits():
    white = hidden(lambda t: (500 - 60 * abs(t - 3), 300, WHITE), 2.6, 3.4)
    red = hidden(lambda t: (500 + 60 * abs(t - 3), 300, RED), 2.6, 3.4)
    frames = follow([white, red], 6)
    assert id_at(frames[0], 320, 300) == id_at(frames[-1], 322, 300) and len(ids_of(frames)) == 2


def test_confidence_falls_when_team_mates_cannot_be_told_apart():
    pair = [
        hidden(lambda t, s=side: (500 + s * 40 * max(abs(t - 4) - 1, 0), 300, RED), 3, 5) for side in (-1, 1)
    ]
    last = follow([*pair, standing(900, 500, WHITE)], 8)[-1]
    clear = last.pop(id_at(last, 900, 500))
    assert clear.confidence > 0.9 and all(each.confidence < 0.85 for each in last.values())


def test_people_whom_a_pan_leaves_behind_get_their_ids_back():
    people = [
        standing(100, 200, RED),
        standing(150, 500, RED),
        standing(200, 350, WHITE),
        standing(1100, 300, RED),
    ]
    frames = follow(people, 10, pan=lambda t: 800 * np.sin(np.pi * t / 10) ** 4)
    assert len(frames[125]) == 1
    for x, y, _ in (person(0) for person in people):
        assert id_at(frames[0], x, y) == id_at(frames[-1], x, y)


def test_a_cut_ends_every_track_and_the_teams_keep_their_names():
    people = [standing(100 + 90 * n, 100 + 40 * n, (RED, WHITE)[n % 2]) for n in range(8)]
    frames = follow([*people, standing(1000, 600, YELLOW)], 4, cuts={50})
    assert not ids_of(frames[:50]) & ids_of(frames[50:]) and len(ids_of(frames)) == 18
    for frame in (frames[0], frames[-1]):
        assert [each.team for each in sorted(frame.values())] == [*"BABABABA", "other"]


def test_an_opening_close_up_of_the_referee_is_no_team():
    people = [hidden(standing(100 + 90 * n, 100 + 40 * n, (RED, WHITE)[n % 2]), 0, 2) for n in range(8)]
    frames = follow([*people, standing(1000, 600, YELLOW)], 6, cuts={50})
    assert [each.team for each in frames[0].values()] == ["other"]


def test_flickers_faint_shapes_and_spectators_get_no_rows():
    flicker, post = hidden(standing(300, 300, RED), 0.08, 9), standing(500, 100, WHITE, 0.2)
    frames = follow([flicker, post, standing(700, 50, RED, 0.9, -1.5), standing(900, 400, WHITE)], 3)
    assert ids_of(frames) == {id_at(frames[0], 900, 400)}


def test_footage_without_any_pitch_keeps_its_people_but_a_shot_of_the_stands_does_not():
    assert len(ids_of(follow([standing(300, 300, RED, 0.9, np.nan)], 2))) == 1
    frames = follow([lambda t: (300, 300, RED, 0.9, 2 if t < 2 else np.nan)], 4, cuts={50})
    assert all(frames[:50]) and not any(frames[50:])


@pytest.mark.parametrize(("noise", "most"), [(0, 0.01), (0.04, 1.3)])
def test_noisy_boxes_are_smoothed_and_exact_ones_are_left_alone(noise, most):
    xs = 400 + 60 * np.sin(np.arange(100) / 10)
    frames = follow([lambda t: (xs[round(25 * t)], 300, RED)], 4, noise=noise)
    errors = np.array([frame[1].box for frame in frames]) - [(x, 300, 24, HEIGHT) for x in xs]
    assert np.sqrt((errors**2).mean()) < most  # of the 2.4 px put in


def roaming(number):
    return lambda t: (
        150 + 200 * number + 60 * np.sin(t / 3 + number),
        100 + 90 * number,
        (RED, WHITE)[number % 2],
    )


def test_ids_and_teams_last_from_one_stretch_to_the_next():
    people = [*map(roaming, range(4)), hidden(roaming(4), 49.5, 50.5)]
    frames = follow(people, 130, 5)
    truth = [(n, k, *roaming(k)(n / 5)[:2], 24, HEIGHT) for n in range(650) for k in range(5)]
    rows = [(n, key, *each.box) for n, frame in enumerate(frames) for key, each in frame.items()]
    assert score_tracks(truth, rows)["idf1"] == 1
    assert len({(key, each.team) for frame in frames for key, each in frame.items()}) == 5


def test_memory_does_not_grow_with_the_footage():
    def peak(seconds):
        tracemalloc.start()
        count = sum(map(len, follow_everyone(observed([*map(roaming, range(5))], seconds, 2), SIZE, 2)))
        assert count == 10 * seconds
        return tracemalloc.get_traced_memory()[1], tracemalloc.stop()

    peak(10)
    assert peak(500)[0] < 1.3 * peak(150)[0]


@pytest.mark.parametrize("error", [KeyboardInterrupt(), InputError("damaged")])
def test_the_frames_before_a_failure_are_reported(error):
    def failing():
        yield from observed([standing(300, 300, RED)], 1)
        raise error

    frames = []
    with pytest.raises(type(error)):
        frames.extend(follow_everyone(failing(), SIZE, 25))
    assert len(frames) == 25 and all(frames)


@given(st.lists(st.integers(0, 6), max_size=30), st.integers(0, 99), st.sampled_from([0.5, 25, 240]))
def test_any_detections_give_a_step_a_frame_with_sound_rows(counts, seed, fps):
    random = np.random.default_rng(seed)
    observations = [
        Observation(
            np.float32(random.uniform((-10, -10, 11, 11), (60, 60, 90, 900), (count, 4))),
            np.float32(random.random(count) ** 0.3),
            np.float32(random.uniform(0, 255, (count, 4 * BANDS))),
            np.ones(count, np.float32),
            np.eye(3),
            random.random() < 0.1,
        )
        for count in counts
    ]
    frames = list(follow_everyone(observations, SIZE, fps))
    assert len(frames) == len(counts)
    for (x, y, w, h), confidence, *_ in (each for frame in frames for each in frame.values()):
        assert 0 <= x < x + w <= SIZE[0] + 1e-6 and 0 <= y < y + h <= SIZE[1] + 1e-6 and 0 <= confidence <= 1


def test_a_caption_that_stays_on_screen_through_a_pan_is_nobody():
    frames = follow([lambda t: (900 + 100 * t, 50, WHITE), standing(600, 300, RED)], 3, pan=lambda t: 100 * t)
    assert ids_of(frames) == {id_at(frames[0], 600, 300)}


def test_at_the_touchline_players_and_assistants_are_kept_and_substitutes_in_bibs_are_not():
    people = [standing(100 + 90 * n, 100 + 40 * n, (RED, WHITE)[n % 2]) for n in range(8)]
    edge = [
        standing(200 + 300 * n, 600, kit, 0.9, 0.3) for n, kit in enumerate([RED, YELLOW, (60, 150, 60, 5)])
    ]
    last = follow([*people, standing(1000, 300, YELLOW), *edge], 2)[-1]
    assert [each.team for each in sorted(last.values()) if each.box[1] > 550] == ["B", "other"]
