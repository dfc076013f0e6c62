"""The parts of player-aware, each against a plain statement of what it computes."""

import cv2
import numpy as np
import pytest
import torch
from conftest import texture
from hypothesis import given
from hypothesis import strategies as st
from torch.nn import functional

from touchline.trackers.parts import colour
from touchline.trackers.player_aware.channel_selection import (
    MOMENTUM,
    best_channels,
    gaussian_label,
    summed_weights,
)
from touchline.trackers.player_aware.distractors import ColourModel, colour_window
from touchline.trackers.player_aware.grid import FrameGrid
from touchline.trackers.player_aware.settings import PlayerSettings
from touchline.trackers.player_aware.siamese import Siamese

GRASS, RED, BLUE = (40, 140, 60), (30, 30, 220), (220, 60, 30)
BOX = (100.0, 80.0, 20.0, 48.0)

boxes = st.tuples(st.integers(-20, 40), st.integers(-20, 40), st.integers(1, 40), st.integers(1, 40))


def pitch(*blocks):
    frame = np.full((200, 240, 3), GRASS, np.uint8)
    for (x, y, w, h), kit in blocks:
        frame[int(y) : int(y + h), int(x) : int(x + w)] = kit
    return frame


def likelihood_of(model, kit):
    return model.table[colour.colour_bins(np.array([[kit]], np.uint8))[0, 0]]


@given(boxes)
def test_histogram_counts_the_pixels_inside_the_patch(box):
    patch, (x, y, w, h) = texture(2, 36, 30), box
    pixels = patch[max(y, 0) : max(y + h, 0), max(x, 0) : max(x + w, 0)].reshape(-1, 3)
    expected, _ = np.histogramdd(pixels, 16, [(0, 256)] * 3)
    assert (colour.histogram(colour.colour_bins(patch), tuple(map(float, box))) == expected.ravel()).all()


@given(boxes)
def test_box_means_count_the_outside_as_zero(box):
    values, (x, y, w, h) = np.random.default_rng(0).random((30, 36), np.float32), box
    xs, ys = np.array([x + w / 2]), np.array([y + h / 2])
    expected = np.pad(values, 50)[y + 50 : y + 50 + h, x + 50 : x + 50 + w].mean()
    assert colour.box_means(cv2.integral(values), xs, ys, w, h) == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize(("weight", "marked_down"), [(0.5, True), (0.0, False)])
def test_a_colour_shared_with_a_distractor_counts_for_less(weight, marked_down):
    frame = pitch((BOX, RED), ((100, 104, 20, 24), BLUE), ((140, 80, 20, 48), BLUE))
    model = ColourModel(colour_window(frame, BOX), BOX, PlayerSettings(distractor_weight=weight))
    assert likelihood_of(model, GRASS) < 0.5 < 0.9 < likelihood_of(model, RED)
    assert (likelihood_of(model, BLUE) < 0.75) == marked_down


@pytest.mark.parametrize(("left", "frozen"), [(115, True), (140, False)])
def test_the_background_is_frozen_while_a_distractor_overlaps(left, frozen):
    model = ColourModel(colour_window(pitch((BOX, RED)), BOX), BOX, PlayerSettings())
    before = model.surround.copy()
    bins = colour_window(pitch((BOX, RED), ((94, 80, 4, 4), BLUE), ((left, 116, 20, 48), RED)), BOX)
    model.learn(bins, model.likelihood(bins, BOX), BOX)
    assert (model.surround == before).all() == frozen


@given(st.integers(1, 5), st.integers(1, 5))
def test_the_regression_takes_the_steps_of_a_trained_convolution(kernel_rows, kernel_cols):
    features = np.random.default_rng(0).random((7, 6, 5), np.float32)
    label = gaussian_label(features.shape, (1.0, 2.0, 3.0, 4.0), 0.2)
    padding = kernel_cols // 2, (kernel_cols - 1) // 2, kernel_rows // 2, (kernel_rows - 1) // 2
    padded = functional.pad(torch.from_numpy(features).permute(2, 0, 1)[None], padding)
    patches = functional.unfold(padded, (kernel_rows, kernel_cols))[0]
    step = 1 / (patches.T @ patches).sum(1).max()
    weight, velocity = torch.zeros(2, 1, 5, kernel_rows, kernel_cols)
    for _ in range(20):
        weight = weight.detach().requires_grad_()
        loss = (functional.conv2d(padded, weight) - torch.from_numpy(label)).square().sum() / 2
        velocity = MOMENTUM * velocity - step * torch.autograd.grad(loss, weight)[0]
        weight = weight + velocity
    found = summed_weights(features, label, (kernel_rows, kernel_cols), 20)
    assert found == pytest.approx(weight.detach().sum((0, 2, 3)).numpy(), abs=1e-4)


def test_only_positive_channels_are_kept_heaviest_first():
    weights = np.array([0.1, -1, 0.5, 0, 0.3])
    assert best_channels(weights, 2).tolist() == [2, 4]
    assert best_channels(weights, 5).tolist() == [2, 4, 0]


@pytest.mark.parametrize(("select", "found"), [(True, 9.5), (False, 2.5)])
def test_channel_selection_follows_the_target_and_not_the_ground_it_stood_on(select, found):
    def features(column):
        """In each layer, channel 0 fires on the target and channel 1 on the ground around its first place."""
        layer = np.zeros((12, 12, 2), np.float32)
        layer[4:7, column - 1 : column + 2, 0] = 1
        layer[..., 1], layer[4:7, 1:4, 1] = 2, 0
        return FrameGrid(np.tile(layer, 2), 0, 0, 1)

    model = Siamese(features(2), (1, 4, 3, 3), PlayerSettings(select_channels=select))
    xs = np.arange(12) + 0.5
    response = model.responses(model.select(features(9)), xs, np.array([5.5]), [(3, 3)])
    assert xs[response.argmax()] == found


def test_responses_equal_correlation_with_resized_features():
    features = FrameGrid(np.random.default_rng(1).random((12, 12, 8), np.float32), 0, 0, 0.125)
    model = Siamese(features, (32, 24, 24, 48), PlayerSettings(select_channels=False))
    selected = model.select(features)
    xs, ys = np.array([44.0, 52.0]), np.array([48.0])
    response = model.responses(selected, xs, ys, [(24, 48), (72, 48)])
    assert response[0, 0, 0] == pytest.approx(1, abs=1e-5)
    assert response[1, 0, 1] == pytest.approx(
        np.vdot(model.template, model.sample(selected, (16, 24, 72, 48))), abs=1e-5
    )
