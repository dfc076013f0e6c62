"""The measures of VOT 2020 and later: runs forward or backward from anchors, with overlap counted in pixels."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from touchline.core.errors import InputError
from touchline.core.files import read_text
from touchline.datasets.clip import Target
from touchline.datasets.pixels import Pixels, read_pixels

RULES = (
    "VOT's anchor rules: overlap is counted in pixels, and a run fails when it is 0.1 or less for ten frames"
)
LENGTHS = (115, 754)  # of EAO in 2020: the toolkit is told 755, where its curve has ended
FAILS_AT, PATIENCE = 0.1, 10  # overlap; frames


class AnchoredRun(NamedTuple):
    overlaps: np.ndarray  # 0 from the failure on
    tracked: int  # frames before it


def anchored_runs(target: Target, files: list[Path]) -> list[AnchoredRun]:
    """One for each anchor. A file's name ends in its anchor's frame, from 0."""
    if target.labels is None:
        raise InputError(f"{files[0]}: is a run from an anchor, which needs a dataset in VOT's layout")
    truth, by_frame = read_pixels(target.labels, target.size), {int(path.stem[-8:]): path for path in files}
    runs = []
    for frame, step in _anchors(target.labels.with_name("anchor.value")):
        if frame not in by_frame:
            raise InputError(f"{files[0].parent}: lacks {target.name}_{frame:08}, the run from one anchor")
        regions, labels = read_pixels(by_frame[frame], target.size), truth[frame::step]
        if len(regions) != len(labels):
            raise InputError(
                f"{by_frame[frame]}: {len(regions)} rows, but the truth has {len(labels)} from there"
            )
        runs.append(_until_failure(regions, labels))
    return runs


def _anchors(path: Path) -> list[tuple[int, int]]:
    """Each one's frame, and 1 for forward or -1 for backward."""
    try:
        signs = np.sign([float(line.strip() or 0) for line in read_text(path).splitlines()])
    except InputError:
        raise
    except ValueError as error:
        raise InputError(f"{path}: expected one number a line; {error}") from error
    if not (frames := np.flatnonzero(np.abs(signs) == 1).tolist()):
        raise InputError(f"{path}: marks no anchor")
    return [(frame, int(signs[frame])) for frame in frames]


def _until_failure(regions: list[Pixels], labels: list[Pixels]) -> AnchoredRun:
    overlaps, poor = np.zeros(len(labels)), 0
    for row, (region, label) in enumerate(zip(regions, labels, strict=True)):
        overlaps[row] = region.overlap(label)
        poor = poor + 1 if overlaps[row] <= FAILS_AT and label.area else 0
        if poor == PATIENCE:
            overlaps[row + 1 - PATIENCE :] = 0
            return AnchoredRun(overlaps, row + 1 - PATIENCE)
    return AnchoredRun(overlaps, len(labels))


def measures(
    targets: list[Target], runs: list[list[AnchoredRun]], lengths: list[int] | None
) -> dict[str, float]:
    """Accuracy weighs tracked frames equally, and robustness weighs targets by their lengths."""
    low, high = lengths or LENGTHS
    every = [run for own in runs for run in own]
    shares = [sum(run.tracked for run in own) / sum(len(run.overlaps) for run in own) for own in runs]
    return {
        "eao": _expected_overlap(every, np.arange(low, high + 1)),
        "accuracy": float(sum(run.overlaps.sum() for run in every))
        / max(sum(run.tracked for run in every), 1),
        "robustness": float(np.average(shares, weights=[len(target) for target in targets])),
    }


def _expected_overlap(runs: list[AnchoredRun], lengths: np.ndarray) -> float:
    """As in the toolkit, a failed run goes on past its end with one frame fewer, and a length with no run is 0."""
    sums, counts = np.zeros((2, len(lengths)))
    for overlaps, tracked in runs:
        is_within, running = lengths < len(overlaps), overlaps.cumsum() - overlaps[0]
        reaches = is_within | (tracked < len(overlaps))
        sums += reaches * running[lengths.clip(max=len(overlaps) - 1)] / (lengths - ~is_within).clip(1)
        counts += reaches
    return float((sums / counts.clip(1)).mean())
