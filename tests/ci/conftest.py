import os

import pytest

from tests.ci.github_mock import serving_github


@pytest.fixture(autouse=True)
def _outside_any_job(tmp_path, monkeypatch):
    """These tests may themselves run in GitHub Actions, whose API, token and files they must not find."""
    for name in [name for name in os.environ if name.startswith(("GITHUB_", "RUNNER_"))]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def github():
    with serving_github() as mock:
        yield mock
