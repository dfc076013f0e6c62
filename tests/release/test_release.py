"""Runs, scores and models that users stored with the release still open, and mean what they meant."""

import json
import platform
from pathlib import Path

import numpy as np
import pytest
import torch
import xarray as xr

from touchline.benchmark.runs import load_runs, why_skipped
from touchline.benchmark.scores import score_runs
from touchline.core.statistics import Estimate, resampled
from touchline.datasets.clip import Clip
from touchline.datasets.foul_labels import CLASSES
from touchline.datasets.truth import read_truth
from touchline.fouls.model.checkpoint import load_model
from touchline.fouls.model.classifier import Views

HERE = Path(__file__).parent
EXPECTED = json.loads((HERE / "expected.json").read_text())
MODEL = "model.safetensors"
both_protocols = pytest.mark.parametrize("protocol", ["ope", "reset"])


@both_protocols
def test_a_run_opens_whole(protocol):
    path, expected = HERE / f"{protocol}.npz", EXPECTED[f"{protocol}.npz"]
    (run,) = load_runs(path)
    assert why_skipped(path) == ""
    assert all(getattr(run, key) == expected[key] for key in ("name", "target", "row", "seconds"))
    assert "".join(map(str, run.states)) == expected["states"]
    assert np.nansum(run.boxes, axis=0) == pytest.approx(expected["box_sums"])
    assert np.nansum(run.confidence) == pytest.approx(expected["confidence_sum"])


@both_protocols
def test_scores_give_the_same_estimates_and_intervals(protocol):
    scores = xr.load_dataset(HERE / f"{protocol}.nc", engine="scipy")
    for measure, expected in EXPECTED[f"{protocol}.nc"].items():
        estimate = Estimate.of(resampled(scores, measure))
        assert [estimate.value, estimate.low, estimate.high] == pytest.approx(expected), measure


@both_protocols
def test_a_stored_run_scores_as_it_did(protocol):
    clip = Clip("Hidden", read_truth(HERE), open=None)
    today = score_runs([clip], load_runs(HERE / f"{protocol}.npz"), with_resets=protocol == "reset")
    stored = xr.load_dataset(HERE / f"{protocol}.nc", engine="scipy").sel(target=["Hidden"], tag=["all"])
    xr.testing.assert_allclose(today[list(stored)], stored[list(stored)])


def test_a_model_keeps_its_card_and_the_order_of_its_classes():
    card, expected = load_model(HERE / MODEL, from_frames=False)[1], EXPECTED[MODEL]
    assert (card.epoch, card.cautions) == (expected["epoch"], expected["cautions"])
    assert {task: list(names) for task, names in CLASSES.items()} == expected["classes"]


@pytest.mark.parametrize("given", ["features", "frames"])
def test_a_model_gives_the_same_answers(given):
    if given == "frames" and platform.machine() != "x86_64":
        pytest.skip("the encoder's seeded weights depend on the instruction set")
    model, card = load_model(HERE / MODEL, from_frames=given == "frames")
    random = np.random.RandomState(0)  # unlike default_rng, its stream is fixed across versions of NumPy
    if given == "frames":
        inputs = random.randint(0, 256, (3, 2, 32, 32, 3)).astype(np.uint8)
    else:
        inputs = random.standard_normal((3, card.feature_size)).astype(np.float32)
    two_actions = Views(
        torch.from_numpy(inputs),
        live=torch.tensor([True, False, True]),
        slots=torch.tensor([[0, 1], [2, -1]]),
    )
    with torch.no_grad():
        logits = model(two_actions).logits
    for task, expected in EXPECTED[MODEL][given].items():
        np.testing.assert_allclose(logits[task].softmax(1), expected, atol=1e-5)
