"""What figures and LaTeX tables call a tracker or a dataset. Files, metrics and prose keep the config's keys."""

import re
from typing import Any

import pandas as pd

BUILT_IN = {
    "general": "General",
    "general-net": "General-Net",
    "soccer": "Soccer",
    "kcf": "KCF",
    "sa": "SA",
    "sa-kcf": "Sa-KCF",
    "blur-kcf": "Blur-KCF",
    "fpga-kcf": "FPGA-KCF",
    "fpga-blur-kcf": "FPGA-Blur-KCF",
    "player-aware": "Player-aware",
    "nanotrack": "NanoTrack",
    "opencv-kcf": "OpenCV KCF",
    "opencv-csrt": "CSRT",
    "opencv-mosse": "MOSSE",
    "opencv-medianflow": "MedianFlow",
    "opencv-nanotrack": "OpenCV NanoTrack",
    "opencv-vittrack": "VitTrack",
}
OF_THE_DATA = ("target", "clip", "sequence", "video")  # columns whose names may equal a tracker's by chance
LAST_WORD = re.compile(r"(?:^|(?<=× )|(?<= of )|(?<= over ))\S+$")

# Of the open page. Like matplotlib's settings, they hold for every plot that its notebook draws.
_trackers, _datasets = dict(BUILT_IN), dict[str, str]()


def use_names(context: dict[str, Any]) -> None:
    given = context.get("names", {})
    named = BUILT_IN | given.get("trackers", {})
    _trackers.clear()
    _trackers.update({key: _of_variant(key, own, named) for key, own in context["trackers"].items()} | named)
    _datasets.clear()
    _datasets.update(given.get("datasets", {}))


def _of_variant(key: str, variant: dict[str, Any], named: dict[str, str]) -> str:
    """`sa-kcf-grey` is "Sa-KCF (grey)", if it does run that tracker."""
    tracker = variant.get("tracker", "")
    if tracker in named and key.startswith(f"{tracker}-"):
        return f"{named[tracker]} ({key.removeprefix(f'{tracker}-').replace('-', ' ')})"
    return key


def display_name(tracker: str) -> str:
    """Any other text comes back as it is."""
    return _trackers.get(tracker, tracker)


def dataset_name(dataset: str) -> str | None:
    """None unless the config gives one."""
    return _datasets.get(dataset)


def is_tracker(key: str) -> bool:
    return key in _trackers


def with_names(text: pd.DataFrame) -> pd.DataFrame:
    """Wherever a key is a whole cell or heading, or ends one as in "× kcf"."""

    def named(cell: str, column: str = "") -> str:
        if column == "dataset":
            return dataset_name(cell) or cell
        return cell if column in OF_THE_DATA else LAST_WORD.sub(lambda key: display_name(key[0]), cell)

    rows = [[named(cell, column) for column, cell in row.items()] for row in text.to_dict("records")]
    return pd.DataFrame(rows, columns=list(map(named, text.columns)))
