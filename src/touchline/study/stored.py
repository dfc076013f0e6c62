"""Finds a sequence's stored boxes by the names that a study's finished reports give them."""

from pathlib import Path

from touchline.analysis.versus import Layer
from touchline.benchmark.layers import Sequence
from touchline.benchmark.many import PROTOCOL, RUNS
from touchline.core.errors import InputError, unknown
from touchline.study.report.record import read_page
from touchline.study.report.results import Results


class Stored:
    """Pages record where their data and runs lie, also those that a `--configfile` added."""

    def __init__(self, study: str, sequence: str, dataset: str | None = None) -> None:
        folder = Path("results", study, "reports")
        if not (pages := list(map(read_page, sorted(folder.glob("*/page.json"))))):
            raise InputError(
                f"{folder}: holds no finished report; run one, and call this from the project's root"
            )
        found = [
            (Results(page, name), each["protocols"])
            for page in pages
            for name, each in page["benchmarks"].items()
        ]
        if dataset and dataset not in (names := {results.dataset_name for results, _ in found}):
            raise unknown(f"dataset of {study}'s reports", dataset, names)
        found = [each for each in found if dataset in (None, each[0].dataset_name)]
        self._found = [each for each in found if sequence in each[0].clips]
        if not self._found:
            raise unknown("sequence", sequence, {clip for results, _ in found for clip in results.clips})
        if len(names := {results.dataset_name for results, _ in self._found}) > 1:
            raise InputError(
                f"{sequence} is in the datasets {' and '.join(sorted(names))}; choose with --dataset"
            )
        self.dataset = self._found[0][0].dataset

    def layer(self, sequence: Sequence, tracker: str, protocol: str | None = None) -> Layer:
        stored = {
            each: results
            for results, protocols in self._found
            if tracker in results.trackers
            for each in protocols
        }
        if not stored:
            raise unknown(
                "tracker", tracker, {name for results, _ in self._found for name in results.trackers}
            )
        protocol = protocol or ("ope" if "ope" in stored else next(iter(stored)))
        if protocol not in stored:
            raise unknown(f"protocol of {tracker}", protocol, stored)
        results = stored[protocol]
        if protocol == PROTOCOL and "results" in results.variants[tracker]:
            if not sequence.everyone:
                raise InputError(f"{tracker} follows everyone in {sequence.clip.name}, so it has no --target")
            return sequence.of_path(tracker, Path(results.variants[tracker]["results"]))
        runs = results.runs(tracker, sequence.clip.name, RUNS if protocol == PROTOCOL else protocol)
        return sequence.of_runs(tracker, runs)
