"""The jobs for one variant of the classifier: store its views, train it, submit it."""

import shutil
from pathlib import Path
from typing import Any

from touchline.core.files import write_json
from touchline.datasets.mvfoul import read_split
from touchline.fouls.model.checkpoint import load_model, read_tensors
from touchline.fouls.model.predictor import Predictor
from touchline.fouls.scoring.predictions import write_predictions
from touchline.fouls.settings import Settings
from touchline.fouls.training.extraction import Extractor
from touchline.fouls.training.loop import classify, train
from touchline.fouls.training.store import Store
from touchline.study.digests import digest, listing

UNFINISHED = Path(
    ".cache/training"
)  # Snakemake deletes the outputs of a stopped job, and it resumes from here.


def store_views(*, folders: dict[str, str], settings: dict[str, Any], threads: int, store: Path) -> None:
    """Fill a store for each split."""
    extractor = Extractor(Settings.parse(settings), threads)
    for split, folder in folders.items():
        extractor.store(read_split(Path(folder)), store / split, training=split == "train")


def train_seeds(*, indexes: list[Path], seeds: list[int], settings: dict[str, Any], runs: Path) -> None:
    """Train once per seed. Only the chosen epoch of each run sees the test split."""
    training, validation, test = (Store(index.parent) for index in indexes)
    unfinished = UNFINISHED / digest(str(runs))
    runs.mkdir(parents=True, exist_ok=True)
    for seed in seeds:
        model = unfinished / f"seed-{seed}.safetensors"
        card = train(training, validation, Settings.parse(settings | {"seed": seed}), model, keep_state=True)
        predicted = classify(load_model(model, from_frames=False)[0], test, card.settings)
        write_predictions(runs / f"seed-{seed}.json", test.index["name"], predicted, card.cautions)
        shutil.move(model, runs / model.name)
    problems = (problem for store in (training, validation, test) for problem in store.index["skipped"])
    write_json(runs / "skipped.json", list(dict.fromkeys(problems)))
    write_json(runs / "digests.json", listing(runs))  # Later jobs depend on this one file.
    shutil.rmtree(unfinished)


def submit(*, models: list[Path], split: Path, threads: int, predictions: Path, submission: Path) -> None:
    """Answer the challenge split with the model that did best on validation."""

    def validation(model: Path) -> float:
        return max(epoch["validation"] for epoch in read_tensors(model)[1]["history"])

    predictor, actions = Predictor(max(models, key=validation), threads), read_split(split)
    predicted, skipped = predictor.predict_split(actions)
    print(f"{len(skipped)} skipped", *skipped, sep="\n")
    for path in (predictions, submission):
        write_predictions(path, actions.name, predicted, predictor.card.cautions)
