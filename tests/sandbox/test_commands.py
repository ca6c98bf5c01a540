"""The contract for commands, which every back end keeps."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from evaluator.sandbox import Command, log, open_sandbox
from tests.sandbox.support import processes_with, run, serve, sleeper, wait_for

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("echo out; echo err >&2; exit 3", (3, "out\nerr")),
        ("kill -9 $$", (137, "")),
        ("cat", (0, "")),
        ("kill 0", (143, "")),
    ],
)
def test_status_and_output(sandbox, tmp_path, script, expected):
    assert run(sandbox, tmp_path, script) == expected


def test_folder_and_variables(sandbox, tmp_path):
    result = run(sandbox, tmp_path, 'echo "$PWD $HOME $TZ $LANG $WORD"', folder="api", env={"WORD": "é $(x)"})
    assert result == (0, f"{sandbox.inner_workspace}/api {sandbox.inner_home} UTC C.UTF-8 é $(x)")


@pytest.mark.parametrize(("options", "cause"), [({"folder": "absent"}, "absent"), ({"env": {"A": "\0"}}, "null")])
def test_a_command_that_cannot_start_says_why(sandbox, tmp_path, options, cause):
    status, output = run(sandbox, tmp_path, "true", **options)
    assert status == 127
    assert cause in output


def test_what_an_install_writes_is_there_for_the_server_and_the_host(sandbox, tmp_path):
    run(sandbox, tmp_path, "echo built > built; echo cached > ~/cached", network="registries")
    assert run(sandbox, tmp_path, "cat built ~/cached") == (0, "built\ncached")
    assert (sandbox.workspace / "built").read_text() + (sandbox.home / "cached").read_text() == "built\ncached\n"


def test_the_callers_environment_and_folder_stay_apart(backend, app, tmp_path, monkeypatch):
    for name in ("DEPLOY_KEY", "NPM_TOKEN", "npm_config__authToken", "PIP_PASSWORD"):
        monkeypatch.setenv(name, "made-up-secret")
    (app / "kept").write_text("original")
    with open_sandbox(app, backend) as sandbox:
        assert list(sandbox.home.iterdir()) == []
        status, output = run(sandbox, tmp_path, "rm kept && env", network="registries")
    assert status == 0
    assert "made-up-secret" not in output
    assert (app / "kept").read_text() == "original"


def test_a_flood_of_output_keeps_its_start_and_end(sandbox, tmp_path):
    _, output = run(sandbox, tmp_path, "echo first; yes | head -c 30000000; echo last")
    assert output.startswith("first")
    assert output.endswith("last")
    assert "bytes of output left out" in output
    assert len(output) < log.HEAD_BYTES + log.TAIL_BYTES + 100


def test_stop_ends_detached_descendants_and_no_other_command(sandbox, tmp_path):
    (detached, mark), (other_script, other_mark) = sleeper(), sleeper()
    other = sandbox.start(Command(other_script, tmp_path / "log"))
    running = sandbox.start(Command(f"(setsid env -i {detached} &)", tmp_path / "log"))
    assert running.wait(60) == 0
    wait_for(lambda: processes_with(mark) and processes_with(other_mark))
    running.stop()
    running.stop()
    assert not processes_with(mark)
    assert other.wait(0) is None
    other.stop()
    assert other.wait(0) == 137


@pytest.mark.parametrize("grace", [0, 60])
def test_a_stopped_script_does_not_go_on_to_its_next_command(sandbox, tmp_path, grace):
    waits, mark = sleeper()
    script = f"for each in $(seq 40); do ({waits}; echo went on) & done; wait"
    running = sandbox.start(Command(script, tmp_path / "log"))
    wait_for(lambda: len(processes_with(mark)) == 40)
    running.stop(grace)
    assert (tmp_path / "log").read_text() == ""


def test_ports_belong_to_their_command_even_when_it_detaches(sandbox, tmp_path):
    first, first_port = serve(sandbox, tmp_path)
    second, second_port = serve(sandbox, tmp_path, "setsid python -m http.server 0 --bind 127.0.0.1 &")
    assert first_port != second_port
    assert sandbox.http_status(second_port) == (200, "text/html")
    second.stop()
    assert (first.ports(), second.ports(), sandbox.http_status(second_port)) == ({first_port}, set(), None)
    first.stop()


def test_processor_time_counts_finished_children(sandbox, tmp_path):
    busy = "python -c 'import time\nwhile time.process_time() < 0.3: pass'"
    running = sandbox.start(Command(f"{busy}; true", tmp_path / "log"))
    assert running.wait(60) == 0
    assert running.cpu_seconds() >= 0.25


def test_commands_start_from_several_threads(sandbox, tmp_path):
    with ThreadPoolExecutor(8) as pool:
        results = list(pool.map(lambda number: run(sandbox, tmp_path, f"echo {number}"), range(16)))
    assert results == [(0, str(number)) for number in range(16)]
