"""No test reaches a public host, or touches the caches or the Docker engine of whoever runs the tests."""

import os

import pytest


@pytest.fixture(autouse=True, scope="session")
def _kept_apart(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("EVALUATOR_OFFLINE", "1")
        patch.setenv("EVALUATOR_CACHE", os.fspath(tmp_path_factory.mktemp("cache")))
        no_engine = f"unix://{tmp_path_factory.getbasetemp()}/no-engine"
        patch.setenv("DOCKER_HOST", os.environ.get("EVALUATOR_TEST_ENGINE") or no_engine)
        yield
