"""The cases of scoring boxes and fouls, reading the files included."""

from pathlib import Path

import numpy as np

from touchline.benchmark.curves import frame_errors
from touchline.benchmark.resultfolders import ResultFolder
from touchline.benchmark.runs import save_runs
from touchline.core.files import write_json
from touchline.datasets.foul_labels import SANCTIONS, TYPES, Label
from touchline.datasets.truth import read_truth
from touchline.fouls.scoring import predictions
from touchline.fouls.scoring.scores import Marks
from touchline.study.speed.inputs import TRUTH
from touchline.study.speed.trials import API, COMMAND, WORKFLOW, Trial, command, job

ROWS = 600  # of a target; OTB's mean


def boxes(folder: Path, targets: int) -> list[Trial]:
    random, truth, results = np.random.default_rng(0), folder / "truth", folder / "results"
    results.mkdir()
    for name in map(str, range(targets)):
        (truth / name).mkdir(parents=True)
        rows = random.integers(20, 200, (ROWS, 4))
        np.savetxt(truth / name / TRUTH, rows, "%d", ",")
        np.savetxt(results / f"{name}.txt", rows + random.normal(0, 3, rows.shape), "%.3f", ",")
    found = ResultFolder(results)
    runs = {folder / f"{target.name}.npz": found.read(target) for target in read_truth(truth)}
    for path, own in runs.items():
        save_runs(path, own)

    def through_api() -> object:
        return [frame_errors(target, found.read(target)).measures() for target in read_truth(truth)]

    files = {"runs": list(runs), "scores": folder / "scores.nc", "boxes": folder / "boxes"}
    through_job = job(
        "scoring:score", folder, dataset={"layout": "otb", "path": str(truth)}, protocol="ope", **files
    )
    calls = {API: through_api, COMMAND: command("score", results, "--truth", truth), WORKFLOW: through_job}
    return [Trial("scoring boxes", interface, call) for interface, call in calls.items()]


def fouls(folder: Path, actions: int) -> list[Trial]:
    """With bootstrap intervals."""
    random, truth, answers = np.random.default_rng(0), folder / "truth.json", folder / "answers.json"
    for path in (truth, answers):
        labels = random.integers((len(TYPES), len(SANCTIONS)), size=(actions, 2)).tolist()
        write_json(path, {"Actions": {index: Label(*label).record() for index, label in enumerate(labels)}})

    def through_api() -> object:
        labels = predictions.read_truth(truth)
        return Marks.of(labels, predictions.read_predictions(answers, labels)).resampled()

    files = {"truth": truth, "runs": {"main": [str(answers)]}, "scores": folder / "scores.nc"}
    through_job = job("foul_scoring:score_variants", folder, **files)
    calls = {API: through_api, COMMAND: command("fouls", "score", truth, answers), WORKFLOW: through_job}
    return [Trial("scoring fouls", interface, call) for interface, call in calls.items()]
