"""Plans the timing of a whole team."""

from touchline.study.plan.study import Study


def team_job(study: Study) -> str:
    settings, benchmark = study.config["team"], study.benchmarks("soccer_tracking")["single"]
    trackers = {name: study.variant(name) for name in settings["trackers"] if name in benchmark["trackers"]}
    return study.clips_job(
        "touchline.study.speed.team:race",
        benchmark["dataset"],
        settings["clips"],
        trackers.values(),
        trackers=trackers,
        frames=settings["frames"],
        threads=settings["threads"],
    )
