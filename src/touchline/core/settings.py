"""Checks on a tracker's settings."""

import inspect
import math
from collections.abc import Callable
from numbers import Integral, Real
from typing import Any, Literal, get_args, get_origin

from touchline.core.errors import InputError, unknown

ACCEPTED: dict[Any, Any] = {float: Real, int: Integral, bool: bool, str: str}


def check_settings(name: str, factory: Callable[..., Any], settings: dict[str, Any]) -> None:
    """Refuse a setting that `factory` does not take, or a value that does not fit its annotation."""
    parameters = inspect.signature(factory).parameters
    if any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters.values()):
        return
    for key, value in settings.items():
        if key not in parameters:
            raise unknown(f"setting of {name}", key, parameters)
        kind = parameters[key].annotation
        if get_origin(kind) is Literal and value not in get_args(kind):
            raise unknown(f"{key} of {name}", value, map(str, get_args(kind)))
        if not isinstance(value, ACCEPTED.get(kind, object)) or (kind is float and math.isnan(value)):
            raise InputError(f"{name}: {key} must be of type {kind.__name__}, not {value!r}")
    try:
        inspect.signature(factory).bind(**settings)
    except TypeError as error:
        raise InputError(f"{name}: {error}") from error


def require_range(tracker: object, low: float, high: float, *names: str) -> None:
    """Refuse any of the named settings that lies outside [low, high]."""
    for name in names:
        if not low <= getattr(tracker, name) <= high:
            raise InputError(f"{name} must be from {low:g} to {high:g}, not {getattr(tracker, name)!r}")
