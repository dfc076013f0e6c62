"""Sentences from Jinja templates. Values go in as they are, so nobody's text is ever read as a template."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import pandas as pd
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from touchline.core.errors import unknown
from touchline.core.statistics import Estimate, Rough

FOLDER = Path("notebooks/prose")
TOLERANCE = 5e-4  # a bound nearer to 0 than this is printed as 0.000
ROUNDING = 1e-9


def has_width(estimate: Estimate) -> bool:
    return estimate.high - estimate.low > ROUNDING


def sign(difference: Estimate) -> int:
    """1 if it is clearly above 0, -1 if clearly below, or else 0."""
    if isinstance(difference, Rough) or not has_width(difference):
        return 0
    return int(difference.low > TOLERANCE) - int(difference.high < -TOLERANCE)


def direction(difference: Estimate) -> str:
    """How a - b reads in the sentence "a is ... b"."""
    if isinstance(difference, Rough) and (side := sign(Estimate(*difference))):
        return f"on these few clips {'above' if side > 0 else 'below'}"
    return {1: "higher than", -1: "lower than", 0: "not clearly different from"}[sign(difference)]


def costly(changes: Mapping[str, Estimate]) -> str:
    """The end of a sentence on ablations: whose loss clearly costs, or else that the clips cannot say."""
    if any(isinstance(change, Rough) for change in changes.values()):
        largest = sorted(changes, key=lambda name: changes[name].value)[:3]
        named = ", ".join(f"{name} ({changes[name].value:+.3f})" for name in largest)
        return f"these clips are too few to be sure, but the lowest are {named}"
    clear = [name for name, change in changes.items() if sign(change) < 0]
    return f"the score clearly falls without {', '.join(clear) or 'none of them'}"


def tally(goals: pd.DataFrame, noun: str) -> str:
    """How many of the decided goals are met, and the others by their verdict."""
    met, missed = (goals["verdict"].str.startswith(word).sum() for word in ("met", "missed"))
    counts = [f"{met} of the {met + missed} {noun} that this study decides are met."] if met + missed else []
    rest = goals[goals["verdict"] != "met"].groupby("verdict")["goal"].agg("; ".join)
    others = (f"{str(verdict).capitalize()}: {names}." for verdict, names in rest.items())
    return " ".join([*counts, *others])


TEXTS = Environment(loader=FileSystemLoader(FOLDER), undefined=StrictUndefined)
TEXTS.filters |= {"fmt": format, "direction": direction, "costly": costly, "tally": tally}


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
