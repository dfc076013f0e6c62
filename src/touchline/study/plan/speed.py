"""The `speed` section of a study: the table of cases, and the job that times each."""

from typing import NamedTuple

from touchline.core.errors import unknown
from touchline.study.plan.identity import describe
from touchline.study.plan.study import Study
from touchline.study.plan.variants import check, code_of, data_of


class Case(NamedTuple):
    function: str  # in touchline.study.speed
    unit: str  # what its size counts
    programs: tuple[str, ...] = ()  # the modules that its commands and jobs load by name
    data: tuple[str, ...] = ()


STARTERS = ("cli.main", "study.jobs.call")
TRACKING = ("cli.track", "study.jobs.tracking", "datasets.otb")
TRACKER = Case("tracking:tracker", "frames", TRACKING)
CASES = {
    "decoding": Case("decoding:decoding", "frames"),
    "start_up": Case(
        "start_up:start_up", "frames", ("cli.track", "cli.score", "cli.fouls", "trackers.general.tracker")
    ),
    "box_scores": Case("scoring:boxes", "targets", ("cli.score", "study.jobs.scoring")),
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
            "study.report.execute",
            "study.report.page",
        ),
        ("Snakefile", "workflow/rules", "notebooks/comparison.ipynb"),
    ),
}
TRACKER_PREFIX = "tracker-"
ON_GPU = ("classifier", "fine_tuning")


class Speed:
    def __init__(self, study: Study) -> None:
        self.study, self.config = study, study.config["speed"]
        left_out = study.config.get("leave_out", [])
        self.trackers = {
            name: study.variant(name) for name in self.config["trackers"] if name not in left_out
        }
        for name, variant in self.trackers.items():
            check(name, variant)
        self.cases = [*self.config["cases"], *(TRACKER_PREFIX + name for name in self.trackers)]
        self.dataset: str = self.config["protocols"]["dataset"]
        self.variant = study.variant(self.config["protocols"]["tracker"])
        if self.dataset not in study.datasets:
            raise unknown("dataset of speed.protocols", self.dataset, study.datasets)
        for name in self.config["programs"]:
            study.variant(name)  # refuses a misspelt one

    def wants_gpu(self, name: str) -> int:
        return int(
            name in ON_GPU or self.trackers.get(name.removeprefix(TRACKER_PREFIX), {}).get("gpu", False)
        )

    def case_job(self, name: str) -> str:
        if name in CASES:
            arguments = dict(self.config["cases"][name])
            case, size, code, data = CASES[name], arguments.pop("size"), [], []
        else:
            name = name.removeprefix(TRACKER_PREFIX)
            variant = {key: self.trackers[name][key] for key in ("tracker", "settings")}
            arguments = {"name": name, "variant": variant, "programs": name in self.config["programs"]}
            case, size, code, data = (
                TRACKER,
                self.config["trackers"][name],
                code_of(variant),
                data_of(variant),
            )
        function = f"touchline.study.speed.{case.function}"
        code += [function.partition(":")[0], *(f"touchline.{each}" for each in (*STARTERS, *case.programs))]
        settings = {"case": function, "size": size, "unit": case.unit, "arguments": arguments}
        return describe("touchline.study.speed.measure:time_case", code, [*data, *case.data], **settings)

    def protocols_job(self) -> str:
        function, clips = "touchline.study.speed.protocols:race", self.config["protocols"]["clips"]
        return self.study.clips_job(function, self.dataset, clips, [self.variant], variant=self.variant)
