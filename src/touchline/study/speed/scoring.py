"""The cases of scoring boxes and fouls, reading the files included."""

from pathlib import Path

import numpy as np

from touchline.benchmark.measures import scored, total
from touchline.benchmark.resultfolders import ResultFolder
from touchline.benchmark.runs import save_runs
from touchline.core.files import write_json
from touchline.datasets.foul_labels import SANCTIONS, TYPES, Label
from touchline.datasets.truth import read_truth
from touchline.fouls.scoring import predictions
from touchline.fouls.scoring.scores import Marks
from touchline.study.speed.box_reference import got10k_report
from touchline.study.speed.trials import API, COMMAND, WORKFLOW, Trial, command, job

ROWS = 2450  # of a target; the mean of LaSOT's test set
FEATURE = "scoring boxes"


def boxes(folder: Path, targets: int) -> list[Trial]:
    """In LaSOT's layout, with results to 17 digits, as pysot writes them."""
    random, truth, results = np.random.default_rng(0), folder / "truth", folder / "results"
    rows = random.integers(20, 200, (ROWS, 4))
    texts = [_as_text(each) for each in (rows, rows + random.normal(0, 1, rows.shape).clip(-2, 2))]
    results.mkdir()
    for name in (f"thing-{number}" for number in range(targets)):
        (truth / name).mkdir(parents=True)
        (truth / name / "groundtruth.txt").write_text(texts[0])
        (results / f"{name}.txt").write_text(texts[1])
        for flags in ("full_occlusion.txt", "out_of_view.txt"):
            (truth / name / flags).write_text(",".join("0" * ROWS))
    found = ResultFolder(results)
    runs = {folder / f"{target.name}.npz": found.read(target) for target in read_truth(truth)}
    for path, own in runs.items():
        save_runs(path, own)

    def through_api() -> object:
        labels, stored = read_truth(truth, "lasot"), ResultFolder(results)  # got10k is told the layout too
        return total(*scored(labels, [stored.read(target) for target in labels]))

    files = {"runs": list(runs), "scores": folder / "scores.nc", "boxes": folder / "boxes"}
    through_job = job(
        "scoring:score", folder, dataset={"layout": "lasot", "path": str(truth)}, protocol="ope", **files
    )
    calls = {API: through_api, COMMAND: command("score", results, "--truth", truth), WORKFLOW: through_job}
    trials = [Trial(FEATURE, interface, call) for interface, call in calls.items()]
    return [*trials, Trial(FEATURE, API, got10k_report(truth, results, folder / "report"), "got10k")]


def _as_text(rows: np.ndarray) -> str:
    return "".join(",".join(map(str, row)) + "\n" for row in rows.tolist())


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
