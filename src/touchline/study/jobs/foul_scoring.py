"""The jobs that list the labelled actions and score each variant of the classifier."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import pandas as pd
import xarray as xr

from touchline.core.files import atomic, read_json
from touchline.datasets.foul_labels import CLASSES, SANCTIONS, TYPES, Label
from touchline.datasets.mvfoul import read_split
from touchline.fouls.scoring.mistakes import Confusion
from touchline.fouls.scoring.predictions import read_predictions, read_truth
from touchline.fouls.scoring.scores import Marks, constant_answer

CONSTANT = "constant answer"


def list_actions(*, table: Path, sources: dict[str, str]) -> None:
    """A row for each action of the splits, each a folder or a file of labels alone."""
    rows = []
    for name, source in sources.items():
        if Path(source).is_dir():
            actions = [(a.id, a.label, len(a.views)) for a in read_split(Path(source)).actions]
        else:
            actions = [(key, label, 0) for key, label in read_truth(Path(source)).items()]
        for key, label, views in actions:
            named = {"type": TYPES[label.type], "sanction": SANCTIONS[label.sanction]} if label else {}
            rows.append({"split": name, "id": key, "views": views or None, **named})
    with atomic(table) as temporary:
        pd.DataFrame(rows, columns=["split", "id", "views", *CLASSES]).to_csv(temporary, index=False)


def score_variants(*, scores: Path, truth: Path, runs: dict[str, list[str]], official: str = "") -> None:
    """Score the prediction files of each variant, one file a seed, beside the constant answer.

    `score[variant, measure, draw]` is the mean over seeds, in the form that `Estimate.of` takes.
    """
    labels = read_truth(truth)
    variants = {name: _score(labels, [Path(file) for file in files]) for name, files in runs.items()}
    constant = _by_measure(constant_answer(labels).resampled(), "draw")
    variants[CONSTANT] = xr.Dataset({"score": constant, "cautions": ""})
    dataset = xr.concat(
        list(variants.values()), pd.Index(list(variants), name="variant", dtype=object), join="outer"
    )
    if official:
        dataset["official"] = pd.DataFrame(read_json(Path(official))).rename_axis(
            index="measure", columns="variant"
        )
    with atomic(scores) as temporary:
        dataset.assign_attrs(actions=len(labels)).to_netcdf(temporary)


def _score(labels: Mapping[str, Label], files: Sequence[Path]) -> xr.Dataset:
    runs = [read_predictions(file, labels) for file in files]
    marks = [Marks.of(labels, run) for run in runs]
    by_seed = {name: np.array([each.scores()[name] for each in marks]) for name in marks[0].scores()}
    dataset = xr.Dataset(
        {
            "score": _by_measure(Marks.mean(marks).resampled(), "draw"),
            "by_seed": _by_measure(by_seed, "seed"),
            "cautions": " ".join(read_json(files[0]).get("Cautions", [])),
        }
    )
    for task in marks[0].truth:
        answered = np.mean([Confusion.of(task, labels, run).counts[:, :-1] for run in runs], axis=0)
        dataset[f"{task}_confusion"] = (f"true_{task}", f"given_{task}"), answered
    return dataset


def _by_measure(values: Mapping[str, np.ndarray], along: str) -> xr.DataArray:
    return xr.DataArray(np.array(list(values.values())), {"measure": list(values)}, ("measure", along))
