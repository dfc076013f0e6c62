"""What several commands' options share."""

from collections.abc import Iterable
from typing import Any

from touchline.core.errors import InputError


def distinct_settings(pairs: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    settings: dict[str, Any] = {}
    for key, value in pairs:
        if key in settings and settings[key] != value:
            raise InputError(f"--set {key} takes one value, but was given {settings[key]} and {value}")
        settings[key] = value
    return settings
