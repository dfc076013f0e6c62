"""The got10k package's scoring of one-pass results, as the peer for timing."""

import io
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

import numpy as np

from touchline.study.speed.trials import Call


class _Labels:
    """What got10k asks of a dataset. Its own class for LaSOT would also list every image."""

    def __init__(self, folder: Path) -> None:
        self.files = sorted(folder.glob("*/groundtruth.txt"))
        self.seq_names = [path.parent.name for path in self.files]

    def __len__(self) -> int:
        return len(self.files)

    def __getitem__(self, index: int) -> tuple[None, np.ndarray]:
        return None, np.loadtxt(self.files[index], delimiter=",")


def got10k_report(truth: Path, results: Path, report: Path) -> Call | None:
    """Without its plots. None if the package is not installed."""
    try:
        from got10k.experiments import ExperimentOTB
    except ImportError:
        return None
    experiment = ExperimentOTB.__new__(ExperimentOTB)  # Its constructor would download OTB.
    vars(experiment).update(dataset=_Labels(truth), result_dir=results.parent, report_dir=report)
    vars(experiment).update(nbins_iou=21, nbins_ce=51, plot_curves=lambda _: None)

    def call() -> Any:
        with redirect_stdout(io.StringIO()):
            return experiment.report([results.name])[results.name]["overall"]

    return call
