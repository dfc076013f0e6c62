"""Where a grid's best point is chosen, and that this is not where it is reported."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from touchline.benchmark import many
from touchline.core.errors import InputError
from touchline.study.plan.config import Config
from touchline.study.plan.experiments import Point
from touchline.study.plan.identity import data

if TYPE_CHECKING:
    from touchline.study.plan.tracking import Tracking

OF_GRID = re.compile(r"results/.+/derived/grids/([^/]+)\.json")
PROTOCOLS = dict.fromkeys(("accuracy", "failures", "eao"), "reset") | dict.fromkeys(
    many.MEASURES, many.PROTOCOL
)


class Cell(NamedTuple):
    dataset: str
    tracker: str
    protocol: str


class Grid:
    def __init__(self, tracking: "Tracking", name: str) -> None:
        self.tracking, self.name = tracking, name
        design = tracking.experiments.design(name)
        self.dataset, self.measure = design["choose_on"], design.get("choose_by")
        self.protocol = PROTOCOLS.get(self.measure or "", "ope")
        self.points = tracking.experiments.points(name)

    def trials(self, *points: Point) -> list[Cell]:
        """What is scored in order to choose: of these points, or all."""
        stored = (each for point in points or self.points for each in point.stored)
        return [Cell(self.dataset, each, self.protocol) for each in dict.fromkeys(stored)]

    @property
    def question(self) -> Config:
        """All that the job which chooses is told."""
        points = [
            {
                "values": point.values,
                "settings": self.tracking.variant(point.stored[0])["settings"],
                "scores": [self.tracking.scores(*cell) for cell in self.trials(point)],
            }
            for point in self.points
        ]
        return {"measure": self.measure, "points": points}

    @property
    def wildcards(self) -> dict[str, str]:
        root = self.tracking.study.root(lambda study: study.tracking.grid(self.name).question)
        return {"results": root, "tracker": self.name}

    @property
    def choice(self) -> str:
        return "{results}/derived/grids/{tracker}.json".format(**self.wildcards)

    def check_apart(self, reported: str, report: str, with_data: bool) -> None:
        """Refuse footage that is in both datasets, or with the data at hand, a copy of it."""

        def marks(paths: list[Path]) -> set[object]:
            """A clip's labels may lie apart from its folder of frames, and two benchmarks may label one video."""
            parts = [[path] for path in paths if path.is_dir()] or [paths]
            places = {tuple(map(Path.resolve, part)) for part in parts}
            return {*places, *(data(*part) for part in parts if with_data and part[0].exists())}

        seen = set().union(*map(marks, self.tracking.sources(self.dataset).values()))
        if both := [clip for clip, paths in self.tracking.sources(reported).items() if marks(paths) & seen]:
            raise InputError(
                f"{report}: {self.name} is chosen on {self.dataset} and reported on {reported}, which share "
                f"{len(both)} clip(s), such as {both[0]}; give each dataset `clips` that the other lacks"
            )
