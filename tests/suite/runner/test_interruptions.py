"""Runs that are killed, interrupted or out of time. `Command.finish` fails if any process is left."""

import signal

import psutil
import pytest

from evaluator.model.case_attempt import Attempt
from evaluator.suite.journal import open_journal
from tests.sandbox.support import wait_for
from tests.suite.runner.project import HOLD, SCRIPTED, statuses

pytestmark = pytest.mark.slow


def stop_at(project, started, number, *flags):
    command = project.start(*SCRIPTED, *flags)
    try:
        wait_for(lambda: len(project.started) >= started)
        command.note_descendants()
    finally:
        command.process.send_signal(number)
    return command.finish()


def test_five_cases_killed_after_two_with_a_torn_record_run_exactly_three_again(project):
    project.add(*"abcde")
    project.steer(c=HOLD)
    stop_at(project, 3, signal.SIGKILL, "--workers", "1")
    (journal,) = project.folder.glob("artifacts/*/journal.jsonl")
    last = journal.read_bytes().splitlines()[-1]
    with journal.open("ab") as file:
        file.write(last.replace(b'"b/1/', b'"c/1/')[:-30])
    project.release()
    ended = project.call(*SCRIPTED, "--json")
    assert sorted(project.started[3:]) == ["c", "d", "e"]
    assert (ended.status, statuses(ended.card)) == (0, dict.fromkeys("abcde", "passed"))
    assert "2 of 5 attempts are done" in ended.err
    (folder,) = project.folder.glob("artifacts/suite-2*")
    assert all((folder / case["report"]).is_file() for case in ended.card["cases"])


def test_after_an_interrupt_a_changed_case_runs_again(project):
    project.add(*"abcde")
    project.steer(c=HOLD, d=HOLD)
    ended = stop_at(project, 4, signal.SIGINT, "--workers", "2")
    assert ended.status == 130 and "goes on" in ended.err
    assert sorted(project.started) == ["a", "b", "c", "d"], "two held cases use up two workers"
    project.add("a", cause="The disk is quite full.")
    project.release()
    assert project.call(*SCRIPTED).status == 0
    assert sorted(project.started[4:]) == ["a", "c", "d", "e"]


def test_a_case_out_of_time_fails_and_its_daemon_is_ended(project):
    project.add("a", "b")
    project.steer(a=f'setsid sleep 600 & echo $! >"$STEERING/daemon"; trap "" TERM; {HOLD}')
    file = project.folder / "cases/a.yaml"
    file.write_text(file.read_text() + "timeout: 10\n")
    ended = project.start(*SCRIPTED, "--json").finish()
    assert (ended.status, statuses(ended.card)) == (1, {"a": "failed", "b": "passed"})
    assert ended.card["cases"][0]["attempts"][0]["stopped"] == "timeout"
    assert not psutil.pid_exists(int((project.steering / "daemon").read_text()))


def test_only_a_dead_run_of_the_same_call_is_taken_over_and_its_errors_are_tried_again(tmp_path):
    def earlier(run_id, call, *, fresh=False):
        with open_journal(tmp_path, run_id, call, fresh=fresh) as journal:
            return [key for key in "ab" if key in journal]

    with open_journal(tmp_path, "1", "call", fresh=False) as journal:
        journal.add("a", Attempt(status="failed"))
        journal.add("b", Attempt(status="error"))
        with open_journal(tmp_path, "2", "call", fresh=False) as beside:
            assert "a" not in beside
            beside.finish()
    assert earlier("3", "another call") == []
    assert earlier("4", "call") == ["a"]
    assert earlier("5", "call", fresh=True) == []
    assert earlier("6", "call") == []
