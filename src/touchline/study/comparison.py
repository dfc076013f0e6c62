"""Compares the figures of a run with those that git holds for the same study."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from touchline.core.errors import InputError
from touchline.core.files import atomic
from touchline.study.report.headline import TIMED, flat, read_committed
from touchline.study.report.measures import main_measures
from touchline.study.report.record import read_page
from touchline.study.report.results import Results

EQUAL, WITHIN, DIFFERENT, OUTSIDE = "equal", "within their intervals", "different", "outside their intervals"
TIMING, NO_INTERVAL, NEW = "timed", "without an interval", "not committed"
LINES = 20


class Row(NamedTuple):
    figure: str
    committed: float | None
    now: float
    low: float | None
    high: float | None
    outcome: str


def compare(results: Path, pages: Iterable[Path], within_intervals: Collection[str]) -> str:
    """What to tell the user. Figures from the datasets `within_intervals` need not be equal."""
    metrics, table = results / "metrics.json", results / "logs" / "comparison.csv"
    try:
        if not (committed := dict(flat(read_committed(metrics)))):
            return f"No figures were compared, because git does not hold {metrics}."
        rows = [row for page in pages for row in _rows(read_page(page), committed, within_intervals)]
    except (InputError, OSError, ValueError) as error:  # The run itself has succeeded.
        return f"No figures were compared with {metrics}: {error}"
    with atomic(table) as temporary:
        pd.DataFrame(rows, columns=list(Row._fields)).to_csv(temporary, index=False)
    counts = Counter(row.outcome for row in rows)

    def counted(*outcomes: str) -> str:
        return ", ".join(f"{counts[each]} {each}" for each in outcomes if counts[each]) or "none"

    apart = [row for row in rows if row.outcome in (DIFFERENT, OUTSIDE)]
    return "\n".join(
        [
            f"Figures compared with the committed {metrics}: {counted(EQUAL, WITHIN, DIFFERENT, OUTSIDE)}.",
            *(f"  {row.figure}: {row.committed:g} → {row.now:g}" for row in apart[:LINES]),
            f"Not compared: {counted(TIMING, NO_INTERVAL, NEW)}. {table} lists every figure.",
        ]
    )


def _rows(page: dict[str, Any], committed: dict[str, float], inexact: Collection[str]) -> Iterator[Row]:
    intervals, exact = {}, set()
    for name, benchmark in page["benchmarks"].items():
        for key, estimate in main_measures(Results(page, name)):
            figure = f"{page['name']}.{name}.{key.replace('/', '.')}"
            if benchmark["dataset"] in inexact:
                intervals[figure] = estimate.low, estimate.high
            else:
                exact.add(figure)
    # A notebook's own figures do not say which of its datasets they come from.
    is_exact = page["datasets"].keys().isdisjoint(inexact)
    for figure, now in flat(page["metrics"]):
        then, interval = committed.get(figure), intervals.get(figure)
        if TIMED.search(figure):
            outcome = TIMING
        elif then is None:
            outcome = NEW
        elif then == now:
            outcome = EQUAL
        elif interval:
            outcome = WITHIN if interval[0] <= then <= interval[1] else OUTSIDE
        else:
            outcome = DIFFERENT if is_exact or figure in exact else NO_INTERVAL
        low, high = interval or (None, None)
        yield Row(figure, then, now, low, high, outcome)
