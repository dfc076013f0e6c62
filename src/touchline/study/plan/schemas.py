"""Checks a study's configuration against workflow/schemas."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from touchline.core.errors import InputError, unknown
from touchline.study.plan.config import Config, read_yaml
from touchline.study.plan.memo import once

SCHEMAS = Path("workflow/schemas")


def validate(config: Config, parameters: Iterable[str]) -> None:
    """study.schema.yaml describes the top level, and each other schema the section of its name."""
    schemas = {path.name.split(".")[0]: read_yaml(path) for path in SCHEMAS.glob("*.schema.yaml")}
    schema = schemas.pop("study")
    schema["properties"] |= dict.fromkeys([*schemas, *parameters], True)
    checks: list[tuple[tuple[str, ...], Any, Config]] = [((), config, schema)]
    checks += [((topic,), config[topic], schemas[topic]) for topic in sorted(schemas) if topic in config]

    def check_all() -> None:
        for check in checks:
            _check(config["study"], *check)

    once(repr(checks), check_all)


def _check(study: str, prefix: tuple[str, ...], value: Any, rules: Config) -> None:
    import jsonschema  # takes most of a second

    errors = jsonschema.Draft202012Validator(rules).iter_errors(value)
    # A misspelt key is also a missing one; naming the misspelling helps more.
    for error in sorted(errors, key=lambda error: error.validator != "additionalProperties"):
        where = ".".join(map(str, (*prefix, *error.path))) or "the top"
        raise InputError(f"config of {study}, at {where}: {_explained(error)}")


def _explained(error: Any) -> str:
    if error.validator == "additionalProperties":
        known = error.schema.get("properties", {})
        return str(unknown("key", next(key for key in error.instance if key not in known), known))
    if error.validator == "enum":
        return str(unknown("value", error.instance, map(str, error.validator_value)))
    return error.message
