import pytest


@pytest.fixture(autouse=True)
def entries(tmp_path, monkeypatch):
    """The folder of this test's own cache."""
    monkeypatch.setenv("EVALUATOR_CACHE", str(tmp_path / "cache"))
    monkeypatch.delenv("EVALUATOR_NO_CACHE", raising=False)
    return tmp_path / "cache/builds"
