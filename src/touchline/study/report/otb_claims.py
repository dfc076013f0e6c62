"""Claims that state a precision on the whole of OTB-2015."""

from touchline.core.statistics import Estimate
from touchline.datasets import otb
from touchline.study.report.page import Page
from touchline.study.report.results import Results

TOLERANCE = 0.03  # three targets won or lost


def claim_precision(page: Page, results: Results, tracker: str, claim: str, published: float) -> str:
    """Only a run on all 100 targets tests it. They are then no sample, so there is no interval."""
    targets, value = set(results.of(tracker)["target"].values), results.estimate(tracker, "precision").value
    if targets != set(otb.table()):
        note = f"It needs all 100 targets; on these {len(targets)}, {tracker} scores {value:.3f}."
        return page.claim("Adaptive blur", claim, f"{published:g}", note=note)
    holds = published - TOLERANCE, published + TOLERANCE
    return page.claim("Adaptive blur", claim, f"{published:g}", Estimate.exact(value), holds)
