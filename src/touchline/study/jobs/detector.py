"""The jobs that fetch stills, and train and score the detector. `stills` has each set's settings, by its folder."""

from pathlib import Path
from typing import Any

from touchline.core.errors import unknown
from touchline.core.files import write_json
from touchline.footage.images import read_image
from touchline.players.training.stills import Still, read_stills, split


def fetch(*, table: Path, name: str, folder: Path) -> None:
    from touchline.datasets.fetch_pinned import fetch_pinned
    from touchline.study.plan.config import read_yaml

    pins = {key.removeprefix("stills/"): sources for key, sources in read_yaml(table).items()}
    if name not in pins:
        raise unknown(f"set of stills in {table}", name, pins)
    fetch_pinned(folder=folder, sources=pins[name])


def train(*, stills: dict[str, Any], settings: dict[str, Any], checkpoint: Path, weights: Path) -> None:
    from touchline.players.training.loop import Settings, fit
    from touchline.players.training.mosaics import Mosaics
    from touchline.players.training.network import export

    sets = [_sides(folder, own)[0] for folder, own in stills.items()]
    mosaics = Mosaics(sets, [own["share"] for own in stills.values()])
    export(fit(mosaics, Settings(**settings), checkpoint), weights)
    checkpoint.unlink(missing_ok=True)


def score(*, stills: dict[str, Any], weights: Path, scores: Path) -> None:
    """Of each set that has stills held out, and of them `all`."""
    from touchline.players.detector import Detector
    from touchline.players.training.scoring import summary

    detector = Detector(weights)
    pairs: dict[str, list[Any]] = {}
    for folder, own in stills.items():
        for still in _sides(folder, own)[1]:
            picture = read_image(still.path)
            pair = detector(picture), still.boxes(*picture.shape[1::-1])
            for name in ("all", Path(folder).name):
                pairs.setdefault(name, []).append(pair)
    write_json(scores, {name: summary(each) for name, each in pairs.items()})


def _sides(folder: str, own: dict[str, Any]) -> tuple[list[Still], list[Still]]:
    stills = read_stills(Path(folder), own["ball"])
    return split([each for each in stills if len(each.outlines) >= own["least_people"]], own["held_out"])
