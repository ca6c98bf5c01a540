"""The contract that nothing survives a sandbox."""

import signal
import subprocess
import sys
import tempfile
from pathlib import Path

import psutil
import pytest

from evaluator.sandbox import Backend, Command, open_sandbox
from evaluator.sandbox.folder import private_folder
from tests.faults.leftovers import Leftovers
from tests.sandbox.support import processes_with, run, serve, sleeper, wait_for

pytestmark = pytest.mark.slow
OWNER = """
import sys
from pathlib import Path
from evaluator.sandbox import Backend, Command, open_sandbox
app, backend, script = sys.argv[1:]
with open_sandbox(Path(app), Backend(backend)) as sandbox:
    sandbox.start(Command(script, Path(app, "log"))).wait(600)
"""


@pytest.fixture
def temporary(tmp_path, monkeypatch):
    folder = tmp_path / "temporary"
    folder.mkdir()
    monkeypatch.setenv("TMPDIR", str(folder))
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    return folder


def start_owner(app, backend):
    script, mark = sleeper()
    owner = psutil.Popen(
        [sys.executable, "-c", OWNER, app, backend, f"(setsid {script} &); {script}"], stderr=subprocess.DEVNULL
    )
    wait_for(lambda: len(processes_with(mark)) == 2)
    return owner, mark


def test_an_exception_leaves_nothing(backend, app, tmp_path, temporary):
    script, mark = sleeper()
    children = psutil.Process().children()
    with pytest.raises(ZeroDivisionError), open_sandbox(app, backend) as sandbox:
        run(sandbox, tmp_path, "mkdir -p a/b && chmod 0 a/b a")
        sandbox.start(Command(f"setsid {script} &", tmp_path / "log", network="registries"))
        wait_for(lambda: processes_with(mark))
        raise ZeroDivisionError
    assert not processes_with(mark)
    assert set(psutil.Process().children()) <= set(children)
    assert not list(temporary.glob("evaluator-*"))
    assert not Leftovers(temporary).containers()
    assert signal.getsignal(signal.SIGTERM) == signal.SIG_DFL


def test_a_normal_end_leaves_no_open_file(backend, app, tmp_path, temporary):
    before = psutil.Process().num_fds()
    with open_sandbox(app, backend) as sandbox:
        assert sandbox.http_status(serve(sandbox, tmp_path)[1])[0] == 200
    assert psutil.Process().num_fds() <= before
    assert not list(temporary.glob("evaluator-*"))


def test_a_kill_leaves_nothing(backend, app, temporary):
    owner, mark = start_owner(app, backend)
    assert set(processes_with(mark)) <= set(Leftovers(temporary).processes())
    assert bool(Leftovers(temporary).containers()) == (backend == Backend.DOCKER)
    owner.kill()
    owner.wait(60)
    Leftovers(temporary).assert_none()


def test_a_folder_whose_janitor_was_killed_too_is_cleared_by_the_next_run(temporary):
    (temporary / "evaluator-sandbox-old/app").mkdir(parents=True)
    with private_folder() as in_use, private_folder() as newest:
        assert set(temporary.iterdir()) == {in_use, newest}


def test_a_link_named_like_a_leftover_is_not_followed(app, temporary):
    (app / "kept").touch()
    Path(temporary, "evaluator-sandbox-link").symlink_to(app)
    with private_folder():
        assert (app / "kept").exists()
