"""Sentences from Jinja templates. Values go in as they are, so nobody's text is ever read as a template."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from touchline.core.errors import unknown
from touchline.core.statistics import Estimate

FOLDER = Path("notebooks/prose")


def direction(difference: Estimate) -> str:
    """How a - b reads in the sentence "a is ... b"."""
    if difference.low > 0:
        return "higher than"
    return "lower than" if difference.high < 0 else "not clearly different from"


TEXTS = Environment(loader=FileSystemLoader(FOLDER), undefined=StrictUndefined)
TEXTS.filters |= {"fmt": format, "direction": direction}


def fill(template: str, values: dict[str, Any]) -> str:
    return TEXTS.from_string(template).render(values)


class Prose:
    """The macros of notebooks/prose/NAME.j2, as functions that return one paragraph of plain text."""

    def __init__(self, name: str) -> None:
        if not (FOLDER / f"{name}.j2").is_file():
            raise unknown(f"file of {FOLDER}", name, (path.stem for path in FOLDER.glob("*.j2")))
        self._file = f"{name}.j2"

    def __getattr__(self, name: str) -> Callable[..., str]:
        if name.startswith("_"):
            raise AttributeError(name)
        # Looked up at each use, so that an open notebook sees an edit of the file.
        macros = vars(TEXTS.get_template(self._file).module)
        if name not in macros:
            known = (each for each in macros if not each.startswith("_"))
            raise AttributeError(unknown(f"macro of {FOLDER / self._file}", name, known))
        return lambda *values, **named: " ".join(macros[name](*values, **named).split())
