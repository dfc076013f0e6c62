"""A gain on all runs, beside the same gain without the clip on which the settings were chosen."""

from collections.abc import Callable

from touchline.core.statistics import Estimate
from touchline.study.report.results import Results

Gain = Callable[[list[str]], Estimate]  # a measure over the named runs


def with_held_out(
    results: Results, gain: Gain, tuning_clip: str, tag: str | None = None
) -> tuple[Estimate | None, str]:
    """The gain on the runs that have the tag, if any do, and a sentence on the held-out ones."""
    tracker = results.trackers[0]
    if tag and tag not in results.of(tracker)["tag"]:
        return None, ""
    scores = results.of(tracker, where=tag)
    runs = scores["target"].values
    if tuning_clip not in results.clips:
        check = f"The tuning clip, {tuning_clip}, is not among these clips."
    elif others := runs[scores["clip"].values != tuning_clip].tolist():
        check = f"Held out, without the tuning clip {tuning_clip}: {gain(others):.3f}, n = {len(others)}."
    else:
        check = f"All of these runs are in the tuning clip, {tuning_clip}."
    return gain(runs.tolist()), check
