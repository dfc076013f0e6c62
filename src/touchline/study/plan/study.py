"""A study: its data, and where each of its results lies."""

import re
from collections.abc import Callable, Collection, Iterable
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from snakemake.io import ancient

from touchline.core.errors import InputError, note
from touchline.study.digests import ABSENT, digest, listing
from touchline.study.guard import require_own
from touchline.study.plan.blur import with_thresholds
from touchline.study.plan.config import Config, read_yaml
from touchline.study.plan.fouls import Fouls
from touchline.study.plan.fpga import Fpga
from touchline.study.plan.grids import OF_GRID
from touchline.study.plan.identity import data
from touchline.study.plan.overrides import Overrides
from touchline.study.plan.reports import Reports
from touchline.study.plan.sources import is_fetched
from touchline.study.plan.speed import Speed
from touchline.study.plan.tracking import Tracking
from touchline.study.records import SUFFIX, changes, read_record


class Study:
    """With overrides that change results, `standard` is the same study without those."""

    def __init__(
        self, overrides: Overrides, configfiles: Iterable[Path] = (), as_standard: bool = False
    ) -> None:
        self.overrides, self.configfiles = overrides, list(configfiles)
        self.config = with_thresholds(overrides.standard if as_standard else overrides.config)
        self.name = overrides.study
        self.results, self.data = f"results/{self.name}", f"data/{self.name}"
        self.standard: Study = (
            self if as_standard or not overrides.changes else Study(overrides, configfiles, True)
        )
        # By folder, for both studies: the function and settings that render or fetch it.
        self.recipes: dict[str, Config] = {} if self.standard is self else self.standard.recipes
        self.recipes |= overrides.downloads
        self._announce = cache(note)
        self._changes = cache(self._read_changes)
        self.tracking = Tracking(self)
        self.reports = Reports(self)
        if "fouls" in self.config:
            self.fouls = Fouls(self)

    @cached_property
    def fpga(self) -> Fpga:
        return Fpga(self)

    @cached_property
    def speed(self) -> Speed:
        return Speed(self)

    @cached_property
    def _made(self) -> list[str]:
        return [*self.recipes, *([self.fouls.clips] if "fouls" in self.config else [])]

    def root(self, question: Callable[["Study"], Any], usual: str = "") -> str:
        """The usual folder if the standard study asks the same question, or else one that is named after it."""
        usual = usual or self.results
        if self.standard is self or self.is_standard(question):
            return usual
        return f"{usual}/ablations/cache/{digest(question(self))[:10]}"

    def is_standard(self, question: Callable[["Study"], Any]) -> bool:
        own = question(self)
        try:
            return bool(own == question(self.standard))
        except (LookupError, InputError):  # It has no such question.
            return False

    def of(self, wildcards: Any) -> "Study":
        """The study that a job belongs to, told by the folder that it writes to."""
        is_usual = (wildcards.get("results") or wildcards.get("data")) in (self.results, self.data)
        return self.standard if is_usual and wildcards.get("report") not in self.overrides.added else self

    def after_choices(self, due: Collection[str]) -> set[str]:
        """The outputs that a run may go on to write, once the grids' choices among those `due` are made."""
        if not any(map(OF_GRID.fullmatch, due)):
            return set()
        asked = [(each.reports, report) for each in {self, self.standard} for report in each.reports.config]
        return {file for reports, report in asked for file in reports.undecided(report, due)}

    def make(self, name: str, recipe: Config) -> str:
        """The folder that a recipe fills."""
        recipe = {"function": recipe["function"], "settings": recipe.get("settings", {})}
        folder = f"{self.data}/{name}"
        if self.standard is not self and self.recipes.get(folder) != recipe:
            folder = f"{self.data}/ablations/cache/{digest(recipe)[:10]}/{name}"
        self.recipes[folder] = recipe
        return folder

    def folders_made(self, fetched: bool) -> str:
        """As a regular expression."""
        folders = [folder for folder, recipe in self.recipes.items() if is_fetched(recipe) == fetched]
        return "|".join(map(re.escape, folders)) or "(?!)"

    def needed_to_fetch(self, folder: str) -> list[str]:
        """The other folders that its recipe names."""
        return [other for other in self.recipes if other in self.recipes[folder]["settings"].values()]

    def inputs(self, *paths: str) -> list[str]:
        """Data as a rule's inputs. Its digest says whether it changed, since `dvc pull` does not keep times."""
        found: list[str] = []
        for path in dict.fromkeys(map(Path, paths)):
            if made := [folder for folder in self.recipes if path.is_relative_to(folder)]:
                found += [ancient(made[0]), made[0] + SUFFIX]
            elif not re.search("[{}]", str(path)):  # Snakemake would take it for a wildcard.
                found.append(ancient(str(path)))
        return found

    def digest(self, *paths: str | Path) -> str:
        """Of the user's data, and of what people changed in ours, whose making reruns jobs through its record.

        So it is the same before and after that data is made. Snakemake may record a parameter at either time.
        """
        own, changed = [], []
        for path in map(Path, paths):
            if not (folder := next((each for each in self._made if path.is_relative_to(each)), None)):
                own.append(path)
                continue
            changed += [each for each in self._changes(folder) if Path(folder, each[0]).is_relative_to(path)]
        return digest(list(map(str, own)), data(*own), changed)

    def _read_changes(self, folder: str) -> list[tuple[str, str]]:
        """A file that is missing from a download stays so; any other is made again."""
        counts = is_fetched(self.recipes.get(folder, {}))
        if counts and "files" not in read_record(Path(folder)):  # as release 0.1.0 left it
            return sorted(listing(Path(folder)).items())
        return sorted(each for each in changes(Path(folder)).items() if counts or each[1] != ABSENT)

    def require(self, path: str | Path, what: str) -> bool:
        """Refuse data that is neither there nor to be made. Says whether it is the user's own."""
        made = [folder for folder in self.recipes if Path(path).is_relative_to(folder)]
        if not made and not Path(path).exists():
            raise InputError(f"{path}: no such file or folder ({what})")
        for folder in made:
            require_own(Path(folder))
            if self.overrides.folder and folder in self.overrides.downloads:
                self._announce(f"{self.overrides.folder} lacks what is fetched into {folder}")
            recipe, fetched = self.recipes[folder], read_record(Path(folder)).get("recipe")
            if Path(folder).exists() and fetched and is_fetched(fetched) and fetched != recipe:
                raise InputError(f"{folder} was fetched with other settings; delete it to make it anew")
        return not made


def open_study(config: Config, configfiles: Iterable[Path] = (), check: bool = True) -> Study:
    """`config` is Snakemake's: the choice of study and the user's overrides, with those from `configfiles`."""
    for path in configfiles:
        read_yaml(Path(path))  # Snakemake's reader drops a repeated key in silence.
    study = Study(Overrides(config), configfiles)
    for report in study.reports.config if check else ():
        study.reports.check(report, with_data=False)  # targets.py checks the data that a run reads.
    return study
