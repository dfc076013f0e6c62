"""Claims of the player-aware paper, whose unknown settings we chose on one of the clips."""

from collections.abc import Callable

from touchline.core.statistics import Estimate
from touchline.study.report.page import Page
from touchline.study.report.results import Results

METHOD = "player-aware-no-additions"  # the paper's method, without what we added to it

Gain = Callable[[list[str]], Estimate]  # a measure over the named runs


def runs_of(results: Results, tag: str | None = None, without_clip: str | None = None) -> list[str]:
    scores = results.of(METHOD)
    if tag:
        if tag not in scores["tag"]:
            return []
        scores = results.of(METHOD, where=tag)
    return scores["target"].values[scores["clip"].values != without_clip].tolist()


def held_out(results: Results, tuning_clip: str, gain: Gain, tag: str | None = None) -> str:
    """A sentence with the gain on the clips on which no setting was chosen."""
    if tuning_clip not in results.clips:
        return f"The tuning clip, {tuning_clip}, is not among these clips."
    if not (runs := runs_of(results, tag, tuning_clip)):
        return f"All of these runs are in the tuning clip, {tuning_clip}."
    return f"Held out, without the tuning clip {tuning_clip}: {gain(runs):+.3f}, n = {len(runs)}."


def claim_gain(
    page: Page,
    results: Results,
    claim: str,
    published: str,
    gain: Gain,
    *,
    note: str,
    tuning_clip: str,
    tag: str | None = None,
) -> str:
    """Judge on all the runs that have the tag, and put the held-out figure beside the verdict."""
    if not (runs := runs_of(results, tag)):
        return page.claim("Player-aware", claim, published, note="No run is of this kind.")
    note = f"{note} {held_out(results, tuning_clip, gain, tag)}"
    return page.claim("Player-aware", claim, published, gain(runs), note=note)
