"""A row of scores for each target, and the benchmark's figures from those rows."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from touchline.benchmark import longterm
from touchline.benchmark.curves import Errors, frame_errors
from touchline.benchmark.runs import Run
from touchline.core.statistics import combined
from touchline.datasets.clip import Target

Row = dict[str, Any]


def one_pass_row(errors: Errors) -> Row:
    return errors.measures() | ({"weight": float(len(errors.rows))} if errors.rules.pooled else {})


def long_term_rows(targets: list[Target], runs: list[list[Run]]) -> list[Row]:
    """Each target's curves, and its measures at the threshold that is best for all of them together."""
    levels = longterm.thresholds([run for own in runs for run in own])
    rows = [longterm.curves(target, own, levels) for target, own in zip(targets, runs, strict=True)]
    best = [int(total(rows, ["best_threshold"])["best_threshold"])]
    at_best = ({key: curve[best] for key, curve in row.items()} for row in rows)
    return [row | total([point], targets[0].rules.measures) for row, point in zip(rows, at_best, strict=True)]


def total(rows: Sequence[Row], measures: Iterable[str]) -> dict[str, float]:
    columns = {key: np.array([row[key] for row in rows]) for key in rows[0]}
    return {measure: float(combined(np.ones((1, len(rows))), columns, measure)[0]) for measure in measures}


def scored(
    targets: list[Target], runs: list[list[Run]], eao_lengths: list[int] | None = None
) -> tuple[list[Row], Sequence[str]]:
    """The rows, and the measures to report: VOT's reset measures if any run has a failure, or else the rules'."""
    rules, pairs = targets[0].rules, list(zip(targets, runs, strict=True))
    if any(run.has_failed for own in runs for run in own):
        from touchline.benchmark import resets  # imports OpenCV

        lengths = resets.eao_range(targets, eao_lengths)
        return [resets.reset_row(target, own, lengths) for target, own in pairs], resets.MEASURES
    if rules.by_confidence:
        return long_term_rows(targets, runs), rules.measures
    return [one_pass_row(frame_errors(target, own)) for target, own in pairs], rules.measures
