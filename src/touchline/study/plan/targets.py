"""What a run was asked for. Only the data behind that has to be there."""

import re
from collections.abc import Callable
from functools import cache
from os.path import relpath
from pathlib import Path
from typing import Any

from touchline.study.guard import refusing
from touchline.study.plan.grids import OF_GRID
from touchline.study.plan.study import Study

OF_TRACKER = re.compile(r"results/[^/]+/(?:ablations/cache/[^/]+/)?(?:runs|scores|boxes)/([^/]+)/([^/]+)/.+")


def data_check(study: Study, workflow: Any) -> Callable[[Any], list[str]]:
    """An input function that names no file: Snakemake knows its targets only once it asks for inputs."""

    def check(wildcards: Any) -> list[str]:
        if workflow.is_main_process:  # A cluster job's data was checked at submission.
            with refusing():
                _check_data(study, frozenset(workflow.dag_settings.targets))
        return []

    return check


@cache
def _check_data(study: Study, targets: frozenset[str]) -> None:
    """Refuse data that the targets read and that is neither there nor to be made."""
    pairs, reports = set(), set()
    for target in map(relpath, sorted(targets) or ["all"]):
        if cell := OF_TRACKER.fullmatch(target):
            pairs.add(cell.groups())
        elif grid := OF_GRID.fullmatch(target):
            pairs.add((study.tracking.grid(grid[1]).dataset, grid[1]))
        elif target in study.recipes:
            study.require(target, "a target")
        elif target != "detector":  # It reads no report's data.
            reports.update(_reports_behind(study, target))
    for dataset, tracker in sorted(pairs):
        study.tracking.check_dataset(dataset, "a target")
        study.tracking.check_tracker(tracker)
    for report in filter(reports.__contains__, study.reports.config):
        study.reports.check(report)


def _reports_behind(study: Study, target: str) -> list[str]:
    """The report of that name, or one that has this file; for any other target, all of them."""
    names = list(study.reports.config)
    if target in names:
        return [target]
    for report in names if "/" in target else ():
        folder = Path(study.reports.page(report)).parent
        if Path(target).is_relative_to(folder) or target in study.reports.everything(report):
            return [report]
    return names
