"""Each benchmark's rules of scoring, as data. benchmark/curves.py applies them."""

from typing import Literal, NamedTuple

import numpy as np

from touchline.core.errors import unknown

OVERLAPS = np.arange(21) / 20


class Share(NamedTuple):
    """The share of frames whose overlap is above a threshold, or whose error is within it; the mean, for several."""

    of: Literal["overlap", "distance", "relative"]  # `relative` is the centre error in the truth's sizes
    thresholds: tuple[float, ...]
    trapezoid: bool = False  # the first and the last threshold count half


OTB_SHARES = {"precision": Share("distance", (20,)), "auc": Share("overlap", tuple(OVERLAPS))}


class Rules(NamedTuple):
    name: str
    title: str
    summary: str
    measures: tuple[str, ...] = ("precision", "auc", "mean_iou", "lost")  # those that the benchmark reports
    ranking: tuple[str, str] = ("auc", "precision")  # the measure that orders trackers, and a second
    shares: dict[str, Share] = OTB_SHARES
    labels: dict[str, str] = {}  # noqa: RUF012 - for a measure that is not the usual one of its name
    positive: bool = False  # a row of truth with any value ≤ 0 has no box
    no_box: Literal["skip", "near"] = "skip"  # near: a miss for success and a hit for precision
    absent: Literal["skip", "miss"] = "skip"  # a frame that is flagged as without its target
    first_row: bool = True  # whether it is scored; the truth stands in for the result there
    holds: bool = True  # a row of a result without a box repeats the one before it
    rounds: bool = False  # to whole pixels
    outside: Literal["kept", "cut", "moved"] = "kept"  # what becomes of a box's part outside the picture
    pooled: bool = False  # frames weigh equally, not targets
    by_confidence: bool = False  # frames count only above a threshold of confidence
    trims: bool = False  # a result may be longer than the truth
    submission: str = ""  # a result's path in the zip file for the server, where labels are withheld
    submits_times: bool = False  # with each frame's seconds beside it

    def __str__(self) -> str:
        return f"{self.title[0].upper()}{self.title[1:]} rules: {self.summary}"


RULES = {
    rules.name: rules
    for rules in (
        Rules(
            "otb",
            "OTB's",
            "targets weigh equally, and a row of truth without a valid box is a miss for AUC and a hit for precision",
            positive=True,
            no_box="near",
        ),
        Rules(
            "visible",
            "the visible-frame",
            "targets weigh equally, and frames without the target are not scored",
        ),
        Rules(
            "lasot",
            "LaSOT's",
            "targets weigh equally, absent frames are misses, and normalised precision is taken at 0.2",
            measures=("auc", "norm_precision", "precision"),
            ranking=("auc", "norm_precision"),
            shares=OTB_SHARES | {"norm_precision": Share("relative", (0.2,))},
            positive=True,
            no_box="near",
            absent="miss",
            trims=True,
        ),
        Rules(
            "got10k",
            "GOT-10k's",
            "frames weigh equally, the first and the fully covered ones are not scored, and boxes are kept inside "
            "the picture",
            measures=("ao", "sr50", "sr75"),
            ranking=("ao", "sr50"),
            shares=OTB_SHARES | {"sr50": Share("overlap", (0.5,)), "sr75": Share("overlap", (0.75,))},
            first_row=False,
            holds=False,
            outside="moved",
            pooled=True,
            submission="{name}/{name}_{run:03}.txt",
            submits_times=True,
        ),
        Rules(
            "trackingnet",
            "TrackingNet's",
            "targets weigh equally, boxes are rounded, and each measure is the area under its curve, to 50 px for "
            "precision and to 0.5 for normalised precision",
            measures=("auc", "norm_precision", "precision"),
            ranking=("auc", "norm_precision"),
            shares={
                "auc": Share("overlap", tuple(OVERLAPS), trapezoid=True),
                "precision": Share("distance", tuple(OVERLAPS * 50), trapezoid=True),
                "norm_precision": Share("relative", tuple(OVERLAPS / 2), trapezoid=True),
            },
            labels={"precision": "precision, area to 50 px"},
            holds=False,
            rounds=True,
            submission="{name}.txt",
        ),
        Rules(
            "vot-lt",
            "VOT's long-term",
            "targets weigh equally, and tracking precision and recall are taken at the confidence with the best "
            "F-score",
            measures=("f_score", "tracking_precision", "tracking_recall"),
            ranking=("f_score", "tracking_recall"),
            holds=False,
            rounds=True,
            outside="cut",
            by_confidence=True,
        ),
    )
}
RESET_RULES = "VOT's reset rules: no overlap is a failure, and accuracy leaves out ten frames from each start"


def rules_named(name: str) -> Rules:
    if name not in RULES:
        raise unknown("rules", name, RULES)
    return RULES[name]
