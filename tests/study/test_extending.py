"""The examples in docs/extending.md, and what happens when a user's additions are wrong."""

import json
import re
import shutil

import nbformat
import pytest
import yaml
from project import Project, examples

EXAMPLES = examples("extending.md")
CONFIGS = [name for name in EXAMPLES if name.endswith(".yaml")]
ODD_NAME = '=<b>"Bob\'s" $(touch hacked) {clip} 球'
BROKEN = """
class Throws:
    def init(self, frame, box): pass
    def update(self, frame): raise RuntimeError("out of ideas")

class Hangs(Throws):
    def update(self, frame):
        while True: pass
"""


@pytest.fixture(scope="module")
def extended(tmp_path_factory):
    """The project after all the examples have run, and the standard results from before."""
    project = Project.create(tmp_path_factory.mktemp("extending") / "project")
    project.snakemake("results/demo/scores/otb/kcf/ope.nc")
    standard = {path: path.stat().st_mtime_ns for path in project.root.glob("results/demo/*/otb/kcf/ope*")}
    for name, text in EXAMPLES.items():
        (project.root / name).write_text(text)
    notebook = nbformat.read(project.root / "notebooks/comparison.ipynb", 4)
    notebook.cells[2:] = [nbformat.v4.new_code_cell(EXAMPLES["my_notebook.ipynb"])]
    nbformat.write(notebook, project.root / "notebooks/my_notebook.ipynb")
    shutil.copytree(project.root / "data/demo/otb/Pan", project.root / "data/own/lab" / ODD_NAME)
    shutil.copytree(project.root / "results/demo/boxes/otb/kcf/ope", project.root / "data/own/their-boxes")
    (project.root / "only.yaml").write_text("reports: {comparison: null}")
    project.snakemake("all", "--configfile", "only.yaml", *CONFIGS)
    return project, standard


@pytest.fixture
def project(extended, tmp_path):
    return extended[0].copy(tmp_path / "copy")


def test_each_example_is_scored(extended):
    metrics = json.loads((extended[0].root / "results/demo/metrics.json").read_text())
    auc = {
        (report, name): row["ope"]["auc"]
        for report in metrics
        for name, row in metrics[report]["main"].items()
    }
    assert len(metrics) == len(CONFIGS) == 6
    assert auc["my_tracker", "template"] > auc["my_got10k", "identity"] > 0
    assert auc["my_results", "their-paper"] == auc["my_results", "kcf"] != auc["my_variant", "kcf-narrow"]
    assert auc["my_data", "kcf"] > 0.5
    gain = auc["my_notebook", "sa"] - auc["my_notebook", "kcf"]
    assert metrics["my_notebook"]["gain"] == pytest.approx(gain, abs=1e-5) != 0


def test_the_standard_results_are_left_alone(extended):
    assert {path: path.stat().st_mtime_ns for path in extended[1]} == extended[1] != {}


def test_names_stay_text(extended):
    root = extended[0].root
    page = (root / "results/demo/site/my_data/index.html").read_text()
    assert "&lt;b&gt;" in page and "<b>" not in page
    assert "'=<b>" in (root / "results/demo/site/my_data/tables/main_ope_by_target.csv").read_text()
    assert r"\$(touch" in (root / "results/demo/site/my_data/tables/main_ope_by_target.tex").read_text()
    assert (root / "results/demo/boxes/lab/kcf/ope" / f"{ODD_NAME}.txt").exists() and not (
        root / "hacked"
    ).exists()


def test_the_site_is_whole_and_needs_no_network(extended):
    site = extended[0].root / "results/demo/site"
    for page in site.rglob("*.html"):
        text = page.read_text()
        assert "<script" not in text and str(extended[0].root) not in text
        for link in re.findall(r'(?:href|src)="(?!data:|#)([^"#]*)', text):
            assert (page.parent / link).is_file()
    assert "Synthetic data" in (site / "my_tracker/index.html").read_text()
    assert "Real data" in (site / "my_data/index.html").read_text()


def test_editing_a_user_s_files_reruns_only_what_reads_them(project):
    project.edit("mine.py", "TM_SQDIFF", "TM_SQDIFF_NORMED")
    project.edit("theirs.py", "self.box = box", "self.box = box + 1")
    project.edit("data/own/their-boxes/Pan.txt", ".000", ".500")
    tracks = [
        job.split()
        for job in project.pending("--configfile", "only.yaml", *CONFIGS)
        if job.startswith("track")
    ]
    assert {job[2] for job in tracks} == {"template", "identity", "their-paper"}


def test_a_tracker_that_throws_or_hangs_is_reported_and_never_scored(project):
    (project.root / "broken.py").write_text(BROKEN)
    trackers = {
        "throws": {"tracker": "broken:Throws"},
        "hangs": {"tracker": "broken:Hangs", "time_limit": 0.5},
    }
    (project.root / "broken.yaml").write_text(yaml.safe_dump({"trackers": trackers}))
    scores = {name: f"results/demo/scores/otb/{name}/ope.nc" for name in ("throws", "hangs", "sa")}
    output = project.snakemake(*scores.values(), "--configfile", "broken.yaml", check=False)
    assert "error: RuntimeError: out of ideas" in output and "time_limit of 0.5 s" in output
    assert "Traceback" not in output
    assert [name for name, path in scores.items() if (project.root / path).exists()] == ["sa"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("trakers: {}", "did you mean trackers"),
        ("datasets: {otb: {clip: [Pan]}}", "datasets.otb: unknown key 'clip'; did you mean clips"),
        ("trackers: {kcf: {settings: {windw: 2}}}", "did you mean window"),
        ("reports: {comparison: {parameters: {studdy: x}}}", "did you mean study"),
        ("reports: {comparison: {benchmarks: {main: {trackers: [sa-kfc]}}}}", "did you mean sa-kcf"),
        ("reports: {comparison: {benchmarks: {main: {protocols: [opee]}}}}", "did you mean ope"),
        ("study: dmo", "did you mean demo"),
    ],
)
def test_a_misspelling_stops_the_run_with_one_line(extended, text, message):
    (extended[0].root / "typo.yaml").write_text(text)
    output = extended[0].snakemake("all", "--configfile", "typo.yaml", check=False)
    assert message in output.splitlines()[-1] and "Traceback" not in output and "Job stats" not in output
