"""What some notebooks read besides benchmarks and timings: the results of a topic's own rules."""

from typing import TYPE_CHECKING, Any

from touchline.core.errors import InputError, unknown
from touchline.study.plan.config import value_at

if TYPE_CHECKING:
    from touchline.study.plan.study import Study

GATING, TEAM = "confidence_gating", "soccer_tracking"


class Topic:
    section = ""  # of the config, which it cannot do without

    def __init__(self, study: "Study", report: str) -> None:
        self.study, self.report = study, report

    def files(self) -> dict[str, Any]:
        """By the names under which the notebook finds them."""
        return {}

    def folders(self) -> list[str]:
        """Those behind the files that are also for people to read."""
        return []

    def datasets(self) -> list[str]:
        return []

    def foul_data(self) -> list[str]:
        return []

    def description(self) -> str:
        return ""

    def check(self, with_data: bool) -> None:
        pass

    def _require_benchmark(self, owner: str, benchmark: str) -> None:
        """The topic's one rule runs on the dataset of that report's benchmark."""
        reports = self.study.config["reports"]
        own, first = (
            value_at(reports, f"{name}.benchmarks.{benchmark}.dataset") for name in (self.report, owner)
        )
        if not first or own != first:
            raise InputError(
                f"{self.report}: needs the benchmark {benchmark!r} of {owner}, on the same dataset"
            )


class Gating(Topic):
    def files(self) -> dict[str, Any]:
        return {"trace": self.study.root(lambda study: study.reports.gated) + "/derived/blur/gate_trace.csv"}

    def check(self, with_data: bool) -> None:
        self._require_benchmark(GATING, "ablation")
        self.study.tracking.refuse_grid("blur-kcf", self.report)


class Team(Topic):
    section = "team"

    def files(self) -> dict[str, Any]:
        return {"team": self.study.root(lambda study: study.reports.team) + "/derived/soccer/team.csv"}

    def datasets(self) -> list[str]:
        return [self.study.reports.benchmarks(TEAM)["single"]["dataset"]]

    def check(self, with_data: bool) -> None:
        self._require_benchmark(TEAM, "single")


class Match(Topic):
    def datasets(self) -> list[str]:
        if not (name := self.study.config["reports"][self.report].get("parameters", {}).get("match_dataset")):
            raise InputError(f"{self.report}: needs the parameter match_dataset")
        if name not in self.study.tracking.datasets:
            raise unknown(f"dataset of {self.report}", name, self.study.tracking.datasets)
        return [name]

    def _folder(self) -> str:
        (name,) = self.datasets()
        return f"{self.study.root(lambda study: study.tracking.first_clips(name))}/derived/match/{name}"

    def files(self) -> dict[str, Any]:
        return {"scores": f"{self._folder()}/scores.csv"}

    def folders(self) -> list[str]:
        return [f"{self._folder()}/boxes"]

    def check(self, with_data: bool) -> None:
        self.study.tracking.check_whole_clips(self.datasets()[0], self.report)


class SpeedCases(Topic):
    section = "speed"

    def _team(self) -> Topic:
        return (Team if TEAM in self.study.config["reports"] else Topic)(self.study, TEAM)

    def files(self) -> dict[str, Any]:
        return self.study.speed.for_page() | {"team": list(self._team().files().values())}

    def datasets(self) -> list[str]:
        return [self.study.speed.config["protocols"]["dataset"], *self._team().datasets()]

    def check(self, with_data: bool) -> None:
        self._team().check(with_data)
        self.study.speed.check(with_data)


class FpgaCores(Topic):
    section = "fpga"

    def files(self) -> dict[str, Any]:
        return self.study.fpga.for_page()

    def datasets(self) -> list[str]:
        return [self.study.fpga.config["dataset"]]


class FoulClips(Topic):
    section = "fouls"

    def files(self) -> dict[str, Any]:
        return self.study.fouls.for_clips_page()

    def foul_data(self) -> list[str]:
        return [self.study.fouls.videos if self.study.fouls.is_cut else self.study.fouls.labels]

    def description(self) -> str:
        return self.study.fouls.config["games"].get("description", "")

    def check(self, with_data: bool) -> None:
        if with_data:
            self.study.fouls.check_games()


class FoulRecognition(Topic):
    section = "fouls"

    def files(self) -> dict[str, Any]:
        return self.study.fouls.for_recognition_page()

    def folders(self) -> list[str]:
        return list(map(self.study.fouls.runs, self.study.fouls.variants))

    def foul_data(self) -> list[str]:
        return [*self.study.fouls.splits.values(), *self.study.fouls.scoring_files]

    def description(self) -> str:
        return self.study.fouls.mvfoul.get("description", "")

    def check(self, with_data: bool) -> None:
        if with_data:
            self.study.fouls.check_actions()


TOPICS = {  # by notebook
    GATING: Gating,
    TEAM: Team,
    "match_tracking": Match,
    "speed": SpeedCases,
    "fpga_timing": FpgaCores,
    "foul_clips": FoulClips,
    "foul_recognition": FoulRecognition,
}
