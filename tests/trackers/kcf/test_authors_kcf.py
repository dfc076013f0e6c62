"""`kcf` is its authors' tracker, and each variant is `kcf` plus its own part."""

import cv2
import numpy as np
import oracle
import pytest
from conftest import texture
from hypothesis import given
from hypothesis import strategies as st

import touchline
from touchline.datasets import otb
from touchline.trackers.kcf.layout import MAX_CELLS, MAX_SIDE_CELLS, KcfSettings, authors_layout
from touchline.trackers.kcf.window import Window
from touchline.trackers.parts.patches import Sampler

SWITCHED_OFF = [
    ("sa", {"scales": [1]}),
    ("sa-kcf", {"scales": [1], "colour": False}),
    ("sa-kcf", {"scale_weight": 0, "colour": False}),
    ("blur-kcf", {"measures": "none", "medium_shrink": 1, "large_shrink": 1}),
]
# Odd and prime numbers of cells; fractions; over the frame's edge; halved.
BOXES = [(80, 76, 40, 48), (81, 70, 37, 60), (80.6, 76.3, 27.5, 31.25), (-9, 200, 45, 50), (50, 41, 101, 107)]


def track(name, frames, box, **settings):
    """Each later frame's box and confidence."""
    tracker, frames = touchline.create(name, **settings), iter(frames)
    tracker.init(next(frames), box)
    return np.array([(*tracker.update(frame), tracker.confidence) for frame in frames])


def grey(frame):
    return cv2.cvtColor(frame, cv2.COLOR_BGR2GRAY)


@pytest.fixture(scope="module")
def shaky():
    """Frames of odd sides, from a camera that jumps about."""
    scene = texture(2, 400, 320, 10)
    return [scene[y : y + 241, x : x + 321].copy() for x, y in [(40, 40), (47, 35), (33, 30), (36, 45)]]


@pytest.mark.parametrize("box", BOXES)
def test_kcf_gives_the_boxes_and_peaks_of_a_plain_port(shaky, box):
    boxes, peaks = oracle.kcf_track([grey(frame) for frame in shaky], box)
    ours = track("kcf", shaky, box)
    np.testing.assert_allclose(ours[:, :4], boxes, atol=1e-9)
    np.testing.assert_allclose(ours[:, 4], peaks, atol=2e-4)
    assert len(np.unique(boxes, axis=0)) == 3


@pytest.mark.parametrize("box", BOXES)
@pytest.mark.parametrize(("name", "settings"), SWITCHED_OFF)
def test_a_variant_without_its_part_is_kcf(shaky, name, settings, box):
    frames = [*shaky, texture(5, 321, 241), *shaky]
    np.testing.assert_array_equal(track(name, frames, box, **settings), track("kcf", frames, box))


@given(
    st.integers(-40, 80), st.integers(-40, 80), st.booleans(), st.booleans(), st.sampled_from([1, 0.95, 1.5])
)
def test_a_window_is_cut_as_if_the_whole_image_were_prepared(left, top, colour, is_halved, step):
    frame = texture(0, 61, 48, 2)
    image = frame if colour else grey(frame)
    image = np.ascontiguousarray(oracle.halved(image), np.uint8) if is_halved else image
    centre = left + 21 / 2, top + 14 / 2
    patch = Window(21, 14, colour, is_halved)(frame, centre, (step, step))
    expected = Sampler(21, 14, colour)(image, centre, (step, step))
    np.testing.assert_allclose(patch, expected.astype(int), atol=step != 1)


@given(
    st.sampled_from(["kcf", "sa-kcf", "blur-kcf"]),
    st.sampled_from([(1, 1), (2, 7), (45, 61)]),
    st.tuples(st.floats(0.01, 1.5), st.floats(0.01, 1.5)),
    st.fixed_dictionaries(
        {"cell": st.integers(1, 16), "window": st.floats(1, 10), "halve_from": st.sampled_from([0, 100])}
    ),
)
def test_any_window_on_any_frame_gives_finite_boxes(name, shape, share, settings):
    frames = np.random.default_rng(0).integers(0, 256, (3, *shape, 3), np.uint8)
    box = 0, 0, *np.multiply(share, shape[::-1])
    assert np.isfinite(track(name, frames, box, **settings)).all()


def test_no_limit_on_the_window_touches_an_otb_target():
    for entry in otb.table().values():
        layout = authors_layout((0, 0, *entry.size), KcfSettings())
        assert layout.step == (1, 1)
        assert layout.size == tuple(int(side // layout.reduction * 2.5) for side in entry.size)


def test_a_huge_or_very_long_window_is_sampled_coarsely():
    huge, long = (authors_layout((0, 0, *size), KcfSettings()).size for size in [(4000, 3000), (9000, 1)])
    assert np.prod(huge) <= (4 * MAX_CELLS) ** 2
    assert max(long) <= 4 * MAX_SIDE_CELLS


def test_kcf_gives_the_published_boxes_on_real_footage(real_data):
    shares = {}
    for folder in sorted((real_data / "otb/sequences").iterdir()):
        clip = otb.load(folder)
        for target in clip.targets:
            published = np.loadtxt(real_data / f"otb/published/KCF/{target.name}.txt", delimiter=",")
            ours = track("kcf", clip.open().read(target.first), target.truth[0])
            shares[target.name] = (abs(ours[:, :4] + (1, 1, 0, 0) - published[1:]).max(axis=1) <= 1.5).mean()
    assert sum(share >= 0.95 for share in shares.values()) >= 13, shares
