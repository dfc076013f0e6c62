"""Every notebook of the workflow, on tiny data."""

import csv
from pathlib import Path

import pytest
from conftest import ROOT

TINY = "--config", "study=tiny"


@pytest.fixture
def project(every_notebook):
    return every_notebook


def test_every_notebook_gives_a_page_with_a_conclusion_and_metrics(project):
    names = {path.stem for path in ROOT.glob("notebooks/*.ipynb")} - {
        "pick_players"
    }  # tests/analysis runs that
    for name in names:
        page = project.json(f"results/tiny/reports/{name}/page.json")
        assert page["metrics"] and page["publishable"]
        assert page["conclusion"] in (project.root / f"results/tiny/site/{name}/index.html").read_text() != ""
    assert not project.pending(*TINY)


def test_every_written_file_is_declared(project):
    rows = csv.reader(project.snakemake("--summary", *TINY).splitlines(), delimiter="\t")
    declared = [Path(row[0]) for row in rows if len(row) > 3] + [Path("results/tiny/logs")]
    written = project.contents("results/tiny", "data/tiny")
    assert [path for path in written if not any(map(path.is_relative_to, declared))] == [] != list(written)


@pytest.mark.parametrize(
    ("notebook", "parameter", "value", "has_runs"),
    [("fpga_timing", "clock_mhz", "300", False), ("local_tracker", "stable_iou", "0.7", True)],
)
def test_a_notebook_alone_builds_only_what_its_parameter_changes(
    project, notebook, parameter, value, has_runs
):
    before = project.contents("results", "data")
    project.run(
        "papermill", f"notebooks/{notebook}.ipynb", "out.ipynb", "-p", "study", "tiny", "-p", parameter, value
    )
    after = project.contents("results", "data")
    assert before.items() <= after.items() and "Before and after" in (project.root / "out.ipynb").read_text()
    added = after.keys() - before.keys()
    assert bool(added) == has_runs and all(
        path.is_relative_to("results/tiny/ablations/cache") for path in added
    )
    assert project.pending(notebook, *TINY, f"{parameter}={value}") == {f"notebook {notebook}", notebook}
