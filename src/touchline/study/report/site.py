"""The index of a site: its reports, and if they judge claims, the papers and their verdicts."""

from pathlib import Path
from typing import Any

import pandas as pd
import yaml

from touchline.core.errors import InputError
from touchline.core.files import read_text
from touchline.study.report import claims, tables
from touchline.study.report.markup import TERMS, render, terms_in

CITATIONS = Path("CITATION.cff")
REAL_PAGES = "real-results"
OURS = {
    "title": "Touchline",
    "description": "We rebuilt the methods of four papers on visual tracking and soccer video, and tested whether "
    "their claims hold.",
}


def default_front(pages: list[dict[str, Any]]) -> dict[str, str]:
    """A study that judges none of the papers' claims is somebody's own."""
    return OURS if any(page["claims"] for page in pages) else {"title": pages[0]["study"], "description": ""}


def write_index(
    site: Path,
    pages: list[dict[str, Any]],
    own: pd.DataFrame,
    committed: Path | None,
    command: str,
    front: dict[str, str],
) -> None:
    """`committed` is the folder of a real study's results. Only what git keeps of it is read."""
    rows = [
        row | {"link": f"{row['report']}/index.html#{row['anchor']}".rstrip("#")}
        for row in own.to_dict("records")
    ]
    is_rendered = bool(rows) and all(page["synthetic"] for page in pages if page["claims"])
    has_real = is_rendered and committed and (committed / "claims.csv").exists()
    text = render(
        "index.html.j2",
        pages=pages,
        front=front,
        papers=_papers() if rows else {},
        own=rows,
        real=_committed_claims(committed, site) if committed and has_real else [],
        committed=committed,
        verdicts=claims.VERDICTS,
        rule=claims.RULE,
        terms=TERMS if rows else terms_in(" ".join(page["conclusion"] for page in pages)),
        command=command,
    )
    (site / "index.html").write_text(text, encoding="utf-8")


def _papers() -> dict[str, dict[str, Any]]:
    cited = {each.get("abbreviation"): each for each in yaml.safe_load(read_text(CITATIONS))["references"]}
    if missing := [paper for paper in claims.PAPERS if paper not in cited]:
        raise InputError(f"{CITATIONS}: no reference has the abbreviation {missing[0]!r}")
    return {paper: cited[paper] for paper in claims.PAPERS}


def _committed_claims(results: Path, site: Path) -> list[dict[str, str]]:
    """Its claims, each linked to a page that this writes from the tables that hold their figures."""
    table = tables.read_csv(results / "claims.csv").reindex(columns=claims.COLUMNS, fill_value="")
    # Results of 0.1.0 have no anchors, but the report's own table of claims has each figure.
    own_rows = table.groupby("report").cumcount().map(lambda row: tables.anchor("claims", row, "measured"))
    table["anchor"] = table["anchor"].where(table["anchor"] != "", own_rows)
    (site / REAL_PAGES).mkdir()
    for report, rows in table.groupby("report"):
        names = dict.fromkeys(map(tables.table_of, rows["anchor"]))
        files = [results / "tables" / str(report) / f"{name}.csv" for name in names]
        shown = {file: tables.to_html(tables.read_csv(file), file.stem) for file in files}
        text = render("committed.html.j2", report=report, tables=shown)
        (site / REAL_PAGES / f"{report}.html").write_text(text, encoding="utf-8")
    return [
        row | {"link": f"{REAL_PAGES}/{row['report']}.html#{row['anchor']}"}
        for row in table.to_dict("records")
    ]
