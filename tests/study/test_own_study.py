"""The study of docs/experiments.md, from its config to its site."""

import re

import numpy as np
import pandas as pd
import pytest
import tex
import xarray as xr
from project import Project, examples

from touchline.study.report.claims import PAPERS
from touchline.synthetic.tracking import render_otb

STUDY = ("--config", "study=my_paper")
CONFIG, RESULTS = "config/my_paper.yaml", "results/my_paper"
SEQUENCES = {"person-2": "Pan", "person-1": "Zoom", "person-5": "Hidden"}
FRAMES, ABSENT = 16, 2
POINTS = ["particles@count-10@spread-1", "particles@count-10", "particles@spread-1", "particles"]


def write_data(own):
    """Rendered footage as LaSOT lays it out, and results that trail the truth by three frames."""
    render_otb(folder=own / "rendered", names=list(SEQUENCES.values()), frames=FRAMES, seed=0)
    (own / "their-results").mkdir()
    (own / "lasot/person").mkdir(parents=True)
    for name, scene in SEQUENCES.items():
        folder = (own / "rendered" / scene).rename(own / "lasot/person" / name)
        rows = (folder / "groundtruth_rect.txt").rename(folder / "groundtruth.txt").read_text().splitlines()
        for frame in list(folder.glob("img/*.jpg")):
            frame.rename(frame.with_stem(frame.stem.zfill(8)))
        (folder / "full_occlusion.txt").write_text(",".join("0" * (FRAMES - ABSENT) + "1" * ABSENT))
        (folder / "out_of_view.txt").write_text(",".join("0" * FRAMES))
        (own / "their-results" / f"{name}.txt").write_text("\n".join(rows[:1] * 3 + rows[:-3]))


@pytest.fixture(scope="module")
def finished_paper(tmp_path_factory):
    project = Project.create(tmp_path_factory.mktemp("paper") / "project", study=None)
    for name, text in examples("experiments.md").items():
        project.write(name, text)
    write_data(project.root / "data/own")
    project.snakemake("all", *STUDY)
    return project


@pytest.fixture
def project(finished_paper, tmp_path):
    return finished_paper.copy(tmp_path / "copy")


@pytest.fixture
def results(finished_paper):
    return finished_paper.root / RESULTS


def by_seed(results, dataset, point):
    files = (results / f"scores/{dataset}/{point}@seed-{seed}/ope.nc" for seed in range(3))
    return np.array([xr.load_dataset(file)["auc"].mean() for file in files])


def best_point(results):
    return max(POINTS, key=lambda point: by_seed(results, "tuning", point).mean())


def test_only_the_best_point_of_the_tuning_split_runs_on_the_test_split(results):
    tracked = {folder.name for folder in (results / "runs/test").iterdir()}
    assert tracked == {"their-paper", *(f"{best_point(results)}@seed-{seed}" for seed in range(3))}
    grid = pd.read_csv(results / "tables/main_result/grid_particles.csv")
    assert grid[["count", "spread"]].to_numpy().tolist() == [[10, 1], [10, 4], [100, 1], [100, 4]]
    means = [by_seed(results, "tuning", point).mean() for point in POINTS]
    assert grid["AUC"].tolist() == pytest.approx(means, abs=1e-5) and len(set(means)) == 4


def test_the_seeds_are_one_row_with_their_spread(results):
    table = pd.read_csv(results / "tables/main_result/main_ope.csv", index_col="tracker")
    scores = by_seed(results, "test", best_point(results))
    assert list(table.index) == ["their-paper", "particles"] and len(set(scores)) > 1
    assert table.loc["particles", "AUC"] == pytest.approx(scores.mean(), abs=1e-5)
    assert table.loc["particles", "SD of AUC over seeds"] == pytest.approx(scores.std(ddof=1), abs=1e-5)


def test_absent_frames_are_misses_as_in_lasot(results):
    success = xr.load_dataset(results / "scores/test/their-paper/ope.nc")["success_curve"]
    assert success.sel(overlap=0).values.tolist() == [1 - ABSENT / FRAMES] * 2


def test_it_ends_in_a_pdf_figure_and_a_latex_table(results, tmp_path):
    page = results / "site/main_result"
    for name in ("main_ope", "main_failures", "grid_particles"):
        figure = (page / "figures" / f"{name}.pdf").read_bytes()
        assert figure.startswith(b"%PDF") and b"/FontFile2" in figure
    table = (page / "tables/main_ope.tex").read_text()
    assert "Ours" in table and "Earlier work" in table and r"\textbf" in table
    assert (page / "tables/grid_particles.tex").read_text().count(r"\textbf") == 1
    assert tex.faults(sorted(page.glob("tables/*.tex")), tmp_path) == []


def test_the_site_is_the_study_s_own(results):
    index, page = ((results / "site" / name).read_text() for name in ("index.html", "main_result/index.html"))
    assert "<h1>Particles that stay on target</h1>" in index and "Particles against the state" in index
    assert re.findall("<h1>(.*)</h1>", page) == ["Particles against the state of the art"]
    assert "first lost frame" in page and "Licensed footage is left out" in page
    for text in (index, page):
        shown = re.sub(r"(?s)<style>.*?</style>|<[^>]*>", " ", text)
        assert not re.search("|".join([*PAPERS, "Touchline", "claim", "verdict", "reproduced"]), shown)
    assert not list(results.glob("site/claims.*"))


def test_a_new_seed_or_value_runs_only_what_is_new(project):
    assert project.pending(*STUDY) == set()
    project.edit(CONFIG, "seeds: 3", "seeds: 4")
    project.edit(CONFIG, "spread: [1, 4]", "spread: [2, 1, 4]")
    new = {f"{point}@seed-3" for point in POINTS}
    new |= {f"particles{count}@spread-2@seed-{seed}" for count in ("", "@count-10") for seed in range(4)}
    assert {job.split()[2] for job in project.pending(*STUDY) if job.startswith("track")} == new


def test_a_new_value_that_loses_leaves_the_reported_runs_alone(project):
    project.edit(CONFIG, "spread: [1, 4]", "spread: [0, 1, 4]")
    project.snakemake(f"{RESULTS}/derived/grids/particles.json", *STUDY)
    assert project.pending(*STUDY) == {"notebook main_result", "summary", "site", "all"}


def test_boxes_that_someone_edited_are_safe_from_the_jobs_that_follow_a_choice(project):
    boxes = f"{RESULTS}/boxes/test/{best_point(project.root / RESULTS)}@seed-0/ope/person-1.txt"
    project.write(boxes, "my notes")
    project.edit("particles.py", "/ 50", "/ 40")
    assert "edited by someone else" in project.refusal("all", *STUDY)
    assert (project.root / boxes).read_text() == "my notes"
