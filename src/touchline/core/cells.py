"""From a line of a table to its cells, and from a cell to a number."""

import csv
import math
import re

MISSING = frozenset({"", "na", "n/a", "#n/a", "null", "none"})
TRUTH_VALUES = {"true": 1.0, "yes": 1.0, "false": 0.0, "no": 0.0}
NESTED = re.compile(r"\d\s*[])]\s*,?\s*[\[(]\s*-?\d")  # one bracket of numbers after another
BRACKETS = "'[]() "  # around numbers that Python printed
COMMENT = re.compile(r"\s*#(?!N/A|[A-Z/0]+[!?]|#{3,}[,;\t])")  # unless it is a spreadsheet's error: #REF!
NUMBER = re.compile(r"[-+\u2212]?[.,]?\d[\d.,]*(e[-+]?\d+)?$|nan$", re.IGNORECASE)
TYPOGRAPHY = str.maketrans({"\u2212": "-", "\u00a0": None, "\u202f": None})  # minus, thousands spaces
MAYBE_THOUSANDS = re.compile(r"-?[1-9]\d{0,2},\d{3}")
THOUSANDS_OR_PIXELS = re.compile(r"-?[1-9][.,]\d{3}")
FORMULA = re.compile(r"[=@\t\r]|[-+](?![-+\d.,%\[\] ]+$)")  # a signed number or estimate is harmless
NEEDS_QUOTES = re.compile(r'[,;|"\t\r\n]')  # whichever separator a reader expects


class AmbiguousNumber(ValueError):
    """A comma that may be the decimal mark or may group thousands."""


class DecimalMarks:
    """Whether a file's 1.060 or 1,060 is a fraction shows only in how its other numbers use that mark."""

    def __init__(self) -> None:
        self.decimal: set[str] = set()
        self.doubtful: dict[str, str] = {}  # the first such cell with each mark

    def see(self, cell: str) -> None:
        if THOUSANDS_OR_PIXELS.fullmatch(cell):
            self.doubtful.setdefault(cell[-4], cell)
        elif (place := max(cell.rfind("."), cell.rfind(","))) >= 0:
            self.decimal.add(cell[place])

    def ambiguous(self) -> str | None:
        return next((cell for mark, cell in self.doubtful.items() if mark not in self.decimal), None)


def separator_of(line: str) -> str:
    line = re.sub(r'"[^"]*"', "_", line).rstrip()
    if ";" in line.rstrip(";"):
        return ";"
    if "\t" in line.strip() and not re.search(r",\s|\s,", line):
        return "\t"
    if line.count("|") > max(line.count(","), 2):
        return "|"
    return "," if "," in line else " "


def split(line: str, separator: str) -> list[str]:
    """A line's cells, up to the last that is not empty."""
    line = line.rstrip().rstrip(";")
    if separator == " ":
        line = " ".join(line.strip().strip("[]").split())
    if '"' in line and len(line) < csv.field_size_limit():
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    else:
        cells = line.split(separator)
    cells = [cell.strip() for cell in cells]
    while cells and not cells[-1].strip(BRACKETS):
        cells.pop()
    return cells


def guarded(text: str) -> str:
    """Text that a spreadsheet would run as a formula gets an apostrophe."""
    return f"'{text}" if FORMULA.match(text) else text


def unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and FORMULA.match(cell[1:]) else cell


def as_cell(text: str) -> str:
    """Text as it is written between commas, so that it stays text."""
    return '"' + guarded(text).replace('"', '""') + '"' if NEEDS_QUOTES.search(text) else guarded(text)


def is_text(cells: list[str]) -> bool:
    """Whether a line is a title or header, as opposed to a row of numbers with a mistake in it."""
    words = [word.strip(BRACKETS) for word in " ".join(cells).split()]
    if all(word.lower() in MISSING for word in words):
        return False
    numeric = [bool(NUMBER.match(word)) for word in words]
    return sum(numeric) < 3 and (not numeric[0] or sum(numeric) < len(words) / 2)


def to_number(cell: str, separator: str) -> float:
    """NaN for an empty cell or a word that stands for one. Other text raises ValueError."""
    if cell[:1] + cell[-1:] == "()":  # how accountants write a negative number
        raise ValueError(cell)
    text = cell.strip(BRACKETS).translate(TYPOGRAPHY)
    if text.lower() in MISSING:
        return math.nan
    if "," in text and "." in text:  # the earlier mark groups thousands
        text = text.replace(min(",", ".", key=text.index), "")
    elif separator not in ";\t" and MAYBE_THOUSANDS.fullmatch(text):
        raise AmbiguousNumber(cell)
    return float(text.replace(",", "."))
