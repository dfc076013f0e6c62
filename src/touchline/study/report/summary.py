"""The job that gathers a study's small results, the ones that belong in git."""

import shutil
from pathlib import Path
from typing import Any

import pandas as pd

from touchline.core.errors import InputError
from touchline.core.files import atomic, read_json, write_json
from touchline.study.report.claims import COLUMNS, PAPERS
from touchline.study.report.tables import write_csv


def all_claims(records: list[dict[str, Any]]) -> list[dict[str, str]]:
    claims = (claim for record in records for claim in record["claims"])
    return sorted(claims, key=lambda claim: PAPERS.index(claim["paper"]))


def summarise(*, pages: list[Path], metrics: Path, claims: Path) -> None:
    """Also copies the tables, and the figures without licensed footage, beside the two files."""
    records = [read_json(page) for page in pages]
    gathered: dict[str, Any] = {}
    for record in records:
        if shared := gathered.keys() & record["metrics"].keys():
            raise InputError(f"{record['name']} and another report both record metrics under {min(shared)}")
        gathered |= record["metrics"]
    with atomic(metrics.with_name("tables")) as tables, atomic(metrics.with_name("figures")) as figures:
        for folder in (tables, figures):
            folder.mkdir()
        for page, record in zip(pages, records, strict=True):
            shutil.copytree(
                page.with_name("tables"), tables / record["name"], ignore=shutil.ignore_patterns("*.tex")
            )
            (figures / record["name"]).mkdir()
            for name in record["figures"]:
                shutil.copy(page.with_name("figures") / name, figures / record["name"])
    write_json(metrics, gathered)
    write_csv(pd.DataFrame(all_claims(records), columns=list(COLUMNS)), claims)
