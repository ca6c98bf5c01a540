import pytest

from evaluator.app.services.binaries import find_postgres
from tests.tools import need


@pytest.fixture
def postgres():
    need(find_postgres(), "PostgreSQL's server programs")


@pytest.fixture
def no_postgres(monkeypatch):
    monkeypatch.setattr("evaluator.app.services.postgres.find_postgres", lambda: None)
