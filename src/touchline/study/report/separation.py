"""How well a tracker's confidence tells the frames in which it is on its target from those in which it is lost."""

from collections.abc import Iterator, Sequence

import numpy as np

from touchline.benchmark.curves import LOST_BELOW, compared
from touchline.core.boxes import iou
from touchline.core.statistics import Estimate, ratio, resampling_weights
from touchline.study.report.results import Results

ON_TARGET = 0.5  # IoU
WARNING = 0.5  # confidence

Confidences = tuple[np.ndarray, np.ndarray]  # of a clip's frames on target, and of its lost ones


def confidences(results: Results, tracker: str) -> Iterator[Confidences]:
    """For each clip. A frame without the target is lost, and the first, whose box was given, is left out."""
    for name in dict.fromkeys(results.of(tracker)["clip"].values.tolist()):
        targets, on, lost = {each.name: each for each in results.clip(name).targets}, [], []
        for run in results.runs(tracker, name):
            target, rows = targets[run.target], slice(run.row + 1, None)
            overlap = np.where(target.valid[rows], iou(*compared(target, run))[1:], np.nan)
            if target.absent is not None:
                overlap[target.absent[rows]] = 0
            on.append(run.confidence[1:][overlap >= ON_TARGET])
            lost.append(run.confidence[1:][overlap < LOST_BELOW])
        yield np.concatenate(on), np.concatenate(lost)


def separation(clips: Sequence[Confidences]) -> dict[str, Estimate | int]:
    """Frames are pooled over the clips, and the intervals resample clips."""
    weights = resampling_weights(np.arange(len(clips)))
    on, lost = ([np.sort(each) for each in side] for side in zip(*clips, strict=True))
    on_count, lost_count = (weights @ list(map(len, side)) for side in (on, lost))
    # Pairs of frames that are in the right order, by the clips that they are from. A tie is half of one.
    pairs = np.array([[(b.searchsorted(a) + b.searchsorted(a, "right")).sum() / 2 for b in lost] for a in on])

    def warned(side: list[np.ndarray], count: np.ndarray) -> Estimate:
        return Estimate.of(ratio(weights @ [each.searchsorted(WARNING) for each in side], count))

    return {
        "lost frames": int(lost_count[0]),
        "separation": Estimate.of(ratio(((weights @ pairs) * weights).sum(axis=1), on_count * lost_count)),
        "warned when lost": warned(lost, lost_count),
        "warned on target": warned(on, on_count),
    }
