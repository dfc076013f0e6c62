"""The one rule that turns a measurement into a verdict on a paper's claim."""

import math
from typing import Any

import pandas as pd

from touchline.core.errors import InputError, unknown
from touchline.core.statistics import MIN_CLUSTERS, Estimate, Rough
from touchline.study.report.prose import ROUNDING, TOLERANCE, fill, has_width

Entry = dict[str, Any]  # of config/claims.yaml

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
    "anchor",
)
REPRODUCED, NOT_REPRODUCED = "reproduced", "not reproduced"
INCONCLUSIVE, NOT_TESTABLE = "inconclusive", "not testable on this data"
NO_VERDICT = "no verdict"
BY_CONSTRUCTION, FEW_CLIPS, NO_SPREAD = (
    f"{NO_VERDICT} ({why})" for why in ("by construction", "too few clips", "no spread")
)
VERDICTS = (
    REPRODUCED,
    NOT_REPRODUCED,
    INCONCLUSIVE,
    NO_VERDICT,
    NOT_TESTABLE,
)  # each verdict starts with one
FORCED = {"holds": REPRODUCED, "fails": NOT_REPRODUCED}
RULE = (
    "Each claim names the range in which a measure must lie. It is reproduced if the measure's 95% interval "
    "lies wholly inside that range, not reproduced if wholly outside, and otherwise inconclusive. "
    f"There is no verdict from fewer than {MIN_CLUSTERS} independent clips, from an interval of no width, or where "
    "the method or a choice of ours settles the outcome. With no measurement, or one on synthetic data, "
    "a claim is not testable on this data."
)


def verdict(
    measured: Estimate | float | None,
    holds: tuple[float, float],
    is_real: bool,
    forced: str = "",
    tolerance: float = TOLERANCE,
) -> str:
    """`holds` is an open range, and a plain number is a count of a whole population. `forced` is a key of FORCED."""
    if measured is None or not is_real or math.isnan(_value(measured)):
        return NOT_TESTABLE
    least, most = holds
    if not isinstance(measured, Estimate):
        found = REPRODUCED if least + ROUNDING < measured < most - ROUNDING else NOT_REPRODUCED
    elif least + tolerance < measured.low and measured.high < most - tolerance:
        found = REPRODUCED
    elif measured.high < least - tolerance or measured.low > most + tolerance:
        found = NOT_REPRODUCED
    else:
        found = INCONCLUSIVE
    if found == FORCED.get(forced):
        return BY_CONSTRUCTION
    if isinstance(measured, Rough):
        return FEW_CLIPS
    return NO_SPREAD if isinstance(measured, Estimate) and not has_width(measured) else found


def _value(measured: Estimate | float) -> float:
    return measured.value if isinstance(measured, Estimate) else measured


def range_text(holds: tuple[float, float]) -> str:
    low, high = holds
    if math.isinf(high):
        return f"above {low:g}"
    return f"below {high:g}" if math.isinf(low) else f"{low:g} to {high:g}"


def band(entry: Entry) -> tuple[float, float]:
    """The lowest and highest values that a claim or a goal allows."""
    low = max(entry.get(key, -math.inf) for key in ("above", "at_least"))
    high = min(entry.get(key, math.inf) for key in ("below", "at_most"))
    if math.isinf(low) and math.isinf(high):
        raise InputError(f"config/claims.yaml: {entry.get('claim') or entry['goal']!r} has no pass band")
    return low, high


def claim_row(
    entry: Entry, measured: Estimate | float | None, is_real: bool, values: dict[str, Any]
) -> dict[str, str]:
    """A row of claims.csv, but for its report and anchor. `values` fill the entry's wording and note."""
    if entry["paper"] not in PAPERS:
        raise unknown("paper", entry["paper"], PAPERS)
    if (forced := fill(entry.get("by_construction", ""), values)) and forced not in FORCED:
        raise unknown("value of by_construction", forced, FORCED)
    note = entry["untested"] if measured is None and "untested" in entry else entry.get("note", "")
    row = dict.fromkeys(COLUMNS, "") | {
        "paper": entry["paper"],
        "claim": fill(entry["claim"], values),
        "published": str(entry["published"]),
        "verdict": NOT_TESTABLE,
        "note": fill(note, values),
    }
    if measured is not None and not math.isnan(value := _value(measured)):
        holds, spec, is_real = band(entry), entry.get("format", ".3f"), entry.get("real", is_real)
        tolerance = 0.5 / 10 ** len(format(0.0, spec).partition(".")[2])  # half the last digit shown
        row |= {
            "measured": format(value, spec),
            "verdict": verdict(measured, holds, is_real, forced, tolerance),
            "holds_if": range_text(holds),
            "data": "real" if is_real else "synthetic",
        }
        if isinstance(measured, Estimate) and has_width(measured):
            row["interval"] = f"[{measured.low:{spec}}, {measured.high:{spec}}]"
    return row


def for_print(claims: pd.DataFrame) -> pd.DataFrame:
    """Rows of claims.csv in few enough columns for a sheet of paper."""
    measured = (claims["measured"] + " " + claims["interval"]).str.strip()
    shown = claims.assign(claim=claims["paper"] + ": " + claims["claim"], measured=measured)
    columns = ["claim", "verdict", "published", "measured", "holds_if", "note"]
    return shown[columns].rename(columns={"holds_if": "holds if"})
