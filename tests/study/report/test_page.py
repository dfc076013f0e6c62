import base64
import math
import re
from pathlib import Path

import matplotlib.pyplot as plt
import nbformat
import numpy as np
import pandas as pd
import pytest
import xarray as xr

from touchline.core.errors import InputError
from touchline.core.files import read_json, write_json
from touchline.core.statistics import Estimate, Rough
from touchline.study.report import page as page_module
from touchline.study.report.goals import goal_row
from touchline.study.report.held_out import with_held_out
from touchline.study.report.markup import render_page
from touchline.study.report.page import Page
from touchline.study.report.panels import panels
from touchline.study.report.prose import tally
from touchline.study.report.record import read_page
from touchline.study.report.results import Results

CLAIMS = {
    "helps": {
        "paper": "VARS",
        "claim": "{{ part }} helps",
        "published": 1.5,
        "above": 0,
        "note": "Tested.",
        "untested": "Only {{ measured | fmt('.1f') }}.",
    },
    "quick": {"goal": "speed", "at_least": 25},
}
CHANGES = {"fpga.bits": [16, 12], "trackers.t.settings.weights": [None, "/home/someone/<b>"]}


class Book:
    """A page outside a kernel, with what it displays kept as a notebook's outputs."""

    def __init__(self, folder, monkeypatch, **context):
        self.folder, self.outputs = folder, []
        self.context = {"name": "r", "study": "s", "folder": str(folder), "claims": CLAIMS, "data": ""}
        self.context |= {key: {} for key in ("parameters", "benchmarks", "trackers", "datasets", "inputs")}
        self.context |= {"settings": {}, "changes": {}, "before": None, "command": "snakemake r"}
        self.context |= {"synthetic": False, "mixed": False, "publishable": False} | context
        monkeypatch.setattr(page_module, "open_context", lambda *_: self.context)
        monkeypatch.setattr(page_module, "display", self.display)
        self.page = Page("r", "s", bits=None)

    def display(self, data, metadata, raw):
        self.outputs.append(nbformat.v4.new_output("display_data", data, metadata=metadata))

    @property
    def shown(self):
        return "".join(output.data["text/html"] for output in self.outputs)

    def finish(self):
        self.page.finish("Done.")
        made = {"title": "T", "commit": "abc", "hardware": "a CPU"}
        record = made | self.context | read_json(self.folder / "findings.json")
        write_json(self.folder / "page.json", record)
        return record

    def html(self, record):
        cells = [nbformat.v4.new_markdown_cell("# T"), nbformat.v4.new_code_cell("", outputs=self.outputs)]
        nbformat.write(nbformat.v4.new_notebook(cells=cells), self.folder / "notebook.ipynb")
        return render_page(record, self.folder / "notebook.ipynb", footage=False, site="S")


@pytest.fixture
def book(tmp_path, monkeypatch):
    return lambda name="r", **context: Book(tmp_path / name, monkeypatch, **context)


def test_a_cell_that_runs_again_replaces_what_it_recorded(book):
    own = book()
    for value in (-1, 2):
        own.page.claim("helps", value, part="A")
        own.page.claim("helps", value, part="B", tested=False)
        own.page.goal("quick", value)
        own.page.figure(plt.figure(figsize=(1, 1)), "plot", "")
    record = own.finish()
    assert [(row["claim"], row["measured"], row["verdict"], row["note"]) for row in record["claims"]] == [
        ("A helps", "2.000", "reproduced", "Tested."),
        ("B helps", "", "not testable on this data", "Only 2.0."),
    ]
    assert record["figures"] == ["plot.png"] and len(own.page.goals) == 1


def test_a_misspelt_claim_is_refused(book):
    with pytest.raises(InputError, match="did you mean helps"):
        book().page.claim("help", 1)


def test_users_text_stays_text(book, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "notebooks/prose").mkdir(parents=True)
    (tmp_path / "notebooks/prose/own.j2").write_text(
        "{% macro on(clip) %}\nOn\n`{{ clip }}`.\n{% endmacro %}"
    )
    own, clip = book(), "<i>{{ 1 + 1 }}"
    own.page.say(own.page.prose("own").on(clip))
    own.page.claim("helps", 1, part=clip)
    assert own.shown == "<p>On <code>&lt;i&gt;{{ 1 + 1 }}</code>.</p>"
    assert own.finish()["claims"][0]["claim"] == f"{clip} helps"
    with pytest.raises(InputError, match="did you mean own"):
        own.page.prose("owm")


@pytest.mark.parametrize(
    ("band", "measured", "expected"),
    [
        ({"at_least": 1}, Estimate.exact(1), "met"),
        ({"at_least": 1}, Estimate(2, 0.5, 3), "met, within the noise"),
        ({"above": 1}, Estimate(2, 0.5, 3), "missed"),
        ({"above": 1}, Estimate(2, 1.5, 3), "met"),
        ({"above": 1}, Rough(2, 1.5, 3), "no verdict (too few clips)"),
        ({"at_least": 1}, Rough(2, 1.5, 3), "met, on few clips"),
        ({"at_most": 1}, Estimate.exact(2), "missed"),
        ({"at_most": 1}, Estimate.exact(math.nan), "not measured"),
        ({"at_most": 1}, None, "not measured"),
    ],
)
def test_the_verdict_on_a_goal(band, measured, expected):
    assert goal_row({"goal": "g"} | band, measured, True, {})["verdict"] == expected


@pytest.mark.parametrize(("synthetic", "met"), [(False, 2), (True, 1)])
def test_rendered_footage_meets_no_goal_that_needs_real_clips(book, synthetic, met):
    team = {"team": {"goal": "a team", "at_least": 25, "needs_real": True}}
    page = book(synthetic=synthetic, claims=CLAIMS | team).page
    page.goal("quick", 30)
    page.goal("team", 30)
    rest = " Not testable on this data: a team." * synthetic
    assert (
        tally(page.goals, "targets") == f"{met} of the {met} targets that this study decides are met.{rest}"
    )


def test_a_claim_takes_its_figure_and_its_anchor_from_a_cell(book):
    own = book()
    own.page.table(pd.DataFrame({"a gain": {"A": Estimate(1, 0, 2), "B": Estimate(-2, -3, -1)}}), "t", "")
    own.page.claim("helps", own.page.cell("t", "B", "a gain"), part="B")
    own.page.claim("helps", 1, part="C")
    linked, plain = own.finish()["claims"]
    assert (linked["measured"], linked["verdict"]) == ("-2.000", "not reproduced")
    assert f'<td id="{linked["anchor"]}">-2.000 ' in own.shown and f'<tr id="{plain["anchor"]}">' in own.shown


def test_a_notebook_run_by_hand_holds_the_files_that_it_links_to(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    own = Book(Path(".cache/by-hand/s/r"), monkeypatch)
    own.page.table(pd.DataFrame({"δ": [1]}), "t", "")
    links = re.findall(r'download="(.*?)" href="data:.*?;base64,(.*?)"', own.shown)
    assert {name: base64.b64decode(content) for name, content in links} == {
        name: (own.folder / "tables" / name).read_bytes() for name in ("t.csv", "t.tex")
    }


def test_a_figure_is_also_a_linked_pdf_and_svg_with_its_fonts_and_always_the_same_bytes(book):
    books = []
    for name in ("first", "second"):
        books.append(own := book(name))
        figure, (axes,) = panels(1, 2)
        axes.scatter(*np.random.default_rng(0).random((2, 5000)))
        axes.set(title="δ $x", xticks=[], yticks=[])
        own.page.figure(figure, "gate-0.5", "")
    first, second = (
        {path.suffix: path.read_bytes() for path in own.folder.glob("figures/gate-0.5.*")} for own in books
    )
    assert first == second and first.keys() == {".png", ".pdf", ".svg"}
    assert b"/FontFile2" in first[".pdf"] and b"/Type3" not in first[".pdf"] and b"Date" not in first[".pdf"]
    assert b"<text" not in first[".svg"] and first[".svg"].count(b"<use") < 100
    assert re.findall('href="(.*?)"', own.shown) == ["figures/gate-0.5.pdf", "figures/gate-0.5.svg"]


def printed(own, table, **options):
    """The rows of the LaTeX table, with * before a bold figure."""
    own.page.table(table, "t", "", **options)
    text = re.sub(r"\\textbf\{(.*?)\}", r"*\1", (own.folder / "tables/t.tex").read_text())
    return re.findall(r"(.*) \\\\\n", text.partition(r"\else")[0])


def test_latex_has_display_names_and_the_best_in_bold_and_csv_keeps_the_keys(book):
    trackers = {"sa-kcf-grey": {"tracker": "sa-kcf"}, "kcf-like": {"tracker": "mine:T"}}
    own = book(trackers=trackers, names={"trackers": {"mine": "A & B_2"}})
    columns = {"AUC": [0.7001, 0.7004, math.nan], "lost share": [0.2, 0.3, 0.1], "× kcf": [999, 5, 1000]}
    table = pd.DataFrame(columns | {"runs": [1, 2, 3]}, pd.Index([*trackers, "mine"], name="tracker"))
    assert printed(own, table, formats={"× kcf": ","}) == [
        r"tracker & AUC & lost share & $\times$ KCF & runs",
        "Sa-KCF (grey) & *0.700 & 0.200 & 999 & 1",
        "kcf-like & *0.700 & 0.300 & 5 & 2",
        r"A \& B\_2 &  & *0.100 & *1,000 & 3",
    ]
    assert list(pd.read_csv(own.folder / "tables/t.csv")["tracker"]) == [*trackers, "mine"]
    assert printed(own, table[["AUC", "runs"]], best={"runs": "lowest", "AUC": "none"})[1].count("*") == 1
    with pytest.raises(InputError, match="did you mean lowest"):
        printed(own, table, best="lowst")


def test_only_rivals_on_the_same_task_compete_for_bold(book):
    own = book()
    rows = pd.MultiIndex.from_product([["OPE", "SRE"], ["kcf", "sa"]], names=["protocol", "tracker"])
    table = pd.DataFrame({"AUC": [Estimate(4, 1, 5), 3, 1, 2], "change in AUC": [-1, -2, 1, 2]}, rows)
    assert [row.count("*") for row in printed(own, table)] == [0, 1, 0, 0, 2]
    by_target = pd.DataFrame(
        {"kcf": [1, 4], "sa": [2, 3], "lead": 0}, pd.Index(["soccer", "b"], name="target")
    )
    by_target.attrs["measure"] = "lost share"
    assert printed(own, by_target) == ["target & KCF & SA & lead", "soccer & *1 & 2 & 0", "b & 4 & *3 & 0"]
    assert "*" not in "".join(printed(own, pd.DataFrame({"AUC": [1, 2]}, by_target.index)))


@pytest.mark.parametrize(
    ("context", "banner"),
    [
        ({}, "<strong>Real data."),
        ({"synthetic": True}, "<strong>Synthetic data."),
        ({"synthetic": True, "publishable": True}, "<strong>Synthetic data."),
        ({"synthetic": True, "mixed": True}, "<strong>Real and synthetic data."),
    ],
)
def test_frames_are_licensed_unless_the_workflow_rendered_them_all(book, context, banner):
    own = book(**context)
    own.page.figure(plt.figure(figsize=(1, 1)), "frames", "FRAMES", footage=True)
    record = own.finish()
    html = own.html(record)
    assert banner in html and "not the standard result" not in html
    assert ("FRAMES" in html) == bool(record["figures"]) == context.get("publishable", False)


@pytest.mark.parametrize("synthetic", [False, True])
def test_a_first_format_record_renders_and_shows_no_picture_that_is_in_doubt(book, synthetic):
    own = book(synthetic=synthetic)
    own.page.figure(plt.figure(figsize=(1, 1)), "plot", "PICTURE")
    newer = ("folder", "mixed", "publishable", "command", "changes", "before")
    old = {key: value for key, value in own.finish().items() if key not in newer}
    write_json(own.folder / "page.json", old | {"format": 1, "needs_data": True, "configfiles": ["a b.yaml"]})
    record = read_page(own.folder / "page.json")
    assert record["command"] == "snakemake --cores 8 r --config study=s data=FOLDER --configfile 'a b.yaml'"
    assert not record["publishable"]
    assert ("PICTURE" in own.html(record)) == bool(record["figures"]) != synthetic


def measure(own, value):
    own.page.claim("helps", value, part="A")
    own.page.claim("helps", 1, part="B")
    own.page.metric("r/deep/gain", value)
    own.page.metric("r/same", 1)
    return own.finish()


def test_a_changed_page_shows_what_moved(book):
    standard = book("standard")
    standard.page.metric("r/gone", 5)
    measure(standard, 1)
    own = book(changes=CHANGES, before=str(standard.folder / "page.json"))
    html = own.html(measure(own, -2))
    for text in (own.shown, html):
        assert text.count("not the standard result") == text.count("Before and after") == 1
        assert "<code>fpga.bits</code> from <code>16</code> to <code>12</code>" in text
        assert "someone" not in text and "<b>" not in text
    assert (own.folder / "tables/before_after_metrics.csv").read_text().splitlines()[1:] == [
        "r/deep/gain,1,-2.0,-3.0",
        "r/gone,5,,",
    ]
    assert pd.read_csv(own.folder / "tables/before_after_claims.csv").to_numpy().tolist() == [
        ["A helps", 1, -2, "reproduced", "not reproduced"]
    ]


@pytest.mark.parametrize(("has_before", "expected"), [(True, "Nothing moved"), (False, "was not available")])
def test_a_changed_page_says_why_it_shows_no_difference(book, has_before, expected):
    standard = book("standard")
    measure(standard, 1)
    own = book(changes=CHANGES, before=str(standard.folder / "page.json") if has_before else None)
    assert expected in own.html(measure(own, 1)) and expected in own.shown


class TwoClips(Results):
    skipped = ()

    def __init__(self):
        self.dataset, self.dataset_name = {"layout": "otb"}, "otb"
        self.trackers, self.protocols, self.clips = ["t"], ["ope", "reset"], ["A", "B"]

    def stored_as(self, tracker):
        return [tracker]

    def _selected(self, stored, protocol, where):
        measures = ("precision", "auc", "mean_iou", "lost", "accuracy", "failures")
        variables = dict.fromkeys(measures, ("target", [0.25, 0.75])) | {
            "success_curve": (("target", "overlap"), [[1, 0], [1, 1]]),
            "precision_curve": (("target", "distance"), [[0], [0.5]]),
            "eao_sum": (("target", "length"), np.ones((2, 1))),
            "eao_count": (("target", "length"), np.ones((2, 1))),
        }
        targets = {"target": ["a", "b"], "clip": ("target", self.clips), "tag": ["all"]}
        return xr.Dataset(variables, targets | {"overlap": [0, 0.5], "distance": [20]})


def test_a_page_records_its_benchmarks_unasked(book):
    own = book()
    assert (own.folder / "curves").is_dir()
    own.page.benchmarks["main"] = TwoClips()
    recorded = own.finish()["metrics"]["r"]["main"]["t"]
    assert (recorded["ope"]["auc"], recorded["reset"]["eao"]) == (0.5, 1)
    assert {
        path.parent.name + "/" + path.name: path.read_text() for path in own.folder.glob("curves/*/*")
    } == {
        "success/main_ope.csv": "tracker,threshold,share\nt,0.0,1.0\nt,0.5,0.5\n",
        "precision/main_ope.csv": "tracker,threshold,share\nt,20,0.25\n",
    }


def test_the_held_out_gain_leaves_out_the_tuning_clip():
    def count(runs):
        return Estimate.exact(len(runs))

    gain, check = with_held_out(TwoClips(), count, "A")
    assert gain.value == 2 and check.endswith("A: 1.000, n = 1.")
    assert with_held_out(TwoClips(), count, "A", "team-mate") == (None, "")
