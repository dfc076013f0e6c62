"""The cases of the foul classifier on rendered actions, decoding included."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from touchline.core.parallel import available_cores
from touchline.datasets.mvfoul import read_split
from touchline.fouls.model.device import Device
from touchline.fouls.model.predictor import Predictor
from touchline.fouls.settings import Settings
from touchline.fouls.training.extraction import Extractor
from touchline.fouls.training.fitting import fit
from touchline.fouls.training.trainer import Trainer
from touchline.study.speed.foul_reference import VIEWS, train_as_reference
from touchline.study.speed.trials import API, COMMAND, WORKFLOW, Trial, afresh, command, job
from touchline.synthetic.fouls import render_mvfoul

EXTRACTION, TRAINING, PREDICTION = "feature extraction", "training, frozen encoder", "prediction"


def classifier(folder: Path, actions: int, settings: dict[str, Any], jobs: bool) -> list[Trial]:
    """Each step reads what the one before it wrote. Only the workflow's training starts from stored features."""
    data, chosen = folder / "mvfoul", Settings.parse(settings)
    render_mvfoul(folder=data, actions={"train": actions, "valid": 1}, seed=0)
    train, store, trained = data / "train", folder / "train", folder / "trained"
    split, model, index = read_split(train), trained / "seed-0.safetensors", store / "index.json"
    answers = folder / "answers.json"
    options = [f"--set={key}={value}" for key, value in settings.items()]
    stored = {"folders": {"train": str(train)}, "store": folder}
    storing = job("foul_training:store_views", folder, settings=settings, threads=1, **stored)
    training = job(
        "foul_training:train_seeds", folder, indexes=[index] * 3, seeds=[0], settings=settings, runs=trained
    )
    submitted = {"predictions": answers, "submission": folder / "answers.zip"}
    submitting = job("foul_training:submit", folder, models=[model], split=train, threads=1, **submitted)
    trials = [
        Trial(
            EXTRACTION, API, afresh(store, lambda: Extractor(chosen, 1).store(split, store, training=True))
        ),
        Trial(TRAINING, API, afresh(trained, lambda: fit(train, data / "valid", chosen, model))),
        Trial(PREDICTION, API, lambda: Predictor(model, 1).predict_split(split)),
        Trial(TRAINING, COMMAND, afresh(trained, command("fouls", "train", data, "--out", model, *options))),
        Trial(PREDICTION, COMMAND, command("fouls", "predict", train, "--model", model, "--out", answers)),
        Trial(EXTRACTION, WORKFLOW, afresh(store, storing)),
        Trial(TRAINING, WORKFLOW, afresh(trained, training)),
        Trial(PREDICTION, WORKFLOW, submitting),
    ]
    return [trial for trial in trials if jobs or trial.interface != WORKFLOW]


def fine_tuning(folder: Path, actions: int, settings: dict[str, Any]) -> list[Trial]:
    """Against the reference recipe, on as many views. Every core feeds a GPU; a CPU does it all on one."""
    render_mvfoul(folder=folder / "mvfoul", actions={"train": actions}, seed=0)
    split, store = read_split(folder / "mvfoul" / "train"), folder / "store"
    chosen = replace(Settings.parse(settings), fine_tune=True, drawn_views=VIEWS)
    is_gpu = Device.choose(chosen).is_gpu
    workers, feature = (available_cores(), "fine-tuning on a GPU") if is_gpu else (1, "fine-tuning on a CPU")

    def ours() -> float:
        trainer = Trainer(Extractor(chosen, workers).store(split, store, training=True), chosen)
        return [trainer.run_epoch(epoch) for epoch in range(chosen.epochs)][-1]

    return [
        Trial(feature, API, afresh(store, ours)),
        Trial(feature, API, lambda: train_as_reference(split, chosen, workers), "reference recipe"),
    ]
