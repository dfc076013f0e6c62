"""The claims and metrics in which two records of a page differ."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

Record = dict[str, Any]


def moved_claims(before: Record, after: Record) -> pd.DataFrame:
    old, new = (
        {row["claim"]: (_figure(row), row["verdict"]) for row in record["claims"]}
        for record in (before, after)
    )
    rows = []
    for claim, was, now in _differences(old, new, absent=("", "not on the page")):
        rows.append((claim, was[0], now[0], was[1], now[1]))
    return pd.DataFrame(rows, columns=["claim", "before", "after", "verdict before", "verdict after"])


def moved_metrics(before: Record, after: Record) -> pd.DataFrame:
    old, new = dict(_leaves(before["metrics"])), dict(_leaves(after["metrics"]))
    rows = [
        (key, was, now, now - was if isinstance(was, int | float) and isinstance(now, int | float) else None)
        for key, was, now in _differences(old, new, absent=None)
    ]
    return pd.DataFrame(rows, columns=["metric", "before", "after", "change"], dtype=object)


def _figure(claim: dict[str, str]) -> str:
    return f"{claim['measured']} {claim['interval']}".strip() or "not measured"


def _differences(old: dict[str, Any], new: dict[str, Any], absent: Any) -> list[tuple[str, Any, Any]]:
    pairs = ((key, old.get(key, absent), new.get(key, absent)) for key in new | old)
    return [(key, was, now) for key, was, now in pairs if was != now]


def _leaves(metrics: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in metrics.items():
        yield from _leaves(value, f"{prefix}{key}/") if isinstance(value, dict) else [(prefix + key, value)]
