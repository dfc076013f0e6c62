"""The `fouls` section of a study: where its data comes from, and which variants it trains."""

from pathlib import Path
from typing import Any

from touchline.core.errors import InputError
from touchline.datasets.mvfoul import ANNOTATIONS, SPLIT_NAMES, find_split
from touchline.datasets.soccernet_v2 import CAMERAS, EVENTS, find_games
from touchline.fouls.settings import Settings
from touchline.study.plan.digests import digest
from touchline.study.plan.identity import describe
from touchline.study.plan.study import Study

MAIN = "main"
LABELLED = ("train", "valid", "test")
SCORE = "touchline.study.jobs.foul_scoring:score_variants"
FETCH, RENDER = "touchline.datasets.fetch_fouls", "touchline.synthetic.fouls"


class Fouls:
    """A user's `path` comes before `fetch`, and that before `render`."""

    def __init__(self, study: Study) -> None:
        self.config = config = study.config["fouls"]
        self.results, self.data = f"{study.results}/derived/fouls", f"{study.data}/fouls"
        self.frames = f".cache/{study.name}/foul-frames"  # large, and licensed: kept out of the results
        self.makers: dict[str, tuple[str, dict[str, Any]]] = {}
        self.labels, self.videos = self._games(config["games"])
        self.splits = self._splits(config["mvfoul"])
        self.seeds: list[int] = config["seeds"]
        self.variants: dict[str, dict[str, Any]] = {MAIN: config["settings"]}
        for group, changes in config.get("comparisons", {}).items():
            if repeated := sorted(changes.keys() & self.variants.keys()):
                raise InputError(f"fouls.comparisons.{group}: the name {repeated[0]} is used twice")
            self.variants |= {name: config["settings"] | change for name, change in changes.items()}
        self.stored = {name: Settings.parse(settings).of_cache() for name, settings in self.variants.items()}

    def _make(self, name: str, function: str, settings: dict[str, Any]) -> str:
        self.makers[name] = function, settings
        return f"{self.data}/{name}"

    def _games(self, games: dict[str, Any]) -> tuple[str, str]:
        if "path" in games:
            find_games(Path(games["path"]))
            return games["path"], games["path"]
        if "fetch" in games:
            labels = self._make("labels", f"{FETCH}:fetch_labels", {"games": games["fetch"].get("games", [])})
            wanted = {"labels": labels, "resolution": games.get("resolution", "224p")}
            return labels, self._make("videos", f"{FETCH}:fetch_videos", wanted)
        match = self._make("match", f"{RENDER}:render_match", games["render"])
        return match, match

    def _splits(self, mvfoul: dict[str, Any]) -> dict[str, str]:
        if "path" in mvfoul:
            root = Path(mvfoul["path"])
            if mvfoul.get("one_split"):
                return dict.fromkeys(SPLIT_NAMES, str(root))
            found = {split: str(folder) for split in SPLIT_NAMES if (folder := find_split(root, split))}
            if missing := [split for split in LABELLED if split not in found]:
                raise InputError(f"{root}: no folder for the {missing[0]} split of MVFoul")
            return found
        if "fetch" in mvfoul:
            function, settings = f"{FETCH}:fetch_mvfoul", mvfoul["fetch"]
            return {split: self._make(split, function, {"split": split, **settings}) for split in SPLIT_NAMES}
        rendered = self._make("mvfoul", f"{RENDER}:render_mvfoul", mvfoul["render"])
        return {split: f"{rendered}/{split}" for split in mvfoul["render"]["actions"]}

    def made(self, *folders: str) -> list[str]:
        """The files that mark these folders as rendered or fetched; none for the user's own."""
        own = [f"{self.data}/{name}" for name in self.makers]
        return [
            f"{path}.made" for path in own if any(Path(folder).is_relative_to(path) for folder in folders)
        ]

    def source_files(self, name: str) -> list[str]:
        return self.made(self.labels) if name == "videos" else []

    def source_job(self, name: str) -> str:
        maker, settings = self.makers[name]
        code, folder = [maker.partition(":")[0]], f"{self.data}/{name}"
        return describe(
            "touchline.study.jobs.datasets:make", code, maker=maker, folder=folder, arguments=settings
        )

    def list_fouls_job(self) -> str:
        files = sorted(path for name in (EVENTS, CAMERAS) for path in Path(self.labels).rglob(name))
        return describe("touchline.study.jobs.foul_scoring:list_fouls", data=files, games=self.labels)

    def cut_job(self) -> str:
        games = self.config["games"]
        choices = {"resolution": games.get("resolution"), "replays": games.get("replays", True)}
        return describe(
            "touchline.fouls.clips.cutting:cut_job", data=[self.videos], games=self.videos, **choices
        )

    @property
    def labelled(self) -> dict[str, str]:
        return {split: self.splits[split] for split in LABELLED}

    def list_actions_job(self) -> str:
        sources = {"sample": self.splits["train"]} if self.config["mvfoul"].get("one_split") else self.splits
        if scoring := self.config.get("scoring"):
            sources = sources | {"scored test labels": scoring["truth"]}
        job = "touchline.study.jobs.foul_scoring:list_actions"
        return describe(job, data=sources.values(), sources=sources)

    def indexes(self, variant: str) -> list[str]:
        """Variants that need the same frames or features share a store."""
        stored = self.stored[variant]
        folder = self.frames if stored["fine_tune"] else f"{self.results}/features"
        return [f"{folder}/{digest(stored)}/{split}/index.json" for split in LABELLED]

    def store_job(self, key: str) -> str:
        stored = next(stored for stored in self.stored.values() if digest(stored) == key)
        data = [*self.labelled.values(), *_own_weights(stored)]
        job = "touchline.study.jobs.foul_training:store_views"
        return describe(job, data=data, folders=self.labelled, settings=stored)

    def run_files(self, variant: str, suffix: str) -> list[str]:
        return [f"{self.results}/runs/{variant}/seed-{seed}.{suffix}" for seed in self.seeds]

    def train_job(self, variant: str) -> str:
        settings = self.variants[variant]
        # Stored frames are not versioned, so a clone must see from here that they would change.
        data = [*self.labelled.values(), *_own_weights(settings)]
        return describe(
            "touchline.study.jobs.foul_training:train_seeds", data=data, seeds=self.seeds, settings=settings
        )

    def submit_job(self) -> str:
        folder = self.splits["challenge"]
        return describe("touchline.study.jobs.foul_training:submit", data=[folder], folder=folder)

    def score_job(self) -> str:
        runs = {variant: self.run_files(variant, "json") for variant in self.variants}
        truth = f"{self.splits['test']}/{ANNOTATIONS}"
        return describe(SCORE, data=[truth], truth=truth, runs=runs)

    def rescore_job(self) -> str:
        """Scores of prediction files from elsewhere."""
        truth, files, official = (self.config["scoring"][key] for key in ("truth", "predictions", "official"))
        runs = {Path(file).name: [file] for file in files}
        return describe(SCORE, data=[truth, official, *files], truth=truth, runs=runs, official=official)


def _own_weights(settings: dict[str, Any]) -> list[str]:
    encoder = settings.get("encoder")
    return [encoder] if encoder and Path(encoder).is_dir() else []
