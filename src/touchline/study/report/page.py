"""A notebook's link to its study: it reads results through a Page, and shows and records findings through it."""

import base64
import math
import re
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd
from IPython.display import display
from matplotlib.figure import Figure
from matplotlib.image import AxesImage, FigureImage

from touchline.core.errors import unknown
from touchline.core.files import write_json
from touchline.core.statistics import Estimate
from touchline.study.report import claims, goals, measures, panels, tables
from touchline.study.report.before_after import moved_claims, moved_metrics
from touchline.study.report.context import open_context
from touchline.study.report.latex import write_latex
from touchline.study.report.markup import changes_notice, inline, render
from touchline.study.report.naming import use_names, with_names
from touchline.study.report.prose import Prose
from touchline.study.report.ranking import Best, best_cells
from touchline.study.report.record import read_page
from touchline.study.report.results import Results
from touchline.study.report.style import apply_style

Measured = Estimate | float | None  # a plain number is exact
FILE_KINDS = {
    "tables": {"CSV": ("csv", "text/csv"), "LaTeX": ("tex", "text/x-tex")},
    "figures": {"PDF": ("pdf", "application/pdf"), "SVG": ("svg", "image/svg+xml")},
}


class Cell(NamedTuple):
    """A figure in one of the page's tables."""

    value: Measured
    anchor: str

    def exact(self) -> "Cell":
        """Without the interval, for when the data is the whole population and no sample."""
        return self._replace(value=self.value.value) if isinstance(self.value, Estimate) else self


class Page:
    def __init__(self, name: str, study: str, data: str | None = None, **given: Any) -> None:
        """`given` has the notebook's parameters; None stands for the study's value."""
        self.context = open_context(name, study, data, given)
        self.folder = Path(self.context["folder"])
        self.parameters: dict[str, Any] = dict.fromkeys(given) | self.context["parameters"]
        self.synthetic: bool = self.context["synthetic"]
        self.inputs: dict[str, Any] = {
            key: Path(paths) if isinstance(paths, str) else [Path(path) for path in paths]
            for key, paths in self.context["inputs"].items()
        }
        self.settings: dict[str, Any] = self.context["settings"]
        benchmarks = {name: Results(self.context, name) for name in self.context["benchmarks"]}
        self.benchmarks = {name: results for name, results in benchmarks.items() if results.protocols}
        # All are keyed, so that a cell that runs again replaces what it recorded.
        self._claims: dict[tuple[str, str], dict[str, str]] = {}
        self._goals: dict[str, dict[str, str]] = {}
        self._tables: dict[str, pd.DataFrame] = {}
        self._metrics: dict[str, Any] = {}
        self._is_licensed: dict[str, bool] = {}
        for kind in ("tables", "figures", *(f"curves/{curve}" for curve in measures.CURVES)):
            (self.folder / kind).mkdir(parents=True, exist_ok=True)
        apply_style(self.context["trackers"])
        use_names(self.context)
        if self.context["changes"]:
            _show(changes_notice(self.context["changes"]), in_header=True)

    def prose(self, name: str) -> Prose:
        """The sentences in notebooks/prose/NAME.j2."""
        return Prose(name)

    def say(self, text: str) -> None:
        """A paragraph of plain text, in which `this` is code."""
        _show(_paragraph(text))

    def table(
        self,
        table: pd.DataFrame,
        name: str,
        caption: str,
        formats: dict[str, str] | None = None,
        best: Best = None,
    ) -> None:
        """Show a table and save it as CSV and LaTeX. `formats` has a format, such as ",.0f", for some columns.

        LaTeX has the best of each known measure in bold. For others, `best` is "highest", "lowest" or "none",
        or has one of these for some columns.
        """
        self._tables[name] = table.copy()
        _show(self._saved_table(table, name, caption, formats or {}, best))

    def cell(self, table: str, row: Any, column: str) -> Cell:
        """A cell of a table that the page has shown, by its labels. A claim judged on it links to it."""
        if table not in self._tables:
            raise unknown("table of this page", table, self._tables)
        shown = self._tables[table]
        position = list(shown.index).index(row)
        return Cell(shown[column].iloc[position], tables.anchor(_file_name(table), position, column))

    def figure(self, figure: Figure, name: str, caption: str, footage: bool = False) -> None:
        """Show and save a figure. One with `footage`, or with any image, reaches git and the site only if rendered."""
        path = self.folder / "figures" / f"{_file_name(name)}.png"
        may_have_frames = footage or bool(
            figure.findobj(lambda each: isinstance(each, AxesImage | FigureImage))
        )
        is_licensed = self._is_licensed[path.name] = may_have_frames and not self.context["publishable"]
        panels.save(figure, path)
        _show(panels.to_html(figure, path, caption, self._links("figures", path.stem)), licensed=is_licensed)

    def metric(self, key: str, value: Any) -> None:
        """Put a number in metrics.json. A key with slashes nests; an estimate gives its value."""
        *parents, last = key.split("/")
        level = self._metrics
        for parent in parents:
            level = level.setdefault(parent, {})
        number = value.value if isinstance(value, Estimate) else getattr(value, "item", lambda: value)()
        if isinstance(number, float):
            number = float(f"{number:.6g}") if math.isfinite(number) else None
        level[last] = number

    def claim(
        self, key: str, measured: Cell | Measured = None, /, *, tested: bool = True, **values: Any
    ) -> None:
        """Judge a claim of config/claims.yaml, whose texts may use `measured` and the `values`.

        `tested=False` says that this measurement does not test the claim, so only the note can give it.
        """
        measured, anchor = measured if isinstance(measured, Cell) else (measured, "")
        judged, values = measured if tested else None, values | {"measured": measured}
        row = claims.claim_row(self._entry(key, "claim"), judged, not self.synthetic, values)
        self._claims[key, row["claim"]] = row | {"report": self.context["name"], "anchor": anchor}

    def verdict(self, key: str) -> str:
        """On a claim that this page has judged."""
        verdicts = {each: row["verdict"] for (each, _), row in self._claims.items()}
        if key not in verdicts:
            raise unknown("claim of this page", key, verdicts)
        return verdicts[key]

    def goal(self, key: str, measured: Measured, /, **values: Any) -> None:
        """Judge a goal of config/claims.yaml, and add it to `goals`."""
        row = goals.goal_row(self._entry(key, "goal"), _estimate(measured), not self.synthetic, values)
        self._goals[row["goal"]] = row

    @property
    def goals(self) -> pd.DataFrame:
        return pd.DataFrame(self._goals.values(), columns=list(goals.COLUMNS))

    def band(self, key: str) -> tuple[float, float]:
        """The pass band of a claim or a goal, to draw it."""
        return claims.band(self._entry(key, "claim", "goal"))

    def finish(self, conclusion: str) -> None:
        """Show the claims, and record the page with its conclusion, which goes at its top and in the index."""
        self._record_benchmarks()
        findings = {
            "claims": self._show_claims() if self._claims else [],
            "metrics": self._metrics,
            "figures": [name for name, is_licensed in self._is_licensed.items() if not is_licensed],
            "skipped": sorted({why for each in self.benchmarks.values() for why in each.skipped}),
            "rules": sorted({used for each in self.benchmarks.values() for used in each.rules_used()}),
            "conclusion": str(inline(conclusion)),
            "changes": self.context["changes"],
        }
        self.say(conclusion)
        if self.context["changes"]:
            findings["before_after"] = moved = "<h2>Before and after</h2>" + self._before_after(findings)
            _show(moved, in_header=True)
        write_json(self.folder / "findings.json", findings)

    def _entry(self, key: str, *kinds: str) -> claims.Entry:
        known = {each: entry for each, entry in self.context["claims"].items() if entry.keys() & kinds}
        if key not in known:
            raise unknown(f"{' or '.join(kinds)} of config/claims.yaml", key, known)
        return known[key]

    def _show_claims(self) -> list[dict[str, str]]:
        """Returns them, each with an anchor: that of its figure, or else of its own row here."""
        rows = list(self._claims.values())
        shown = [
            row
            | {"id": tables.anchor("claims", number, "claim"), "link": row["anchor"] and f"#{row['anchor']}"}
            for number, row in enumerate(rows)
        ]
        table = pd.DataFrame(rows)
        saved = table.drop(columns=["paper", "report", "data", "anchor"]).rename(
            columns={"holds_if": "holds if"}
        )
        caption = self._saved(saved, claims.for_print(table), "claims", claims.RULE)
        _show(f"<figure>{caption}{render('claims.html.j2', rows=shown)}</figure>")
        return [row | {"anchor": row["anchor"] or each["id"]} for row, each in zip(rows, shown, strict=True)]

    def _saved_table(
        self, table: pd.DataFrame, name: str, caption: str, formats: dict[str, str], best: Best = None
    ) -> str:
        name, text = _file_name(name), tables.as_text(table, formats)
        body = tables.to_html(text, name, labels=table.index.nlevels)
        return f"<figure>{self._saved(table, text, name, caption, best)}{body}</figure>"

    def _saved(
        self, table: pd.DataFrame, text: pd.DataFrame, name: str, caption: str, best: Best = None
    ) -> str:
        """Write the table as CSV and its text as LaTeX. Returns the caption, with links to both."""
        tables.write_csv(table, self.folder / "tables" / f"{name}.csv")
        labels = table.index.nlevels
        bold = best_cells(text, labels, best, table.attrs.get("measure", ""))
        write_latex(with_names(text), self.folder / "tables" / f"{name}.tex", labels, bold)
        return f"<figcaption>{inline(caption)} {self._links('tables', name)}</figcaption>"

    def _links(self, folder: str, name: str) -> str:
        links = []
        for label, (suffix, kind) in FILE_KINDS[folder].items():
            file = f"{folder}/{name}.{suffix}"
            if self.folder.is_relative_to(".cache"):  # Run by hand. JupyterLab serves no hidden folder.
                content = base64.b64encode((self.folder / file).read_bytes()).decode()
                links.append(f'<a download="{name}.{suffix}" href="data:{kind};base64,{content}">{label}</a>')
            else:
                links.append(f'<a href="{file}">{label}</a>')
        return " ".join(links)

    def _record_benchmarks(self) -> None:
        for name, results in self.benchmarks.items():
            for key, estimate in measures.main_measures(results):
                self.metric(f"{self.context['name']}/{name}/{key}", estimate)
            for protocol in (each for each in results.protocols if each != "reset"):
                for curve in measures.CURVES:
                    path = self.folder / "curves" / curve / f"{_file_name(name)}_{protocol}.csv"
                    tables.write_csv(measures.curve_points(results, protocol, curve), path)

    def _before_after(self, findings: dict[str, Any]) -> str:
        if self.context["before"] is None:
            return _paragraph("The standard page was not available, so there is nothing to compare with.")
        before = read_page(Path(self.context["before"]))
        moved = {"claim": moved_claims(before, findings), "metric": moved_metrics(before, findings)}
        if all(table.empty for table in moved.values()):
            return _paragraph("Nothing moved: every claim and metric is as on the standard page.")
        formats = {"before": "g", "after": "g", "change": "+g"}
        return "".join(
            _paragraph(f"No {kind} moved.")
            if table.empty
            else self._saved_table(
                table,
                f"before_after_{kind}s",
                f"Each {kind} that differs from the standard page. One that is timed also varies between runs.",
                formats,
            )
            for kind, table in moved.items()
        )


def _estimate(measured: Measured) -> Estimate | None:
    return measured if measured is None or isinstance(measured, Estimate) else Estimate.exact(float(measured))


def _file_name(name: str) -> str:
    return re.sub(r"[^\w.+-]", "_", name)


def _paragraph(text: str) -> str:
    return f"<p>{inline(text)}</p>"


def _show(markup: str, **marks: bool) -> None:
    """markup.py reads the marks: `licensed`, and `in_header` for what the HTML page has at its top."""
    display({"text/html": str(markup)}, metadata=marks, raw=True)
