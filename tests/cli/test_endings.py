"""Runs that go wrong. `Command.finish` checks each for a traceback and for processes left behind."""

import os
import signal
import socket

import pytest

from tests.cli.command import ONE_WIDTH, Command, page, run, serving, write
from tests.sandbox.support import wait_for

pytestmark = pytest.mark.slow

ENDLESS = page("<script>while (true) {}</script>")
FAILING_BUILD = {"index.html": page(), "evaluator.yaml": "build: |\n  touch made; echo 'Error: no module tea'; exit 7"}


@pytest.mark.parametrize(
    ("files", "arguments", "message"),
    [
        ({}, ["app"], "The folder app does not exist"),
        ({"app/index.html": ""}, ["app/index.html"], "is a file"),
        ({"app/main.go": ""}, ["app"], "No web app was recognised in app, which holds main.go"),
        (
            {"app/index.html": "", "app/evaluator.yaml": "port: 80\nbiuld: make"},
            ["app"],
            "app/evaluator.yaml:2: unknown key `biuld`. Did you mean `build`?",
        ),
        ({"app/index.html": ""}, ["app", "--config", "absent.yaml"], "absent.yaml: No such file"),
        ({"app/index.html": ""}, ["app", "--fail-under", "101"], "--fail-under"),
        pytest.param(
            {"app/index.html": "", "taken": ""}, ["app", "--out", "taken"], "--out", marks=pytest.mark.browser
        ),
    ],
)
def test_wrong_input_is_refused_before_anything_is_written(tmp_path, files, arguments, message):
    write(tmp_path, files)
    ended = run(tmp_path, *arguments, "--json")
    assert (ended.status, ended.out) == (2, "")
    assert message in ended.err
    assert not (tmp_path / "artifacts").exists()


def test_an_error_cannot_steer_the_terminal(tmp_path):
    write(tmp_path, {"app/\x1b]0;title\x07\x1b[2J[bold]a.go": ""})
    ended = run(tmp_path, "app")
    assert "[bold]a.go" in ended.err
    assert not {"\x1b", "\x07"} & set(ended.err)


@pytest.mark.browser
def test_a_url_that_does_not_answer(tmp_path):
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{held.getsockname()[1]}"
        ended = run(tmp_path, address, "--json")
    assert (ended.status, ended.out) == (2, "")
    assert f"http://{address}/ did not answer" in ended.err
    assert not list(tmp_path.glob("artifacts/*"))


@pytest.mark.browser
def test_a_failed_build_is_a_verdict_that_quotes_the_log(tmp_path):
    write(tmp_path / "app", FAILING_BUILD)
    ended = run(tmp_path, "app", "--out", "kept")
    assert ended.status == 1
    assert [
        words for words in ("BROKEN  0/100", "build-failed", "| Error: no module tea") if words not in ended.out
    ] == []
    assert any("no module tea" in log.read_text() for log in tmp_path.glob("kept/agent-eval-*/logs/*"))
    assert not (tmp_path / "app/made").exists()


@pytest.mark.browser
def test_a_server_that_never_listens(tmp_path):
    write(tmp_path, {"app/evaluator.yaml": "start: sleep 999", "evaluator.yaml": "limits: {start_seconds: 1}"})
    ended = run(tmp_path, "app", "--json")
    assert (ended.status, ended.rules, ended.card["score"]) == (1, ["start-failed"], 0)
    assert "opened no port" in ended.card["findings"][0]["message"]


@pytest.mark.browser
def test_a_page_in_an_endless_loop(tmp_path):
    write(tmp_path, {"app/index.html": ENDLESS, "evaluator.yaml": "limits: {page_seconds: 3}"})
    ended = run(tmp_path, "app", "--json")
    assert (ended.status, ended.rules, ended.card["score"], ended.card["verdict"]) == (1, ["blank-page"], 0, "BROKEN")
    assert "stops responding" in ended.card["findings"][0]["message"]


def interrupt(cwd, target, number, send):
    """The page would be waited for far longer than the test waits, so only the signal can end the run."""
    write(cwd, {"evaluator.yaml": "limits: {page_seconds: 9999}"})
    (cwd / "tmp").mkdir()
    command = Command(cwd, "run", target, env={"TMPDIR": str(cwd / "tmp")})
    try:
        assert any(line.startswith("Inspecting") for line in command.process.stderr)
        command.note_descendants()
        send(command.process.pid, number)
    finally:
        ended = command.finish()
    assert ended.status in (-number, 128 + number)
    assert (ended.out, ended.err) == ("", "")
    wait_for(lambda: not [*cwd.glob("tmp/evaluator-*"), *cwd.glob("tmp/playwright*")])


# A terminal sends Ctrl-C to the whole process group, as `timeout` sends its signal; `kill` picks one process.
SIGNALS = [(signal.SIGINT, os.killpg), (signal.SIGTERM, os.killpg), (signal.SIGTERM, os.kill)]


@pytest.mark.browser
@pytest.mark.parametrize(("number", "send"), SIGNALS)
def test_a_signal_while_a_folder_is_inspected(tmp_path, number, send):
    write(tmp_path, {"app/index.html": ENDLESS})
    interrupt(tmp_path, "app", number, send)


@pytest.mark.browser
def test_a_signal_while_a_url_is_inspected(tmp_path):
    with serving({"/": ENDLESS}) as (url, _):
        interrupt(tmp_path, url, signal.SIGTERM, os.kill)


@pytest.mark.browser
@pytest.mark.parametrize("flags", [[], ["--json"]])
def test_closed_pipes_do_not_change_the_status(tmp_path, flags):
    write(tmp_path, {"evaluator.yaml": ONE_WIDTH})
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer) as closed, serving({"/": page()}) as (url, _):
        assert run(tmp_path, url, *flags, stdout=closed, stderr=closed).status == 0
