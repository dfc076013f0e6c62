"""The fixed-point model against floating point, and the tracker that runs on it."""

import gc
import subprocess
import sys
import weakref
from dataclasses import dataclass
from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import touchline
from touchline.core.boxes import iou
from touchline.core.errors import InputError
from touchline.fpga.board import ownership
from touchline.fpga.board.driver import Driver
from touchline.fpga.model.arithmetic import FftModel, GaussianModel, blend
from touchline.fpga.model.core import Model
from touchline.fpga.model.design import Design
from touchline.fpga.model.packets import TRAIN, header
from touchline.fpga.verify.traffic import Recorder
from touchline.study.speed import fpga_stages as stages
from touchline.study.speed.fpga_profile import stage_seconds
from touchline.trackers.parts.gaussian import GaussianFilter, gaussian_label
from touchline.trackers.parts.hog import Hog

seeds = st.integers(0, 2**32 - 1)
both_steps = pytest.mark.parametrize("step", [1, 2])


@pytest.fixture(scope="module")
def windows(moving_target):
    hog = Hog(32, 32, 4, np.outer(np.hanning(32), np.hanning(32)))
    return [hog(np.ascontiguousarray(frame[36:164, 36:164])).copy() for frame in moving_target(4)[0]]


def driver(**settings):
    design = Design(**settings)
    return Driver(design, Model(design))


def last_response(filter_, windows):
    for features, rate in zip(windows[:-1], (0.5, 0.3, 0.02), strict=True):
        filter_.train(features, rate)
    return filter_.respond(windows[-1]).copy()


def error(windows, **settings):
    exact = last_response(GaussianFilter(gaussian_label(32, 32, 1.28), 0.5, 1e-4), windows)
    return np.abs(last_response(driver(**settings), windows) - exact).max() / exact.max()


@given(seeds, st.sampled_from([4, 8, 32]))
def test_the_fft_is_numpys_within_rounding(seed, size):
    design = Design(size=size)
    plane = np.random.default_rng(seed).integers(-(2**16), 2**16, (2, size * size))
    exact = np.fft.fft2((plane[0] + 1j * plane[1]).reshape(size, size)).ravel()[design.bin_order()]
    for halve, scale, tolerance in ((True, size**-2, 5), (False, 1, 8 * size)):
        real, imag = FftModel(design, halve)(plane)
        assert np.abs(real + 1j * imag - exact * scale).max() < tolerance


@given(seeds, st.integers(4, 16))
def test_the_kernel_is_the_exponential_within_two_codes(seed, bits):
    design = Design(bits=bits)
    correlation = -np.random.default_rng(seed).integers(0, 2 ** (design.word - 1), 100)
    correlation[0], unit = 0, 2.0**design.correlation.fraction
    exact = np.expm1(design.gain * correlation / unit) / design.gain * unit
    assert np.abs(GaussianModel(design)(correlation, 0)[0] - exact).max() < 2


@given(st.integers(-(2**23), 2**23 - 1), st.integers(-(2**23), 2**23 - 1), st.integers(0, 2**15))
def test_a_blend_lies_between_its_ends(old, new, rate):
    values = np.array([old, old, old])
    blend(values, np.full(3, new), np.array([0, rate, 2**15]))
    assert values[0] == old and values[2] == new and min(old, new) <= values[1] <= max(old, new)


@both_steps
def test_16_bits_give_float32s_response(windows, step):
    assert error(windows, step=step) < 0.005


def test_shorter_words_give_larger_errors(windows):
    errors = [error(windows, bits=bits) for bits in (16, 12, 8)]
    assert errors[2] > 3 * errors[1] > 9 * errors[0]


@both_steps
def test_a_shifted_window_moves_the_peak(windows, step):
    core = driver(step=step)
    core.train(windows[0], 1)
    response = core.respond(np.roll(windows[0], (2, -5), (0, 1)))
    assert np.unravel_index(response.argmax(), response.shape) == (16 + 2, 16 - 5)


@both_steps
def test_the_host_decides_what_is_learnt(windows, step):
    """A confidence gate needs both: searches that train nothing, and a rate of its own in each frame."""
    core = driver(step=step)
    core.train(windows[0], 1)
    before = core.respond(windows[3])
    core.respond(windows[2])
    core.train(windows[3], 0)
    np.testing.assert_array_equal(core.respond(windows[3]), before)
    core.train(windows[3], 1)
    assert before.max() < 0.9 < core.respond(windows[3]).max()


def test_a_new_track_owes_nothing_to_the_last(windows):
    used = driver()
    used.train(windows[3], 1)
    again = Driver(used.design, used.device)
    assert not again.respond(windows[3]).any()
    np.testing.assert_array_equal(last_response(again, windows), last_response(driver(), windows))


def test_packets_have_the_documented_layout():
    design = Design(size=4, channels=4)
    features, recorder = np.zeros((4, 4, 4), np.float32), Recorder(design)
    features[1, 2] = 0.5, -0.25, 7, -7
    Driver(design, recorder).train(features, 1)
    (packet,) = recorder.take()
    assert len(packet) == 33 and packet[0] == 0x8000_0001 == header(TRAIN, 1)
    assert {i: packet[i] for i in packet.nonzero()[0][1:]} == {1 + 6: 0xE000_4000, 1 + 16 + 6: 0x8000_7FFF}


def test_a_core_of_another_size_is_noticed(windows):
    with pytest.raises(RuntimeError, match="wrong length"):
        Driver(Design(), Model(Design(size=16))).train(windows[0], 1)
    with pytest.raises(ValueError, match="do not fit"):
        driver(size=16).train(windows[0], 1)


@pytest.mark.parametrize("settings", [{}, {"step": 1}, {"arithmetic": "float32"}, {"bits": 12, "cells": 16}])
def test_the_tracker_follows_a_target(moving_target, settings):
    frames, boxes = moving_target()
    tracker = touchline.create("fpga-kcf", **settings)
    tracker.init(frames[0], boxes[0])
    assert iou(np.array([tracker.update(frame) for frame in frames[1:]]), boxes[1:]).min() > 0.65


@both_steps
@pytest.mark.parametrize("box", [(100, 100, 3, 3), (-90, 100, 500, 10), (80.5, 76.25, 40, 48)])
def test_black_frames_hold_the_box_and_lower_the_confidence(moving_target, step, box):
    (frame,), _ = moving_target(1)
    for first, later in ((frame, frame * 0), (frame * 0, frame)):
        tracker = touchline.create("fpga-kcf", step=step)
        tracker.init(first, box)
        assert tracker.update(later) == pytest.approx(box) and tracker.confidence < 0.1


@pytest.mark.parametrize(
    "settings",
    [{"bits": 17}, {"bits": 3}, {"step": 3}, {"cells": 24}, {"arithmetic": "half"}, {"kernel_sigma": 0.01}],
)
def test_impossible_settings_are_refused(settings):
    with pytest.raises(InputError, match=next(iter(settings))):
        touchline.create("fpga-kcf", **settings)


def test_the_tracker_needs_no_hardware_tools():
    code = (
        "import sys, touchline; touchline.create('fpga-kcf'); print({'amaranth', 'torch'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_the_default_core_is_the_trackers():
    assert touchline.create("fpga-kcf").design == Design()


def test_the_profile_times_every_stage(moving_target):
    frames, boxes = moving_target(4)
    seconds = stage_seconds(touchline.create("fpga-kcf", arithmetic="float32"), frames, boxes[0])
    assert set(seconds) == {*stages.CPU_STAGES, stages.PACKING}
    assert all(seconds[stage] > 0 for stage in seconds if stage != stages.PRODUCTS)


def test_a_core_pays_only_beside_a_slow_enough_host():
    seconds = dict.fromkeys(stages.CPU_STAGES, 2.0) | {stages.PACKING: 3.0}
    paper, whole = (stages.split(seconds, step, core_seconds=30) for step in (1, 2))
    assert paper == (13, 30, 12) and paper.break_even == np.inf
    assert whole == (9, 30, 12) and whole.speedup() < whole.speedup(whole.break_even) == 1 < whole.speedup(11)


def test_two_targets_cannot_share_one_board(moving_target):
    frames, truth = moving_target(2)
    group = touchline.create_group("fpga-kcf", device=Model(touchline.create("fpga-kcf").design))
    for box in (truth[0], (200, 30, 40, 40)):
        group.add(frames[0], box)
    with pytest.raises(InputError, match="one target's model"):
        group.update(frames[1])


@dataclass
class Board:
    """Any two are equal, and none can be hashed."""

    def __post_init__(self):
        self.model = Model(touchline.create("fpga-kcf").design)

    def send(self, packet):
        return self.model(packet)


def send_to(board, packet):
    return board.send(packet)


def started_on(device, frame, **settings):
    tracker = touchline.create("fpga-kcf", device=device, **settings)
    tracker.init(frame, (200, 30, 40, 40))
    return tracker


@pytest.mark.parametrize(
    "devices",
    [
        lambda board: (board.send, board.send),
        lambda board: (board.send, partial(board.send)),
        lambda board: (board.send, partial(Board.send, board)),
        lambda board: (partial(send_to, board), partial(send_to, board)),
        lambda board: (board.model, board.model.__call__),
    ],
)
def test_a_board_is_known_however_it_is_spelt(moving_target, devices):
    frames, _ = moving_target(2)
    first, second = (started_on(device, frames[0]) for device in devices(Board()))
    second.update(frames[1])
    del second  # its model stays on the chip
    with pytest.raises(InputError, match="one target's model"):
        first.update(frames[1])
    first.init(frames[0], first.box)
    first.update(frames[1])


def test_two_groups_cannot_share_one_board(moving_target):
    (frames, truth), board = moving_target(2), Board()
    groups = [touchline.create_group("fpga-kcf", device=board.send) for _ in range(2)]
    for group in groups:
        group.add(frames[0], truth[0])
    with pytest.raises(InputError, match="one target's model"):
        groups[0].update(frames[1])


def test_trackers_that_share_no_chip_do_not_disturb_each_other(moving_target):
    frames, _ = moving_target(2)
    rack = [Board(), Board()]

    def send_in_rack(packet, slot):
        return rack[slot].send(packet)

    devices = [Board().send, Board().send, partial(send_to, Board()), partial(send_to, Board())]
    devices += [partial(send_in_rack, slot=slot) for slot in (0, 1)]
    trackers = [started_on(device, frames[0]) for device in devices]
    trackers.append(started_on(devices[0], frames[0], arithmetic="float32"))
    for tracker in trackers:
        tracker.update(frames[1])


def test_a_claim_on_a_board_ends_with_its_tracker(moving_target):
    gc.collect()
    board, claims = Board(), len(ownership.OWNERS)
    started_on(board.send, moving_target(1)[0][0])
    board = weakref.ref(board)
    gc.collect()
    assert board() is None
    assert len(ownership.OWNERS) == claims, "or a new object at the same address would inherit the claim"
