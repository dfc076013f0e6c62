"""The pixel core's model against the CPU trackers' arithmetic, its driver, and the tracker made of the two."""

import ast
import subprocess
import sys
from dataclasses import asdict
from pathlib import Path
from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import touchline
from touchline.core.boxes import iou
from touchline.core.errors import InputError
from touchline.fpga.board import pixel_driver
from touchline.fpga.board.pixel_driver import BLANK, FULL_RATE, ONE, Axis, Driver, Pynq, Settings
from touchline.fpga.model import features
from touchline.fpga.model.core import Model
from touchline.fpga.model.design import Design
from touchline.fpga.model.pixel_core import PixelModel, PixelReference, measured, unpacked
from touchline.fpga.model.pixel_design import GAIN, LEAST_ENERGY, MAGNITUDE, PixelDesign
from touchline.fpga.verify.pixel_traffic import DETECT, pixel_packet
from touchline.fpga.verify.traffic import tracked
from touchline.trackers.kcf.blur_kcf import BlurKcf
from touchline.trackers.kcf.confidence import sharpness

DESIGN = PixelDesign()
seeds = st.integers(0, 2**32 - 1)


def boxes_of(tracker, frames, box):
    tracker.init(frames[0], box)
    return np.array([tracker.update(frame) for frame in frames[1:]])


@given(st.integers(0, 2 * 255**2), st.integers(LEAST_ENERGY, 2**37))
def test_roots_by_table_are_within_a_thousandth_and_a_code(square, energy):
    for number, form, exact in ((square, MAGNITUDE, 64 * square**0.5), (energy, GAIN, 2**24 / energy**0.5)):
        assert abs(features.root(np.array([number]), form)[0] - exact) <= 1 + exact / 1000


@given(seeds, st.floats(0.1, 1.9))
def test_resampling_is_bilinear(seed, step):
    window = np.random.default_rng(seed).integers(0, 256, (20, 30), np.uint8)
    codes = np.arange(24) * round(step * ONE) + seed % ONE
    rows = np.array([np.interp(codes / ONE, range(30), row) for row in window])
    exact = np.array([np.interp(codes / ONE, range(20), col) for col in rows.T]).T
    assert np.abs(features.resampled(window, codes, codes) - exact).max() < 0.65


@pytest.mark.parametrize(("contrast", "tolerance"), [(1, 0.01), (8, 0.02)])
def test_features_are_the_cpu_trackers_hog(moving_target, contrast, tolerance):
    """The votes of the faintest gradients are rounded the most."""
    window = moving_target(1)[0][0][33:167, 33:167, 1] // contrast
    request = unpacked(DESIGN, pixel_packet(DESIGN, DETECT, window))
    codes, exact = (device(DESIGN).features(request)[0] for device in (PixelModel, PixelReference))
    planes = [(k, k + 9) for k in range(9)] + [
        (18, 19),
        (20, 21),
        (22, 23),
        (24, 25),
        (26, 31),
        (27, 28),
        (29, 30),
    ]
    errors = codes.transpose(1, 2, 0) / 2**15 - exact.reshape(-1, 32)[:, planes]
    assert np.linalg.norm(errors) < tolerance * np.linalg.norm(exact) and np.abs(errors).max() < 0.015


@given(seeds, st.sampled_from([8, 32]), st.floats(0, 0.35), st.sampled_from([3, 300, 2**17]))
def test_the_measures_are_the_cpu_gates(seed, size, radius, noise):
    random, design = np.random.default_rng(seed), PixelDesign(size=size, peak_radius=radius)
    levels, (down, across) = random.integers(-noise, noise - 1, (size, size)), random.integers(-4, 4, 2)
    levels[down, across] = 2**17 - 1
    found = measured(design, levels.ravel())
    assert found[:3] == (across, down, 2**18 - 2)
    exact = sharpness((levels / 2**15).astype(np.float32), radius)
    assert np.array(found[3:]) / ONE == pytest.approx(exact, rel=2e-3)


def test_16_bits_give_float32s_readings(moving_target):
    frames, boxes = moving_target(6)
    devices = PixelModel(DESIGN), PixelReference(DESIGN)
    for frame in tracked(touchline.create("fpga-blur-kcf"), frames, boxes[0]):
        for packet in frame:
            fixed, exact = (device(packet).ravel() for device in devices)
            assert fixed[0] == exact[0] and fixed == pytest.approx(exact, rel=0.02)


@pytest.mark.parametrize(
    "settings", [{}, {"arithmetic": "float32"}, {"bits": 12, "cells": 16}, {"medium_from": 0}]
)
def test_the_tracker_follows_a_target(moving_target, settings):
    frames, boxes = moving_target(step=(-3, 1))
    assert (
        iou(boxes_of(touchline.create("fpga-blur-kcf", **settings), frames, boxes[0]), boxes[1:]).min() > 0.65
    )


def test_the_search_finds_a_target_that_jumped_out_of_its_window(moving_target):
    frames, boxes = moving_target(4, step=(0, 0))
    frames[-1], boxes[-1, 0] = np.roll(frames[-1], 52, axis=1), boxes[-1, 0] + 52
    found, missed = (
        iou(boxes_of(touchline.create("fpga-blur-kcf", search=search), frames, boxes[0])[-1], boxes[-1])
        for search in (True, False)
    )
    assert found > 0.8 and missed == 0


def test_a_blank_first_frame_is_not_learnt_and_the_last_target_is_not_used(moving_target):
    (frames, boxes), board = moving_target(6, step=(1, 0)), PixelModel(DESIGN)
    boxes_of(Driver(board), frames, (200, 30, 40, 40))
    late = boxes_of(Driver(board), [frames[0] * 0, *frames], boxes[0])
    np.testing.assert_array_equal(late, [boxes[0], *boxes_of(Driver(PixelModel(DESIGN)), frames, boxes[0])])


@pytest.mark.parametrize(
    ("replies", "rates", "moved"),
    [
        ([(1, 26, 31)], [None, 0.03], (1, 0)),
        ([(1, 24, 31)], [None, 0.01], (1, 0)),
        ([(1, 26, 29)], [None, 0.01], (1, 0)),
        ([(1, 24, 29)] + [(1, 99, 29)] * 4, [None] * 5, (0, 0)),
        ([(1, 24, 29), (2, 99, 99), (9, 99, 29), (3, 26, 31), (1, 99, 99)], [None] * 5, (1, -12.8)),
    ],
)
def test_the_gate_sets_the_rate_and_the_search_takes_the_highest_trusted_peak(replies, rates, moved):
    """Each reply is a peak one cell to the right, its PSR and its APCE. The history's means are 100."""
    script, sent = iter([(1, 100, 100), *replies]), []

    def device(packet):
        sent.append(round((packet[0] >> 16) / FULL_RATE, 3) if packet[0] & 1 else None)
        return np.array(
            [1, *(np.zeros(3, int) if packet[0] & 1 else np.multiply(next(script), ONE)), 32 << 8]
        )

    frames = [np.zeros((99, 99), np.uint8)] * 3
    before, after = boxes_of(Driver(device, Settings(learning_rate=0.03)), frames, (30, 30, 32, 32))
    assert sent == [1, None, 0.03, *rates] and (after - before)[:2] / 2.5 == pytest.approx(moved)


@given(st.floats(0.01, 1e5), st.floats(1, 16), st.sampled_from([8, 32]), st.floats(-1e3, 1e3))
def test_any_window_fits_the_core_and_holds_every_sample(extent, shrink, cells, centre):
    axis = Axis(extent, shrink, cells, 4)
    indices, origin, step = axis.place(centre + 1e6, 10**7)
    samples = (origin + step * np.arange(4 * cells + 6)) / ONE
    assert len(indices) % 4 == 0 and len(indices) <= 8 * cells and samples[-1] <= len(indices) - 0.99
    wanted = centre + 1e6 - 0.5 + (np.arange(4 * cells + 6) - (2 * cells + 2.5)) * extent / (4 * cells)
    assert np.abs(np.interp(samples, range(len(indices)), indices) - wanted).max() <= 0.5 + axis.pitch / 500


def test_packets_have_the_documented_layout(moving_target):
    frame, sent = moving_target(1)[0][0], []
    driver = Driver(lambda packet: sent.append(packet) or np.array([0, 0, 0, 0, 32 << 8]), Settings(window=2))
    driver.init(frame, (0, 100, 64, 32))
    (packet,) = sent
    assert packet[:6].tolist() == [0x8000_0001, 135 | 68 << 16, 0, ONE, ONE // 4, ONE // 2]
    grey = np.pad(cv2.cvtColor(frame, cv2.COLOR_BGR2GRAY), ((0, 0), (35, 0)), "edge")[82:151, :136]
    assert np.abs(packet[6:].view(np.uint8).reshape(69, 136) - grey.astype(int)).max() <= 1
    assert PixelModel(DESIGN)(packet[:6]).ravel().tolist() == [0, 0, 0, 0, 32 << 8 | BLANK | 1]


def test_the_drivers_defaults_and_size_classes_are_blur_kcfs():
    ours, theirs = Settings(), BlurKcf()
    assert asdict(ours).items() - asdict(theirs).items() == {("cells", 32)}
    assert all(ours.shrink(area) == theirs.shrink(area) for area in (2856, 2857, 11129, 11130))
    assert touchline.create("fpga-blur-kcf").design == DESIGN


def test_the_driver_is_one_file_for_python_3_10_and_numpy(moving_target, tmp_path):
    source = Path(pixel_driver.__file__).read_text()
    ast.parse(source, feature_version=(3, 10))
    (tmp_path / "driver.py").write_text(source)
    (frames, truth), board, replies = moving_target(4), PixelModel(DESIGN), []
    tracker = touchline.create("fpga-blur-kcf", device=lambda x: replies.append(board(x)) or replies[-1])
    boxes = boxes_of(tracker, frames, truth[0])
    np.savez(tmp_path / "run.npz", frames=frames, replies=replies, box=truth[0])
    program = """
import sys, numpy
before = set(sys.modules)
import driver
assert {name.partition(".")[0] for name in set(sys.modules) - before} - sys.stdlib_module_names == {"driver"}
run = numpy.load("run.npz")
replies = iter(run["replies"])
tracker = driver.Driver(lambda packet: next(replies))
tracker.init(run["frames"][0], run["box"])
print([list(tracker.update(frame)) for frame in run["frames"][1:]])
"""
    assert (
        ast.literal_eval(subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path, text=True))
        == boxes.tolist()
    )


def test_the_pynq_device_sends_only_the_packet_and_listens_first(moving_target, monkeypatch):
    """Against a mock of PYNQ's DMA, which has the name that the block design gives it."""
    board, listening = PixelModel(DESIGN), []

    def send(array, start=0, nbytes=0):
        listening.pop()[:] = board(array[: nbytes // 4]).ravel()

    dma = SimpleNamespace(
        sendchannel=SimpleNamespace(transfer=send, wait=lambda: None),
        recvchannel=SimpleNamespace(transfer=listening.append, wait=lambda: None),
    )
    pynq = SimpleNamespace(Overlay=lambda path: SimpleNamespace(dma=dma), allocate=np.zeros)
    monkeypatch.setitem(sys.modules, "pynq", pynq)
    frames, box = moving_target(3)[0], (50, 50, 97.3, 97.3)  # the largest packet
    ours, models = (Driver(each, Settings(medium_shrink=1)) for each in (Pynq("kcf.bit"), PixelModel(DESIGN)))
    np.testing.assert_array_equal(boxes_of(ours, frames, box), boxes_of(models, frames, box))
    assert len(ours.packet(frames[0], (0, 0))) == len(ours.device.outgoing) - 64


@pytest.mark.parametrize(
    ("device", "message"),
    [
        (PixelModel(PixelDesign(size=16)), "pixel core of 32 cells"),
        (Model(Design()), "pixel core of 32 cells"),
        (lambda packet: PixelModel(DESIGN)(packet[:-1]), "wrong length"),
    ],
)
def test_another_core_or_a_broken_transfer_is_noticed(moving_target, device, message):
    frames, boxes = moving_target(1)
    with pytest.raises(RuntimeError, match=message):
        Driver(device).init(frames[0], boxes[0])


def test_the_driver_refuses_bad_frames_and_boxes():
    driver, frame = Driver(PixelModel(DESIGN)), np.zeros((50, 50), np.uint8)
    with pytest.raises(ValueError, match="call init"):
        driver.update(frame)
    for bad in (None, frame / 2, frame[:0], np.zeros((50, 50, 4), np.uint8)):
        with pytest.raises(ValueError, match="uint8 array"):
            driver.init(bad, (5, 5, 9, 9))
    for box in ((5, 5, 0, 9), (np.nan, 5, 9, 9)):
        with pytest.raises(ValueError, match="no area"):
            driver.init(frame, box)


@pytest.mark.parametrize(
    "settings",
    [
        {"cells": 4},
        {"cells": 24},
        {"bits": 17},
        {"history": 0},
        {"peak_radius": 0.5},
        {"medium_from": 1e9},
        {"device": "cpu"},
    ],
)
def test_impossible_settings_are_refused(settings):
    with pytest.raises(InputError, match=next(iter(settings))):
        touchline.create("fpga-blur-kcf", **settings)


def test_two_targets_cannot_share_one_board(moving_target):
    frames, truth = moving_target(2)
    group = touchline.create_group("fpga-blur-kcf", device=PixelModel(DESIGN))
    for box in (truth[0], (200, 30, 40, 40)):
        group.add(frames[0], box)
    with pytest.raises(InputError, match="one target's model"):
        group.update(frames[1])
