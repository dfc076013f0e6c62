"""A table of text as LaTeX that pdflatex compiles with booktabs alone, and that fits the page."""

import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from touchline.study.report.ranking import FIGURE
from touchline.study.report.tables import ESTIMATE

# In ems of 8 pt type. The article class has a line of 40.6, or 27.0 in two columns, and 57 lines a page.
WIDE, NARROW, GAP, LONGEST_WORD = 40.0, 26.0, 1.0, 9.0
PAGE_LINES = 48
BOLD = 1.16  # times as wide
SMALL = 0.88  # how wide the 6 pt type of an interval is
TYPE = r"\fontsize{8}{9.5}\selectfont\setlength{\tabcolsep}{" + f"{GAP / 2}em}}"
SIGNS = {sign: "\\" + sign for sign in "#$%&_{}"} | {
    "\\": r"\textbackslash{}",
    "*": "{*}",  # as "[" below
    "`": r"\`{}",  # After ! or ? it would turn that over.
    "~": r"$\sim$",
    "^": r"\^{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",  # which would be an option of the line's end before it
    '"': "''",
    "’": "'",
    "–": r"\textendash{}",
    "—": r"\textemdash{}",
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


def write_latex(text: pd.DataFrame, path: Path, labels: int = 1, bold: np.ndarray | None = None) -> None:
    """`bold` marks the cells whose figure is set in bold.

    A table that is wider than a column of a two-column page is laid out twice, and TeX picks by the line's width.
    """
    cells = np.array([list(text.columns), *text.to_numpy().tolist()], object)
    cells = np.vectorize(lambda cell: " ".join(str(cell).split()), otypes=[object])(cells)
    marks = np.zeros(cells.shape, bool)
    marks[1:] = False if bold is None else bold
    wide, narrow = ("\\par\\medskip\n".join(_parts(cells, marks, labels, line)) for line in (WIDE, NARROW))
    either = f"\\ifdim\\linewidth>{WIDE}em\n{wide}\\else % the same for a narrow column\n{narrow}\\fi\n"
    path.write_text(f"{{{TYPE}%\n{wide if wide == narrow else either}\\par}}\n", encoding="ascii")


def _parts(cells: np.ndarray, bold: np.ndarray, labels: int, line: float) -> Iterator[str]:
    """What is too wide or too long continues in further tabulars, which repeat the first `labels` columns."""
    words, full = np.vectorize(_extent, otypes=[float, float])(cells, bold)
    most, body = full.max(axis=0, initial=1), full[1:].max(axis=0, initial=0)
    least = np.max([words.max(axis=0), (body / 4).clip(0, LONGEST_WORD), 2 * most / PAGE_LINES], 0)
    least = least.clip(0, line - GAP)
    is_figures = np.array([all(FIGURE.match(cell) for cell in column[1:] if cell) for column in cells.T])
    is_figures[:labels] = False
    for columns in _column_groups(least + GAP, labels, line):
        widths = least[columns]
        # Headings wrap first, then intervals go under their figures, and only then does other text wrap.
        for wanted in (np.where(is_figures, 0, body)[columns], body[columns], most[columns]):
            spare, lacking = line - (widths + GAP).sum(), (wanted - widths).clip(0)
            widths = widths + lacking * min(1, spare / max(lacking.sum(), 1e-9))
        wraps, stacks = widths < most[columns] - 1e-6, widths < body[columns] - 1e-6
        lines = np.ceil(1.3 * full[:, columns] / widths - 0.3 - 1e-6).max(axis=1)
        lines = lines.clip(2 if (stacks & is_figures[columns]).any() else 1)
        for rows in _row_groups(lines):
            part = np.ix_(rows, columns)
            yield _tabular(cells[part], bold[part], widths * wraps, is_figures[columns], stacks)


def _column_groups(widths: np.ndarray, labels: int, line: float) -> Iterator[list[int]]:
    room = min(line / 2, line - widths[labels:].max(initial=0))
    repeated = [column for column in range(labels) if widths[: column + 1].sum() <= room]
    group: list[int] = []
    for column in range(len(widths)):
        if widths[[*group, column]].sum() > line:
            yield group
            group = repeated.copy()
        group.append(column)
    yield group


def _row_groups(lines: np.ndarray) -> Iterator[list[int]]:
    group = [0]
    for row in range(1, len(lines)):
        if len(group) > 1 and lines[[*group, row]].sum() > PAGE_LINES:
            yield group
            group = [0]
        group.append(row)
    yield group


def _tabular(
    cells: np.ndarray, bold: np.ndarray, widths: np.ndarray, is_figures: np.ndarray, stacks: np.ndarray
) -> str:
    """A column of width 0 is as wide as its text. One that `stacks` has its intervals on a line of their own."""

    def cell(row: int, column: int) -> str:
        text, wraps = cells[row, column], bool(widths[column])
        text, interval = _split(text)
        figure, space, rest = text.partition(" ")
        if bold[row, column]:
            sign = r"\boldmath" * figure.startswith("-")
            text = rf"\textbf{{{sign}{_escaped(figure, wraps)}}}{space}{_escaped(rest, wraps)}"
        else:
            text = _escaped(text, wraps)
        if interval:
            text += (
                r"\\" if stacks[column] else " "
            ) + rf"\mbox{{\fontsize{{6}}{{7}}\selectfont{_escaped(interval, False)}}}"
        return (r"\raggedleft " if is_figures[column] else r"\raggedright ") * wraps + text

    columns = "".join(
        f"p{{{width:.2f}em}}" if width else "lr"[int(right)]
        for width, right in zip(widths, is_figures, strict=True)
    )
    end = r" \tabularnewline" if widths[-1] else r" \\"
    head, *body = (
        " & ".join(cell(row, column) for column in range(len(widths))) + end for row in range(len(cells))
    )
    rules = [r"\toprule", head, r"\midrule", *body, r"\bottomrule"]
    return "\n".join([rf"\noindent\begin{{tabular}}{{@{{}}{columns}@{{}}}}", *rules, "\\end{tabular}\n"])


def _split(cell: str) -> tuple[str, str]:
    """Into the text and its interval, if it has one."""
    parts = ESTIMATE.fullmatch(cell)
    return (parts[1], parts[2]) if parts else (cell, "")


def _extent(cell: str, is_bold: bool) -> tuple[float, float]:
    """The width of its widest part that cannot be broken, and of all of it."""
    text, interval = _split(cell)
    word = max(map(_width, WORD.findall(text)), default=1)
    extra = word * (BOLD - 1) * is_bold
    small = SMALL * sum(0.5 if each.isdigit() else 0.84 if each in "+-%" else 0.29 for each in interval)
    return max(word + extra, small), _width(text) + extra + (small and small + _width(" "))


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


def _escaped(text: str, wraps: bool) -> str:
    def word(match: re.Match[str]) -> str:
        letters = "".join(map(_letter, re.sub(r"(?<![\w-])-(?=\d)", "−", match[0])))
        is_joined = wraps and text[match.end() : match.end() + 1].strip()
        return letters + r"\allowbreak{}" * bool(is_joined)

    return re.sub("-(?=-)", "-{}", WORD.sub(word, text))  # Two hyphens would join into a dash.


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
