"""The subset study fetches itself from a mirror, needs only what a target reads, and compares its figures."""

import json
import re
import shutil

import pandas as pd
import pytest
import yaml
from mirror import TABLE, mirror
from project import Project

from touchline.datasets.pins import Source, expand
from touchline.synthetic.tracking import render_mot, render_otb

FRAMES, FETCHED = 4, "data/subset/fetched"
SUBSET = ("--config", "study=subset")
REAL = yaml.safe_load(TABLE.read_text())


def shrunk(pattern):
    return re.sub(r"\{(\d+)\.\.\d+\}", lambda span: f"{{{1:0{len(span[1])}}..{FRAMES}}}", pattern)


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    """A rendered data folder, and the real table with its checksums and with four frames a sequence."""
    root = tmp_path_factory.mktemp("tiny")
    render_otb(folder=root / "otb", names=["Pan"], frames=FRAMES, seed=0)
    render_mot(folder=root / "mot", names=["TeamMates"], frames=FRAMES, seed=0)
    boxes, image = root / "otb/Pan/groundtruth_rect.txt", root / "otb/Pan/img/0001.jpg"
    data, table = root / "data", {}
    for clip in ("Deer", "Skiing"):
        shutil.copytree(boxes.parent, data / "otb/sequences" / clip)
    for clip in ("SNMOT-060", "SNMOT-116"):
        shutil.copytree(root / "mot/TeamMates", data / "soccernet-tracking" / clip)
    (data / "otb/published/KCF").mkdir(parents=True)
    (data / "otb/published/KCF/Skiing.txt").write_text(boxes.read_text().splitlines()[0] + "\n1,1,5,5" * 3)
    for folder, entries in REAL.items():
        for entry in entries:
            source = Source(**entry)
            files = {shrunk(pattern): checksum for pattern, checksum in source.files.items()}
            for path in (data / folder / source.to.format(name) for each in files for name in expand(each)):
                path.parent.mkdir(parents=True, exist_ok=True)
                if path.suffix == ".json":
                    path.write_text('{"Actions": {}}')
                elif not (path.exists() or path.parent.with_suffix(".mp4").exists()):
                    shutil.copy(boxes if path.suffix == ".txt" else image, path)
            files = {each: old and source.checksum(data / folder, each) for each, old in files.items()}
            table.setdefault(folder, []).append(entry | {"files": files})
    return data, table


def fetched_for(project, target, *config):
    jobs = project.pending(target, *SUBSET, *config)
    return {job.removeprefix(f"fetch {FETCHED}/") for job in jobs if job.startswith("fetch ")}


def test_a_target_needs_only_its_own_data(tmp_path, tiny):
    project = Project.create(tmp_path / "project", study=None)
    needed = {"otb/sequences", "otb/published/KCF", "otb/published/SAMF", "vot"}
    assert fetched_for(project, "scale_adaptation") == needed
    assert fetched_for(project, "all") == REAL.keys()

    for folder in needed:
        shutil.copytree(tiny[0] / folder, project.root / "part" / folder)
    partial = ("--dry-run", *SUBSET, "data=part")
    assert "notebook scale_adaptation" in project.pending("scale_adaptation", *partial[1:])
    lacking = fetched_for(project, "general_tracking", "data=part")
    assert "peers" in lacking and not lacking & needed
    (project.root / "other").mkdir()
    assert "other/otb/sequences: no such" in project.refusal("scale_adaptation", *partial[:-1], "data=other")


def test_an_empty_clone_fetches_everything_and_compares_its_figures(tmp_path, tiny):
    data, table = tiny
    project = Project.create(tmp_path / "project", study=None)
    project.write("config/downloads/subset.yaml", table)
    study = yaml.safe_load((project.root / "config/subset.yaml").read_text())
    study["datasets"]["otb"]["clips"] = ["Deer", "Skiing"]
    study["datasets"]["copy"], study["compare"]["within_intervals"] = {"same_as": "otb"}, ["copy"]
    benchmarks = {name: {"dataset": name, "trackers": ["published-kcf"]} for name in ("otb", "copy")}
    study["reports"]["comparison"] = {"benchmarks": benchmarks}
    project.write("config/subset.yaml", study)
    # The published boxes are right in all four frames of Deer and in one of Skiing, so precision is 0.625.
    committed = {
        name: {"published-kcf": {"ope": {"precision": precision, "lost": 0.9}}}
        for name, precision in (("otb", 0.625), ("copy", 0.7))
    }
    project.write("results/subset/metrics.json", json.dumps({"comparison": committed}))
    for command in ("init",), ("add", "results"), ("commit", "-m", "Real figures"):
        project.run("git", *command)

    targets = ["comparison", *(f"{FETCHED}/{folder}" for folder in table)]
    with mirror(table, data) as server:
        project.environment |= server.environment
        output = project.snakemake(*targets, *SUBSET, cores=2)
        assert "Nothing to be done" in project.snakemake(*targets, *SUBSET)
    fetched = project.contents(FETCHED)
    assert {path.parent.name for path in fetched if path.suffix == ".jpg"} == {"img", "img1", "bag"}
    assert sum(server.sent) < 1.2 * sum(map(len, fetched.values()))
    assert "data=" not in project.json("results/subset/reports/comparison/page.json")["command"]

    assert "1 equal, 1 within their intervals, 1 different, 1 outside their intervals" in output
    assert "comparison.otb.published-kcf.ope.lost: 0.9 → 0.375" in output
    outcomes = pd.read_csv(project.root / "results/subset/logs/comparison.csv", index_col=0)["outcome"]
    assert outcomes["comparison.otb.published-kcf.ope.auc"] == "not committed"
