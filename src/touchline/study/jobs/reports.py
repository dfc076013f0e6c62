"""The jobs that run a notebook, gather a study's small results, and build its site."""

import os
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd

from touchline.core.errors import InputError
from touchline.core.files import atomic, read_json, write_json
from touchline.study.digests import listing
from touchline.study.report import provenance
from touchline.study.report.claims import COLUMNS, PAPERS, for_print
from touchline.study.report.latex import write_latex
from touchline.study.report.markup import render_page
from touchline.study.report.record import read_page
from touchline.study.report.site import default_front, write_index
from touchline.study.report.tables import write_csv

FORMAT = 1


def execute(*, context: dict[str, Any], page: Path, html: Path) -> None:
    import papermill
    from traitlets.config import Config

    folder, executed = page.parent, page.with_name("notebook.ipynb")
    with TemporaryDirectory() as scratch:
        write_json(Path(scratch, "context.json"), context)
        os.environ["TOUCHLINE_CONTEXT"] = f"{scratch}/context.json"
        papermill.execute_notebook(
            context["notebook"]["path"],
            executed,
            {"name": context["name"], "study": context["study"], **context["parameters"]},
            kernel_name="python3",
            progress_bar=False,
            request_save_on_cell_execute=False,
            start_timeout=600,
            # Kernels that start together can collide on TCP ports.
            config=Config(KernelManager={"transport": "ipc", "ip": f"{scratch}/kernel"}),
        )
    findings = folder / "findings.json"
    if not findings.exists():
        raise InputError(f"{context['notebook']['path']}: must end with page.finish(conclusion)")
    made = {"format": FORMAT, "commit": provenance.commit(), "hardware": provenance.hardware()}
    heading = "".join(read_json(executed)["cells"][0]["source"]).partition("\n")[0].lstrip("# ")
    record = made | context | read_json(findings) | {"title": context["own_title"] or heading}
    findings.unlink()
    html.write_text(render_page(record, executed, footage=True), encoding="utf-8")
    write_json(page, record | {"files": listing(folder)})  # Later jobs depend on this one file.


def summarise(
    *, pages: list[Path], metrics: Path, claims: Path, tables: Path, figures: Path, curves: Path
) -> None:
    """Gather the results that belong in git, without licensed footage, and the curves that DVC draws."""
    records = [read_page(page) for page in pages]
    gathered: dict[str, Any] = {}
    for record in records:
        if shared := gathered.keys() & record["metrics"].keys():
            raise InputError(f"{record['name']} and another report both record metrics under {min(shared)}")
        gathered |= record["metrics"]
    for folder in (tables, figures, curves / "success", curves / "precision"):
        folder.mkdir(parents=True)
    for page, record in zip(pages, records, strict=True):
        name = record["name"]
        shutil.copytree(page.with_name("tables"), tables / name, ignore=shutil.ignore_patterns("*.tex"))
        (figures / name).mkdir()
        for figure in record["figures"]:
            shutil.copy(page.with_name("figures") / figure, figures / name)
        for curve in page.parent.glob("curves/*/*.csv"):
            shutil.copy(curve, curves / curve.parent.name / f"{name}_{curve.name}")
    write_json(metrics, gathered)
    write_csv(_claims(records), claims)


def publish(
    *,
    pages: list[Path],
    claims: Path,
    metrics: Path,
    footage: bool,
    command: str,
    committed: list[Path],
    site: Path,
    front: dict[str, str] | None = None,
) -> None:
    """`committed` has the real study's folder, unless this is that study. `front` has a title and description."""
    records = [read_page(page) for page in pages]
    table = _claims(records)
    front = default_front(records) | (front or {})
    with atomic(site) as folder:
        folder.mkdir()
        for page, record in zip(pages, records, strict=True):
            shutil.copytree(page.with_name("tables"), folder / record["name"] / "tables")
            (figures := folder / record["name"] / "figures").mkdir()
            for figure in page.parent.glob("figures/*"):
                is_free = footage or figure.with_suffix(".png").name in record["figures"]
                if is_free and figure.suffix in (".pdf", ".svg"):  # The page holds the PNG.
                    shutil.copy(figure, figures)
            text = render_page(record, page.with_name("notebook.ipynb"), footage, front["title"])
            (folder / record["name"] / "index.html").write_text(text, encoding="utf-8")
        shutil.copy(metrics, folder)
        if len(table):
            shutil.copy(claims, folder)
            write_latex(for_print(table), folder / "claims.tex")
        (folder / ".nojekyll").touch()  # GitHub Pages then serves the files as they are.
        write_index(folder, records, table, next(iter(committed), None), command, front)


def _claims(records: list[dict[str, Any]]) -> pd.DataFrame:
    claims = ({"anchor": ""} | claim for record in records for claim in record["claims"])
    return pd.DataFrame(
        sorted(claims, key=lambda claim: PAPERS.index(claim["paper"])), columns=list(COLUMNS), dtype=str
    )
