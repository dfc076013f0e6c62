"""Loads a study's configuration and checks it before any job starts."""

import re
from pathlib import Path
from typing import Any

import jsonschema
import yaml

from touchline.core.errors import InputError, unknown
from touchline.core.files import read_text

Config = dict[str, Any]

CONFIGS, SCHEMAS = Path("config"), Path("workflow/schemas")
DEFAULT_STUDY = "demo"


class Loader(yaml.CSafeLoader):
    """Reads 1e-4 as a number, as YAML 1.2 does."""


Loader.add_implicit_resolver(
    "tag:yaml.org,2002:float", re.compile(r"[-+]?\d+\.?\d*[eE][-+]?\d+$"), "-+0123456789"
)


def load_config(overrides: Config) -> Config:
    """defaults.yaml, then the study's file, then the overrides. A study may `extend` another; null removes a key."""
    name = str(overrides.get("study", DEFAULT_STUDY))
    config = merged(_study_file(name), _numbers(overrides)) | {"study": name}
    config.pop("extends", None)
    _validate(config)
    folder = config.pop("data", None)
    filled = _with_data(config, folder, name)
    return filled | {"needs_data": filled != config}


def merged(base: Config, changes: Config) -> Config:
    result = dict(base)
    for key, value in changes.items():
        if value is None:
            result.pop(key, None)
        elif isinstance(value, dict):
            result[key] = merged(result[key] if isinstance(result.get(key), dict) else {}, value)
        else:
            result[key] = value
    return result


def read_yaml(path: Path) -> Config:
    try:
        content = yaml.load(read_text(path), Loader) or {}
    except yaml.YAMLError as error:
        raise InputError(f"{path}: not valid YAML: {' '.join(str(error).split())}") from error
    if not isinstance(content, dict):
        raise InputError(f"{path}: must hold keys and values")
    return content


def _study_file(name: str, children: tuple[str, ...] = ()) -> Config:
    studies = {path.stem for path in CONFIGS.glob("*.yaml")} - {"defaults", *children}
    if name not in studies:
        raise unknown("study", name, studies)
    own = read_yaml(CONFIGS / f"{name}.yaml")
    parent = own.get("extends")
    return merged(
        _study_file(parent, (*children, name)) if parent else read_yaml(CONFIGS / "defaults.yaml"), own
    )


def _numbers(overrides: Config) -> Config:
    """Overrides come through a YAML 1.1 reader, which leaves 1e-4 as text."""
    return yaml.load(yaml.safe_dump(overrides, sort_keys=False), Loader)


def _validate(config: Config) -> None:
    """study.schema.yaml describes the top level, and each other schema the section of its name."""
    schemas = {path.name.split(".")[0]: read_yaml(path) for path in SCHEMAS.glob("*.schema.yaml")}
    schema = schemas.pop("study")
    checks: list[tuple[tuple[str, ...], Any, Config]]
    checks = [((), config, schema | {"properties": schema["properties"] | dict.fromkeys(schemas, True)})]
    checks += [((topic,), config[topic], section) for topic, section in schemas.items() if topic in config]
    for prefix, value, rules in checks:
        errors = list(jsonschema.Draft202012Validator(rules).iter_errors(value))
        # A misspelt key is also a missing one; naming the misspelling helps more.
        for error in sorted(errors, key=lambda error: error.validator != "additionalProperties"):
            where = (
                f"config of {config['study']}, at {'.'.join(map(str, (*prefix, *error.path))) or 'the top'}"
            )
            raise InputError(f"{where}: {_explained(error)}")


def _explained(error: Any) -> str:
    if error.validator == "additionalProperties":
        known = error.schema.get("properties", {})
        return str(unknown("key", next(key for key in error.instance if key not in known), known))
    if error.validator == "enum":
        return str(unknown("value", error.instance, map(str, error.validator_value)))
    return error.message


def _with_data(value: Any, folder: str | None, study: str) -> Any:
    """Put the user's folder in place of {data}."""
    if isinstance(value, dict):
        return {key: _with_data(each, folder, study) for key, each in value.items()}
    if isinstance(value, list):
        return [_with_data(each, folder, study) for each in value]
    if isinstance(value, str) and "{data}" in value:
        if not folder or not Path(folder).is_dir():
            cause = f"{folder}: no such folder" if folder else "none is given"
            raise InputError(
                f"the {study} study reads a data folder (DATA=folder, or --config data=folder): {cause}"
            )
        return value.replace("{data}", str(Path(folder)))
    return value
