"""`evaluator suite` and `evaluator merge`, with real workers."""

import json
import shutil

import pytest

from evaluator.errors import MachineError
from evaluator.suite.cases import load_case
from tests.cases.attempts import STARTERS
from tests.suite.runner.project import REFERENCE, SCRIPTED, statuses

pytestmark = pytest.mark.slow

WRONG = "The network is slow."


def test_two_runs_tell_what_broke_and_what_got_better(project):
    project.add("breaks", "stays")
    project.add("heals", cause=WRONG)
    first = project.start(*REFERENCE, "--json").finish()
    assert first.status == 1
    assert statuses(first.card) == {"breaks": "passed", "heals": "failed", "stays": "passed"}
    assert "[3/3]" in first.err
    (file,) = project.folder.glob("artifacts/suite-*/suite-result.json")
    assert json.loads(file.read_text()) == first.card
    assert project.call(*REFERENCE, "--fail-on", "flips").status == 0

    project.add("breaks", cause=WRONG)
    project.add("heals")
    second = project.call(*REFERENCE, "--fail-on", "flips", "--branch", "idea")
    assert second.status == 1
    assert "reference (scripted): 2 of 3 cases passed" in second.out
    assert "Flipped to red (1)\n  breaks: failed, 2 of 3 met" in second.out and "Fixed (1)\n  heals" in second.out
    assert "| breaks |" in (project.folder / "artifacts/suite-comment.md").read_text()
    assert "1 broke" in (project.folder / "artifacts/dashboard.html").read_text()


def test_eight_cases_with_two_passes_and_two_harness_errors_are_two_of_eight(project):
    project.add("p1", "p2", "e1", "e2")
    project.add("f1", "f2", "f3", "f4", cause=WRONG)
    for file in project.folder.glob("cases/e*.yaml"):
        file.write_text(file.read_text().partition("solution:")[0])
    ended = project.call(*REFERENCE)
    assert ended.status == 1
    assert "2 of 8 cases passed, 2 harness errors" in ended.out
    (file,) = project.folder.glob("artifacts/suite-*/suite-result.json")
    totals = json.loads(file.read_text())["totals"]
    assert (totals["cases"], totals["passed"], totals["failed"], totals["errors"]) == (8, 2, 4, 2)
    assert totals["pass_rate"]["value"] == 0.25


def test_cases_are_selected_by_tag_id_and_last_failure(project):
    def chosen(*flags):
        return list(statuses(project.call(*REFERENCE, "--json", "--workers", "1", *flags).card))

    project.add("db-full", "db-slow", tag="edge")
    project.add("web", cause=WRONG)
    assert chosen("--tag", "edge") == ["db-full", "db-slow"]
    assert chosen("--id", "*-slow", "--id", "web") == ["db-slow", "web"]
    project.add("web")
    assert chosen("--last-failed") == ["web"]
    ended = project.call(*REFERENCE, "--last-failed")
    assert ended.status == 0 and "No case failed last time" in ended.out


def test_repeats_are_separate_attempts(project):
    project.add("a")
    project.steer(a='if [ "$(wc -l <"$STEERING/started")" -eq 2 ]; then echo No idea.; exit 0; fi')
    result = project.call(*SCRIPTED, "--repeat", "3", "--workers", "1", "--json").card
    (case,) = result["cases"]
    assert [attempt["status"] for attempt in case["attempts"]] == ["passed", "failed", "passed"]
    assert (result["totals"]["pass_at_k"]["2"]["value"], result["totals"]["pass_hat_k"]["2"]["value"]) == (1, 0.3333)
    assert "No idea." in (project.folder / "artifacts" / f"suite-{result['run_id']}" / case["report"]).read_text()


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--tag", "regresion"], "No case has the tag `regresion`. Did you mean `regression`?"),
        (["--id", "b"], "No case has the id `b`"),
        (["--shard", "3/2"], "--shard takes i/n"),
        (["--timeout", "0"], "--timeout takes"),
        (["--timeout", "nan"], "--timeout takes"),
        (["--last-failed"], "needs an earlier run"),
        (["--against", "nobody"], "no run on main by the agent `nobody`"),
        (["--dashboard-url", "javascript:1"], "--dashboard-url takes"),
        (["--ray", "no-port"], "--ray takes"),
        (["--history", "agent.sh"], "Cannot keep the history"),
    ],
)
def test_a_wrong_call_is_refused_before_anything_runs(project, flags, cause):
    project.add("a")
    ended = project.call(*SCRIPTED, *flags)
    assert (ended.status, project.started) == (2, [])
    assert cause in ended.err


def test_without_chromium_nothing_runs_unless_no_selected_case_needs_it(project, monkeypatch):
    monkeypatch.setenv("EVALUATOR_CHROMIUM", "no-such-browser")
    project.add("a")
    shutil.copytree(STARTERS / "build/guestbook", project.folder / "cases/guestbook")
    for call in (SCRIPTED, ("cases", "validate", "cases")):
        ended = project.call(*call)
        assert (ended.status, project.started) == (3, [])
        assert "evaluator setup" in ended.err
    assert project.call(*SCRIPTED, "--id", "a").status == 0


def test_without_a_sandbox_nothing_runs_unless_none_is_needed(project, monkeypatch):
    def lacking(_backend):
        raise MachineError("No sandbox is installed.")

    monkeypatch.setattr("evaluator.suite.attempt.attempting.resolve_backend", lacking)
    project.add("a")
    ended = project.call("suite", "cases", "--agent", "scripted")
    assert (ended.status, ended.err) == (3, "No sandbox is installed.")
    assert project.call(*REFERENCE).status == 0


def test_shards_merge_into_exactly_one_run(project):
    project.add("a", "b")
    project.steer(b="echo No idea.; exit 0")
    for index in (1, 2, 3):
        project.call(*SCRIPTED, "--shard", f"{index}/3", "--out", f"shards/{index}")
    assert project.started == ["a", "b"]

    lacking = project.call("merge", "shards/1", "shards/3")
    assert (lacking.status, lacking.err) == (2, "Missing or unfinished: shard 2/3.")
    for _ in range(2):
        merged = project.call("merge", "shards", "--json")
    assert (merged.status, statuses(merged.card)) == (1, {"a": "passed", "b": "failed"})
    assert (merged.card["delta"], merged.card["unselected"]) == (None, [])
    assert len(list(project.folder.glob("artifacts/history/*/*.json"))) == 1
    shutil.rmtree(project.folder / "shards/2")
    folder = project.folder / "artifacts" / f"suite-{merged.card['run_id']}"
    assert "No idea." in (folder / merged.card["cases"][1]["report"]).read_text()

    project.add("b", cause=WRONG)
    project.call(*SCRIPTED, "--shard", "2/3", "--out", "shards/2")
    assert "The shards differ in the selected cases or their content" in project.call("merge", "shards").err


@pytest.mark.parametrize("out", ["case", "case/artifacts"])
def test_a_run_into_the_folder_of_a_case_leaves_its_fingerprint_alone(project, out):
    case = shutil.copytree(STARTERS / "fix/split-bill", project.folder / "case")
    before = load_case(case).fingerprint
    assert project.call("suite", "case", "--agent", "noop", "--out", out).status == 1
    assert load_case(case).fingerprint == before
