"""A table of text as LaTeX that pdflatex compiles with booktabs alone, and that fits the page."""

import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

# In ems of \footnotesize, on the page of the article class.
LINE, GAP, LONGEST_WORD = 40.0, 1.0, 9.0
PAGE_LINES = 42
SIGNS = {sign: "\\" + sign for sign in "#$%&_{}"} | {
    "\\": r"\textbackslash{}",
    "-": "-{}",  # Two would join into a dash.
    "~": r"$\sim$",
    "^": r"\^{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",  # which would be an option of the line's end before it
    '"': "''",
    "’": "'",
    "–": "--",
    "—": "---",
    "−": "$-$",
    "×": r"$\times$",
    "÷": r"$\div$",
    "±": r"$\pm$",
    "≤": r"$\le$",
    "≥": r"$\ge$",
    "µ": r"$\mu$",
    "ß": r"\ss{}",
    "ø": r"\o{}",
    "λ": r"$\lambda$",
}
ACCENTS = dict(zip("\u0300\u0301\u0302\u0303\u0308\u030a\u030c\u0327", "`'^~\"rvc", strict=True))
WORD = re.compile(r"\S{1,16}?(?:(?<=\w[-/_])|(?!\S))|\S{16}")  # a line may end after each


def write_latex(text: pd.DataFrame, path: Path, labels: int = 1) -> None:
    """What is too wide or too long continues in further tabulars, which repeat the first `labels` columns."""
    cells = np.array([list(text.columns), *text.to_numpy().tolist()], object)
    cells = np.vectorize(lambda cell: " ".join(str(cell).split()), otypes=[object])(cells)
    full = np.vectorize(_width, otypes=[float])(cells)
    least = np.vectorize(lambda cell: max(map(_width, WORD.findall(cell)), default=1), otypes=[float])(cells)
    most, least = full.max(axis=0, initial=1), least.max(axis=0)
    least = np.maximum(least, np.minimum(full[1:].max(axis=0, initial=0) / 4, LONGEST_WORD))
    parts = []
    for columns in _column_groups(least + GAP, labels):
        spare, wanted = LINE - (least[columns] + GAP).sum(), (most - least)[columns].clip(0)
        widths = least[columns] + wanted * spare / max(wanted.sum(), spare, 1)
        lines = np.ceil(1.3 * full[:, columns] / widths - 0.3).max(axis=1).clip(1)
        pages = lines[1:].cumsum() // PAGE_LINES
        for page in np.unique(pages) if len(pages) else [0]:
            rows = [0, *np.flatnonzero(pages == page) + 1]
            parts.append(_tabular(cells[rows][:, columns], widths))
    path.write_text("\\par\\medskip\n".join(parts), encoding="ascii")


def _column_groups(widths: np.ndarray, labels: int) -> Iterator[list[int]]:
    repeated = [column for column in range(labels) if widths[: column + 1].sum() <= LINE / 2]
    group: list[int] = []
    for column in range(len(widths)):
        if widths[[*group, column]].sum() > LINE:
            yield group
            group = repeated.copy()
        group.append(column)
    yield group


def _tabular(cells: np.ndarray, widths: np.ndarray) -> str:
    columns = "".join(rf"p{{{width / LINE:.3f}\linewidth}}" for width in widths)
    head, *body = (
        " & ".join(rf"\raggedright {_escaped(cell)}" for cell in row) + r" \tabularnewline" for row in cells
    )
    start = rf"\noindent{{\footnotesize\setlength{{\tabcolsep}}{{{GAP / 2 / LINE}\linewidth}}%"
    rules = [r"\toprule", head, r"\midrule", *body, r"\bottomrule"]
    return "\n".join([start, rf"\begin{{tabular}}{{@{{}}{columns}@{{}}}}", *rules, "\\end{tabular}}\n"])


def _width(text: str) -> float:
    """An upper estimate, in ems."""
    return sum(map(_letter_width, text))


def _letter_width(letter: str) -> float:
    if _letter(letter).startswith("{[}U+"):
        return 5.0
    if letter in " .,:;'[]()il":
        return 0.34
    return (
        0.52
        if letter.isascii() and letter.isalnum() and not letter.isupper() and letter not in "mw"
        else 0.85
    )


def _escaped(text: str) -> str:
    def word(match: re.Match[str]) -> str:
        letters = "".join(map(_letter, re.sub(r"(?<![\w-])-(?=\d)", "−", match[0])))
        return letters + (r"\allowbreak{}" if text[match.end() : match.end() + 1].strip() else "")

    return WORD.sub(word, text)


def _letter(letter: str) -> str:
    """A character that TeX's standard fonts lack is written as its code point."""
    if letter in SIGNS or (letter.isascii() and letter.isprintable()):
        return SIGNS.get(letter, letter)
    base, *marks = list(unicodedata.normalize("NFD", letter))
    if base.isascii() and len(marks) == 1 and marks[0] in ACCENTS:
        return f"\\{ACCENTS[marks[0]]}{{{base}}}"
    if "α" <= letter <= "ω" and unicodedata.name(letter).split()[3] not in ("OMICRON", "FINAL"):
        return f"$\\{unicodedata.name(letter).split()[3].lower()}$"
    return f"{{[}}U+{ord(letter):04X}]"
