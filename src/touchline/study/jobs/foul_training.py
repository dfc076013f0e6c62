"""The workflow's steps for one variant of the classifier: store its views, train it, submit it."""

from pathlib import Path
from typing import Any

from touchline.core.files import write_json
from touchline.core.parallel import job_threads
from touchline.datasets.mvfoul import read_split
from touchline.fouls.model.checkpoint import load_model, read_tensors
from touchline.fouls.model.predictor import Predictor
from touchline.fouls.scoring.predictions import write_predictions
from touchline.fouls.settings import Settings
from touchline.fouls.training.extraction import Extractor
from touchline.fouls.training.loop import classify, train
from touchline.fouls.training.resume import state_path
from touchline.fouls.training.store import Store


def store_views(*, indexes: list[Path], folders: dict[str, str], settings: dict[str, Any]) -> None:
    """Fill the store around each index from the split that its folder is named after."""
    extractor = Extractor(Settings.parse(settings), job_threads())
    for store in (index.parent for index in indexes):
        extractor.store(read_split(Path(folders[store.name])), store, training=store.name == "train")


def train_seeds(
    *,
    indexes: list[Path],
    models: list[Path],
    predictions: list[Path],
    skipped: Path,
    seeds: list[int],
    settings: dict[str, Any],
) -> None:
    """Train once per seed. Only the chosen epoch of each run sees the test split."""
    training, validation, test = (Store(index.parent) for index in indexes)
    for seed, model, answers in zip(seeds, models, predictions, strict=True):
        card = train(training, validation, Settings.parse(settings | {"seed": seed}), model, keep_state=True)
        predicted = classify(load_model(model, from_frames=False)[0], test, card.settings)
        write_predictions(answers, test.index["name"], predicted, card.cautions)
    problems = (problem for store in (training, validation, test) for problem in store.index["skipped"])
    write_json(skipped, list(dict.fromkeys(problems)))
    for model in models:
        state_path(model).unlink()


def submit(*, models: list[Path], predictions: Path, submission: Path, folder: str) -> None:
    """Answer the challenge split with the model that did best on validation."""

    def validation(model: Path) -> float:
        return max(epoch["validation"] for epoch in read_tensors(model)[1]["history"])

    predictor, split = Predictor(max(models, key=validation), job_threads()), read_split(Path(folder))
    predicted, skipped = predictor.predict_split(split)
    print(f"{len(skipped)} skipped", *skipped, sep="\n")
    for path in (predictions, submission):
        write_predictions(path, split.name, predicted, predictor.card.cautions)
