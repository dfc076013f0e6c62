"""Self-contained HTML pages: prose first, code folded away, no scripts and nothing remote."""

import html
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import mistune
import yaml
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from touchline.core.files import read_json, read_text

FOLDER = Path(__file__).with_name("templates")
TERMS: dict[str, str] = yaml.safe_load(read_text(FOLDER / "terms.yaml"))
TEMPLATES = Environment(
    loader=FileSystemLoader(FOLDER),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
WITHHELD = '<p class="withheld">Licensed footage is left out. Set <code>site.footage</code> to show it.</p>'

markdown = mistune.create_markdown(escape=True, plugins=["table"])


def inline(text: str) -> Markup:
    """Plain text, in which `this` is code, as HTML."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", html.escape(text)))


TEMPLATES.filters |= {"inline": inline, "plain": lambda text: text.replace("`", "")}
TEMPLATES.tests["starting"] = str.startswith
TEMPLATES.globals["code_style"] = HtmlFormatter().get_style_defs(".highlight")


def render(template: str, **values: Any) -> str:
    return TEMPLATES.get_template(template).render(values)


def render_page(record: dict[str, Any], notebook: Path, footage: bool, site: str = "") -> str:
    """An executed notebook, whose first cell is its title and introduction. `site` is the title of its site."""

    def is_doubtful(marks: dict[str, Any]) -> bool:
        """Of a picture. Only Page.figure looks for frames in one."""
        return record.get("unmarked_footage") or not (record["publishable"] or "licensed" in marks)

    introduction, *cells = (_cell(cell, footage, is_doubtful) for cell in read_json(notebook)["cells"])
    if title := record.get("own_title"):
        rest = re.sub(r"(?s)\A<h1>.*?</h1>", "", introduction)
        introduction = Markup("<h1>{}</h1>").format(inline(title)) + Markup(rest)
    shown = {key: record[key] for key in ("parameters", "benchmarks", "trackers", "datasets")} | record[
        "settings"
    ]
    settings = yaml.safe_dump(
        _without_folders({key: value for key, value in shown.items() if value}),
        width=100,
        default_flow_style=None,
    )
    return render(
        "page.html.j2",
        terms=terms_in("".join([introduction, *cells])),
        page=record,
        introduction=introduction,
        cells=cells,
        settings=settings,
        changes=changes_notice(record["changes"]),
        site=site,
    )


def terms_in(markup: str) -> dict[str, str]:
    words = set(re.findall(r"\w+", re.sub(r"(?s)<details.*?</details>|<[^>]*>", " ", markup)))
    return {term: meaning for term, meaning in TERMS.items() if term in words}


def changes_notice(changes: dict[str, list[Any]]) -> Markup:
    """What sets a page apart from the standard one; nothing for that one itself."""
    return Markup(render("changes.html.j2", changes=_without_folders(changes)))


def _without_folders(value: Any) -> Any:
    """A published page does not show where its author keeps files."""
    if isinstance(value, dict):
        return {key: _without_folders(each) for key, each in value.items()}
    if isinstance(value, list):
        return [_without_folders(each) for each in value]
    return (
        f".../{Path(value).name}" if isinstance(value, str) and value.startswith(("/", "../", "~")) else value
    )


def _cell(cell: dict[str, Any], footage: bool, is_doubtful: Callable[..., bool]) -> Markup:
    source = "".join(cell["source"])
    if cell["cell_type"] != "code":
        return Markup(markdown(source))
    if "injected-parameters" in cell["metadata"].get("tags", ()):  # They are listed with the settings.
        return Markup()
    code = Markup(highlight(source, PythonLexer(), HtmlFormatter()))
    outputs = Markup().join(_output(output, footage, is_doubtful) for output in cell["outputs"])
    return outputs + Markup('<details class="code"><summary>code</summary>{}</details>').format(code)


def _output(output: dict[str, Any], footage: bool, is_doubtful: Callable[..., bool]) -> Markup:
    marks = output.get("metadata", {})
    if marks.get("in_header"):
        return Markup()
    data = {kind: "".join(value) for kind, value in output.get("data", {}).items()}
    is_picture = "image/png" in data or re.search(r"<(img|video|svg|script)\b", data.get("text/html", ""))
    if (marks.get("licensed") or (is_picture and is_doubtful(marks))) and not footage:
        return Markup(WITHHELD)
    if "text/html" in data:
        return Markup(data["text/html"])
    if "image/png" in data:
        return Markup('<img alt="plot" src="data:image/png;base64,{}">').format(data["image/png"])
    text = "".join(output["text"]) if output.get("name") == "stdout" else data.get("text/plain")
    return Markup("<pre>{}</pre>").format(text) if text else Markup()
