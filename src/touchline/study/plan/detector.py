"""Where the detector's stills and results lie."""

from pathlib import Path

from touchline.study.digests import digest
from touchline.study.plan.config import Config
from touchline.study.plan.identity import data
from touchline.study.plan.study import Study

FETCHED = "data/stills"  # for every study


def scores(study: Study) -> str:
    return study.root(lambda each: each.config["detector"]) + "/derived/detector/scores.json"


def stills(study: Study) -> dict[str, Config]:
    """Each set's settings, by its folder: the one in the user's data, or else the one that is fetched."""
    given, found = study.config.get("data"), {}
    for name, settings in study.config["detector"]["stills"].items():
        own = Path(given or "", "stills", name)
        found[str(own) if given and own.is_dir() else f"{FETCHED}/{name}"] = settings
    return found


def identity(study: Study, code: str) -> str:
    """Of all that shapes the weights, so it names the checkpoint too. Checksums stand for stills yet to be fetched."""
    config = study.config["detector"]
    own = [folder for folder in stills(study) if not folder.startswith(f"{FETCHED}/")]
    return digest(code, config, data(config["downloads"], *own))[:16]
