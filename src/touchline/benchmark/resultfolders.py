"""Finds a target's result files where pysot, pytracking, got10k and the toolkits of OTB and VOT put them."""

import re
from pathlib import Path

from touchline.benchmark.resultfiles import read_runs
from touchline.benchmark.runs import Run
from touchline.core.errors import InputError
from touchline.core.tables import TEXT_SUFFIXES, table_files
from touchline.datasets.clip import Target

SEARCHED = ("*", "*/*", "*/*/*")  # for a result in a form or place that is not read
EXPERIMENTS = ("baseline", "unsupervised", "realtime", "longterm")  # VOT's folders under a tracker's
PREFIXES = ("", "nfs-", "uav-", "tpl-")  # pytracking's, for NfS, UAV123 and TC-128


def _key(name: str) -> str:
    """Toolkits write Jogging-1, Jogging.1 or jogging_1, and most call Human4's one target Human4."""
    return re.sub(r"[._]", "-", name.casefold()).replace("human4-2", "human4")


class ResultFolder:
    """One tracker's results. `tracker` chooses among .mat files of several."""

    def __init__(self, folder: Path, tracker: str | None = None) -> None:
        self.folder, self.places = folder, _places(folder)
        self.files: dict[str, list[Path]] = {}
        for place in self.places:
            for path in table_files(place):
                self.files.setdefault(_key(path.stem), []).append(path)
            for inner in sorted(place.glob("[!.]*/")):
                numbered = re.compile(re.escape(key := _key(inner.name)) + r"(-\d{3}|-\d{8})?-(txt|bin)")
                for path in sorted(path for path in inner.iterdir() if numbered.fullmatch(_key(path.name))):
                    self.files.setdefault(key, []).append(path)
        stored = sorted(folder.glob("[!.]*.mat"), key=lambda path: len(path.name))
        self.matlab = [path for path in stored if not tracker or path.stem.endswith(f"_{tracker}")]
        if tracker and not self.matlab:
            raise InputError(f"{folder}: has no <target>_{tracker}.mat")

    @property
    def is_long_term(self) -> bool:
        return self.places[0].resolve().name == "longterm"

    def anchored(self, name: str) -> list[Path]:
        """The target's runs from VOT's anchors."""
        return [
            path for path in self.candidates(name) if re.search(r"_\d{8}$", path.stem) and path.stem != name
        ]

    def candidates(self, name: str) -> list[Path]:
        """A file for each run of the target, or one .mat file with all."""
        key = _key(name)
        if found := next(filter(None, (self.files.get(prefix + key) for prefix in PREFIXES)), None):
            return found
        stored = [path for path in self.matlab if (_key(path.stem) + "-").startswith(key + "-")]
        if len(trackers := sorted({path.stem.rpartition("_")[2] for path in stored if "_" in path.stem})) > 1:
            raise InputError(
                f"{self.folder}: has .mat files of several trackers ({', '.join(trackers[:5])}); "
                "give a folder with those of one, or --tracker"
            )
        return stored[:1]

    def advice(self, target: Target) -> str:
        """How to give a target's missing result, and what may have been meant for it."""
        wanted, name = (
            f"expected {target.name}.txt with an x,y,w,h row for each frame",
            _key(target.name) + "-",
        )
        for path in (path for pattern in SEARCHED for path in sorted(self.folder.glob(pattern))):
            stem, found = _key(path.stem) + "-", path.relative_to(self.folder)
            if not path.is_file() or not (stem.startswith(name) or name.startswith(stem)):
                continue
            if path.suffix.lower() not in {*TEXT_SUFFIXES, ".mat", ".bin"}:
                return f"{found} is there, but {path.suffix or 'such'} files are not read: {wanted}"
            if stem == name or len(found.parts) > 2 or path.suffix == ".mat":
                return f"{found} is there: give the folder that holds it"
            if name.startswith(stem):
                return f"{found} is there, but results for a whole clip are not scored: {wanted}"
            return f"{found} is there, but under another name: {wanted}"
        return wanted

    def read(self, target: Target) -> list[Run]:
        """Several runs are named <target>_001 and so on."""
        if not (paths := self.candidates(target.name)):
            raise InputError(f"{self.folder}: no result for {target.name}; {self.advice(target)}")
        if anchored := self.anchored(target.name):
            raise InputError(
                f"{anchored[0]}: is a run from an anchor, and only `touchline score` takes those"
            )
        seen: dict[tuple[Path, str], Path] = {}
        for path in paths:
            place = path.parent if path.parent in self.places else path.parent.parent
            number = _key(path.stem).rpartition(_key(target.name))[2] or "-001"
            if (twin := seen.setdefault((place, number), path)) != path:
                found = " and ".join(str(each.relative_to(self.folder)) for each in (twin, path))
                raise InputError(
                    f"{self.folder}: needs one result file for a run of {target.name}, but has {found}"
                )
        runs = [run for path in paths for run in read_runs(path, target)]
        for index, run in enumerate(runs if runs[1:] else (), start=1):
            run.name = f"{target.name}_{index:03}"
        return runs


def _places(folder: Path) -> list[Path]:
    """The folder itself, or its one experiment of VOT's, or pytracking's repetitions NAME_000, NAME_001 and so on."""
    if table_files(folder):
        return [folder]
    inner = sorted(folder.glob("[!.]*/"))
    if len(experiments := [each for each in inner if each.name in EXPERIMENTS]) == 1:
        return experiments
    repeated = [each for each in inner if re.fullmatch(r".+_\d{3}", each.name)]
    is_repeated = len({each.name[:-4] for each in repeated}) == 1 and not any(
        repeated[0].glob(f"{repeated[0].name}*")
    )
    return repeated if is_repeated else [folder]
