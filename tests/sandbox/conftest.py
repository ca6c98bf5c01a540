import pytest

from evaluator.sandbox import Backend, open_sandbox
from tests.sandbox.engine import CONFINING, ready
from tests.sandbox.support import mock_server


@pytest.fixture(scope="module", params=[*CONFINING, Backend.NONE])
def backend(request):
    return ready(request.param)


@pytest.fixture(scope="module")
def sandbox(backend, tmp_path_factory):
    source = tmp_path_factory.mktemp("app")
    (source / "index.html").write_text("<h1>from the app</h1>")
    (source / "api").mkdir()
    with open_sandbox(source, backend) as opened:
        yield opened


@pytest.fixture
def app(tmp_path):
    (tmp_path / "app").mkdir()
    return tmp_path / "app"


@pytest.fixture
def mock():
    with mock_server() as server:
        yield server
