"""The `fouls` section of a study: where its data comes from, and which variants it trains."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from touchline.core.errors import InputError
from touchline.datasets.mvfoul import ANNOTATIONS, SPLIT_NAMES, find_split
from touchline.datasets.soccernet_v2 import CAMERAS, CONTAINERS, EVENTS, find_games
from touchline.fouls.scoring.predictions import SUBMISSION
from touchline.fouls.settings import Settings
from touchline.study.digests import digest
from touchline.study.plan.config import Config

if TYPE_CHECKING:
    from touchline.study.plan.study import Study

MAIN = "main"
LABELLED = ("train", "valid", "test")
FETCH, RENDER = "touchline.datasets.fetch_fouls", "touchline.synthetic.fouls"


class Fouls:
    """A user's `path` comes before `fetch`, and that before `render`."""

    def __init__(self, study: "Study") -> None:
        self.study, self.config = study, study.config["fouls"]
        games, self.mvfoul, self.scoring = (
            self.config.get(key, {}) for key in ("games", "mvfoul", "scoring")
        )
        self.labels, self.videos = self._games(games)
        self.is_cut: bool = games.get("cut", True)
        self.cutting = {"resolution": games.get("resolution"), "replays": games.get("replays", True)}
        self.splits = self._splits(self.mvfoul)
        self.labelled = {split: self.splits.get(split, "") for split in LABELLED}
        self.truth = f"{self.labelled['test']}/{ANNOTATIONS}"
        self.seeds: list[int] = self.config["seeds"]
        self.threads, self.gpus = self.config.get("threads", 1), int(self.config.get("gpu", False))
        self.variants: dict[str, Config] = {MAIN: self.config["settings"]}
        for group, changes in self.config.get("comparisons", {}).items():
            if repeated := sorted(changes.keys() & self.variants.keys()):
                raise InputError(f"fouls.comparisons.{group}: the name {repeated[0]} is used twice")
            self.variants |= {name: self.variants[MAIN] | change for name, change in changes.items()}
        self.settings = {name: Settings.parse(settings) for name, settings in self.variants.items()}
        # Variants that need the same frames or features share a store.
        self.stores = {digest(each.of_cache()): each.of_cache() for each in self.settings.values()}

    def _make(self, name: str, function: str, settings: Config) -> str:
        return self.study.make(f"fouls/{name}", {"function": function, "settings": settings})

    def _games(self, games: Config) -> tuple[str, str]:
        if "path" in games:
            return games["path"], games["path"]
        if "fetch" in games:
            labels = self._make("labels", f"{FETCH}:fetch_labels", {"games": games["fetch"].get("games", [])})
            wanted = {"labels": labels, "resolution": games.get("resolution", "224p")}
            return labels, self._make("videos", f"{FETCH}:fetch_videos", wanted)
        match = self._make("match", f"{RENDER}:render_match", games["render"])
        return match, match

    def _splits(self, mvfoul: Config) -> dict[str, str]:
        if "path" in mvfoul:
            root = Path(mvfoul["path"])
            if mvfoul.get("one_split") or not root.is_dir():
                return dict.fromkeys(SPLIT_NAMES, str(root))
            return {split: str(folder) for split in SPLIT_NAMES if (folder := find_split(root, split))}
        if "fetch" in mvfoul:
            function, settings = f"{FETCH}:fetch_mvfoul", mvfoul["fetch"]
            return {split: self._make(split, function, {"split": split, **settings}) for split in SPLIT_NAMES}
        rendered = self._make("mvfoul", f"{RENDER}:render_mvfoul", mvfoul["render"])
        return {split: f"{rendered}/{split}" for split in mvfoul["render"]["actions"]}

    def check_games(self) -> None:
        if self.study.require(self.labels, "fouls.games"):
            find_games(Path(self.labels))
        is_own = self.is_cut and self.study.require(self.videos, "fouls.games")
        if is_own and not any(
            path.suffix.lower() in CONTAINERS for path in self.game_files(with_videos=True)
        ):
            raise InputError(f"{self.videos}: no match video; for labels alone, set fouls.games.cut to false")

    def check_actions(self) -> None:
        if missing := [split for split in LABELLED if split not in self.splits]:
            raise InputError(f"{self.mvfoul['path']}: no folder for the {missing[0]} split of MVFoul")
        for split, folder in self.splits.items():
            if self.study.require(folder, "fouls.mvfoul") and split in LABELLED:
                self.study.require(f"{folder}/{ANNOTATIONS}", "fouls.mvfoul")
        for encoder in (Path(each.encoder) for each in self.settings.values()):
            if encoder.parts[1:] and Path(encoder.parts[0]).is_dir():  # a folder, and no name on the Hub
                self.study.require(encoder, "an encoder of fouls")
        for path in self.scoring_files:
            self.study.require(path, "fouls.scoring")

    def game_files(self, with_videos: bool = False) -> list[Path]:
        """Only those that are read, so that a note beside them changes nothing."""
        files = sorted(Path(self.videos if with_videos else self.labels).rglob("[!.]*"))
        suffixes = (*CONTAINERS, ".ini") if with_videos else ()
        return [path for path in files if path.name in (EVENTS, CAMERAS) or path.suffix.lower() in suffixes]

    @property
    def clips(self) -> str:
        return self.study.root(lambda s: [s.fouls.videos, s.fouls.cutting], self.study.data) + "/fouls/clips"

    @property
    def action_sources(self) -> dict[str, str]:
        sources = {"sample": self.splits["train"]} if self.mvfoul.get("one_split") else self.splits
        return sources | ({"scored test labels": self.scoring["truth"]} if self.scoring else {})

    @property
    def scoring_files(self) -> list[str]:
        return (
            [self.scoring["truth"], self.scoring["official"], *self.scoring["predictions"]]
            if self.scoring
            else []
        )

    def _derived(self, name: str, question: Any) -> str:
        return f"{self.study.root(lambda study: question(study.fouls))}/derived/fouls/{name}"

    def indexes(self, variant: str) -> list[str]:
        key = digest(self.settings[variant].of_cache())
        folder = self._derived("features", lambda fouls: [fouls.labelled, fouls.stores[key]])
        if self.stores[key]["fine_tune"]:  # Frames are large and licensed, so they stay out of the results.
            folder = f".cache/{folder.removesuffix('features')}frames"
        return [f"{folder}/{key}/{split}/index.json" for split in LABELLED]

    def training_data(self, settings: Config) -> list[str]:
        """The splits, and the encoder's weights if they are the user's own."""
        encoder = settings.get("encoder")
        return [*self.labelled.values(), *([encoder] if encoder and Path(encoder).is_dir() else [])]

    def runs(self, variant: str) -> str:
        return self._derived(f"runs/{variant}", lambda f: [f.labelled, repr(f.settings[variant]), f.seeds])

    def trained(self, *variants: str) -> list[str]:
        """For each variant, the file that lists its runs' digests."""
        return [f"{self.runs(variant)}/digests.json" for variant in variants]

    def run_files(self, variant: str, suffix: str) -> list[str]:
        return [f"{self.runs(variant)}/seed-{seed}.{suffix}" for seed in self.seeds]

    @property
    def predictions(self) -> dict[str, list[str]]:
        return {variant: self.run_files(variant, "json") for variant in self.variants}

    def for_clips_page(self) -> dict[str, Any]:
        cut = {"annotations": f"{self.clips}/{ANNOTATIONS}"} if self.is_cut else {}
        return {"fouls": self._derived("fouls.csv", lambda fouls: fouls.labels)} | cut

    def for_recognition_page(self) -> dict[str, Any]:
        files = {
            "actions": self._derived("actions.csv", lambda fouls: fouls.action_sources),
            "scores": self._derived("scores.nc", lambda fouls: fouls.predictions),
            "skipped": f"{self.runs(MAIN)}/skipped.json",
        }
        if "challenge" in self.splits:
            for key, name in ("predictions", "challenge.json"), ("submission", SUBMISSION):
                files[key] = self._derived(name, lambda fouls: [fouls.runs(MAIN), fouls.splits["challenge"]])
        if self.scoring:
            files["rescored"] = self._derived("rescored.nc", lambda fouls: fouls.scoring)
        return files
