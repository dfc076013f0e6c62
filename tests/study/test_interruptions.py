"""The whole workflow is killed part-way, and the next run finishes with the same results."""

import os
import signal
import subprocess
import threading
import time

import psutil
import yaml
from loopback import serving, sha256, zipped
from project import TINY, Project

from touchline.study.plan.config import merged
from touchline.synthetic.tracking import render_otb

SCORES = "results/demo/scores/otb/kcf/ope.nc"
RESULTS = ("results/demo/boxes", "results/demo/scores")
PAUSING = """
import os, time, touchline

class Kcf:
    def init(self, frame, box):
        self.inner, self.frames = touchline.create("kcf"), 0
        self.inner.init(frame, box)

    def update(self, frame):
        self.frames += 1
        if self.frames == 10 and os.path.exists("pause"):
            os.rename("pause", "paused")
            time.sleep(600)
        return self.inner.update(frame)
"""


def kill_when(project, is_ready, *arguments, meanwhile=lambda: None):
    command = ["snakemake", "--cores", "1", *arguments]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, cwd=project.root, env=project.environment, **quiet) as workflow:
        try:
            deadline = time.monotonic() + 600
            while not is_ready():
                assert workflow.poll() is None and time.monotonic() < deadline
                time.sleep(0.02)
            meanwhile()
        finally:
            jobs = psutil.Process(workflow.pid).children(recursive=True) if workflow.poll() is None else []
            workflow.kill()
            for job in jobs:
                os.kill(job.pid, signal.SIGKILL)


def test_during_a_download(tmp_path, monkeypatch):
    source = tmp_path / "source"
    render_otb(folder=source, names=["Zoom", "Pan"], frames=24, seed=0)
    archive = zipped(
        {f"OTB/{p.relative_to(source)}": p.read_bytes() for p in source.rglob("*") if p.is_file()}
    )
    with serving(monkeypatch) as server:
        server.files["/otb.zip"], server.stops, server.stall = (
            archive,
            [None, len(archive) - 1000],
            threading.Event(),
        )
        settings = {"url": f"{server.url}/otb.zip", "sha256": sha256(archive)}
        study = merged(TINY, {"datasets": {"otb": {"make": None}}})
        study["datasets"]["otb"]["make"] = {
            "function": "touchline.datasets.fetch:fetch_otb",
            "settings": settings,
        }
        project = Project.create(tmp_path / "project", study)
        downloads = project.root / "data/demo/otb.downloads"
        kill_when(project, lambda: any(path.stat().st_size for path in downloads.glob("*.part*")), SCORES)
        server.stall.set()
        project.snakemake(SCORES)
        assert server.ranges_asked()[-1] not in (None, "bytes=0-")
        resumed = project.contents(*RESULTS)
        project.snakemake(SCORES, "--forceall")
    assert project.contents(*RESULTS) == resumed != {}


def test_during_a_tracking_job(tmp_path):
    project = Project.create(
        tmp_path / "project", merged(TINY, {"trackers": {"slow": {"tracker": "pausing:Kcf"}}})
    )
    (project.root / "pausing.py").write_text(PAUSING)
    (project.root / "pause").touch()
    target = SCORES.replace("kcf", "slow")

    def second_run_is_refused():
        assert "already running" in project.snakemake(SCORES, check=False)

    kill_when(project, (project.root / "paused").exists, target, meanwhile=second_run_is_refused)
    assert not (project.root / target).exists()
    project.snakemake(target, SCORES)
    assert (project.root / target).read_bytes() == (project.root / SCORES).read_bytes()


def test_during_training(tmp_path):
    fouls = """
    games: {render: {seed: 0}}
    mvfoul: {render: {actions: {train: 8, valid: 2, test: 2}, size: [100, 56], seed: 0}}
    seeds: [0, 1]
    settings: {encoder: timm/resnet18.a1_in1k, frames: 2, stride: 8, width: 64, height: 32, hidden: 16, epochs: 100}
    """
    project = Project.create(tmp_path / "project", TINY | {"fouls": yaml.safe_load(fouls)})
    folder, scores = project.root / "results/demo/derived/fouls", "results/demo/derived/fouls/scores.nc"
    kill_when(project, lambda: any(project.root.glob(".cache/training/*/*.resume")), scores)
    assert not list(folder.glob("runs/*/seed-1.safetensors"))
    project.snakemake(scores)
    resumed = project.contents(folder / "runs")
    project.snakemake(scores, "--forcerun", "train_fouls")
    assert project.contents(folder / "runs") == resumed != {}
