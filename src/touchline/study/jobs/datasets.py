"""The job that renders or fetches data."""

from pathlib import Path
from pkgutil import resolve_name
from typing import Any


def make(*, recipe: dict[str, Any], folder: Path) -> dict[str, Any]:
    """Call the recipe's `module:function` to fill the folder, whose record then says how it was made."""
    resolve_name(recipe["function"])(folder=folder, **recipe["settings"])
    return {"recipe": recipe}
