import shutil
from types import SimpleNamespace

import pytest
import torch
from conftest import ROOT
from loopback import serving
from project import Project

from touchline.core.errors import InputError
from touchline.core.sealed_zips import PASSWORD
from touchline.datasets.access import need_of
from touchline.datasets.fetch_fouls import LABELS_REPOSITORY, MVFOUL_REPOSITORY
from touchline.datasets.hub import REVISIONS
from touchline.study import preflight
from touchline.study.plan.study import open_study

TRAIN, SECRET = "data/full/fouls/train", "made-up"


@pytest.fixture
def hub(monkeypatch):
    with serving(monkeypatch) as server:
        archive = (ROOT / "tests/core/zips/aes-deflate64.zip").read_bytes()
        server.datasets[MVFOUL_REPOSITORY, REVISIONS[MVFOUL_REPOSITORY], "train.zip"] = archive
        server.datasets[LABELS_REPOSITORY, REVISIONS[LABELS_REPOSITORY], "game/Labels-v2.json"] = b"{}"
        yield server


@pytest.fixture
def project(hub, tmp_path):
    project = Project.create(tmp_path / "project", study=None)
    project.environment |= {"HF_ENDPOINT": hub.url, "CUDA_VISIBLE_DEVICES": ""}
    return project


def test_a_password_is_tried_before_the_download_and_is_written_nowhere(project):
    assert PASSWORD in project.refusal(TRAIN, "--config", "study=full")
    assert not (project.root / "data/full").exists()
    project.environment[PASSWORD] = SECRET
    printed = project.snakemake(TRAIN, "--printshellcmds", "--config", "study=full")
    assert (project.root / TRAIN / "action_0/clip_0.mp4").stat().st_size == 205_000
    written = project.contents("data", "results", ".snakemake", ".cache").values()
    assert SECRET not in printed and not any(SECRET.encode() in content for content in written)


@pytest.mark.skipif(torch.backends.mps.is_available(), reason="Apple's GPU cannot be hidden")
def test_the_full_study_does_not_start_without_a_gpu(project, hub):
    line = project.refusal("foul_recognition", "--config", "study=full")
    assert "a GPU was asked for" in line and "fouls.gpu to false" in line
    assert not hub.requests


def test_gated_videos_are_left_out_unless_asked_for_and_then_checked(hub):
    assert not open_study({"study": "full"}, check=False).fouls.is_cut
    study = open_study({"study": "full", "fouls": {"games": {"cut": True, "fetch": {"games": ["game"]}}}})
    hub.token = "hf_made_up"
    with pytest.raises(InputError, match=r"SoccerNet_raw_HQ: no access.*HF_TOKEN"):
        need_of(study.recipes[study.fouls.videos], ROOT, study.recipes)


def test_the_disk_must_hold_the_downloads_and_the_frames_that_come_of_them(hub, tmp_path, monkeypatch):
    study = open_study({"study": "full"}, check=False)
    frames = SimpleNamespace(settings={"fine_tune": True}, folders={"train": TRAIN})
    jobs = [
        SimpleNamespace(rule=SimpleNamespace(name="fetch"), wildcards=SimpleNamespace(folder=TRAIN)),
        SimpleNamespace(rule=SimpleNamespace(name="foul_frames"), params=frames),
    ]
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv(PASSWORD, SECRET)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=3.6e6))
    preflight.check(study, jobs, here=True)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=3.4e6))
    with pytest.raises(InputError, match=r"for downloads and .* for decoded frames; free some"):
        preflight.check(study, jobs, here=True)


def test_weights_that_cannot_be_fetched_are_asked_for_by_path(hub, tmp_path, monkeypatch):
    monkeypatch.setenv("TORCH_HOME", str(tmp_path))
    with pytest.raises(InputError, match=rf"404.*save that file as {tmp_path}/hub/checkpoints/net.pth"):
        preflight.check_weights(f"{hub.url}/net.pth")
