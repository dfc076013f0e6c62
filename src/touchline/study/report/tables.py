"""A table as HTML, CSV and LaTeX. Cells may be estimates; text stays text in all three."""

import re
from numbers import Integral, Real
from pathlib import Path

import pandas as pd

from touchline.core.statistics import Estimate

FORMULA = re.compile(r"[=@\t\r]|[-+](?![-+\d.,%\[\] ]+$)")  # a signed number or estimate is harmless


def _flat(table: pd.DataFrame) -> pd.DataFrame:
    """The index as ordinary columns, unless it only counts rows."""
    table = table.copy()
    table.columns = [
        " ".join(map(str, name)) if isinstance(name, tuple) else str(name) for name in table.columns
    ]
    if isinstance(table.index, pd.RangeIndex) and not table.index.name:
        return table
    return table.reset_index(
        names=[name or " " * level for level, name in enumerate(table.index.names, start=1)]
    )


def as_text(table: pd.DataFrame, formats: dict[str, str]) -> pd.DataFrame:
    """`formats` has a format for some columns; other numbers get three decimals."""

    def text(value: object, spec: str | None) -> str:
        if isinstance(value, Estimate):
            return format(value, spec or "")
        if pd.isna(value) is True:
            return ""
        if isinstance(value, Real) and not isinstance(value, bool):
            return format(value, spec or ("" if isinstance(value, Integral) else ".3f"))
        return str(value)

    return pd.DataFrame(
        {name: [text(v, formats.get(name)) for v in cells] for name, cells in _flat(table).items()}
    )


def write_csv(table: pd.DataFrame, path: Path) -> None:
    """An estimate takes three columns. Text that a spreadsheet would run as a formula gets an apostrophe."""

    def safe(value: object) -> object:
        if isinstance(value, float):
            return float(f"{value:.6g}")
        return f"'{value}" if isinstance(value, str) and FORMULA.match(value) else value

    columns: dict[str, tuple[object, ...]] = {}
    for name, cells in _flat(table).items():
        if any(isinstance(cell, Estimate) for cell in cells):
            triples = [cell if isinstance(cell, Estimate) else (cell, None, None) for cell in cells]
            columns |= dict(
                zip((name, f"{name} low", f"{name} high"), zip(*triples, strict=True), strict=True)
            )
        else:
            columns[name] = tuple(cells)
    safe_columns = {safe(name): [safe(cell) for cell in cells] for name, cells in columns.items()}
    pd.DataFrame(safe_columns).to_csv(path, index=False, lineterminator="\n")


def write_latex(text: pd.DataFrame, path: Path) -> None:
    latex = (
        text.style.hide().format(escape="latex").format_index(escape="latex", axis=1).to_latex(hrules=True)
    )
    for sign, command in (("<", r"\textless{}"), (">", r"\textgreater{}")):
        latex = latex.replace(sign, command)
    path.write_text(latex, encoding="utf-8")


def to_html(text: pd.DataFrame) -> str:
    with pd.option_context("display.max_colwidth", None):
        html = text.to_html(index=False, border=0, justify="left")
    return re.sub(r"(\[[-+\d.,%]+), ([-+\d.,%]+\])", r'<span class="interval">\1,&nbsp;\2</span>', html)
