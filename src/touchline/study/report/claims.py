"""The one rule that turns a measurement into a verdict on a paper's claim."""

import math

from touchline.core.statistics import Estimate

PAPERS = ("Sa-KCF", "Adaptive blur", "Player-aware", "VARS")
COLUMNS = (
    "paper",
    "claim",
    "published",
    "measured",
    "interval",
    "verdict",
    "holds_if",
    "data",
    "note",
    "report",
)
REPRODUCED, NOT_REPRODUCED = "reproduced", "not reproduced"
INCONCLUSIVE, NOT_TESTABLE = "inconclusive", "not testable on this data"
RULE = (
    "Each claim names the range in which a measure must lie. It is reproduced if the measure's 95% interval "
    "lies wholly inside that range, not reproduced if wholly outside, and otherwise inconclusive. "
    "With no measurement, or one on synthetic data, it is not testable on this data."
)

POSITIVE = (0.0, math.inf)


def verdict(measured: Estimate | None, holds: tuple[float, float], is_real: bool) -> str:
    """`holds` is an open range."""
    if measured is None or not is_real or math.isnan(measured.value):
        return NOT_TESTABLE
    if holds[0] < measured.low and measured.high < holds[1]:
        return REPRODUCED
    if measured.high <= holds[0] or measured.low >= holds[1]:
        return NOT_REPRODUCED
    return INCONCLUSIVE


def range_text(holds: tuple[float, float]) -> str:
    low, high = holds
    if math.isinf(high):
        return f"above {low:g}"
    return f"below {high:g}" if math.isinf(low) else f"{low:g} to {high:g}"


def direction(difference: Estimate) -> str:
    """How a - b reads in the sentence "a is ... b"."""
    if difference.low > 0:
        return "higher than"
    return "lower than" if difference.high < 0 else "not clearly different from"
