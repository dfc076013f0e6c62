"""A table as HTML and CSV. Cells may be estimates; text stays text in both."""

import io
import re
from numbers import Integral, Real
from pathlib import Path

import pandas as pd

from touchline.core.cells import guarded, unguarded
from touchline.core.files import read_text
from touchline.core.statistics import Estimate
from touchline.study.report.markup import render

ESTIMATE = re.compile(r"(.*) (\[[-+\d.,%]+, [-+\d.,%]+\])")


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
        return guarded(value) if isinstance(value, str) else value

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


def read_csv(path: Path) -> pd.DataFrame:
    """As text, less the apostrophes that `write_csv` added."""
    table = pd.read_csv(io.StringIO(read_text(path)), dtype=str, na_filter=False)
    return table.map(unguarded)


def anchor(table: str, row: int, column: str) -> str:
    """A cell's id in a page. It also names the cell in the CSV file, whose rows count from 0 under the header."""
    return f"{table}--{row}--{re.sub(r'[^A-Za-z0-9]+', '_', column)}"


def table_of(anchor: str) -> str:
    return anchor.rsplit("--", 2)[0]


def to_html(text: pd.DataFrame, name: str, labels: int = 1) -> str:
    """The first `labels` columns name the row, and stay in view on a phone."""

    def cell(row: int, column: str, content: str) -> tuple[str, ...]:
        parts = ESTIMATE.fullmatch(content)
        return anchor(name, row, column), *(parts.groups() if parts else (content, ""))

    rows = [[cell(row, *each) for each in cells.items()] for row, cells in enumerate(text.to_dict("records"))]
    return render("table.html.j2", columns=list(text), rows=rows, labels=labels)
