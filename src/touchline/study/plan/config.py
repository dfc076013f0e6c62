"""Reads a study's configuration, layer upon layer."""

import json
import re
from collections.abc import Hashable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

import yaml

from touchline.core.errors import InputError, unknown
from touchline.core.files import read_text

Config = dict[str, Any]

CONFIGS = Path("config")
# The files that are no study.
SHARED = ("choice", "claims", "defaults", "detector", "parameters", "reports", "trackers")
DVC_PARAMS = Path("params.yaml")
DATA = "{data}"


class Loader(yaml.CSafeLoader):
    """Reads 1e-4 as a number, as YAML 1.2 does, and refuses a key that stands twice."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Hashable, Any]:
        seen = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode):
                if key.value in seen:
                    raise yaml.YAMLError(
                        f"the key {key.value!r} stands twice (line {key.start_mark.line + 1})"
                    )
                seen.add(key.value)
        return super().construct_mapping(node, deep)


Loader.add_implicit_resolver(
    "tag:yaml.org,2002:float", re.compile(r"[-+]?\d+\.?\d*[eE][-+]?\d+$"), "-+0123456789"
)


def read_yaml(path: Path) -> Config:
    try:
        content = yaml.load(read_text(path), Loader) or {}
    except yaml.YAMLError as error:
        raise InputError(f"{path}: not valid YAML: {' '.join(str(error).split())}") from error
    if not isinstance(content, dict):
        raise InputError(f"{path}: must hold keys and values")
    return content


@cache
def shared(name: str) -> Config:
    """The claims or the parameters, which are the same in every study."""
    return read_yaml(CONFIGS / f"{name}.yaml")[name]


def study_layers(name: str) -> Iterator[Config]:
    """From the bottom up: defaults.yaml on what it includes, the study on those that it extends, DVC's parameters."""
    defaults = read_yaml(CONFIGS / "defaults.yaml")
    yield from (read_yaml(CONFIGS / file) for file in defaults.pop("include", []))
    yield defaults
    yield from _lineage(name, ())
    if DVC_PARAMS.exists() and (params := read_yaml(DVC_PARAMS)).get("study") == name:
        yield {"parameters": params.get("parameters") or {}}


def _lineage(name: str, children: tuple[str, ...]) -> Iterator[Config]:
    studies = {path.stem for path in CONFIGS.glob("*.yaml")} - {*SHARED, *children}
    if name not in studies:
        raise unknown("study", name, studies)
    own = read_yaml(CONFIGS / f"{name}.yaml")
    if parent := own.pop("extends", None):
        yield from _lineage(parent, (*children, name))
    yield own


def merged(base: Config, changes: Config) -> Config:
    """Null removes a key."""
    result = dict(base)
    for key, value in changes.items():
        if value is None:
            result.pop(key, None)
        elif isinstance(value, dict):
            result[key] = merged(result[key] if isinstance(result.get(key), dict) else {}, value)
        else:
            result[key] = value
    return result


def nested(key: str, value: Any) -> Config:
    """`a.b` and 1 as {a: {b: 1}}."""
    for part in reversed(key.split(".")):
        value = {part: value}
    return value


def value_at(config: Any, key: str) -> Any:
    for part in key.split("."):
        config = config.get(part) if isinstance(config, dict) else None
    return config


def with_data(value: Any, folder: str | None) -> Any:
    """Put the user's folder in place of {data}."""
    if isinstance(value, dict):
        return {key: with_data(each, folder) for key, each in value.items()}
    if isinstance(value, list):
        return [with_data(each, folder) for each in value]
    return value.replace(DATA, str(Path(folder))) if folder and isinstance(value, str) else value


def config_words(values: Config) -> list[str]:
    """As Snakemake's `--config` takes them."""
    return [
        f"{key}={value if isinstance(value, str) else json.dumps(value)}" for key, value in values.items()
    ]
