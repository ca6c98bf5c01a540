"""The starter cases, and what tells a sound case from a useless one."""

import shutil
from collections import Counter

import pytest

from evaluator.suite.agents import find_agent
from evaluator.suite.attempt import Validation, attempt
from evaluator.suite.cases import load_case, load_cases
from tests.cases.attempts import STARTERS, Tried

CASES = load_cases(STARTERS)


def validate_case(case, out):
    return Validation(case, *(attempt(case, find_agent(name), out / name) for name in ("reference", "noop")))


def marked(case):
    marks = [pytest.mark.browser] if case.journeys else [pytest.mark.slow] if case.kind == "fix" else []
    return pytest.param(case, marks=marks, id=case.id)


def test_there_are_several_of_each_kind():
    kinds = Counter(case.kind for case in CASES)
    assert kinds.total() >= 12
    assert min(kinds[kind] for kind in ("build", "fix", "triage")) >= 3


@pytest.mark.parametrize("case", [marked(case) for case in CASES])
def test_the_reference_passes_and_doing_nothing_fails(case, tmp_path):
    validation = validate_case(case, tmp_path)
    assert validation.problems == []
    assert (validation.reference.status, validation.untouched.status) == ("passed", "failed")
    assert validation.reference.verdict == (None if case.kind == "triage" else "ELITE")
    assert not (validation.untouched.score or validation.untouched.met)


@pytest.mark.slow
def test_a_case_with_its_fixture_and_solution_swapped_is_invalid_twice(tmp_path):
    folder = shutil.copytree(STARTERS / "fix/revenue-report", tmp_path / "case")
    files = [folder / side / "report.py" for side in ("repository", "solution")]
    for file, text in zip(reversed(files), [file.read_text() for file in files], strict=True):
        file.write_text(text)
    problems = validate_case(load_case(folder), tmp_path / "out").problems
    assert problems[0].startswith("The solution does not meet `hidden tests`.")
    assert problems[-1] == "The untouched fixture already meets `hidden tests`."


def test_a_case_without_a_solution_cannot_be_validated(tmp_path):
    text = (STARTERS / "triage/bad-release.yaml").read_text().partition("solution:")[0]
    (tmp_path / "case.yaml").write_text(text)
    validation = validate_case(load_case(tmp_path), tmp_path / "out")
    assert ("has no `solution`" in validation.problems[0], validation.errored) == (True, False)


@pytest.mark.browser
def test_a_wrong_selector_in_a_journey_is_an_error_and_no_failure_of_the_agent(tmp_path):
    folder = shutil.copytree(STARTERS / "fix/forgetful-basket", tmp_path / "case")
    journey = next(folder.rglob("reload.yaml"))
    journey.write_text(journey.read_text() + "  - click: {css: 'button[['}\n")
    attempt = Tried(load_case(folder), find_agent("reference"), tmp_path).attempt
    assert attempt.status == "error"
    assert "`button[[` is not a CSS selector" in attempt.error
