"""A sequence's labels and result files, as the layers of a video."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from touchline.analysis.versus import Layer
from touchline.benchmark.many.results import read_tracks, result_file, tracks_of_runs
from touchline.benchmark.resultfiles import read_runs
from touchline.benchmark.resultfolders import ResultFolder
from touchline.benchmark.runs import Run
from touchline.core.box_tables import read_box_table
from touchline.core.errors import InputError, unknown
from touchline.datasets.clip import Clip
from touchline.datasets.layouts import CODED, Dataset, is_clip, load_clip
from touchline.datasets.mot import SCORED, Truth, read_clip
from touchline.datasets.truth import dataset_of_frames, recognised
from touchline.footage.frames import open_frames

TRUTH = "truth"


@dataclass(frozen=True)
class Sequence:
    clip: Clip
    everyone: Truth | None = None  # of a MOT clip, whose targets are only some players' runs

    @classmethod
    def of(cls, dataset: Dataset, name: str) -> "Sequence":
        is_mot = dataset["layout"] == "mot" and not dataset.get("sample")
        return cls(load_clip(dataset, name), read_clip(dataset, name) if is_mot else None)

    @classmethod
    def at(cls, path: Path) -> "Sequence":
        """A sequence's folder in any layout, or else footage without labels."""
        whole = path.resolve()
        for layout in [*recognised(path), *CODED] if path.is_dir() else ():
            if is_clip(layout, whole):
                return cls.of({"layout": layout, "path": whole.parent}, whole.name)
        if path.is_dir() and (dataset := dataset_of_frames(path)):
            return cls.of(dataset, whole.name)
        frames = open_frames(path)
        return cls(Clip(whole.stem, [], lambda: frames))

    def only(self, target: str) -> "Sequence":
        if not (chosen := [each for each in self.clip.targets if each.name == target]):
            raise unknown(f"target of {self.clip.name}", target, (each.name for each in self.clip.targets))
        return Sequence(replace(self.clip, targets=chosen))

    def truth(self) -> Layer | None:
        if self.everyone:
            return Layer(TRUTH, self.everyone.rows[self.everyone.roles == SCORED])
        runs = [Run.blank(each.name, each.name, 0, len(each)) for each in self.clip.targets]
        for run, target in zip(runs, self.clip.targets, strict=True):
            run.boxes[target.valid] = target.truth[target.valid]
        return self.of_runs(TRUTH, runs) if runs else None

    def of_runs(self, name: str, runs: list[Run]) -> Layer:
        """The first run of each target, where seeds or a protocol give several."""
        first = {run.target: run for run in reversed(runs)}
        shown = [first[each.name] for each in self.clip.targets if each.name in first]
        return Layer(name, tracks_of_runs(self.clip, shown))

    def of_path(self, name: str, path: Path) -> Layer:
        """From a file, or a folder of results as `touchline score` reads one."""
        if not path.exists():
            raise InputError(f"{path}: no such file or folder")
        if not self.clip.targets or self.everyone:
            if whole := path if path.is_file() else result_file(path, self.clip.name):
                return self._of_whole(name, whole)
            if not self.clip.targets:
                raise InputError(f"{path}: has no {self.clip.name}.txt")
        if path.is_file():
            if len(self.clip.targets) > 1:
                names = ", ".join(each.name for each in self.clip.targets)
                raise InputError(f"{path}: is one target's result; choose it with --target from {names}")
            return self.of_runs(name, read_runs(path, self.clip.targets[0]))
        folder = ResultFolder(path)
        return self.of_runs(name, [folder.read(target)[0] for target in self.clip.targets])

    def _of_whole(self, name: str, path: Path) -> Layer:
        """Tracks; or, on footage without labels, also one box for each frame."""
        if self.everyone or (table := read_box_table(path, eight="refuse")).ids is not None:
            return Layer(name, read_tracks(path, self.everyone), has_ids=True)
        boxes, count = table.one_target().boxes, self.clip.open().count
        if len(boxes) != count:
            raise InputError(f"{path}: {len(boxes)} rows, but {self.clip.name} has {count} frames")
        return Layer(name, np.column_stack([np.arange(count) + 1, np.ones(count), boxes]))
