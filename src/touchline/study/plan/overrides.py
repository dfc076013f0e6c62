"""Lays a user's overrides on a study, and tells those that add to it from those that change its results."""

import re
from collections.abc import Iterator
from functools import reduce
from pathlib import Path
from typing import Any

import yaml

from touchline.core.errors import InputError, unknown
from touchline.study.digests import digest
from touchline.study.plan.config import DATA, Config, Loader, merged, nested, shared, study_layers, with_data
from touchline.study.plan.downloads import download_recipes, with_downloads
from touchline.study.plan.notebooks import notebook_of
from touchline.study.plan.schemas import validate
from touchline.study.plan.sources import is_fetched, without_inherited_claims
from touchline.trackers.registry import TRACKERS

# Keys, joined by slashes, whose value shapes no result; and places where a new entry only adds one.
NEUTRAL = re.compile(
    r"(trackers|datasets)/[^/]+/name|reports/[^/]+/title|"
    r"study|data|downloads|compare|site|fouls/(threads|gpu)|trackers/[^/]+/(gpu|time_limit)"
)
ADDABLE = re.compile(
    r"blur|fpga|fouls|speed|team|(trackers|datasets|reports|speed/trackers)/[^/]+"
    r"|reports/[^/]+/(benchmarks|timing)/[^/]+|fouls/comparisons/[^/]+(/[^/]+)?"
)


class Overrides:
    """`config` has all the overrides. `standard` has only those that leave the study's results as they are."""

    def __init__(self, given: Config) -> None:
        # Snakemake reads files as YAML 1.1, which leaves 1e-4 as text.
        given = yaml.load(yaml.safe_dump(given, sort_keys=False), Loader)
        self.study = given["study"] = str(given["study"])
        base: Config = reduce(_laid_on, study_layers(self.study), {})
        names = _parameter_names(base | {"reports": merged(base, given).get("reports")})
        shorthand = {name: given.pop(name) for name in sorted(names & given.keys())}
        self.parameters = _typed(_mapping(given.pop("parameters", None) or {}) | shorthand)
        self.reports = given.get("reports") or {}
        # The page of an added report has no standard one to stand beside, until a parameter asks for another.
        self.added = set() if self.parameters else set(self.reports) - base.get("reports", {}).keys()
        given, settings = _without_settings(given)
        self.parameters = settings | self.parameters
        config = _laid_on(base, given | {"parameters": self.parameters})
        validate(config, sorted(names))
        standard = _laid_on(base, _additions(base, given))
        self.changes = dict(_differences(standard, config))
        self.folder = config.get("data") if DATA in repr(config) else None
        self.fetches = "downloads" in config and not self.folder
        fetched = f"data/{self.study}/fetched"
        self.root = fetched if self.fetches else self.folder  # what {data} stands for
        self.roots = list(filter(None, [fetched, self.folder]))
        self.downloads = (
            download_recipes(config["downloads"], fetched, self.folder) if "downloads" in config else {}
        )
        if DATA in repr(config) and not (self.fetches or (self.folder and Path(self.folder).is_dir())):
            cause = f"{self.folder}: no such folder" if self.folder else "none is given"
            raise InputError(
                f"the {self.study} study reads a data folder (DATA=folder, or --config data=folder): {cause}"
            )
        self.config, self.standard = (
            with_data(with_downloads(each, fetched, self.downloads), self.root) for each in (config, standard)
        )
        readable = "+".join(f"{name}-{value}" for name, value in sorted(self.parameters.items()))
        is_enough = _laid_on(standard, {"parameters": self.parameters}) == config
        is_readable = is_enough and re.fullmatch(r"[\w.+-]{1,80}", readable)
        self.label = readable if is_readable else f"override-{digest(self.changes)[:8]}"


def _laid_on(base: Config, layer: Config) -> Config:
    """Also turns the layer's notebook parameters into the settings that they stand for."""
    config, chosen = _without_settings(merged(without_inherited_claims(base, layer), layer))
    settings, chosen = shared("parameters"), chosen | _mapping(config.pop("parameters", {}))
    for name, value in chosen.items():
        if name not in _parameter_names(config):
            raise unknown("parameter", name, _parameter_names(config))
        reports = (each for each in _reports(config) if name in notebook_of(config, each).parameters)
        for key in settings.get(name) or [f"reports.{report}.parameters.{name}" for report in reports]:
            config = merged(merged(config, nested(key, None)), nested(key, value))
    return config


def _without_settings(config: Config) -> tuple[Config, Config]:
    """Takes from the reports those of their parameters that stand for settings, which hold for the whole study."""
    found: Config = {}
    for report, own in _reports(config).items():
        values = _mapping(own.get("parameters") or {})
        if settings := {name: value for name, value in values.items() if name in shared("parameters")}:
            found |= settings
            config = merged(config, {"reports": {report: {"parameters": dict.fromkeys(settings)}}})
    return config, found


def _mapping(parameters: Any) -> Config:
    if not isinstance(parameters, dict):
        raise InputError(f"parameters must be names with values, not {parameters!r}")
    return parameters


def _reports(config: Config) -> dict[str, Config]:
    """As far as they are well formed; the schema has not been applied yet."""
    reports = config.get("reports")
    return {k: v for k, v in reports.items() if isinstance(v, dict)} if isinstance(reports, dict) else {}


def _parameter_names(config: Config) -> set[str]:
    names = {name for report in _reports(config) for name in notebook_of(config, report).parameters}
    return {*shared("parameters"), *names} - {"name", "study", "data"}


def _typed(value: Any) -> Any:
    """Command lines leave `false`, a list, or the numbers within one as text."""
    if isinstance(value, str) and re.fullmatch(r"\[[-\w., ]*\]", value):
        value = re.findall(r"[-\w.]+", value)
    if isinstance(value, dict):
        return {key: _typed(each) for key, each in value.items()}
    if isinstance(value, list):
        return [_typed(each) for each in value]
    is_typed = isinstance(value, str) and re.fullmatch(
        r"(?i)true|false|-?(0|[1-9]\d*)(\.\d+)?(e[-+]?\d+)?", value
    )
    return yaml.load(value.lower(), Loader) if is_typed else value


def _additions(base: Config, given: Config, path: str = "") -> Config:
    kept = {}
    for key, value in given.items():
        here, old = f"{path}{key}", base.get(key)
        is_new = old is None and ADDABLE.fullmatch(here) and not (path == "trackers/" and key in TRACKERS)
        is_longer = (
            key == "trackers" and isinstance(old, list) and [t for t in value or [] if t in old] == old
        )
        is_copy = key == "path" and "path" not in base and is_fetched(base)  # in place of the download
        if (
            is_new
            or is_longer
            or is_copy
            or NEUTRAL.fullmatch(here)
            or (path == "reports/" and value is None)
        ):
            kept[key] = value
        elif isinstance(value, dict) and (
            inner := _additions(old if isinstance(old, dict) else {}, value, f"{here}/")
        ):
            kept[key] = inner
    return kept


def _differences(before: Any, after: Any, path: str = "") -> Iterator[tuple[str, list[Any]]]:
    if (
        isinstance(before or {}, dict)
        and isinstance(after or {}, dict)
        and dict in (type(before), type(after))
    ):
        for key in (before or {}) | (after or {}):
            yield from _differences((before or {}).get(key), (after or {}).get(key), f"{path}.{key}")
    elif before != after:
        yield path[1:], [before, after]
