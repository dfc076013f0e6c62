import cv2
import numpy as np
import pytest

from touchline.footage.frames import open_frames
from touchline.footage.shots import CutDetector

WIDTH, HEIGHT = 320, 180


def panorama(seed):
    """Stands above striped grass with players, eight pictures wide. Seeds differ only in their layout."""
    rng = np.random.default_rng(seed)
    image = np.full((HEIGHT, 8 * WIDTH, 3), (50, 140, 70), np.uint8)
    image[:, (np.arange(8 * WIDTH) // rng.integers(30, 70)) % 2 == 0] += 10
    image[:45] = cv2.resize(rng.integers(0, 200, (5, WIDTH, 3), np.uint8), (8 * WIDTH, 45))
    for x, y in rng.integers((0, 50), (8 * WIDTH, HEIGHT - 16), (160, 2)):
        image[y : y + 16, x : x + 7] = rng.choice([20, 240])
    return image


def shot(seed, steps):
    image = panorama(seed)
    return [image[:, x : x + WIDTH] for x in np.cumsum(steps)]


def cuts(frames):
    detector = CutDetector()
    return [index for index, frame in enumerate(frames) if detector.update(frame)]


@pytest.mark.parametrize("seed", range(5))
def test_a_cut_between_two_green_views_is_found_at_its_frame(seed):
    frames = shot(seed, [1] * 10) + shot(seed + 10, [1] * 10)
    assert cuts(frames) == [10]
    assert cuts(cv2.cvtColor(frame, cv2.COLOR_BGR2GRAY) for frame in frames) == [10]


@pytest.mark.parametrize(
    "steps", [[0] * 30, [3] * 60, [0] * 8 + [50] * 20, [0, 0, 12] * 20, list(range(0, 100, 4))], ids=str
)
def test_pans_are_not_cuts(steps):
    assert cuts(shot(0, steps)) == []


@pytest.mark.parametrize("level", [-255, -40, 70, 255])
def test_a_flash_or_a_dropped_picture_is_not_a_cut(level):
    frames = shot(0, [2] * 12)
    frames[6] = np.clip(frames[6].astype(int) + level, 0, 255).astype(np.uint8)
    assert cuts(frames) == []


def test_a_cut_through_black_is_found_when_the_picture_returns():
    black = [np.zeros((HEIGHT, WIDTH, 3), np.uint8)] * 3
    assert cuts(shot(0, [1] * 8) + black + shot(1, [1] * 8)) == [11]


@pytest.mark.parametrize("length", [8, 20])
def test_a_dissolve_is_found_by_the_time_it_ends(length):
    weights = np.clip((np.arange(40) - 10) / length, 0, 1)
    close_up = cv2.resize(panorama(1)[:72, :128], (WIDTH, HEIGHT))
    frames = [
        cv2.addWeighted(frame, 1 - weight, close_up, weight, 0)
        for frame, weight in zip(shot(0, [1] * 40), weights, strict=True)
    ]
    assert 10 < cuts(frames)[0] <= 12 + length


def test_real_footage(real_data):
    assert cuts(open_frames(real_data / "clips/ends-on-a-cut.mp4").read()) == [243]
    assert cuts(open_frames(real_data / "clips/sun-and-shade.mp4").read()) == []
    for sequence in sorted((real_data / "otb/sequences").iterdir()):
        assert cuts(open_frames(sequence).read()) == [], sequence.name
