"""The one rule that turns a measurement into a verdict on a paper's claim."""

import math
from typing import Any

import pandas as pd

from touchline.core.errors import InputError, unknown
from touchline.core.statistics import Estimate
from touchline.study.report.prose import fill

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
VERDICTS = (REPRODUCED, NOT_REPRODUCED, INCONCLUSIVE, NOT_TESTABLE)
RULE = (
    "Each claim names the range in which a measure must lie. It is reproduced if the measure's 95% interval "
    "lies wholly inside that range, not reproduced if wholly outside, and otherwise inconclusive. "
    "With no measurement, or one on synthetic data, it is not testable on this data."
)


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


def band(entry: Entry) -> tuple[float, float]:
    """The lowest and highest values that a claim or a goal allows."""
    low = max(entry.get(key, -math.inf) for key in ("above", "at_least"))
    high = min(entry.get(key, math.inf) for key in ("below", "at_most"))
    if math.isinf(low) and math.isinf(high):
        raise InputError(f"config/claims.yaml: {entry.get('claim') or entry['goal']!r} has no pass band")
    return low, high


def claim_row(
    entry: Entry, measured: Estimate | None, is_real: bool, values: dict[str, Any]
) -> dict[str, str]:
    """A row of claims.csv, but for its report and anchor. `values` fill the entry's wording and note."""
    if entry["paper"] not in PAPERS:
        raise unknown("paper", entry["paper"], PAPERS)
    note = entry["untested"] if measured is None and "untested" in entry else entry.get("note", "")
    row = dict.fromkeys(COLUMNS, "") | {
        "paper": entry["paper"],
        "claim": fill(entry["claim"], values),
        "published": str(entry["published"]),
        "verdict": NOT_TESTABLE,
        "note": fill(note, values),
    }
    if measured is not None and not math.isnan(measured.value):
        holds, spec, is_real = band(entry), entry.get("format", ".3f"), entry.get("real", is_real)
        row |= {
            "measured": format(measured.value, spec),
            "verdict": verdict(measured, holds, is_real),
            "holds_if": range_text(holds),
            "data": "real" if is_real else "synthetic",
        }
        if measured.low <= measured.high:
            row["interval"] = f"[{measured.low:{spec}}, {measured.high:{spec}}]"
    return row


def for_print(claims: pd.DataFrame) -> pd.DataFrame:
    """Rows of claims.csv in few enough columns for a sheet of paper."""
    measured = (claims["measured"] + " " + claims["interval"]).str.strip()
    shown = claims.assign(claim=claims["paper"] + ": " + claims["claim"], measured=measured)
    columns = ["claim", "verdict", "published", "measured", "holds_if", "note"]
    return shown[columns].rename(columns={"holds_if": "holds if"})
