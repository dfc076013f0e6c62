"""The job that renders or fetches a dataset."""

from importlib import import_module
from pathlib import Path
from typing import Any

from touchline.core.files import write_json


def make(*, maker: str, folder: str, arguments: dict[str, Any], made: Path) -> None:
    """Call `module:function` to fill `folder`, then record how it was made."""
    module, function = maker.split(":")
    getattr(import_module(module), function)(folder=Path(folder), **arguments)
    write_json(made, {"function": maker, "settings": arguments})
