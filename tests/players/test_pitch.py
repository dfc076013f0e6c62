import numpy as np
import pytest

from touchline.players.pitch import depth_on_pitch

BOXES = np.array([(300, 100, 20, 50), (300, 200, 20, 50), (0, 330, 20, 50.0)])


@pytest.mark.parametrize("grass", [(40, 130, 60), (60, 150, 140), (70, 90, 40)])
def test_depth_is_measured_from_the_boards_and_not_from_the_picture_s_border(grass):
    image = np.random.default_rng(0).integers(0, 256, (360, 640, 3), np.uint8)
    image[200:], image[20:50, 100:200] = grass, grass  # and a green banner
    assert depth_on_pitch(image, BOXES) == pytest.approx([-1, 1, 3.2], abs=0.15)


def test_a_picture_without_grass_has_no_depths_and_one_of_nothing_else_has_no_edge():
    assert np.isnan(depth_on_pitch(np.full((360, 640, 3), 128, np.uint8), BOXES)).all()
    assert (depth_on_pitch(np.full((360, 640, 3), (40, 130, 60), np.uint8), BOXES) > 5).all()
