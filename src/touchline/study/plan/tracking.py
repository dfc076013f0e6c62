"""A study's tracking datasets and trackers, and the runs, scores and timings that come from them."""

from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from touchline.benchmark import many
from touchline.core.errors import InputError, unknown
from touchline.datasets.layouts import CODED, Dataset, clip_names, clip_paths, is_clip, reader
from touchline.datasets.truth import check_layout, require_own_rules
from touchline.study.names import own_name, path_name
from touchline.study.plan import variants
from touchline.study.plan.experiments import Experiments, owner
from touchline.study.plan.grids import Grid
from touchline.study.plan.identity import code
from touchline.study.plan.sources import resolve_dataset
from touchline.study.plan.variants import Variant
from touchline.trackers.registry import TRACKERS

if TYPE_CHECKING:
    from touchline.study.plan.study import Study

READING = ("layout", "path", "last_frame", "sample")  # the keys of a dataset that change what a clip holds


class Tracking:
    def __init__(self, study: "Study") -> None:
        self.study, self.defined = study, study.config.get("trackers", {})
        self.datasets = {name: self._placed(name) for name in study.config["datasets"]}
        self.experiments = Experiments(self.defined)
        self.clips, self.folders, self.grid = cache(self._clips), cache(self._folders), cache(self._grid)
        self.variant, self.sources = cache(self.experiments.variant), cache(self._sources)

    def _placed(self, name: str) -> Dataset:
        dataset = resolve_dataset(name, self.study.config["datasets"])
        owner = dataset.pop("owner")
        check_layout(dataset["layout"], dataset.get("rules"))
        if "make" in dataset:
            return dataset | {"path": self.study.make(owner, dataset["make"])}
        return {"path": f"{self.study.data}/{owner}"} | dataset

    def _clips(self, dataset: str) -> list[str]:
        return clip_names(self.datasets[dataset])

    def _grid(self, tracker: str) -> Grid:
        if not self.has_grid(tracker):
            raise InputError(f"tracker {tracker}: has no grid")
        return Grid(self, tracker)

    def has_grid(self, tracker: str) -> bool:
        return "grid" in self.experiments.design(tracker)

    def stored(self, tracker: str) -> list[str]:
        """The names under which its runs may lie: one for each seed of each point of its grid."""
        return [each for point in self.experiments.points(tracker) for each in point.stored]

    def published(self, tracker: str) -> list[str]:
        """Its folder of results, if it is one."""
        return [self.variant(tracker)["results"]] if "results" in self.variant(tracker) else []

    def gpus(self, tracker: str) -> int:
        return int(variants.resolve(owner(tracker), self.defined).get("gpu", False))

    def kept(self, trackers: list[str]) -> list[str]:
        return [tracker for tracker in trackers if tracker not in self.study.config.get("leave_out", [])]

    def reading(self, dataset: str) -> Dataset:
        return {key: self.datasets[dataset][key] for key in READING if key in self.datasets[dataset]}

    def first_clips(self, dataset: str, count: int | None = None) -> Dataset:
        """The dataset with its first `count` clips, or all."""
        return self.reading(dataset) | {"clips": self.clips(dataset)[:count]}

    def scored(self, dataset: str) -> Dataset:
        own = self.datasets[dataset]
        rules = {"rules": own["rules"]} if "rules" in own else {}
        return self.first_clips(dataset) | {"eao_lengths": own.get("eao_lengths")} | rules

    def labels(self, dataset: str) -> list[str]:
        return [*clips_files(self.scored(dataset)), f"{self.datasets[dataset]['path']}/attributes.csv"]

    def _sources(self, dataset: str) -> dict[str, list[Path]]:
        """The files and folders of each clip."""
        return {
            clip: list(map(Path, clip_paths(self.reading(dataset), clip))) for clip in self.clips(dataset)
        }

    def footage(self, dataset: str) -> list[str]:
        return self.study.inputs(self.datasets[dataset]["path"])

    def downloads(self, *trackers: Variant) -> list[str]:
        """The fetched boxes and weights that they read, and their grids' choices, as a rule's inputs."""
        paths = (path for each in trackers for path in variants.sources_of(each, self.study.overrides.roots))
        made = self.study.recipes
        fetched = self.study.inputs(*(path for path in paths if any(map(Path(path).is_relative_to, made))))
        return fetched + [each["choice"] for each in trackers if "choice" in each]

    def one_run(self, wildcards: Any) -> tuple[Dataset, Variant]:
        return self.reading(wildcards.dataset) | {"clips": [own_name(wildcards.clip)]}, self.variant(
            wildcards.tracker
        )

    def measurement(
        self, dataset: str, clips: int | None, trackers: Iterable[str], **sizes: int
    ) -> "Measurement":
        """Folders of published results are left out, since they cannot run."""
        able = {name: self._reported(name) for name in trackers if "results" not in self.variant(name)}
        return Measurement(self.first_clips(dataset, clips), able, **sizes)

    def _reported(self, tracker: str) -> Variant:
        """With its first seed, and with the file in which a job finds the settings that its grid chose."""
        variant = self.variant(self.stored(tracker)[0])
        return variant | {"choice": self.grid(tracker).choice} if self.has_grid(tracker) else variant

    def _folders(self, dataset: str, tracker: str) -> dict[str, str]:
        """Where the runs, scores and boxes lie. A changed tracker that equals a standard one shares its results."""
        standard, variant = self.study.standard.tracking, self.variant(tracker)
        names = (name for name in [tracker, *standard.defined, *TRACKERS] if standard.has(name, variant))
        twin = next(names, tracker)

        def folder(kind: str, read: Callable[[Tracking, str], Dataset]) -> str:
            root = self.study.root(
                lambda s: [
                    read(s.tracking, dataset),
                    s.tracking.variant(tracker if s is self.study else twin),
                ]
            )
            return f"{root}/{kind}/{dataset}/{twin if root == self.study.results else tracker}"

        reads = {"runs": Tracking.reading, "scores": Tracking.scored, "boxes": Tracking.scored}
        return {kind: folder(kind, read) for kind, read in reads.items()}

    def has(self, name: str, variant: Variant) -> bool:
        try:
            return self.variant(name) == variant
        except InputError:
            return False

    def scores(self, dataset: str, tracker: str, protocol: str) -> str:
        return f"{self.folders(dataset, tracker)['scores']}/{protocol}.nc"

    def boxes(self, dataset: str, tracker: str, protocol: str) -> str:
        return f"{self.folders(dataset, tracker)['boxes']}/{protocol}"

    def runs(self, dataset: str, tracker: str, protocol: str) -> list[str]:
        if protocol == many.PROTOCOL:  # which reads a folder of results as it is
            return [] if self.published(tracker) else self.runs(dataset, tracker, many.RUNS)
        folder = self.folders(dataset, tracker)["runs"]
        return [f"{folder}/{protocol}/{path_name(clip)}.npz" for clip in self.clips(dataset)]

    def check_dataset(self, name: str, user: str, with_data: bool = True) -> None:
        if name not in self.datasets:
            raise unknown(f"dataset of {user}", name, self.datasets)
        dataset = self.datasets[name]
        is_read = with_data or "clips" not in dataset  # Planning lists the clips that a config does not.
        if is_read and self.study.require(dataset["path"], f"the dataset {name}"):
            require_own_rules(dataset)
            for folder in (Path(dataset["path"], clip) for clip in self.clips(name)):
                if not is_clip(dataset["layout"], folder):
                    cause = (
                        f"no labels in the {dataset['layout']} layout"
                        if folder.is_dir() or dataset["layout"] not in CODED
                        else "no such folder"
                    )
                    raise InputError(f"{folder}: {cause} (a clip of the dataset {name})")

    def check_whole_clips(self, name: str, user: str) -> None:
        if self.datasets[name]["layout"] != "mot" or "sample" in self.datasets[name]:
            raise InputError(f"{user}: the protocol mot needs whole clips in the mot layout, unlike {name}'s")

    def check_tracker(self, name: str, with_data: bool = True) -> None:
        name = owner(name)
        if self.has_grid(name):
            self.check_dataset(self.grid(name).dataset, f"{name}'s choose_on", with_data)
            if self.grid(name).protocol == many.PROTOCOL:
                self.check_whole_clips(self.grid(name).dataset, f"{name}'s choose_by")
        for point in self.experiments.points(name):
            variant = self.variant(point.stored[0]) | ({"gpu": True} if self.gpus(name) else {})
            sources = variants.sources_of(variant, self.study.overrides.roots) if with_data else []
            own = [path for path in sources if self.study.require(path, f"the tracker {name}")]
            if own or "results" not in variant:
                variants.check(name, variant)

    def refuse_grid(self, tracker: str, user: str) -> None:
        if self.has_grid(tracker):
            raise InputError(
                f"{user}: cannot use {tracker}, which has a grid; give the grid to a variant of it"
            )


def clips_code(job: str, dataset: Dataset, *trackers: Variant) -> str:
    """For a job that runs these trackers on the dataset."""
    return code(job, reader(dataset["layout"]), *variants.code_of(*trackers))


def clips_files(dataset: Dataset, *trackers: Variant) -> list[str]:
    named = (path for tracker in trackers for path in variants.data_of(tracker))
    return [*(path for clip in dataset["clips"] for path in clip_paths(dataset, clip)), *named]


class Measurement(NamedTuple):
    """Some trackers at work on some clips."""

    dataset: Dataset
    trackers: dict[str, Variant]
    frames: int = 0  # of each run
    runs: int = 0  # of each clip
    threads: int = 1

    @property
    def variant(self) -> Variant:
        (only,) = self.trackers.values()
        return only

    def code(self, job: str) -> str:
        return clips_code(job, self.dataset, *self.trackers.values())

    @property
    def files(self) -> list[str]:
        return clips_files(self.dataset, *self.trackers.values())

    @property
    def sizes(self) -> dict[str, int]:
        return {"frames": self.frames, "runs": self.runs, "threads": self.threads}
