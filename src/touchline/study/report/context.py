"""What a notebook is told: its question, and where the results that answer it lie."""

import os
from pathlib import Path
from typing import Any

from touchline.core.files import read_json

Context = dict[str, Any]


def open_context(name: str, study: str, data: str | None, given: dict[str, Any]) -> Context:
    return read_json(Path(os.environ["TOUCHLINE_CONTEXT"]))
