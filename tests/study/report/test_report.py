import math

import matplotlib.pyplot as plt
import nbformat
import numpy as np
import pandas as pd
import pytest
import tex
from conftest import ROOT
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.text import Text

from touchline.core.files import read_json, write_json
from touchline.core.statistics import Estimate, Rough, mean_estimate
from touchline.study.jobs.reports import publish, summarise
from touchline.study.report import tables
from touchline.study.report.claims import verdict
from touchline.study.report.labels import label_points
from touchline.study.report.latex import write_latex
from touchline.study.report.prose import sign

KINDS = ("png", "pdf", "svg")
POSITIVE = (0.0, math.inf)
numbers = st.floats(-10, 10)


@pytest.mark.parametrize(
    ("measured", "expected"),
    [
        (Estimate(0.2, 0.1, 0.3), "reproduced"),
        (Estimate(0.2, -0.1, 0.3), "inconclusive"),
        (Estimate(0.2, 1e-4, 0.3), "inconclusive"),
        (Estimate(-0.2, -0.3, 0), "inconclusive"),
        (mean_estimate([0.1, 0.2, 0.3, 0.4, 0.5]), "reproduced"),
        (mean_estimate([0.1, 0.2, 0.3, 0.4]), "no verdict (too few clips)"),
        (mean_estimate([0.1, 0.2, 0.3, 0.4, 0.5], list("aabcd")), "no verdict (too few clips)"),
        (mean_estimate([0.2] * 9), "no verdict (no spread)"),
        (Estimate(-0.2, -0.3, -0.1), "not reproduced"),
        (0, "not reproduced"),
        (None, "not testable on this data"),
    ],
)
def test_the_verdict_rule(measured, expected):
    assert verdict(measured, POSITIVE, is_real=True) == expected


def test_only_the_outcome_that_is_forced_gets_no_verdict():
    verdicts = [verdict(value, POSITIVE, True, forced) for forced in ("holds", "fails") for value in (1, -1)]
    assert verdicts == ["no verdict (by construction)", "not reproduced", "reproduced", verdicts[0]]


@given(numbers, numbers, numbers)
def test_synthetic_data_never_decides_a_claim(a, b, c):
    low, value, high = sorted([a, b, c])
    assert verdict(Estimate(value, low, high), POSITIVE, is_real=False) == "not testable on this data"


def test_csv_splits_estimates_and_disarms_formulas(tmp_path):
    table = pd.DataFrame(
        {"auc": [Estimate(0.5, 0.25, 0.75)], "change": ["-0.1"]}, pd.Index(["=1+1"], name="tracker")
    )
    tables.write_csv(table, tmp_path / "t.csv")
    assert (
        tmp_path / "t.csv"
    ).read_text() == "tracker,auc,auc low,auc high,change\n'=1+1,0.5,0.25,0.75,-0.1\n"


@pytest.mark.parametrize(
    ("difference", "expected"),
    [
        (Estimate(-0.01, -0.03, -1e-16), 0),
        (Estimate.exact(0.2), 0),
        (Estimate(0.2, 0.2 - 1e-16, 0.2 + 1e-16), 0),
        (Estimate(0.2, math.nan, math.nan), 0),
        (Rough(0.02, 0.001, 0.03), 0),
        (Estimate(0.02, 0.001, 0.03), 1),
        (Estimate(-0.02, -0.03, -0.001), -1),
    ],
)
def test_a_clear_difference_needs_an_interval_with_width_that_is_away_from_zero(difference, expected):
    assert sign(difference) == expected


def test_any_text_and_any_size_of_table_compile_and_fit_the_page(tmp_path):
    odd = [
        "[a] *b",
        "−1 δ λ × µs ≤",
        "Deliège Ørsted 足球",
        r"\input{x} $&#%_^~<>|",
        "W" * 90,
        "a\n\nb",
        "--help",
    ]
    shapes = {
        "odd": pd.DataFrame(dict.fromkeys(odd, odd)),
        "wide": pd.DataFrame(
            {f"tracker-{n}": ["-0.123 [-0.456, 0.789]" if n else "a"] * 3 for n in range(31)}
        ),
        "long": pd.DataFrame({"claim": ["some words " * 30] * 60, "note": "x"}),
        "tall": pd.DataFrame({"a": "b", "note": ["some words " * 120] * 2, "c": "more words " * 50}),
        "empty": pd.DataFrame(columns=["a"]),
    }
    for name, table in shapes.items():
        write_latex(table, tmp_path / f"{name}.tex", bold=np.full(table.shape, name == "wide"))
    assert tex.faults([tmp_path / f"{name}.tex" for name in shapes], tmp_path) == []
    for name, word, count in (("wide", "0.789", 90), ("long", "words", 1800)):
        layouts = (tmp_path / f"{name}.tex").read_text().split(r"\else")
        assert [layout.count(word) for layout in layouts] == [count, count]


@pytest.mark.parametrize("seed", range(3))
def test_a_name_is_nearest_to_its_own_dot_or_joined_to_it(seed):
    figure, axes = plt.subplots(figsize=(4.2, 5.4), layout="constrained")
    spots = np.random.default_rng(seed).normal(size=(14, 2))
    spots[1] = spots[0] + 0.03
    axes.plot(*spots.T, "o")
    axes.margins(0.15)
    label_points(axes, {f"some-tracker-{n}": tuple(spot) for n, spot in enumerate(spots)})
    figure.canvas.draw()
    plt.close(figure)
    dots, boxes = axes.transData.transform(spots), [Text.get_window_extent(text) for text in axes.texts]
    assert len(boxes) == len(dots)
    for text, box in zip(axes.texts, boxes, strict=True):
        nearest = np.linalg.norm(dots - np.clip(dots, box.min, box.max), axis=1).argmin()
        assert text.arrow_patch or text.get_text() == f"some-tracker-{nearest}"
        assert box.count_overlaps(boxes) == 1 and not box.count_contains(dots)


@pytest.mark.parametrize("footage", [False, True])
def test_licensed_frames_reach_the_site_only_on_request_and_git_never(tmp_path, footage):
    folder = tmp_path / "reports" / "r"
    record = {
        "name": "r",
        "study": "s",
        "title": "T",
        "conclusion": "C",
        "commit": "abc123",
        "hardware": "a CPU",
    }
    record |= {
        "synthetic": False,
        "needs_data": True,
        "data": "",
        "claims": [],
        "skipped": [],
        "configfiles": [],
        "figures": ["plot.png"],
    }
    record |= {key: {} for key in ("metrics", "parameters", "benchmarks", "trackers", "settings")}
    write_json(folder / "page.json", record | {"datasets": {"d": {"path": "/home/someone/otb"}}})
    for name in ("tables/t.csv", *(f"figures/{n}.{kind}" for n in ("plot", "frames") for kind in KINDS)):
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).touch()
    frames = nbformat.v4.new_output("display_data", {"text/html": "FRAMES"}, metadata={"licensed": True})
    cells = [nbformat.v4.new_markdown_cell("# T"), nbformat.v4.new_code_cell("show()", outputs=[frames])]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), folder / "notebook.ipynb")
    files = {
        "pages": [folder / "page.json"],
        "claims": tmp_path / "claims.csv",
        "metrics": tmp_path / "metrics.json",
    }
    summarise(**files, **{name: tmp_path / name for name in ("tables", "figures", "curves")})
    publish(**files, site=tmp_path / "site", footage=footage, command="snakemake all", committed=[])
    page = (tmp_path / "site" / "r" / "index.html").read_text()
    assert ("FRAMES" in page) == footage
    assert "abc123" in page and "snakemake --cores 8 r --config study=s" in page and "someone" not in page
    assert [path.name for path in tmp_path.glob("figures/*/*")] == ["plot.png"]
    published = {path.name for path in tmp_path.glob("site/r/figures/*")}
    assert published == {"plot.pdf", "plot.svg", *["frames.pdf", "frames.svg"] * footage}
    assert not list((tmp_path / "site").rglob("*.png"))


def test_a_page_of_the_release_joins_the_site(tmp_path):
    page = ROOT / "tests/release/page/page.json"
    files = {"pages": [page], "claims": tmp_path / "claims.csv", "metrics": tmp_path / "metrics.json"}
    summarise(**files, **{name: tmp_path / name for name in ("tables", "figures", "curves")})
    publish(**files, site=tmp_path / "site", footage=False, command="snakemake all", committed=[])
    record = read_json(page)
    assert read_json(files["metrics"]) == record["metrics"] != {}
    assert pd.read_csv(files["claims"])["claim"].tolist() == [claim["claim"] for claim in record["claims"]]
    assert record["conclusion"] in (tmp_path / "site" / record["name"] / "index.html").read_text()


def test_a_site_of_rendered_data_links_each_committed_claim_to_its_cell(tmp_path):
    real, page = tmp_path / "real", ROOT / "tests/release/page/page.json"
    (real / "tables/r").mkdir(parents=True)
    claim = read_json(page)["claims"][0] | {"verdict": "reproduced", "report": "r"}
    claims = pd.DataFrame([claim | {"anchor": tables.anchor("leads", 1, "a lead")}])
    tables.write_csv(claims, real / "claims.csv")
    tables.write_csv(claims, real / "tables/r/claims.csv")
    leads = pd.DataFrame({"other": [Estimate(1, 0, 2)] * 2, "a lead": [0, Estimate(0.4243, 0.3, 0.6)]})
    tables.write_csv(leads, real / "tables/r/leads.csv")
    files = {"pages": [page], "claims": real / "claims.csv", "metrics": page, "site": tmp_path / "site"}
    publish(**files, footage=False, command="snakemake all", committed=[real])
    assert 'href="real-results/r.html#leads--1--a_lead"' in (tmp_path / "site/index.html").read_text()
    assert '<td id="leads--1--a_lead">0.4243<' in (tmp_path / "site/real-results/r.html").read_text()
