"""Buffers that hold nothing from one frame to the next, so that a thread's targets can all use the same."""

import threading
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

T = TypeVar("T")

_thread = threading.local()


def shared(make: Callable[..., T], *arguments: Hashable) -> T:
    """This thread's `make(*arguments)`. Ask at each use, since a tracker may move between threads."""
    made: dict[Any, Any] = vars(_thread)
    if (key := (make, arguments)) not in made:
        made[key] = make(*arguments)
    return made[key]
