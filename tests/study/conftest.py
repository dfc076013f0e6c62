import shutil

import pytest
from conftest import ROOT
from project import Project


@pytest.fixture(scope="session")
def finished_once(tmp_path_factory):
    project = Project.create(tmp_path_factory.mktemp("finished") / "project")
    project.snakemake("all")
    return project


@pytest.fixture
def finished(finished_once, tmp_path):
    """The tiny study after `all`, to change at will."""
    return finished_once.copy(tmp_path / "project")


@pytest.fixture(scope="session")
def every_notebook(tmp_path_factory):
    """The study of tiny.yaml after `all`, beside the committed real results."""
    project = Project.create(tmp_path_factory.mktemp("notebooks") / "project", study=None)
    shutil.copy(ROOT / "tests/study/tiny.yaml", project.root / "config")
    shutil.copytree(ROOT / "results/subset/tables", project.root / "results/subset/tables")
    shutil.copy(ROOT / "results/subset/claims.csv", project.root / "results/subset")
    project.snakemake("all", "--config", "study=tiny", cores=2)
    return project
