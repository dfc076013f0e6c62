import json
import os
import shutil
import signal
import subprocess
import sys

import pytest
import torch
from foul_samples import TINY, make_split, save

from touchline.cli.main import main
from touchline.core.errors import InputError
from touchline.datasets.foul_labels import Label
from touchline.datasets.mvfoul import find_split, read_split
from touchline.fouls.model import device
from touchline.fouls.model.checkpoint import load_model, read_tensors, write_tensors
from touchline.fouls.model.predictor import Predictor
from touchline.fouls.settings import Settings
from touchline.fouls.training import loop as training
from touchline.fouls.training.extraction import Extractor
from touchline.fouls.training.fitting import fit
from touchline.fouls.training.store import StoredAction
from touchline.fouls.training.trainer import class_weights

FROZEN = {**TINY, "epochs": 15, "batch": 4, "learning_rate": 0.02}
KILLED_IN_THIRD_EPOCH = """
import os, signal, sys
from touchline.cli.main import main
from touchline.fouls.training import loop as training

def run_epoch(trainer, epoch, run=training.Trainer.run_epoch):
    loss = run(trainer, epoch)
    if epoch == 2:
        os.kill(os.getpid(), signal.SIGKILL)
    return loss

training.SAVE_SECONDS, training.Trainer.run_epoch = 0, run_epoch
main(sys.argv[1:])
"""


def train_command(data, out, settings):
    options = [part for name, value in settings.items() for part in ("--set", f"{name}={value}")]
    return ["fouls", "train", str(data), "--out", str(out), *options]


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    root = tmp_path_factory.mktemp("fouls")
    make_split(root / "Train", 12)
    make_split(root / "Valid", 4, seed=1)
    return root


@pytest.fixture(scope="module")
def model(data):
    assert main(train_command(data, data / "model.safetensors", FROZEN)) == 0
    return data / "model.safetensors"


def test_a_frozen_encoder_learns_and_predicts_from_clips_as_from_its_cache(data, model, tmp_path):
    predictor, split = Predictor(model), read_split(data / "Valid")
    store = Extractor(predictor.settings).store(split, tmp_path / "store")
    cached = training.classify(load_model(model, from_frames=False)[0], store, predictor.settings)
    for action in split.actions:
        prediction = predictor(action.views)
        assert Label(prediction.ranking("type")[0], prediction.ranking("sanction")[0]) == action.label
        assert prediction.probabilities["type"] == pytest.approx(
            cached[action.id].probabilities["type"], abs=1e-3
        )
    assert sorted(path.name for path in data.iterdir()) == ["Train", "Valid", "model.safetensors"]


def test_the_saved_epoch_is_the_best_on_validation(data, tmp_path, monkeypatch):
    scores, weights = iter([10, 30, 20]), []

    def classify(model, *rest, real=training.classify):
        weights.append(model.shared[2].weight.detach().cpu().clone())
        return real(model, *rest)

    monkeypatch.setattr(training, "classify", classify)
    monkeypatch.setattr(training.Marks, "mean_balanced_accuracy", lambda _: next(scores))
    card, _ = fit(data / "Train", data / "Valid", Settings(**FROZEN | {"epochs": 3}), tmp_path / "m")
    assert card.epoch == 2
    assert torch.equal(read_tensors(tmp_path / "m")[0]["shared.2.weight"], weights[1])


@pytest.mark.skipif(torch.cuda.is_available(), reason="GPU kernels are not repeatable to the bit")
def test_a_killed_run_resumes_to_the_same_bytes(data, tmp_path, monkeypatch):
    settings = {**TINY, "fine_tune": True, "epochs": 5, "batch": 5, "drawn_views": 2, "pooling": "attention"}
    main(train_command(data, tmp_path / "whole", settings))
    command = train_command(data, tmp_path / "killed", settings)
    environment = {**os.environ, "OMP_NUM_THREADS": "2"}
    killed = subprocess.run(
        [sys.executable, "-c", KILLED_IN_THIRD_EPOCH, *command], env=environment, timeout=600
    )
    assert killed.returncode == -signal.SIGKILL
    assert not (tmp_path / "killed").exists()
    shutil.copy(tmp_path / "killed.resume", tmp_path / "other.resume")

    epochs, run = [], training.Trainer.run_epoch
    monkeypatch.setattr(
        training.Trainer, "run_epoch", lambda self, epoch: epochs.append(epoch) or run(self, epoch)
    )
    main(command)
    assert epochs == [2, 3, 4]
    assert (tmp_path / "killed").read_bytes() == (tmp_path / "whole").read_bytes()
    main(train_command(data, tmp_path / "other", {**settings, "seed": 1}))
    assert epochs[3:] == [0, 1, 2, 3, 4]


def test_fine_tuning_in_bfloat16_changes_the_encoder(data, tmp_path):
    settings = Settings(**TINY, fine_tune=True, epochs=1, precision="bfloat16")
    fit(data / "Train", data / "Valid", settings, tmp_path / "m")
    assert load_model(tmp_path / "m")[0].encoder.digest() != Extractor(Settings(**TINY)).encoder_digest


def test_features_do_not_depend_on_the_workers_and_copies_are_augmented(data, tmp_path):
    settings, split = Settings(**TINY, copies=2), read_split(data / "Valid")
    one, three = (
        Extractor(settings, n).store(split, tmp_path / str(n), training=True).values for n in (1, 3)
    )
    assert one.tobytes() == three.tobytes()
    assert one.shape[:2] == (7, 3)
    assert len({copy.tobytes() for copy in one[0]}) == 3


def test_the_control_deals_the_same_labels_to_other_actions(data, tmp_path):
    store = Extractor(Settings(**TINY)).store(read_split(data / "Train"), tmp_path / "store")
    true = [entry.label for entry in store.entries]
    dealt = [entry.label for entry in training.Trainer(store, Settings(**TINY, shuffle_labels=True)).entries]
    assert dealt != true
    assert sorted(dealt) == sorted(true)


def test_a_batch_that_does_not_fit_runs_in_parts_with_the_same_gradients(data, tmp_path):
    settings = Settings(**TINY, batch=12, dropout=0)
    store = Extractor(settings).store(read_split(data / "Train"), tmp_path / "store")

    def epoch(room):
        def allocate(_model, inputs):
            if len(inputs[0].slots) > room:
                raise torch.OutOfMemoryError

        trainer = training.Trainer(store, settings)
        trainer.model.register_forward_pre_hook(allocate)
        return trainer.run_epoch(0), [parameter.grad for parameter in trainer.model.parameters()]

    torch.testing.assert_close(epoch(room=2), epoch(room=12))
    with pytest.raises(InputError, match="one action does not fit"):
        epoch(room=0)


def test_class_weights_balance_and_stay_finite():
    entries = [StoredAction("", Label(0, sanction), [0]) for sanction in (1, 1, 1, 3)]
    assert class_weights(entries, "sanction").tolist() == pytest.approx([0, 2 / 3, 0, 2])


def test_bad_views_are_named_skips_and_gaps_do_not_shift_labels(tmp_path):
    folder = make_split(tmp_path / "train", 6)
    content = json.loads((folder / "annotations.json").read_text())
    content["Actions"] = {key: content["Actions"][key] for key in "52341"}
    content["Actions"]["3"]["Severity"] = "2.0"
    content["Actions"]["6"] = {"Action class": "Kick"}
    save(folder / "annotations.json", content)
    (folder / "action_2/clip_1.mp4").unlink()
    (folder / "action_4/clip_0.mp4").write_bytes((folder / "action_4/clip_0.mp4").read_bytes()[:262])
    store = Extractor(Settings(**TINY, fine_tune=True)).store(read_split(folder), tmp_path / "store")
    assert [(e.id, e.label, len(e.rows)) for e in store.entries] == [
        *(("1", (1, 0), 2), ("2", (0, 1), 2), ("4", (0, 0), 1), ("5", (1, 0), 3))
    ]
    named = "action 6: unknown Action class 'Kick'", "action_2/clip_1.mp4", "action_4/clip_0.mp4"
    assert all(name in cause for name, cause in zip(named, store.index["skipped"], strict=True))
    assert [entry.id for entry in store.select("live")] == ["1", "2", "5"]


def test_predict_prints_probabilities_weights_and_the_synthetic_caution(data, model, capsys):
    clips = [str(data / f"Valid/action_2/clip_{view}.mp4") for view in range(3)]
    main(["fouls", "predict", *clips, "--model", str(model), "--at", "0:02.5"])
    shown = capsys.readouterr().out
    assert all(text in shown for text in ("synthetic", "Type: Tackling", "Sanction: No card", *clips))
    main(["fouls", "predict", clips[0], "--model", str(model), "--json"])
    answer = json.loads(capsys.readouterr().out)
    assert answer["View weights"] == [1]
    assert "synthetic" in answer["Cautions"][0]


def test_an_actions_folder_stands_for_its_clips(data, model, capsys):
    folder, shown = data / "Valid/action_1", []
    for clips in ([folder], sorted(folder.iterdir())):
        times = ["--time", "2,5", "--time", "0:00:04"]
        assert main(["fouls", "predict", *map(str, clips), "--model", str(model), *times]) == 0
        shown.append(capsys.readouterr().out)
    assert shown[0] == shown[1]
    assert "clip_0.mp4 (live, foul at 2.5 s)" in shown[0]
    assert "clip_1.mp4 (replay, foul at 4 s)" in shown[0]


@pytest.mark.parametrize("lacking", [None, "capability", "triton", "compiler"])
def test_a_gpu_compiles_only_with_what_that_needs(monkeypatch, lacking):
    monkeypatch.delenv("CC", raising=False)
    monkeypatch.setattr(torch.cuda, "get_device_capability", lambda: (6 if lacking == "capability" else 9, 0))
    monkeypatch.setattr(device, "find_spec", lambda _: lacking != "triton")
    monkeypatch.setattr(shutil, "which", lambda _: lacking != "compiler")
    assert device.Device(torch.device("cuda"), bfloat16=True).compiles == (lacking is None)


def test_a_folder_without_labels_gets_predictions(data, model, tmp_path, capsys):
    shutil.copytree(data / "Valid", tmp_path / "Chall", ignore=shutil.ignore_patterns("*.json"))
    out = tmp_path / "answers.json"
    main(
        ["fouls", "predict", str(find_split(tmp_path, "challenge")), "--model", str(model), "--out", str(out)]
    )
    assert "synthetic" in capsys.readouterr().out
    score = ["fouls", "score", str(data / "Valid/annotations.json"), str(out), "--json"]
    assert main(score) == 2 and "predicts the Set" in capsys.readouterr().err
    out.write_text(json.dumps(json.loads(out.read_text()) | {"Set": "valid"}))
    main(score)
    assert json.loads(capsys.readouterr().out)["leaderboard_value"] == 100


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["CLIP"] * 5, "one to 4 views"),
        (["CLIP", "--time", "soon"], "'soon' is not a time"),
        (["CLIP", "--at", "1", "--at", "2"], "once or once per clip"),
        (["CLIP", "--at", "60"], "outside the clip"),
        (["CLIP", "absent.mp4"], "absent.mp4: no such file"),
    ],
)
def test_predict_refuses_in_one_line(data, model, capsys, arguments, message):
    clip = str(data / "Valid/action_0/clip_0.mp4")
    assert (
        main(["fouls", "predict", *(clip if a == "CLIP" else a for a in arguments), "--model", str(model)])
        == 2
    )
    shown = capsys.readouterr()
    assert (shown.out, shown.err.count("\n")) == ("", 1)
    assert message in shown.err


def test_foreign_checkpoints_are_refused(model, tmp_path):
    tensors, card = read_tensors(model)
    torch.save({"state_dict": tensors}, tmp_path / "pickled")
    (tmp_path / "cut").write_bytes(model.read_bytes()[:-100])
    write_tensors(tmp_path / "newer", tensors, {**card, "version": 2})
    write_tensors(tmp_path / "wider", tensors, {**card, "settings": {**card["settings"], "hidden": 17}})
    write_tensors(tmp_path / "moved", tensors, {**card, "encoder_digest": "0"})
    write_tensors(tmp_path / "bare", tensors, {})
    messages = {"pickled": "never loaded", "cut": "not a whole", "newer": "format 2", "wider": "do not fit"}
    for name, message in (messages | {"moved": "no longer has the weights", "bare": "not a valid"}).items():
        with pytest.raises(InputError, match=message):
            load_model(tmp_path / name)


def test_fine_tuning_fits_the_five_real_actions(real_data, tmp_path, capsys):
    sample, model, out = (
        real_data / "mvfoul/sample",
        tmp_path / "model.safetensors",
        tmp_path / "answers.json",
    )
    settings = {"encoder": "timm/resnet18.a1_in1k", "fine_tune": True, "frames": 2, "stride": 12}
    settings |= {"width": 56, "height": 32, "epochs": 15, "augment": False, "learning_rate": 3e-3}
    main([*train_command(sample, model, settings), "--valid", str(sample)])
    assert "action_4/clip_2.mp4" in capsys.readouterr().err
    main(["fouls", "predict", str(sample), "--model", str(model), "--out", str(out)])
    assert "only on the actions that it was trained on" in capsys.readouterr().out
    main(["fouls", "score", str(sample / "annotations.json"), str(out), "--json"])
    assert set(json.loads(capsys.readouterr().out).values()) == {100}


@pytest.mark.parametrize("name", ["notes.json", "train/annotations.json"])
def test_a_folder_that_only_has_the_caches_name_is_kept(data, tmp_path, capsys, name):
    mine = save(tmp_path / "model.cache" / name, "mine")
    assert main(train_command(data, tmp_path / "model", TINY | {"epochs": 1})) == 2
    assert "model.cache: holds" in capsys.readouterr().err
    assert mine.exists()


def test_a_new_model_stores_its_class_counts_and_corrects_for_them(tmp_path):
    split, model = make_split(tmp_path / "split", 6), tmp_path / "model.safetensors"
    fit(split, split, Settings.parse(TINY | {"epochs": 1}), model)
    predictor = Predictor(model)
    assert predictor.card.class_counts["sanction"] == [4, 2, 0, 0]
    prediction = predictor(read_split(split).actions[0].views)
    (none, foul, *_), (new_none, new_foul, *cards) = (
        prediction.probabilities["sanction"],
        prediction.chances("sanction"),
    )
    assert new_none / new_foul == pytest.approx(2 * none / foul) and cards == [0, 0]
