import pytest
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
