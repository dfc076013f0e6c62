"""A study's reports: what each reads, and where its page goes."""

import shlex
from collections.abc import Callable, Container, Iterator
from functools import cache, cached_property, reduce
from operator import or_
from os.path import relpath
from pathlib import Path
from typing import TYPE_CHECKING, Any

from touchline.benchmark import many
from touchline.core.errors import InputError, unknown
from touchline.core.files import read_json
from touchline.study.plan.config import CONFIGS, DATA, Config, config_words, shared, value_at
from touchline.study.plan.experiments import Point
from touchline.study.plan.grids import Cell, Grid
from touchline.study.plan.notebooks import Notebook, notebook_of
from touchline.study.plan.sources import Origin, is_touched, origin
from touchline.study.plan.topics import GATING, TEAM, TOPICS, Topic
from touchline.study.plan.tracking import Measurement
from touchline.study.records import SUFFIX

if TYPE_CHECKING:
    from touchline.study.plan.study import Study


class Reports:
    def __init__(self, study: "Study") -> None:
        self.study, self.tracking = study, study.tracking
        self.config: dict[str, Config] = study.config["reports"]
        self.question, self.root = cache(self._question), cache(self._root)

    def notebook(self, report: str) -> Notebook:
        return notebook_of(self.study.config, report)

    def benchmarks(self, report: str) -> dict[str, Config]:
        return {
            name: {"protocols": ["ope"], **benchmark, "trackers": self.tracking.kept(benchmark["trackers"])}
            for name, benchmark in self.config[report].get("benchmarks", {}).items()
        }

    def _cells(self, report: str) -> Iterator[tuple[str, str, str]]:
        for benchmark in self.benchmarks(report).values():
            for tracker in benchmark["trackers"]:
                yield from ((benchmark["dataset"], tracker, protocol) for protocol in benchmark["protocols"])

    def _grids(self, report: str) -> list[Grid]:
        trackers = dict.fromkeys(tracker for _, tracker, _ in self._cells(report))
        return list(map(self.tracking.grid, filter(self.tracking.has_grid, trackers)))

    def _settled(self, report: str) -> list[Cell]:
        """What is scored whatever the grids choose, by the names of stored trackers."""
        cells = [cell for grid in self._grids(report) for cell in grid.trials()]
        for dataset, tracker, protocol in self._cells(report):
            if not self.tracking.has_grid(tracker):
                cells += [Cell(dataset, each, protocol) for each in self.tracking.stored(tracker)]
        return cells

    def chosen(self, report: str, choice: Callable[[Grid], str], boxes: bool = True) -> list[str]:
        """The files of each grid's best point. `choice` gives the file that names it."""
        return self._of_points(
            report, lambda grid: [grid.points[read_json(Path(choice(grid)))["best"]]], boxes
        )

    def undecided(self, report: str, due: Container[str]) -> list[str]:
        """The files of every point of the grids whose choice is due to be made."""
        return self._of_points(report, lambda grid: grid.points if grid.choice in due else [], boxes=True)

    def _of_points(self, report: str, pick: Callable[[Grid], list[Point]], boxes: bool) -> list[str]:
        cells = []
        for dataset, tracker, protocol in self._cells(report):
            if self.tracking.has_grid(tracker):
                points = pick(self.tracking.grid(tracker))
                cells += [Cell(dataset, each, protocol) for point in points for each in point.stored]
        files = [file for cell in cells for file in (self.tracking.scores(*cell), *self.tracking.runs(*cell))]
        return files + [self.tracking.boxes(*cell) for cell in cells if boxes]

    def timing(self, report: str, dataset: str) -> Measurement:
        timing = self.config[report]["timing"][dataset]
        trackers = timing.get(
            "trackers", [tracker for used, tracker, _ in self._cells(report) if used == dataset]
        )
        sizes = {"frames": timing["frames"], "runs": timing.get("runs", 1)}
        return self.tracking.measurement(dataset, timing.get("clips"), self.tracking.kept(trackers), **sizes)

    @property
    def gated(self) -> Measurement:
        """What the trace of the confidence gate follows."""
        return self.tracking.measurement(self.benchmarks(GATING)["ablation"]["dataset"], None, ["blur-kcf"])

    @property
    def team(self) -> Measurement:
        team, single = self.study.config["team"], self.benchmarks(TEAM)["single"]
        trackers = [name for name in team["trackers"] if name in single["trackers"]]
        sizes = {"frames": team["frames"], "threads": team["threads"]}
        return self.tracking.measurement(single["dataset"], team["clips"], trackers, **sizes)

    def _topic(self, report: str) -> Topic:
        return TOPICS.get(self.notebook(report).path.stem, Topic)(self.study, report)

    def _datasets(self, report: str) -> list[str]:
        """The tracking datasets that the page reads, through any rule."""
        names = [benchmark["dataset"] for benchmark in self.benchmarks(report).values()]
        names += [grid.dataset for grid in self._grids(report)]
        return list(
            dict.fromkeys([*names, *self._topic(report).datasets(), *self.config[report].get("timing", {})])
        )

    def check(self, report: str, with_data: bool = True) -> None:
        """Refuse before any job starts what would fail, or would cost finished results."""
        own, topic = self.config[report], self._topic(report)
        self.notebook(report).check_parameters(own.get("parameters", {}))
        for section in filter(None, [*own.get("sections", []), topic.section]):
            if section not in self.study.config:
                raise unknown(f"section of {report}", section, self.study.config)
        topic.check(with_data)
        for dataset in self._datasets(report):
            self.tracking.check_dataset(dataset, report, with_data)
        for dataset, tracker, protocol in self._cells(report):
            self.tracking.check_tracker(tracker, with_data)
            if self.tracking.has_grid(tracker):
                self.tracking.grid(tracker).check_apart(dataset, report, with_data)
            if protocol == many.PROTOCOL:
                self.tracking.check_whole_clips(dataset, report)
            elif "results" in self.tracking.variant(tracker) and protocol not in ("ope", "reset"):
                raise InputError(f"{report}: {tracker} is a folder of results, so it has no {protocol}")
        for dataset in own.get("timing", {}):
            for tracker in self.timing(report, dataset).trackers:
                self.tracking.check_tracker(tracker, with_data)

    def _question(self, report: str) -> Config:
        """All that a config says about a page."""
        own, config, notebook = self.config[report], self.study.config, self.notebook(report)
        settings = {name: keys for name, keys in shared("parameters").items() if name in notebook.parameters}
        cells, datasets = list(self._cells(report)), self._datasets(report)
        stored: dict[str, dict[str, Any]] = {dataset: {} for dataset in datasets}
        for dataset, tracker, _ in cells:
            stored[dataset] |= {
                each: self.tracking.folders(dataset, each) for each in self.tracking.stored(tracker)
            }
        experiments = self.tracking.experiments
        timed = (name for dataset in own.get("timing", {}) for name in self.timing(report, dataset).trackers)
        trackers = [*(name for _, name, _ in cells), *timed]

        def timing_file(dataset: str) -> str:
            return f"{self.study.root(lambda s: s.reports.timing(report, dataset))}/timings/{report}/{dataset}.csv"

        sections = {section: config[section] for section in own.get("sections", [])}
        return {
            "name": report,
            "study": self.study.name,
            "data": own.get("data") or self._topic(report).description(),
            "parameters": {name: value_at(config, keys[0]) for name, keys in settings.items()}
            | own.get("parameters", {}),
            "benchmarks": self.benchmarks(report),
            "datasets": {
                name: self.tracking.datasets[name] | self.tracking.first_clips(name) for name in datasets
            },
            "trackers": {name: self.tracking.variant(name) | experiments.design(name) for name in trackers},
            "points": {
                name: [point.stored for point in experiments.points(name)]
                for _, name, _ in cells
                if experiments.design(name)
            },
            "choices": {grid.name: grid.choice for grid in self._grids(report)},
            "stored": stored,
            "timings": {dataset: timing_file(dataset) for dataset in own.get("timing", {})},
            "inputs": self._topic(report).files(),
            "settings": sections,
            "notebook": {"path": str(notebook.path), "digest": notebook.digest()},
        }

    def _root(self, report: str) -> str:
        """A page that differs from the standard one goes beside it."""
        study = self.study
        if study.standard is study or report in study.overrides.added:
            return study.results
        return study.results if study.is_standard(lambda s: s.reports.question(report)) else self.beside

    @property
    def beside(self) -> str:
        return f"{self.study.results}/ablations/{self.study.overrides.label}"

    @cached_property
    def summary(self) -> str:
        """Where the metrics, the claims and the site go."""
        return self.beside if self.beside in map(self.root, self.config) else self.study.results

    def page(self, report: str) -> str:
        return f"{self.root(report)}/reports/{report}/page.json"

    @property
    def pages(self) -> list[str]:
        return list(map(self.page, self.config))

    def before(self, report: str) -> list[str]:
        """The standard page that a changed one is compared with, if its data is at hand.

        An override may be there to spare a download or days of work. So a standard page that has not been
        built is asked for only by a notebook's parameters, or if its data is rendered.
        """
        if self.root(report) == self.study.results:
            return []
        standard = self.study.standard.reports
        try:
            standard.check(report)
        except (InputError, KeyError):
            return []
        page, is_cheap = standard.page(report), standard.origins(report) == Origin.RENDERED
        is_wanted = Path(page).exists() or is_cheap or self.study.overrides.parameters
        return [page] if is_wanted and DATA not in repr(standard.question(report)) else []

    def results(self, report: str) -> list[str]:
        """The files that a page is made from, but for those that are `chosen`."""
        question = self.question(report)
        files = [
            *(self.tracking.scores(*cell) for cell in self._settled(report)),
            *question["choices"].values(),
        ]
        for name, paths in question["inputs"].items():
            paths = f"{Path(paths).parent}{SUFFIX}" if name == "annotations" else paths
            files += [paths] if isinstance(paths, str) else paths
        return sorted({*files, *question["timings"].values(), *self.before(report)})

    def raw_results(self, report: str) -> list[str]:
        """What lies behind those files, and is also for people to read."""
        files = [self.tracking.datasets[name]["path"] for name in self._datasets(report)]
        files = [path for path in files if path in self.study.recipes] + self.cut_clips(report)
        files += [self.tracking.boxes(*cell) for cell in self._settled(report)]
        return files + self.runs(report) + self._topic(report).folders()

    def cut_clips(self, report: str) -> list[str]:
        return [self.study.fouls.clips] if "annotations" in self.question(report)["inputs"] else []

    def runs(self, report: str) -> list[str]:
        return [run for cell in self._settled(report) for run in self.tracking.runs(*cell)]

    def read_directly(self, report: str) -> list[str]:
        """The data that a notebook may open."""
        datasets = self.question(report)["datasets"].values()
        paths = [f"{dataset['path']}/{clip}" for dataset in datasets for clip in dataset["clips"]]
        return [*paths, *self.cut_clips(report), str(CONFIGS / "claims.yaml")]

    def everything(self, *reports: str) -> list[str]:
        """Snakemake makes a missing file again only if a target names it."""
        pages = [self.page(report).replace("page.json", "report.html") for report in reports]
        files = [file for each in reports for file in (*self.results(each), *self.raw_results(each))]
        # DVC does not keep cut clips, and a clone has no need of them until their page reruns.
        uncut = tuple(
            clips for each in reports for clips in self.cut_clips(each) if not Path(clips + SUFFIX).exists()
        )
        return pages + [file for file in files if not file.startswith(uncut)]

    def _origin(self, dataset: str) -> Origin:
        found = self.tracking.datasets[dataset]
        return origin(found["path"], self.study.recipes, found.get("synthetic", False))

    def origins(self, report: str) -> Origin:
        """Of all the data that a page reads."""
        fouls = (origin(path, self.study.recipes) for path in self._topic(report).foul_data())
        return reduce(or_, [*map(self._origin, self._datasets(report)), *fouls], Origin(0))

    def context(self, report: str) -> Config:
        """What the notebook is told."""
        study, question, found = self.study, self.question(report), self.origins(report)
        is_changed = not study.is_standard(lambda each: each.reports.question(report))
        has_own_clips = any(is_touched(Path(clips)) for clips in self.cut_clips(report))
        is_synthetic = found != Origin.REAL if found else study.config.get("synthetic", False)
        datasets = {
            k: v | {"synthetic": self._origin(k) != Origin.REAL} for k, v in question["datasets"].items()
        }
        configfiles = (
            list(map(relpath, study.configfiles)) if is_changed or report in study.overrides.reports else []
        )
        return question | {
            "datasets": datasets,
            "names": {kind: self._display_names(kind, question) for kind in ("trackers", "datasets")},
            "own_title": self.config[report].get("title", ""),
            "folder": str(Path(self.page(report)).parent),
            "synthetic": is_synthetic,
            "mixed": is_synthetic and Origin.REAL in found,
            "publishable": found == Origin.RENDERED and not has_own_clips,
            "changes": study.overrides.changes if is_changed else {},
            "before": next(iter(self.before(report)), None),
            "data_folder": study.overrides.folder,
            "configfiles": configfiles,
            "command": self.command(report, configfiles, study.overrides.parameters if is_changed else {}),
        }

    def _display_names(self, kind: str, question: Config) -> dict[str, str]:
        """Only those that the page may show, so that a new one reruns no other page."""
        entries, asked = self.study.config.get(kind, {}), repr(question)
        return {key: own["name"] for key, own in entries.items() if "name" in own and repr(key) in asked}

    @property
    def whole_command(self) -> str:
        return self.command("all", list(map(str, self.study.configfiles)), self.study.overrides.parameters)

    def command(self, target: str, configfiles: list[str], parameters: Config) -> str:
        """Without the folders of its author's machine."""
        values = (
            {"study": self.study.name}
            | ({"data": "FOLDER"} if self.study.overrides.folder else {})
            | parameters
        )
        files = ["--configfile", *(Path(path).name for path in configfiles)] if configfiles else []
        return shlex.join(["snakemake", "--cores", "8", target, "--config", *config_words(values), *files])
