"""One look for every plot, and a colour, a dash and a marker for each tracker."""

import zlib
from collections.abc import Iterable
from itertools import count, cycle
from typing import Any

import seaborn as sns
from matplotlib.axes import Axes

PANEL = 4.2  # inches; its text is still readable on a phone
TITLE_LINE = 40  # characters across a panel
TRUTH = "#ffffff"
DASHES = ("-", (0, (4, 1.5)), (0, (5, 1.2, 1, 1.2)), (0, (1, 1.2)))
MARKERS = 5  # on a curve
HATCHES = ("", "////", "....", "xxxx", "\\\\\\\\", "||||", "oo", "----", "++")
# Colour, dash, marker, and whether that is filled. The colours stay apart under each dichromacy, and those that
# share a dash also in grey.
LOOKS = {
    "general": ("#b53f0c", 0, "o", True),
    "kcf": ("#2487ec", 1, "s", True),
    "soccer": ("#77c27d", 2, "D", True),
    "opencv-nanotrack": ("#382140", 1, "X", True),
    "sa": ("#e99043", 3, "^", True),
    "sa-kcf": ("#752fa4", 2, "v", True),
    "blur-kcf": ("#04cbfb", 0, "P", True),
    "player-aware": ("#c368ba", 0, "*", True),
    "fpga-kcf": ("#230c61", 2, "o", False),
    "opencv-csrt": ("#88704a", 3, "s", False),
    "opencv-kcf": ("#b9bab7", 1, "D", False),
    "opencv-vittrack": ("#05607c", 1, "^", False),
    "opencv-medianflow": ("#dbb901", 3, "v", False),
    "opencv-mosse": ("#757f7f", 2, "P", False),
    "general-net": ("#6b1f02", 0, ">", True),
    "nanotrack": ("#3a493d", 3, "<", False),
}
LABELS = {
    "auc": "AUC",
    "precision": "precision at 20 px",
    "norm_precision": "normalised precision",
    "ao": "AO",
    "sr50": "SR at 0.5",
    "sr75": "SR at 0.75",
    "f_score": "F-score",
    "tracking_precision": "tracking precision",
    "tracking_recall": "tracking recall",
    "mean_iou": "mean IoU",
    "lost": "lost share",
    "accuracy": "VOT accuracy",
    "failures": "failures a run",
    "eao": "EAO",
    "tagged_iou": "mean IoU in tagged frames",
}
_numbers: dict[str, int] = {}  # of the open page's looks, by tracker


def _number(tracker: str) -> int:
    """Its own look, or one from its name, so that it is the same on every page unless another there has it."""
    if tracker not in _numbers:
        size = len(LOOKS)
        first = list(LOOKS).index(tracker) if tracker in LOOKS else zlib.crc32(tracker.encode())
        numbers = (step // size * size + (first + step) % size for step in count())
        _numbers[tracker] = next(number for number in numbers if number not in _numbers.values())
    return _numbers[tracker]


def colour(tracker: str) -> str:
    return str(point(tracker)["color"])


def point(tracker: str) -> dict[str, Any]:
    """Options of `plot` for the tracker's marker."""
    ink, _, marker, is_filled = list(LOOKS.values())[_number(tracker) % len(LOOKS)]
    size = {"*": 7.5, "D": 4.2, "s": 4.6}.get(marker, 5.5)
    face = {"markerfacecolor": ink if is_filled else "white", "markeredgewidth": 0.3 if is_filled else 1}
    return {"color": ink, "marker": marker, "markersize": size, "linestyle": "none"} | face


def line(tracker: str, points: int = 0) -> dict[str, Any]:
    """Options of `plot` for the tracker's curve through so many points. Once looks run out, their dashes shift."""
    turn, number = divmod(_number(tracker), len(LOOKS))
    dash = DASHES[(list(LOOKS.values())[number][1] + turn) % len(DASHES)]
    # Each starts its markers elsewhere, so that those of curves that coincide do not hide each other.
    step = max(points // MARKERS, 1)
    return point(tracker) | {"linestyle": dash, "markevery": (int(step * (number * 0.382 % 1)), step)}


def hatch_bars(axes: Axes) -> None:
    """A pattern for each series of bars. Call it before the legend is made."""
    for bars, pattern in zip(axes.containers, cycle(HATCHES)):
        for bar in bars:
            bar.set(hatch=pattern, edgecolor="0.15", linewidth=0.5)


def apply_style(trackers: Iterable[str] = ()) -> None:
    """No two of these trackers will look alike."""
    _numbers.clear()
    for tracker in sorted(trackers, key=lambda tracker: (tracker not in LOOKS, tracker)):
        _number(tracker)
    inks = [LOOKS[tracker][0] for tracker in ("kcf", "general", "soccer", "opencv-nanotrack", "sa", "sa-kcf")]
    settings = {
        "figure.constrained_layout.use": True,
        "figure.figsize": (PANEL, 3.6),
        "savefig.dpi": 150,
        "font.sans-serif": ["DejaVu Sans"],  # It comes with matplotlib, so every machine has it.
        "pdf.fonttype": 42,  # TrueType; publishers refuse Type 3
        "svg.fonttype": "path",
        "svg.hashsalt": "touchline",  # Ids are otherwise random.
        "hatch.linewidth": 0.5,
        "grid.color": "#e6e6e6",
        "text.parse_math": False,  # a name with $ in it stays text
    }
    sns.set_theme(context="paper", style="whitegrid", palette=inks, font_scale=1.15, rc=settings)
