"""A checked study: which files each report needs, and the job that makes each of them."""

from collections.abc import Collection, Iterator
from functools import cache
from pathlib import Path
from typing import Any

from touchline.core.errors import InputError, unknown
from touchline.datasets.layouts import Dataset, clip_names, reader
from touchline.study.plan import variants
from touchline.study.plan.blur import with_thresholds
from touchline.study.plan.config import Config, load_config
from touchline.study.plan.identity import describe
from touchline.study.plan.names import own_name, path_name
from touchline.study.plan.notebooks import Notebook
from touchline.study.plan.sources import resolve_datasets

READING = ("layout", "path", "last_frame", "sample")  # the keys of a dataset that change what a clip holds


class Study:
    def __init__(self, overrides: Config, check: bool = True) -> None:
        self.config = with_thresholds(load_config(overrides))
        self.name: str = self.config["study"]
        self.results, self.data = f"results/{self.name}", f"data/{self.name}"
        self.datasets = resolve_datasets(self.config["datasets"], self.data)
        self.reports: dict[str, Config] = self.config["reports"]
        self.report_inputs: dict[str, dict[str, Any]] = {}  # files from a topic's own rules, by report
        self.run_file = self.results + "/runs/{dataset}/{tracker}/{protocol}/{clip}.npz"
        self.score_file = self.results + "/scores/{dataset}/{tracker}/{protocol}.nc"
        self.timing_file = self.results + "/timings/{report}/{dataset}.csv"
        self.clips = cache(lambda dataset: clip_names(self.datasets[dataset]))
        if check:
            for name in self.reports:
                self._check_report(name)

    def variant(self, name: str) -> variants.Variant:
        return variants.resolve(name, self.config.get("trackers", {}))

    def benchmarks(self, report: str) -> dict[str, Config]:
        listed = self.reports[report].get("benchmarks", {})
        return {
            name: {"protocols": ["ope"], **benchmark, "trackers": self._kept(benchmark["trackers"])}
            for name, benchmark in listed.items()
        }

    def _kept(self, trackers: list[str]) -> list[str]:
        return [tracker for tracker in trackers if tracker not in self.config.get("leave_out", [])]

    def notebook(self, report: str) -> Notebook:
        return Notebook(self.reports[report].get("notebook", report))

    def _check_report(self, report: str) -> None:
        self.notebook(report).check_parameters(list(self.reports[report].get("parameters", {})))
        for section in self.reports[report].get("sections", []):
            if section not in self.config:
                raise unknown(f"section of {report}", section, self.config)
        benchmarks = self.benchmarks(report).values()
        for dataset in [*(each["dataset"] for each in benchmarks), *self.reports[report].get("timing", {})]:
            if dataset not in self.datasets:
                raise unknown(f"dataset of {report}", dataset, self.datasets)
            self.clips(dataset)
        for _, tracker, protocol in self._cells(report):
            variants.check(tracker, self.variant(tracker))
            if "results" in self.variant(tracker) and protocol != "ope":
                raise InputError(
                    f"{report}: {tracker} is a folder of one-pass results, so it has no {protocol}"
                )
        for dataset in self.reports[report].get("timing", {}):
            for tracker, variant in self._timed(report, dataset).items():
                variants.check(tracker, variant)

    def _cells(self, report: str) -> Iterator[tuple[str, str, str]]:
        for benchmark in self.benchmarks(report).values():
            for tracker in benchmark["trackers"]:
                yield from ((benchmark["dataset"], tracker, protocol) for protocol in benchmark["protocols"])

    def _timed(self, report: str, dataset: str) -> dict[str, variants.Variant]:
        scored = [tracker for used, tracker, _ in self._cells(report) if used == dataset]
        names = self._kept(self.reports[report]["timing"][dataset].get("trackers", scored))
        return {name: self.variant(name) for name in names if "results" not in self.variant(name)}

    def _reading(self, dataset: str) -> Dataset:
        return {key: value for key, value in self.datasets[dataset].items() if key in READING}

    def dataset_files(self, dataset: str) -> list[str]:
        """The file that marks a dataset as rendered or fetched; none for the user's own folder."""
        return [self.datasets[dataset]["made"]] if "made" in self.datasets[dataset] else []

    def dataset_job(self, dataset: str) -> str:
        source = self.datasets[dataset]
        maker, settings = source["make"]["function"], source["make"].get("settings", {})
        code = [maker.partition(":")[0]]
        return describe(
            "touchline.study.jobs.datasets:make", code, maker=maker, folder=source["path"], arguments=settings
        )

    def track_job(self, dataset: str, tracker: str, protocol: str, clip: str) -> str:
        source, variant = self._reading(dataset), self.variant(tracker)
        return describe(
            "touchline.study.jobs.tracking:" + ("read_published" if "results" in variant else "track"),
            code=[reader(source["layout"]), *variants.code_of(variant)],
            data=[Path(source["path"], own_name(clip)), *variants.data_of(variant)],
            dataset=source,
            clip=own_name(clip),
            protocol=protocol,
            variant={key: value for key, value in variant.items() if key != "gpu"},
        )

    def run_files(self, dataset: str, tracker: str, protocol: str) -> list[str]:
        cell = {"dataset": dataset, "tracker": tracker, "protocol": protocol}
        return [self.run_file.format(**cell, clip=path_name(clip)) for clip in self.clips(dataset)]

    def score_job(self, dataset: str, tracker: str, protocol: str) -> str:
        source, clips = self._reading(dataset), self.clips(dataset)
        return describe(
            "touchline.study.jobs.scoring:score",
            code=[reader(source["layout"])],
            data=[Path(source["path"], name) for name in ("attributes.csv", *clips)],
            dataset=source | {"clips": clips},
            protocol=protocol,
            eao_lengths=self.datasets[dataset].get("eao_lengths") if protocol == "reset" else None,
        )

    def clips_job(
        self,
        function: str,
        dataset: str,
        count: int | None,
        used: Collection[variants.Variant],
        **settings: Any,
    ) -> str:
        """A job that runs the `used` trackers on the dataset's first `count` clips, or on all."""
        source, clips = self._reading(dataset), self.clips(dataset)[:count]
        modules = [module for each in used for module in variants.code_of(each)]
        files = [path for each in used for path in variants.data_of(each)]
        return describe(
            function,
            code=[reader(source["layout"]), *modules],
            data=[*(Path(source["path"], clip) for clip in clips), *files],
            dataset=source | {"clips": clips},
            **settings,
        )

    def timing_job(self, report: str, dataset: str) -> str:
        timing, timed = self.reports[report]["timing"][dataset], self._timed(report, dataset)
        return self.clips_job(
            "touchline.study.jobs.timing:race",
            dataset,
            timing.get("clips"),
            timed.values(),
            trackers=timed,
            frames=timing["frames"],
            runs=timing.get("runs", 1),
        )

    def report_files(self, report: str) -> list[str]:
        files = [self.score_file.format(dataset=d, tracker=t, protocol=p) for d, t, p in self._cells(report)]
        files += [
            self.timing_file.format(report=report, dataset=d) for d in self.reports[report].get("timing", {})
        ]
        for paths in self.report_inputs.get(report, {}).values():
            files += [paths] if isinstance(paths, str) else paths
        return sorted(set(files))

    def report_job(self, report: str) -> str:
        notebook, benchmarks, own = self.notebook(report), self.benchmarks(report), self.reports[report]
        used = {each["dataset"] for each in benchmarks.values()}
        context = {
            "name": report,
            "study": self.name,
            "synthetic": self.config["synthetic"],
            "data": own.get("data", ""),
            "parameters": own.get("parameters", {}),
            "benchmarks": benchmarks,
            "datasets": {name: self.datasets[name] | {"clips": self.clips(name)} for name in used},
            "trackers": {tracker: self.variant(tracker) for _, tracker, _ in self._cells(report)},
            "inputs": self.report_inputs.get(report, {}),
            "settings": {section: self.config[section] for section in own.get("sections", [])},
            "needs_data": self.config["needs_data"],
            "notebook": {"path": str(notebook.path), "digest": notebook.digest()},
        }
        return describe("touchline.study.report.execute:execute", notebook.imports(), context=context)
