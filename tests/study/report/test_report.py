import math

import nbformat
import pandas as pd
import pytest
from conftest import ROOT
from hypothesis import given
from hypothesis import strategies as st

from touchline.core.files import read_json, write_json
from touchline.core.statistics import Estimate
from touchline.study.jobs.reports import publish, summarise
from touchline.study.report import tables
from touchline.study.report.claims import POSITIVE, verdict

numbers = st.floats(-10, 10)


@pytest.mark.parametrize(
    ("measured", "expected"),
    [
        (Estimate(0.2, 0.1, 0.3), "reproduced"),
        (Estimate(0.2, -0.1, 0.3), "inconclusive"),
        (Estimate(0.2, math.nan, math.nan), "inconclusive"),
        (Estimate(-0.2, -0.3, -0.1), "not reproduced"),
        (Estimate.exact(0), "not reproduced"),
        (None, "not testable on this data"),
    ],
)
def test_the_verdict_rule(measured, expected):
    assert verdict(measured, POSITIVE, is_real=True) == expected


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
    for name in ("tables/t.csv", "figures/plot.png", "figures/frames.png"):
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
    publish(**files, site=tmp_path / "site", footage=footage, command="snakemake all")
    page = (tmp_path / "site" / "r" / "index.html").read_text()
    assert ("FRAMES" in page) == footage
    assert "abc123" in page and "snakemake --cores 8 r --config study=s" in page and "someone" not in page
    assert [path.name for path in tmp_path.glob("figures/*/*")] == ["plot.png"]
    assert not list((tmp_path / "site").rglob("*.png"))


def test_a_page_of_the_release_joins_the_site(tmp_path):
    page = ROOT / "tests/release/page/page.json"
    files = {"pages": [page], "claims": tmp_path / "claims.csv", "metrics": tmp_path / "metrics.json"}
    summarise(**files, **{name: tmp_path / name for name in ("tables", "figures", "curves")})
    publish(**files, site=tmp_path / "site", footage=False, command="snakemake all")
    record = read_json(page)
    assert read_json(files["metrics"]) == record["metrics"] != {}
    assert pd.read_csv(files["claims"])["claim"].tolist() == [claim["claim"] for claim in record["claims"]]
    assert record["conclusion"] in (tmp_path / "site" / record["name"] / "index.html").read_text()
