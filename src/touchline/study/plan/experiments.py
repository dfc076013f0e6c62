"""Expands a tracker's `grid` and `seeds` into stored trackers, each with one set of settings and one seed.

Their names, such as `mine@reach-20@seed-1`, say how each differs from the tracker, so a longer grid renames none.
"""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from itertools import product
from typing import Any, NamedTuple

from touchline.core.errors import InputError, unknown
from touchline.study.digests import digest
from touchline.study.plan.config import Config, merged, nested, value_at
from touchline.study.plan.variants import Variant, defaults_of, resolve
from touchline.trackers.registry import TRACKERS

MARK = "@"  # which a config's own names cannot hold
DESIGN = ("seeds", "grid", "choose_on", "choose_by")
LONGEST = 120  # characters of a name, which becomes a folder's


class Point(NamedTuple):
    """A tracker without a grid has one."""

    values: Config  # of the grid's settings
    stored: list[str]  # a tracker for each seed


def owner(stored: str) -> str:
    return stored.partition(MARK)[0]


class Experiments:
    def __init__(self, defined: dict[str, Variant]) -> None:
        self.defined = defined
        self.design, self.points, self._expanded = (
            cache(self._design),
            cache(self._points),
            cache(self._expand),
        )

    def _design(self, name: str) -> Config:
        """Its keys of DESIGN, with the seeds as a list."""
        variant = resolve(name, self.defined)
        design = {key: variant[key] for key in DESIGN if key in variant}
        if design and "results" in variant:
            raise InputError(f"tracker {name}: a folder of results cannot run, so it has no {min(design)}")
        if isinstance(design.get("seeds"), int):
            design["seeds"] = list(range(design["seeds"]))
        if "seeds" in design and "seed" in variant["settings"] | design.get("grid", {}):
            raise InputError(f"tracker {name}: has both `seeds` and a setting `seed`; keep only `seeds`")
        if "grid" not in design and (stray := design.keys() - {"seeds"}):
            raise InputError(f"tracker {name}: has no grid, so `{min(stray)}` would choose nothing")
        if not design.get("grid"):  # It may have set all that it inherited.
            return {key: value for key, value in design.items() if key == "seeds"}
        if "choose_on" not in design:
            raise InputError(
                f"tracker {name}: a grid needs `choose_on`, the dataset on which to pick the best"
            )
        return design

    def variant(self, stored: str) -> Variant:
        """What a job runs. A tracker's own name stands for its settings without the grid, and no seed."""
        if MARK not in stored:
            return {k: v for k, v in resolve(stored, self.defined).items() if k not in (*DESIGN, "gpu")}
        known = dict(self._all_of(owner(stored)))
        if stored not in known:
            raise unknown(f"seed or grid point of {owner(stored)}", stored, known)
        return known[stored]

    def _points(self, name: str) -> list[Point]:
        """A point of a grid that equals another tracker goes by that one's name, and so shares its runs."""
        if "grid" not in self.design(name):
            return [Point(values, list(stored)) for values, stored in self._expanded(name)]
        others = [(other, _essence(each)) for other, each in self._alike(self.variant(name)["tracker"])]

        def first_equal(variant: Variant) -> str:
            wanted = _essence(variant)
            return next(other for other, essence in others if essence == wanted)

        return [Point(values, list(map(first_equal, each.values()))) for values, each in self._expanded(name)]

    def _alike(self, tracker: str) -> Iterator[tuple[str, Variant]]:
        """The stored trackers of one class, those of grids last."""
        names = []
        for name in dict.fromkeys([*self.defined, *TRACKERS]):
            with suppress(InputError):  # A faulty one is refused where it is used.
                if self.variant(name).get("tracker") == tracker and self._expanded(name):
                    names.append(name)
        for name in sorted(names, key=lambda name: "grid" in self.design(name)):
            yield from self._all_of(name)

    def _all_of(self, name: str) -> Iterator[tuple[str, Variant]]:
        return (each for _, stored in self._expanded(name) for each in stored.items())

    def _expand(self, name: str) -> list[tuple[Config, dict[str, Variant]]]:
        design, points = self.design(name), []
        grid = design.get("grid", {})
        for row in product(*grid.values()):
            values = dict(zip(grid, row, strict=True))
            label, variant = _with_values(name, self.variant(name), values)
            seeded = {
                f"{label}{MARK}seed-{seed}": variant | {"seed": seed} for seed in design.get("seeds", [])
            }
            points.append((values, seeded or {label: variant}))
        return points


def _with_values(name: str, variant: Variant, values: Config) -> tuple[str, Variant]:
    """A value that the tracker has anyway changes neither its name nor its settings."""
    label = name
    for key, value in sorted(values.items()):
        if value_at(defaults_of(variant) | variant["settings"], key) != value:
            settings = merged(merged(variant["settings"], nested(key, None)), nested(key, value))
            variant = variant | {"settings": dict(sorted(settings.items()))}
            label += f"{MARK}{key}-{_text(value)}"
    return label if len(label) <= LONGEST else f"{name}{MARK}{digest(label)}", variant


def _text(value: Any) -> str:
    """Fit for a path, and different for different values."""
    if not isinstance(value, str | list | dict):
        return json.dumps(value)
    is_word = isinstance(value, str) and re.fullmatch(r"(?!true$|false$|null$)[a-z][a-z\d_.-]{0,23}", value)
    return str(value) if is_word else digest(value)[:8]


def _essence(variant: Variant) -> tuple[Config, int | None]:
    return defaults_of(variant) | variant["settings"], variant.get("seed")
