import json
import shutil
from pathlib import Path

import pytest
import xarray as xr
from foul_samples import TINY, make_split, save

from touchline.core.errors import InputError
from touchline.datasets.foul_labels import Label
from touchline.fouls.scoring.predictions import Prediction, write_predictions
from touchline.fouls.scoring.scores import LEADERBOARD
from touchline.fouls.training import loop as training
from touchline.study.jobs import foul_training
from touchline.study.jobs.foul_scoring import CONSTANT, score_variants
from touchline.study.plan.study import open_study


def plan(**section):
    return open_study({"study": "full", "fouls": section}, check=False).fouls


def test_variants_share_a_store_when_they_read_the_same_views():
    changes = {
        "pooled": {"pooling": "mean"},
        "slower": {"stride": 2},
        "frozen-mean": {"fine_tune": False, "pooling": "mean"},
        "frozen-max": {"fine_tune": False},
        "other": {"encoder": "r2plus1d_18"},
    }
    fouls = plan(comparisons={"group": changes})
    assert (
        fouls.indexes("pooled") == fouls.indexes("other") == fouls.indexes("main") != fouls.indexes("slower")
    )
    assert fouls.indexes("frozen-mean") == fouls.indexes("frozen-max")
    assert fouls.indexes("main")[0].startswith(".cache/") and fouls.indexes("frozen-max")[0].startswith(
        "results/"
    )
    assert fouls.splits == {
        split: f"data/full/fouls/{split}" for split in ("train", "valid", "test", "challenge")
    }


def test_a_users_folder_comes_before_fetching_and_mistakes_stop_the_plan(tmp_path):
    for name in ("Train", "Valid"):
        (tmp_path / name).mkdir()
    own = {"path": str(tmp_path)}
    with pytest.raises(InputError, match="no folder for the test split"):
        plan(mvfoul=own).check_actions()
    (tmp_path / "Test").mkdir()
    fouls = plan(mvfoul=own)
    assert fouls.study.inputs(*fouls.splits.values()) == [
        str(tmp_path / name) for name in ("Train", "Valid", "Test")
    ]
    with pytest.raises(InputError, match=r"Train/annotations\.json: no such file"):
        fouls.check_actions()
    with pytest.raises(InputError, match="did you mean pooling"):
        plan(comparisons={"group": {"variant": {"poolling": "max"}}})
    with pytest.raises(InputError, match="main is used twice"):
        plan(comparisons={"group": {"main": {}}})


def test_a_stopped_job_keeps_its_finished_seeds(tmp_path, monkeypatch):
    folder, splits = str(make_split(tmp_path / "split", 4)), ("train", "valid", "test")
    indexes = [tmp_path / split / "index.json" for split in splits]
    monkeypatch.chdir(tmp_path)
    foul_training.store_views(store=tmp_path, folders=dict.fromkeys(splits, folder), settings=TINY, threads=1)
    runs = tmp_path / "runs"
    job = {"indexes": indexes, "seeds": [0, 1], "runs": runs}
    trained, run = [], training.Trainer.run_epoch

    def run_epoch(trainer, epoch):
        trained.append(trainer.settings.seed)
        if trained == [0, 1]:
            raise KeyboardInterrupt
        return run(trainer, epoch)

    monkeypatch.setattr(training.Trainer, "run_epoch", run_epoch)
    with pytest.raises(KeyboardInterrupt):
        foul_training.train_seeds(**job, settings=TINY | {"epochs": 1})
    finished = (runs / "seed-0.safetensors").read_bytes()
    shutil.rmtree(runs)  # as Snakemake does
    foul_training.train_seeds(**job, settings=TINY | {"epochs": 1})
    assert trained == [0, 1, 1]
    assert (
        (runs / "seed-0.safetensors").read_bytes() == finished != (runs / "seed-1.safetensors").read_bytes()
    )
    assert len(json.loads((runs / "seed-1.json").read_text())["Actions"]) == 4
    assert not list(tmp_path.rglob("*.resume"))


def test_variants_are_scored_as_the_mean_of_their_seeds(tmp_path):
    labels = {str(i): Label(i // 4, i % 4) for i in range(32)}
    truth = save(tmp_path / "truth", {"Actions": {key: label.record() for key, label in labels.items()}})
    answers = {
        "right": {key: Prediction.certain(label) for key, label in labels.items()},
        "fixed": dict.fromkeys(labels, Prediction.certain(Label(0, 0))),
        "sanction": dict.fromkeys(labels, Prediction({"sanction": [0.1, 0.6, 0.2, 0.1]})),
    }
    for name, predictions in answers.items():
        write_predictions(tmp_path / name, "test", predictions, [])
    runs = {"both": [tmp_path / "right", tmp_path / "fixed"], "one": [tmp_path / "sanction"] * 2}
    score_variants(scores=tmp_path / "scores.nc", truth=Path(truth), runs=runs)
    results = xr.load_dataset(tmp_path / "scores.nc")
    leaderboard = results.sel(measure=LEADERBOARD, draw=0)
    assert leaderboard.by_seed.sel(variant="both").values.tolist() == [100, 18.75]
    assert leaderboard.score.to_series().dropna().to_dict() == {"both": 59.375, CONSTANT: 18.75}
    assert results.sanction_confusion.sel(variant="one").values[:, 1].tolist() == [8] * 4
