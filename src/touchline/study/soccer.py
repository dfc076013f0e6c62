"""Plans the timing of a whole team."""

from pathlib import Path

from touchline.datasets.layouts import reader
from touchline.study.jobs import describe
from touchline.study.plan import READING, Study
from touchline.study.variants import code_of, data_of


def team_job(study: Study) -> str:
    settings, benchmark = study.config["team"], study.benchmarks("soccer_tracking")["single"]
    clips, source = (
        study.clips(benchmark["dataset"])[: settings["clips"]],
        study.datasets[benchmark["dataset"]],
    )
    trackers = {name: study.variant(name) for name in settings["trackers"] if name in benchmark["trackers"]}
    weights = [path for variant in trackers.values() for path in data_of(variant)]
    return describe(
        "touchline.speed.team:race",
        code=[reader(source["layout"]), *(module for each in trackers.values() for module in code_of(each))],
        data=[*(Path(source["path"], clip) for clip in clips), *weights],
        dataset={key: value for key, value in source.items() if key in READING} | {"clips": clips},
        trackers=trackers,
        frames=settings["frames"],
        threads=settings["threads"],
    )
