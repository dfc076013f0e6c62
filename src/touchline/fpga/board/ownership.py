"""Whose model each board holds. A chip has room for one target's."""

from collections.abc import Hashable
from functools import partial
from pathlib import PurePath
from types import BuiltinMethodType, MethodType
from typing import Any
from weakref import WeakValueDictionary

from touchline.core.errors import InputError
from touchline.fpga.model.packets import Device


class Claim:
    """Takes a board from whoever had it.

    A claim keeps its device alive and leaves OWNERS with it, so no id in a key can pass to another object.
    """

    def __init__(self, device: Device) -> None:
        self.device, self._board = device, _call_key(device)
        OWNERS[self._board] = self

    def check(self) -> None:
        if OWNERS.get(self._board) is not self:
            raise InputError("a board holds one target's model, and another tracker has since started on it")


OWNERS: WeakValueDictionary[Hashable, Claim] = WeakValueDictionary()


def check_device(device: object) -> None:
    if device is not None and not callable(device):
        raise InputError(f"device must be a function that sends a packet to a board, not {device!r}")


def _call_key(function: Any, /, *args: Any, **keywords: Any) -> Hashable:
    """Equal for callables that make the same call, as each `board.send` is a new object."""
    if isinstance(function, partial):
        return _call_key(function.func, *function.args, *args, **function.keywords | keywords)
    if isinstance(function, MethodType):
        if function.__func__ is type(function.__self__).__call__:
            return _call_key(function.__self__, *args, **keywords)
        return _call_key(function.__func__, function.__self__, *args, **keywords)
    return _key(function), *map(_key, args), frozenset((name, _key(each)) for name, each in keywords.items())


def _key(value: Any) -> Hashable:
    """Addresses count by value, and objects by identity: two boards that compare equal are still two."""
    if isinstance(value, tuple):
        return tuple(map(_key, value))
    by_value = isinstance(value, str | bytes | int | float | PurePath | BuiltinMethodType)
    return value if by_value else (object, id(value))
