import json
from types import SimpleNamespace

import pytest
import xarray as xr
from foul_samples import TINY, make_split, save

from touchline.core.errors import InputError
from touchline.datasets.foul_labels import Label
from touchline.fouls.scoring.predictions import Prediction, write_predictions
from touchline.fouls.scoring.scores import LEADERBOARD
from touchline.fouls.training import loop as training
from touchline.study.jobs import foul_training as experiment
from touchline.study.jobs.foul_scoring import CONSTANT, score_variants
from touchline.study.plan.fouls import Fouls

FETCHED = {"games": {"fetch": {}}, "mvfoul": {"fetch": {}}, "settings": {}, "seeds": [0]}


def plan(**section):
    return Fouls(SimpleNamespace(name="s", results="r", data="d", config={"fouls": FETCHED | section}))


def test_variants_share_a_store_when_they_read_the_same_views():
    changes = {
        "pooled": {"pooling": "mean"},
        "slower": {"stride": 2},
        "tuned": {"fine_tune": True},
        "tuned-other": {"fine_tune": True, "encoder": "r2plus1d_18"},
    }
    fouls = plan(comparisons={"group": changes})
    assert fouls.indexes("pooled") == fouls.indexes("main") != fouls.indexes("slower")
    assert fouls.indexes("tuned") == fouls.indexes("tuned-other")
    assert fouls.indexes("tuned")[0].startswith(".cache/")
    assert fouls.made(*fouls.splits.values()) == [f"d/fouls/{s}.made" for s in fouls.splits]
    assert list(fouls.splits) == ["train", "valid", "test", "challenge"]


def test_a_users_folder_comes_before_fetching_and_mistakes_stop_the_plan(tmp_path):
    for name in ("Train", "Valid"):
        (tmp_path / name).mkdir()
    own = {"path": str(tmp_path), "fetch": {}}
    with pytest.raises(InputError, match="no folder for the test split"):
        plan(mvfoul=own)
    (tmp_path / "Test").mkdir()
    fouls = plan(mvfoul=own)
    assert fouls.made(*fouls.splits.values()) == []
    with pytest.raises(InputError, match="did you mean pooling"):
        plan(comparisons={"group": {"variant": {"poolling": "max"}}})
    with pytest.raises(InputError, match="main is used twice"):
        plan(comparisons={"group": {"main": {}}})


def test_a_stopped_job_keeps_its_finished_seeds(tmp_path, monkeypatch):
    folder, splits = str(make_split(tmp_path / "split", 4)), ("train", "valid", "test")
    indexes = [tmp_path / split / "index.json" for split in splits]
    experiment.store_views(indexes=indexes, folders=dict.fromkeys(splits, folder), settings=TINY)
    files = {name: [tmp_path / f"{name}-{seed}" for seed in (0, 1)] for name in ("models", "predictions")}
    job = {"indexes": indexes, "skipped": tmp_path / "skipped", "seeds": [0, 1], **files}
    trained, run = [], training.Trainer.run_epoch

    def run_epoch(trainer, epoch):
        trained.append(trainer.settings.seed)
        if trained == [0, 1]:
            raise KeyboardInterrupt
        return run(trainer, epoch)

    monkeypatch.setattr(training.Trainer, "run_epoch", run_epoch)
    with pytest.raises(KeyboardInterrupt):
        experiment.train_seeds(**job, settings=TINY | {"epochs": 1})
    finished = files["models"][0].read_bytes()
    files["models"][0].unlink()  # as Snakemake does
    experiment.train_seeds(**job, settings=TINY | {"epochs": 1})
    assert trained == [0, 1, 1]
    assert files["models"][0].read_bytes() == finished != files["models"][1].read_bytes()
    assert len(json.loads(files["predictions"][1].read_text())["Actions"]) == 4
    assert not list(tmp_path.glob("*.resume"))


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
    score_variants(scores=tmp_path / "scores.nc", truth=truth, runs=runs)
    results = xr.load_dataset(tmp_path / "scores.nc")
    leaderboard = results.sel(measure=LEADERBOARD, draw=0)
    assert leaderboard.by_seed.sel(variant="both").values.tolist() == [100, 18.75]
    assert leaderboard.score.to_series().dropna().to_dict() == {"both": 59.375, CONSTANT: 18.75}
    assert results.sanction_confusion.sel(variant="one").values[:, 1].tolist() == [8] * 4
