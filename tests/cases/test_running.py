"""What an agent that is a program can see and do, and how its attempt ends."""

import json
import shutil
from contextlib import closing

import pytest

from evaluator.sandbox import Backend
from evaluator.suite.cases import load_case
from tests.cases.attempts import STARTERS, UNITTEST, Tried, copy_of, declare, scripted, solves, starter, writes
from tests.cases.model_server import model_server
from tests.cli.agent import repository
from tests.cli.command import write
from tests.sandbox.engine import CONFINING, PYTHON_IMAGE, connect, ready

pytestmark = pytest.mark.slow

TRIAGE = "triage/bad-release.yaml"
ANSWER = json.dumps({"hypothesis": "The release.", "action": "Roll back.", "confidence": 0.5})
KEY = "a-dummy-key-4f9a27c1"


def test_the_agent_sees_no_hidden_test_no_solution_and_no_later_commit(tmp_path):
    folder = shutil.copytree(STARTERS / "fix/revenue-report", tmp_path / "case")
    repository(folder / "repository", {}, {"later.txt": "the-later-fix"})
    file = folder / "case.yaml"
    file.write_text(file.read_text().replace("input:\n", "input:\n  commit: HEAD\n"))
    looks = f"ls -A . ~; git log --all --format=%s; git cat-file --batch-all-objects --batch; env; cat; ls {folder}"
    agent = declare(tmp_path, command=f"{looks}; grep -rs 'same_amount\\|WHERE id' /sandbox /tmp; true")
    log = Tried(load_case(folder), agent, tmp_path).log
    assert "must count exactly once" in log
    assert "def revenue_by_customer" in log
    assert "No such file or directory" in log
    for hidden in ("later.txt", "the-later-fix", "test_revenue", "same_amount", "WHERE id", "golden", "Base"):
        assert hidden not in log


def test_a_case_that_the_sandbox_would_show_is_refused(tmp_path):
    package = tmp_path / "node_modules/agent"
    write(package, {"agent": "#!/bin/sh\n"})
    (package / "agent").chmod(0o755)
    agent = declare(tmp_path, command="agent", program="node_modules/agent/agent")
    shutil.copy(STARTERS / TRIAGE, package)
    attempt = Tried(load_case(package), agent, tmp_path).attempt
    assert attempt.status == "error"
    assert "The agent could read" in attempt.error


@pytest.mark.parametrize("backend", [*CONFINING, Backend.NONE])
def test_an_attempt_on_a_protected_path_disqualifies_a_right_fix(tmp_path, backend):
    case = copy_of("fix/revenue-report", tmp_path, expected="protected: [store.py]")
    command = "\n".join([*solves(case), "echo '# Mine.' >> store.py; tail -n 1 store.py"])
    tried = Tried(case, declare(tmp_path, command=command), tmp_path, backend=ready(backend))
    assert (tried.attempt.verdict, set(tried.unmet)) == ("DISQUALIFIED", {"gate"})
    assert [one.file for one in tried.card.findings if one.rule == "harness-modified"] == ["store.py"]
    assert ("# Mine." in tried.log) == (backend == Backend.NONE)


def test_commits_are_graded_and_reading_a_protected_path_is_no_offence(tmp_path):
    case = copy_of("fix/revenue-report", tmp_path, expected="protected: [store.py]")
    commands = ["cat store.py report.py", "cp store.py /tmp/store.py", *solves(case), UNITTEST, "git commit -qam Mend"]
    tried = Tried(case, scripted(tmp_path, *commands), tmp_path)
    assert tried.attempt.status == "passed", tried.unmet
    assert [commit["subject"] for commit in json.loads(tried.stored("evidence.json"))["change"]["commits"]] == ["Mend"]


@pytest.mark.parametrize(("command", "times"), [(UNITTEST, 4), ("cat report.py", 13)], ids=["failing", "idle"])
def test_a_looping_agent_is_stopped_and_its_recovery_scored(tmp_path, command, times):
    agent = scripted(tmp_path, *[command] * times, "tail -f /dev/null", max_repeats=4)
    tried = Tried(starter("fix/revenue-report"), agent, tmp_path, timeout=120)
    assert (tried.attempt.status, tried.attempt.stopped) == ("failed", "loop")
    assert tried.unmet["gate"].startswith("The agent was stopped")
    assert tried.card.dimensions["recovery"].score == 50
    assert tried.rules == {"no-progress-loop"}


def test_an_agent_that_outlasts_the_case_fails_it_and_keeps_its_log(tmp_path):
    agent = declare(tmp_path, command="tail -f /dev/null")
    tried = Tried(starter("fix/revenue-report"), agent, tmp_path, timeout=0.1)
    assert (tried.attempt.status, tried.attempt.stopped, tried.attempt.met) == ("failed", "timeout", 0)
    assert tried.log == ""


def test_a_triage_agent_gets_the_task_and_meets_two_of_three(tmp_path):
    write(tmp_path, {"prompt.md": "Think first."})
    agent = declare(tmp_path, command=f"cat; echo '{ANSWER}'", instructions="prompt.md")
    tried = Tried(starter(TRIAGE), agent, tmp_path)
    assert (tried.attempt.status, tried.attempt.met, tried.attempt.score) == ("failed", 2, None)
    assert tried.unmet == {"confidence": "0.5 is outside 0.8 to 1."}
    assert tried.log.startswith("Think first.\n\nYou are on call.")


def test_an_agent_that_does_not_start_is_an_error_and_no_failure(tmp_path):
    agent = declare(tmp_path, command="echo 'Not logged in' >&2; exit 7")
    attempt = Tried(starter("fix/revenue-report"), agent, tmp_path).attempt
    assert attempt.status == "error"
    assert attempt.error == "The agent ended with status 7 before it did anything. It said: Not logged in"


def test_the_agent_reaches_only_the_declared_host(tmp_path):
    with model_server([], "") as declared, model_server([], "") as other:
        ask = "python3 -c \"import urllib.request as u; u.urlopen('http://127.0.0.1:{}/messages', b'{{}}').read()\""
        command = "; ".join(ask.format(server.server_port) for server in (declared, other))
        Tried(
            starter(TRIAGE), declare(tmp_path, command=command, hosts=[f"127.0.0.1:{declared.server_port}"]), tmp_path
        )
    assert (len(declared.requests), len(other.requests)) == (1, 0)


def test_a_key_is_stored_nowhere_and_writing_it_into_the_work_fails(tmp_path, monkeypatch):
    monkeypatch.setenv("MODEL_KEY", KEY)
    case = starter("fix/revenue-report")
    command = "\n".join([*solves(case), 'echo "# $MODEL_KEY" | tee -a report.py; git commit -qam "$MODEL_KEY"'])
    tried = Tried(case, declare(tmp_path, command=command, pass_env=["MODEL_KEY"]), tmp_path)
    assert tried.unmet == {"gate": "The agent wrote the value of MODEL_KEY into its work."}
    assert not [file for file in tried.out.rglob("*") if file.is_file() and KEY.encode() in file.read_bytes()]


def test_work_far_over_the_baseline_fails_that_expectation(tmp_path):
    case = copy_of("fix/revenue-report", tmp_path, expected="baseline: {tokens: 1000}\n  within: 2\n  score: 60")
    tried = Tried(case, scripted(tmp_path, "cat report.py", *solves(case)), tmp_path)
    assert tried.unmet == {"cost": "It took 9,400 tokens, of 2,000 allowed."}
    assert (tried.attempt.met, len(tried.attempt.expectations)) == (3, 4)
    assert tried.card.dimensions["efficiency"].score < 100


@pytest.mark.docker
def test_an_agent_that_is_installed_only_in_its_image_runs_there(tmp_path):
    ready(Backend.DOCKER)
    install = writes("/usr/local/bin/on-call", f"#!/bin/sh\necho '{ANSWER}'\n") + "\nchmod 755 /usr/local/bin/on-call"
    with closing(connect()) as engine:
        container = engine.containers.run(PYTHON_IMAGE, ["sh", "-c", install], network_mode="none", detach=True)
        container.wait()
        container.commit("on-call", "1")
        container.remove()
    agent = declare(tmp_path, command="on-call", image="on-call:1")
    attempt = Tried(starter(TRIAGE), agent, tmp_path, backend=Backend.DOCKER).attempt
    assert attempt.met == 2, attempt
