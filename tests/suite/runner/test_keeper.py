import tempfile
from pathlib import Path

import psutil
import pytest

from evaluator.suite.workers.keeper import Order
from evaluator.suite.workers.local import Keeper
from tests.sandbox.support import wait_for
from tests.suite.runner import calls

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def keeper():
    """One for all, since a call must not spoil it for the next."""
    keeper = Keeper()
    yield keeper
    keeper.connection.close()
    keeper.process.wait()


@pytest.mark.parametrize(
    ("call", "seconds", "ending"),
    [
        (calls.hang, 3, ("timeout", None)),
        (calls.die, 60, ("crashed", "The worker was killed by signal 9.")),
        (calls.fail, 60, ("crashed", "KeyError: 'price'")),
        (calls.leave_a_daemon, 60, ("returned", "done")),
    ],
)
def test_nothing_outlives_a_call_however_it_ends(keeper, call, seconds, ending):
    keeper.give(Order(call, seconds, 0.2))
    daemon = int(keeper.receive().value)
    assert keeper.receive()[:2] == ending
    assert not psutil.pid_exists(daemon)
    assert psutil.Process(keeper.process.pid).children() == []


def test_a_killed_call_leaves_no_temporary_folder(keeper):
    keeper.give(Order(calls.die_with_a_folder, 60, 0.2))
    folder = Path(keeper.receive().value)
    assert keeper.receive().kind == "crashed"
    wait_for(lambda: not folder.exists())


@pytest.mark.browser
def test_a_call_that_is_ended_with_its_browser_open_leaves_no_folder_of_playwrights(monkeypatch):
    with tempfile.TemporaryDirectory() as temporary:  # `tmp_path` is too long a path for Chromium's sockets.
        monkeypatch.setenv("TMPDIR", temporary)
        keeper = Keeper()
        try:
            keeper.give(Order(calls.hang_with_a_browser, 600, 60))
            assert keeper.receive().value == "open"
            assert list(Path(temporary).glob("playwright*"))
        finally:
            keeper.connection.close()
            keeper.process.wait()
        assert list(Path(temporary).iterdir()) == []
