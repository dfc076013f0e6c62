"""A small study through the cluster that run-slurm.sh starts. The default tests do not collect this file."""

import re

import pytest
from project import TINY, Project

from touchline.study.plan.config import merged
from touchline.synthetic.tracking import render_otb

OUTPUTS = ("results/demo/boxes", "results/demo/scores")
AWKWARD = "Pan é $HOME 5%j"  # to a shell, and to sbatch's patterns for log files
STUDY = merged(
    TINY,
    {
        "datasets": {"otb": {"clips": ["Zoom"]}, "own": {"layout": "otb", "path": "data/own/otb"}},
        "trackers": {"sa": {"gpu": True}},
        "reports": {
            "comparison": {
                "benchmarks": {"own": {"dataset": "own", "trackers": ["kcf"]}},
                "timing": {"otb": {"frames": 10, "trackers": ["kcf", "sa"]}},
            }
        },
    },
)
# This cluster keeps no accounts, so it has no sacct.
PROFILE = ["--profile", "workflow/profiles/slurm", "--slurm-status-command", "squeue"]
HURRY = ["--slurm-init-seconds-before-status-checks", "2", "--seconds-between-status-checks", "2"]
SITE = ["--default-resources", "slurm_partition=main"]


def create(root):
    project, own = Project.create(root, STUDY), root / "data/own/otb"
    render_otb(folder=own, names=["Pan"], frames=24, seed=1)
    (own / "Pan").rename(own / AWKWARD)
    (own / "attributes.csv").unlink()
    return project


@pytest.fixture(scope="module")
def local(tmp_path_factory):
    project = create(tmp_path_factory.mktemp("local"))
    cells = ("otb/kcf", "otb/sa", "own/kcf")
    project.snakemake(*(f"results/demo/scores/{cell}/ope.nc" for cell in cells), cores=1)
    return project


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    project = create(tmp_path_factory.mktemp("cluster"))
    project.output = project.run("snakemake", *PROFILE, *HURRY, *SITE)
    return project


@pytest.fixture(scope="module")
def jobs(cluster):
    """SLURM's record of each job, by its rule and wildcards."""
    lines = cluster.run("scontrol", "show", "jobs", "--oneliner").splitlines()
    records = [dict(re.findall(r"(\S+?)=(\S*)", line)) for line in lines]
    return {
        job["Comment"].removeprefix("rule_").replace("_wildcards", "").replace("_results_demo", ""): job
        for job in records
    }


def test_boxes_and_scores_equal_a_local_run_s(cluster, local):
    assert cluster.contents(*OUTPUTS) == local.contents(*OUTPUTS) != {}


def test_a_second_run_does_nothing_with_the_profile_or_without(cluster):
    assert "Nothing to be done" in cluster.run("snakemake", *PROFILE)
    assert "Nothing to be done" in cluster.snakemake()


def test_the_default_profile_applies_too(cluster):
    assert "and workflow specific profile profiles/default" in cluster.output


def test_every_job_went_through_slurm(cluster, jobs):
    rules = sorted(name.partition("_")[0] for name in jobs)
    assert rules == ["notebook", "render", *["score"] * 3, "site", "summary", "time", *["track"] * 3]
    assert {job["JobState"] for job in jobs.values()} == {"COMPLETED"}
    assert "comparison" in (cluster.root / "results/demo/site/index.html").read_text()


def test_jobs_get_their_rule_s_resources(jobs):
    track, notebook = jobs["track_otb_kcf_ope_Zoom"], jobs["notebook_comparison"]
    assert (track["NumCPUs"], track["MinMemoryNode"], track["TimeLimit"]) == ("1", "4000M", "04:00:00")
    assert (notebook["MinMemoryNode"], notebook["TimeLimit"]) == ("8000M", "01:00:00")
    with_gpu = {name for name, job in jobs.items() if "gpu" in job.get("TresPerJob", "")}
    assert with_gpu == {"track_otb_sa_ope_Zoom"}


def test_the_timing_job_has_the_node_to_itself(jobs):
    timing = jobs["time_trackers_comparison_otb"]
    assert (timing["CPUs/Task"], timing["NumCPUs"], timing["OverSubscribe"]) == ("1", "2", "NO")
    for other in jobs.values():
        apart = other["EndTime"] <= timing["StartTime"] or timing["EndTime"] <= other["StartTime"]
        assert apart or other is timing
