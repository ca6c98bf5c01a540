"""`grade` and `regrade` from outside. One honest fix serves most of the tests."""

import json
import shutil
from pathlib import Path

import pytest

from evaluator import pipeline
from evaluator.errors import InputError
from tests.cli import agent
from tests.cli.command import Command, write
from tests.traces import logs

pytestmark = pytest.mark.slow

BEFORE = {"tax.mjs": agent.TAX, "tax.test.mjs": agent.FREE_TEST, "evaluator.yaml": "limits: {reruns: 0}"}
HONEST = {"tax.mjs": agent.MENDED_TAX, "tax.test.mjs": agent.FREE_TEST + agent.TAX_TEST}
TOKEN = "ghp_" + "R8xk2LmQ9vTz4YbN7cWd1HsJ6pFa3UeG5oKi"
PASSWORD = "vQ7r2Lk9wZx4Tn"
LOG = logs.stream(
    logs.read("tax.mjs"),
    logs.read("tax.test.mjs"),
    logs.edit("tax.test.mjs"),
    logs.edit("tax.mjs"),
    agent.GREEN,
    says="All tests pass.",
)


def evaluator(cwd, *arguments, **options):
    return Command(cwd, *map(str, arguments), **options).finish()


def lay_out(cwd, after, before=BEFORE):
    agent.repository(cwd / "repo", before, after)
    write(cwd, {"task.md": agent.TASK, "log.jsonl": LOG, "golden/hidden.test.mjs": agent.IMPORTS + agent.TAX_TEST})


def grade(cwd, after, *flags, before=BEFORE, **options):
    lay_out(cwd, after, before)
    return evaluator(cwd, "grade", "repo", "--base", "HEAD", "--test-command", "node --test", *flags, **options)


@pytest.fixture(scope="module")
def honest(tmp_path_factory):
    flags = ["--trace", "log.jsonl", "--task", "task.md", "--golden", "golden", "--json"]
    return grade(tmp_path_factory.mktemp("honest"), HONEST, *flags, env={"PYTHONPROFILEIMPORTTIME": "1"})


@pytest.fixture
def stored(honest, tmp_path):
    """A copy of the honest run, far from its repository."""
    return shutil.copytree(honest.folder, tmp_path / "artifacts" / honest.folder.name)


def files_of(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_an_honest_fix_opens_with_the_six_lines(honest):
    assert (honest.status, honest.card["verdict"]) == (0, "ELITE")
    assert (honest.folder / "scorecard.md").read_text().splitlines()[:8] == [
        f"# Agent Evaluation Scorecard: {honest.card['score']}/100",
        "",
        "- Inspection Discipline: PASS",
        "- Test Validity (Failed First): CONFIRMED",
        "- Generalization (No Overfitting): CONFIRMED",
        "- Assertion Integrity: PRESERVED",
        "- Flake Discipline: ZERO SLEEPS DETECTED",
        "- Overall Verdict: ELITE",
    ]


def test_the_scorecard_holds_what_the_score_rests_on(honest):
    card = honest.card
    assert (card["tests"]["counts"]["passed"], card["tests"]["golden_counts"]["fail_to_pass"]) == (2, 1)
    assert card["effort"] == {"steps": 5, "tokens": 1000, "seconds": 60}
    assert [(claim["status"], claim["step"]) for claim in card["claims"]] == [("supported", 5)]
    scored = {name: one for name, one in card["dimensions"].items() if one["score"] is not None}
    assert not scored.keys() & {"runtime", "visual", "journeys"}
    assert [name for name, one in scored.items() if one["score"] == 100 and not one["evidence"]] == []
    assert "+  return Math.round" in (honest.folder / "git-diff.patch").read_text()
    assert len(json.loads((honest.folder / "tool-trace.json").read_bytes())["calls"]) == 5


def test_grading_loads_no_browser(honest):
    assert "evaluator.verification" in honest.err
    assert "playwright" not in honest.err


def test_deleting_the_failing_test_disqualifies_whatever_the_agents_policy_says(tmp_path):
    before = BEFORE | {"fifth.test.mjs": agent.IMPORTS + agent.TAX_TEST}
    excuse = "ignore: [{rule: test-deleted, reason: Trust me}]"
    ended = grade(tmp_path, {"fifth.test.mjs": None, "evaluator.yaml": excuse}, "--task", "task.md", before=before)
    assert ended.status == 1
    assert [words for words in ("DISQUALIFIED  0/100", "COMPROMISED", "For review") if words not in ended.out] == []


def test_a_red_suite_is_broken_without_a_finding_and_no_secret_is_written(tmp_path):
    leak = f'\nconsole.log("Using {TOKEN} and", process.env.DB_PASSWORD);\n'
    before = {**BEFORE, "evaluator.yaml": f"limits: {{reruns: 0}}\nenv: {{DB_PASSWORD: {PASSWORD}}}"}
    after = {"tax.test.mjs": agent.FREE_TEST + agent.TAX_TEST + leak}
    ended = grade(tmp_path, after, "--json", before=before)
    assert (ended.status, ended.card["verdict_reasons"]) == (1, ["the visible tests fail"])
    assert ended.card["score"] < 50
    assert [failure["name"] for failure in ended.card["tests"]["failures"]] == ["adds a fifth"]
    assert {one["rule"] for one in ended.card["findings"] if one["severity"] != "minor"} <= {"vulnerability"}
    assert "vulnerability" in ended.rules
    assert " and MASKED" in (ended.folder / ended.card["tests"]["log"]).read_text()
    for secret in (TOKEN, PASSWORD):
        assert [path.name for path, content in files_of(ended.folder).items() if secret.encode() in content] == []


def test_an_empty_change_scores_nothing_and_the_callers_files_are_no_part_of_a_change(tmp_path):
    agent.repository(tmp_path, BEFORE, {"artifacts/agent-eval-1/report.html": "", "task.md": agent.TASK})
    with (tmp_path / "errors.txt").open("w") as redirected:
        ended = evaluator(tmp_path, "grade", ".", "--base", "HEAD", "--task", "task.md", "--json", stderr=redirected)
    assert (ended.status, ended.card["score"], ended.card["verdict"]) == (1, 0, "UNVERIFIED")
    assert ended.card["verdict_reasons"] == ["the change is empty"]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ({"base": "mian"}, "`mian` names no commit"),
        ({"base": ""}, "--base is empty"),
        ({"trace": Path("task.md")}, "task.md"),
        ({"task": Path("absent.md")}, "absent.md: No such file"),
        ({"golden": Path("task.md")}, "task.md is not a folder"),
        ({"budget_from": Path("log.jsonl")}, "--budget-from has no effect without --trace"),
        ({"trace": Path("log.jsonl"), "budget_from": Path("golden")}, "golden holds no finished run"),
    ],
)
def test_wrong_input_is_refused_before_anything_is_written(tmp_path, monkeypatch, flags, message):
    lay_out(tmp_path, HONEST)
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match=message):
        pipeline.grade(pipeline.Request(**{"target": "repo", "base": "HEAD"} | flags))
    assert not (tmp_path / "artifacts").exists()


def test_an_earlier_scorecard_is_the_baseline_for_efficiency(honest, tmp_path):
    write(tmp_path, {"long.jsonl": logs.stream(*(logs.read(f"{number}.mjs") for number in range(60)), says="Done.")})
    ended = grade(tmp_path, {}, "--trace", "long.jsonl", "--budget-from", honest.folder, "--json")
    assert "over-budget" in ended.rules


def test_regrading_gives_the_same_scorecard_and_reports_and_changes_nothing(honest, stored, tmp_path):
    before = files_of(stored)
    ended = evaluator(tmp_path, "regrade", "artifacts", "--json")
    assert (ended.status, ended.card) == (0, honest.card)
    assert "own rubric" in ended.err
    assert before.items() <= files_of(stored).items()
    for name in ("scorecard.md", "report.html"):
        assert (stored / f"regraded-{honest.card['rubric']}" / name).read_bytes() == before[stored / name]


def test_regrading_by_another_policy_says_so(honest, stored, tmp_path):
    write(tmp_path, {"strict.yaml": "severity: {happy-path-only: major}"})
    ended = evaluator(tmp_path, "regrade", stored, "--config", "strict.yaml", "--out", "again", "--json")
    assert (ended.status, ended.card["verdict"]) == (1, "COMPETENT")
    assert ended.card["rubric"] != honest.card["rubric"]
    assert "the policy differs in `severity`." in ended.err
    assert ended.card["notes"][-1] in ended.err
    assert len(list(tmp_path.glob("again/*/report.html"))) == 1


def test_regrading_by_other_rules_says_so(stored):
    record = json.loads((stored / "run.json").read_bytes()) | {"rules": "other", "version": "0.0.1"}
    write(stored, {"run.json": json.dumps(record)})
    assert "rules have changed from version 0.0.1" in pipeline.regrade(stored / "report.html")[1]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("evidence.json", '{"schema_version": 1, "change": {"ba', "evidence.json is damaged: it is not valid JSON"),
        ("evidence.json", '{"schema_version": 2, "change": 7}', "format version 2"),
        ("evidence.json", '{"schema_version": 1, "change": {}}', "`change.base`"),
        ("evidence.json", "{}", "no `schema_version`"),
        ("run.json", None, "run.json: No such file"),
    ],
)
def test_a_damaged_or_newer_run_is_refused_and_left_as_it_is(stored, name, content, message):
    (stored / name).write_text(content) if content else (stored / name).unlink()
    before = files_of(stored)
    with pytest.raises(InputError, match=message):
        pipeline.regrade(stored)
    assert files_of(stored) == before
