"""The case of Snakemake itself, on a scratch study of `kcf` and a notebook that shares this project's files."""

import sys
from pathlib import Path

from touchline.core.files import write_json
from touchline.datasets.layouts import load_clip
from touchline.study.speed.inputs import PASSAGE, sequences
from touchline.study.speed.trials import WORKFLOW, Call, Trial, afresh, run
from touchline.trackers.registry import create

SHARED = (
    "Snakefile",
    "workflow",
    "profiles",
    "src",
    "notebooks",
    "envs",
    *(f"config/{name}.yaml" for name in ("choice", "claims", "parameters")),
)
FIRST_RUN, NOTEBOOK, UP_TO_DATE = (
    "tracking and scoring a study",
    "rerunning one notebook",
    "up-to-date workflow",
)
TRACKER, REPORT, CORES = "kcf", "comparison", 2


def workflow(folder: Path, clips: int) -> list[Trial]:
    names = [f"clip-{number}" for number in range(clips)]
    dataset, project = sequences(folder, names, PASSAGE), folder / "project"
    report = {"benchmarks": {"main": {"dataset": "otb", "trackers": [TRACKER]}}}
    study = {
        "synthetic": True,
        "datasets": {"otb": dataset | {"synthetic": True}},
        "reports": {REPORT: report},
    }
    write_json(project / "config" / "defaults.yaml", {"site": {}})  # JSON is YAML
    write_json(project / "config" / "demo.yaml", study)
    for name in SHARED:
        (project / name).symlink_to(Path(name).resolve())
    _compile(dataset, names[0])

    def snakemake(target: str) -> Call:
        options = "--cores", CORES, "--executor", "local"
        return lambda: run(sys.executable, "-m", "snakemake", target, *options, folder=project)

    results = project / "results"
    return [
        Trial(FIRST_RUN, WORKFLOW, afresh(results, snakemake(f"results/demo/scores/otb/{TRACKER}/ope.nc"))),
        Trial(NOTEBOOK, WORKFLOW, afresh(results / "demo" / "reports", snakemake(REPORT))),
        Trial(UP_TO_DATE, WORKFLOW, snakemake(REPORT)),
    ]


def _compile(dataset: dict[str, str], name: str) -> None:
    clip, tracker = load_clip(dataset, name), create(TRACKER)
    frame = next(clip.open().read())
    tracker.init(frame, clip.targets[0].truth[0])
    tracker.update(frame)
