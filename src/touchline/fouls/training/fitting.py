"""From a dataset folder to a model file, in one call."""

import shutil
from pathlib import Path
from typing import NamedTuple

from touchline.core.errors import InputError
from touchline.datasets.mvfoul import ANNOTATIONS, Split, read_split
from touchline.fouls.model.checkpoint import ModelCard
from touchline.fouls.settings import Settings
from touchline.fouls.training.extraction import Extractor
from touchline.fouls.training.loop import train
from touchline.fouls.training.store import INDEX


class Fitted(NamedTuple):
    card: ModelCard
    skipped: list[str]


def fit(training: Path, validation: Path, settings: Settings, out: Path, workers: int = 1) -> Fitted:
    """Train on one split folder and choose the epoch on another.

    Until the model is written, decoded views wait in a folder beside it, so that a stopped run resumes.
    """
    splits = {"train": _labelled(training), "valid": _labelled(validation)}
    work = out.with_name(f"{out.name}.cache")
    for path in work.glob("[!.]*"):
        if path.name not in splits or not (path / INDEX).is_file():
            raise InputError(f"{work}: holds {path.name}, but training needs this name for its cache")
    extractor = Extractor(settings, workers)
    stores = [extractor.store(split, work / name, training=name == "train") for name, split in splits.items()]
    card = train(stores[0], stores[1], settings, out)
    skipped = [problem for store in stores for problem in store.index["skipped"]]
    del stores  # a mapped file cannot be deleted on every system
    shutil.rmtree(work)
    return Fitted(card, list(dict.fromkeys(skipped)))


def _labelled(folder: Path) -> Split:
    split = read_split(folder)
    if not any(action.label for action in split.actions):
        unlabelled = f"{folder / ANNOTATIONS}: no action has its Action class, Offence and Severity filled in"
        raise InputError(next(iter(split.skipped), unlabelled))
    return split
