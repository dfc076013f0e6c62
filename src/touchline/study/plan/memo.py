"""Remembers slow steps of planning, which would otherwise be paid at every call of the workflow."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from touchline.core.files import read_json, write_json
from touchline.study.digests import digest

KNOWN = Path(".cache/planning")


def once(question: object, work: Callable[[], Any]) -> Any:
    """What `work` returned when the question was first asked. A failure is not remembered."""
    known = KNOWN / digest(question)
    if not known.exists():
        write_json(known, work())
    return read_json(known)
