import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from touchline.analysis.doubts import Doubts

SIZE, FRAMES = (1920, 1080), 150


def walkers(count=4):
    """Boxes and confidences [frame, track] of people who walk side by side."""
    rows = np.tile([100.0, 100, 40, 100, 0.9], (FRAMES, count, 1))
    rows[..., 0] += 3 * np.arange(FRAMES)[:, None] + 200 * np.arange(count)
    return rows


def doubts_of(rows, anchored=()):
    doubts, found = Doubts(25, SIZE), []
    for frame, boxes in enumerate(rows.tolist()):
        seen = {each: (tuple(row[:4]), row[4]) for each, row in enumerate(boxes, start=1) if row[2] > 0}
        found += doubts.see(frame, seen, [each for when, each in anchored if when == frame])
    return [(each.frame, each.id, each.kind, each.other) for each in found + doubts.rest()]


@pytest.mark.parametrize("count", [1, 2, 4])
def test_a_jump_is_a_doubt_unless_the_user_made_it(count):
    rows = walkers(count)
    assert doubts_of(rows) == []
    rows[148:, 0, 1] += 166
    assert doubts_of(rows) == [(148, 1, "jump", None)]
    assert doubts_of(rows, anchored=[(148, 1)]) == []


def test_what_the_camera_does_to_everyone_is_no_doubt():
    rows = walkers()
    rows[50:, :, 0] += 300
    rows[..., :4] *= np.linspace(1, 0.3, FRAMES)[:, None, None]
    assert doubts_of(rows) == []


def test_a_track_that_returns_elsewhere_has_not_jumped():
    rows = walkers()
    rows[50:60, 0, 2], rows[60:, 0, 1] = 0, 600
    assert doubts_of(rows) == []


def test_tracks_that_stay_together_are_one_doubt_and_a_crossing_is_none():
    rows = walkers(2)
    rows[:, 1, 0] = rows[:, 0, 0] + 200 - 5 * np.arange(FRAMES)
    assert doubts_of(rows) == []
    rows[40:, 1] = rows[40:, 0]
    assert doubts_of(rows) == [(39, 1, "merge", 2)]


def test_slow_shrinking_is_a_doubt_but_leaving_the_picture_is_not():
    rows = walkers()
    rows[:, 2, 3] = np.linspace(100, 40, FRAMES)
    ((frame, *rest),) = doubts_of(rows)
    assert rest == [3, "shrink", None] and 59 < rows[frame, 2, 3] < 60
    rows[:, 2, 0] = SIZE[0] - rows[:, 2, 2]
    assert doubts_of(rows) == []


def test_low_confidence_must_last():
    rows = walkers()
    rows[20:23, 0, 4] = rows[40:, 1, 4] = 0.1
    assert doubts_of(rows) == [(40, 2, "confidence", None)]


@given(st.integers(0, 1000))
def test_doubts_come_in_order_and_a_track_gets_few(seed):
    random, rows = np.random.default_rng(seed), walkers(3)
    rows[..., :2] += (random.normal(0, 200, (FRAMES, 3, 2)) * (random.random((FRAMES, 3, 1)) < 0.1)).cumsum(0)
    rows[..., 4] = random.random((FRAMES // 15, 3)).repeat(15, axis=0)
    found = doubts_of(rows)
    assert [each[0] for each in found] == sorted(each[0] for each in found)
    assert 0 < len(found) <= 3 * FRAMES / 50


def test_memory_does_not_grow_with_the_ids_that_have_been():
    doubts, sizes = Doubts(25, SIZE), []
    for frame in range(600):
        doubts.see(frame, {frame // 15 * 3 + each: ((9, 9, 9, 9), 0.1) for each in range(3)})
        sizes.append(len(pickle.dumps(doubts)))
    assert max(sizes) < 1.1 * max(sizes[:30])
