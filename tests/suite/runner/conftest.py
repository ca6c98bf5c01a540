import pytest

from tests.suite.runner.project import Project
from tests.suite.runner.records import Team


@pytest.fixture
def team(tmp_path):
    return Team(tmp_path / "artifacts")


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)
