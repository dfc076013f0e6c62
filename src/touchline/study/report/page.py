"""A notebook's link to its study: it reads results through a Page, and shows and records findings through it."""

import base64
import html
import math
import os
import re
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import pandas as pd
from IPython.display import display
from matplotlib.figure import Figure

from touchline.core.errors import InputError, unknown
from touchline.core.files import read_json, write_json
from touchline.core.statistics import Estimate
from touchline.study.report import claims, tables
from touchline.study.report.results import Results
from touchline.study.report.style import apply_style


class Page:
    def __init__(self, name: str, study: str) -> None:
        if Path.cwd().name == "notebooks":  # where JupyterLab starts a kernel
            os.chdir("..")
        self.folder = Path("results", study, "reports", name)
        if not (self.folder / "context.json").exists():
            raise InputError(f"no results yet: run `snakemake --cores 8 {name} --config study={study}` first")
        self.context = read_json(self.folder / "context.json")
        self.synthetic: bool = self.context["synthetic"]
        self.inputs: dict[str, Any] = {
            key: Path(paths) if isinstance(paths, str) else [Path(path) for path in paths]
            for key, paths in self.context["inputs"].items()
        }
        self.settings: dict[str, Any] = self.context["settings"]
        self.benchmarks = {name: Results(self.context, name) for name in self.context["benchmarks"]}
        self._record: dict[str, Any] = {"claims": [], "metrics": {}, "figures": []}
        self._record["skipped"] = sorted({why for each in self.benchmarks.values() for why in each.skipped})
        # Running the notebook by hand, perhaps with edits, must not change what the workflow recorded.
        if not os.environ.get("TOUCHLINE_RECORD"):
            self.folder = Path(".cache/by-hand", study, name)
        for kind in ("tables", "figures"):
            (self.folder / kind).mkdir(parents=True, exist_ok=True)
        apply_style()

    def say(self, text: str) -> None:
        """A paragraph of plain text, in which `this` is code."""
        _show(f"<p>{_inline(text)}</p>")

    def table(
        self, table: pd.DataFrame, name: str, caption: str, formats: dict[str, str] | None = None
    ) -> None:
        """Show a table and save it as CSV and LaTeX. `formats` has a format, such as ",.0f", for some columns."""
        name, text = _file_name(name), tables.as_text(table, formats or {})
        tables.write_csv(table, self.folder / "tables" / f"{name}.csv")
        tables.write_latex(text, self.folder / "tables" / f"{name}.tex")
        links = f'<a href="tables/{name}.csv">CSV</a> <a href="tables/{name}.tex">LaTeX</a>'
        body = f'<div class="scroll">{tables.to_html(text)}</div>'
        _show(f"<figure><figcaption>{_inline(caption)} {links}</figcaption>{body}</figure>")

    def figure(self, figure: Figure, name: str, caption: str, footage: bool = False) -> None:
        """Show and save a figure. Say `footage` if it has frames: real ones stay out of git and the site."""
        path, is_licensed = (
            self.folder / "figures" / f"{_file_name(name)}.png",
            footage and not self.synthetic,
        )
        figure.savefig(path, metadata={"Software": None})
        plt.close(figure)
        if not is_licensed:
            self._record["figures"].append(path.name)
        source = "data:image/png;base64," + base64.b64encode(path.read_bytes()).decode()
        image = f'<img src="{source}" alt="{html.escape(caption)}">'
        _show(f"<figure>{image}<figcaption>{_inline(caption)}</figcaption></figure>", licensed=is_licensed)

    def metric(self, key: str, value: Any) -> None:
        """Put a number in metrics.json. A key with slashes nests; an estimate gives its value."""
        *parents, last = key.split("/")
        level = self._record["metrics"]
        for parent in parents:
            level = level.setdefault(parent, {})
        number = value.value if isinstance(value, Estimate) else getattr(value, "item", lambda: value)()
        if isinstance(number, float):
            number = float(f"{number:.6g}") if math.isfinite(number) else None
        level[last] = number

    def claim(
        self,
        paper: str,
        claim: str,
        published: str,
        measured: Estimate | None = None,
        holds: tuple[float, float] = claims.POSITIVE,
        *,
        real: bool | None = None,
        note: str = "",
        spec: str = ".3f",
    ) -> str:
        """Record a claim and return its verdict. `real` says that this measure's data differs from the page's."""
        if paper not in claims.PAPERS:
            raise unknown("paper", paper, claims.PAPERS)
        is_real = not self.synthetic if real is None else real
        row = dict.fromkeys(claims.COLUMNS, "") | {"paper": paper, "claim": claim, "published": published}
        row |= {
            "verdict": claims.verdict(measured, holds, is_real),
            "note": note,
            "report": self.context["name"],
        }
        if measured is not None and not math.isnan(measured.value):
            row |= {"measured": format(measured.value, spec), "holds_if": claims.range_text(holds)}
            row["data"] = "real" if is_real else "synthetic"
            if measured.low <= measured.high:
                row["interval"] = f"[{measured.low:{spec}}, {measured.high:{spec}}]"
        self._record["claims"].append(row)
        return row["verdict"]

    def finish(self, conclusion: str) -> None:
        """Show the claims, and record the page with its conclusion, which goes at its top and in the index."""
        if self._record["claims"]:
            table = pd.DataFrame(self._record["claims"]).drop(columns=["paper", "report", "data"])
            self.table(table.rename(columns={"holds_if": "holds if"}), "claims", claims.RULE)
        self.say(conclusion)
        write_json(self.folder / "findings.json", self._record | {"conclusion": _inline(conclusion)})


def _file_name(name: str) -> str:
    return re.sub(r"[^\w.+-]", "_", name)


def _inline(text: str) -> str:
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", html.escape(text))


def _show(markup: str, licensed: bool = False) -> None:
    display({"text/html": markup}, metadata={"licensed": licensed}, raw=True)
