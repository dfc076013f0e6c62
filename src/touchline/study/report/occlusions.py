"""What the confidence gate reads while a target is hidden."""

import pandas as pd

from touchline.benchmark.curves import frame_errors
from touchline.datasets.players import stretches
from touchline.study.report.results import Results

BEFORE = 50  # frames, as in the gate's history
ON_TARGET = 0.3  # the least IoU in the frame before an occlusion
INDEX = ["clip", "target", "frames"]


def through_occlusions(
    results: Results, tracker: str, trace: pd.DataFrame, unmarked: dict[str, list[tuple[int, int]]]
) -> pd.DataFrame:
    """A row for each occlusion. `unmarked` has the first and last frames, from 1, for targets without marks."""
    rows = []
    for clip in results.clips:
        runs = {run.target: run for run in results.runs(tracker, clip, "ope")}
        for target in results.clip(clip).targets:
            marked = [] if target.no_start is None else [(a + 1, b) for a, b in stretches(target.no_start)]
            errors = frame_errors(target, [runs[target.name]])
            overlap = dict(zip(errors.rows + 1, errors.overlap, strict=True))
            own = trace[trace["target"] == target.name].set_index("frame")
            for first, last in marked or unmarked.get(target.name, []):
                hidden, before = own.loc[first:last], own.loc[first - BEFORE : first - 1]
                if overlap.get(first - 1, 0) >= ON_TARGET and len(hidden) and len(before):
                    ratios = [hidden[each].mean() / before[each].mean() for each in ("psr", "apce")]
                    trusted = (hidden["verdict"] == "trusted").mean()
                    rows.append((clip, target.name, f"{first} to {last}", *ratios, trusted))
    return pd.DataFrame(rows, columns=[*INDEX, "PSR", "APCE", "share trusted"]).set_index(INDEX)
