"""The zip file that a benchmark's server scores, where its labels are withheld."""

import zipfile
from pathlib import Path, PurePosixPath

import numpy as np

from touchline.benchmark.curves import held
from touchline.benchmark.resultfiles import as_lines
from touchline.benchmark.runs import Run
from touchline.core.errors import InputError
from touchline.core.files import atomic
from touchline.datasets.clip import Target


def write_submission(path: Path, targets: list[Target], runs: list[list[Run]]) -> None:
    """A frame without a box gets the last one, since the servers read only numbers."""
    with atomic(path) as temporary, zipfile.ZipFile(temporary, "w", zipfile.ZIP_DEFLATED) as bundle:

        def add(name: object, text: str) -> None:  # with a fixed date, so that the bytes repeat
            bundle.writestr(zipfile.ZipInfo(str(name)), text, zipfile.ZIP_DEFLATED)

        for target, own in zip(targets, runs, strict=True):
            rules = target.rules
            if not rules.submission:
                raise InputError(
                    f"{target.name}: no submission is written, since {rules.title} rules have no server"
                )
            names = [rules.submission.format(name=target.name, run=n) for n in range(1, len(own) + 1)]
            if len(set(names)) < len(names):
                raise InputError(f"{target.name}: has {len(own)} runs, but {rules.title} server takes one")
            for name, run in zip(names, own, strict=True):
                add(name, as_lines(held(np.vstack([target.truth[0], run.boxes[1:]])), target.origin))
            if rules.submits_times:
                each = ",".join(f"{run.seconds / max(len(run.boxes) - 1, 1):.8f}" for run in own)
                add(
                    PurePosixPath(names[0]).with_name(f"{target.name}_time.txt"),
                    f"{each}\n" * len(own[0].boxes),
                )
