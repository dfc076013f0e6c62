"""The job that builds the static site."""

import shutil
from collections import Counter
from pathlib import Path

import pandas as pd

from touchline.core.files import atomic, read_json
from touchline.study.report.claims import COLUMNS, PAPERS, RULE
from touchline.study.report.markup import render, render_page, rerun_command
from touchline.study.report.summary import all_claims
from touchline.study.report.tables import write_latex


def build(*, pages: list[Path], claims: Path, metrics: Path, index: Path, footage: bool = False) -> None:
    records = [read_json(page) for page in pages]
    rows = all_claims(records)
    by_paper = {paper: [row for row in rows if row["paper"] == paper] for paper in PAPERS}
    with atomic(index.parent) as site:
        site.mkdir()
        for page, record in zip(pages, records, strict=True):
            shutil.copytree(page.with_name("tables"), site / record["name"] / "tables")
            text = render_page(record, page.with_name("notebook.ipynb"), footage, in_site=True)
            (site / record["name"] / "index.html").write_text(text, encoding="utf-8")
        for path in (claims, metrics):
            shutil.copy(path, site)
        write_latex(pd.DataFrame(rows, columns=list(COLUMNS)), site / "claims.tex")
        (site / ".nojekyll").touch()  # GitHub Pages then serves the files as they are.
        text = render(
            "index.html.j2",
            pages=records,
            papers={
                paper: (rows, Counter(row["verdict"] for row in rows))
                for paper, rows in by_paper.items()
                if rows
            },
            rule=RULE,
            command=rerun_command(records[0], "all"),
        )
        (site / index.name).write_text(text, encoding="utf-8")
