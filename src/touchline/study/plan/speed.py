"""The `speed` section of a study: the table of cases, and what each is timed with."""

from typing import TYPE_CHECKING, Any, NamedTuple

from touchline.study.plan.identity import code
from touchline.study.plan.tracking import Measurement
from touchline.study.plan.variants import Variant, code_of, data_of

if TYPE_CHECKING:
    from touchline.study.plan.study import Study


class Case(NamedTuple):
    function: str  # in touchline.study.speed
    unit: str  # what its size counts
    programs: tuple[str, ...] = ()  # the modules that its commands and jobs load by name
    data: tuple[str, ...] = ()


STARTERS = ("cli.main", "study.jobs.__main__")
TRACKING = ("cli.track", "study.jobs.tracking", "datasets.otb")
TRACKER = Case("tracking:tracker", "frames", TRACKING)
CASES = {
    "decoding": Case("decoding:decoding", "frames"),
    "start_up": Case(
        "start_up:start_up", "frames", ("cli.track", "cli.score", "cli.fouls", "trackers.general.tracker")
    ),
    "box_scores": Case("scoring:boxes", "targets", ("cli.score", "study.jobs.scoring", "datasets.described")),
    "foul_scores": Case("scoring:fouls", "actions", ("cli.fouls", "study.jobs.foul_scoring")),
    "cutting": Case("cutting:cutting", "fouls", ("cli.fouls",)),
    "classifier": Case("fouls:classifier", "actions", ("cli.fouls", "study.jobs.foul_training")),
    "fine_tuning": Case("fouls:fine_tuning", "actions"),
    "workflow": Case(
        "workflow:workflow",
        "clips",
        (
            *TRACKING,
            "trackers.kcf.plain",
            "study.plan.study",
            "study.jobs.scoring",
            "study.jobs.reports",
            "study.report.page",
        ),
        ("Snakefile", "workflow/rules", "notebooks/comparison.ipynb"),
    ),
}
TRACKER_PREFIX = "tracker-"
ON_GPU = ("classifier", "fine_tuning")


class Timed(NamedTuple):
    case: Case
    size: int
    arguments: dict[str, Any]

    @property
    def function(self) -> str:
        return f"touchline.study.speed.{self.case.function}"

    def code(self, job: str) -> str:
        programs = (f"touchline.{each}" for each in (*STARTERS, *self.case.programs))
        return code(job, self.function.partition(":")[0], *programs, *code_of(*self.variants))

    @property
    def files(self) -> list[str]:
        return [*self.case.data, *(path for variant in self.variants for path in data_of(variant))]

    @property
    def variants(self) -> list[Variant]:
        return [self.arguments["variant"]] if self.case is TRACKER else []


class Speed:
    def __init__(self, study: "Study") -> None:
        self.study, self.config, self.tracking = study, study.config["speed"], study.tracking
        self.trackers = self.tracking.kept(list(self.config["trackers"]))
        self.cases = [*self.config["cases"], *(TRACKER_PREFIX + name for name in self.trackers)]

    def check(self, with_data: bool) -> None:
        self.tracking.check_dataset(self.config["protocols"]["dataset"], "speed.protocols", with_data)
        for name in [*self.trackers, self.config["protocols"]["tracker"], *self.config["programs"]]:
            self.tracking.refuse_grid(name, "speed")
            self.tracking.check_tracker(name, with_data)

    def gpus(self, name: str) -> int:
        return int(name in ON_GPU) if name in CASES else self.tracking.gpus(name.removeprefix(TRACKER_PREFIX))

    def timed(self, name: str) -> Timed:
        if name in CASES:
            arguments = dict(self.config["cases"][name])
            return Timed(CASES[name], arguments.pop("size"), arguments)
        name = name.removeprefix(TRACKER_PREFIX)
        arguments = {"variant": self.tracking.variant(name), "programs": name in self.config["programs"]}
        return Timed(TRACKER, self.config["trackers"][name], {"name": name} | arguments)

    @property
    def protocols(self) -> Measurement:
        chosen = self.config["protocols"]
        return self.tracking.measurement(chosen["dataset"], chosen["clips"], [chosen["tracker"]])

    def for_page(self) -> dict[str, Any]:
        def case_file(name: str) -> str:
            return f"{self.study.root(lambda study: study.speed.timed(name))}/timings/speed/cases/{name}.json"

        return {
            "cases": list(map(case_file, self.cases)),
            "protocols": f"{self.study.root(lambda study: study.speed.protocols)}/timings/speed/protocols.json",
        }
