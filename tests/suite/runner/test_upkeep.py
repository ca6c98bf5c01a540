from datetime import timedelta
from types import SimpleNamespace

import pytest

from evaluator.suite.cases import load_cases
from evaluator.suite.history import add_run
from evaluator.suite.upkeep.pruning import find_prunable
from tests.cli.command import write
from tests.suite.runner.records import START, Team, case, run


def prunable(pasts, *, edited=(), days_later=0, **fields):
    """A letter for each of the runs, which are 30 days apart."""
    length = len(next(iter(pasts.values())))
    runs = [run(30 * n, {name: past[n] for name, past in pasts.items()}, **fields) for n in range(length)]
    cases = [SimpleNamespace(id=name, fingerprint="2" if name in edited else "1") for name in pasts]
    return find_prunable(cases, runs, 12, START + timedelta(days=30 * (length - 1) + days_later))


def test_a_case_is_stale_after_twelve_green_months():
    pasts = {
        "always": "PPPPPPPPPPPPPPP",
        "long-ago": "FPPPPPPPPPPPPPP",
        "outage": "PPPPPPPPPPPEPPP",
        "lately": "PPPPPFPPPPPPPPP",
        "edited": "PPPPPPPPPPPPPPP",
    }
    assert prunable(pasts, edited=["edited"]).ids == ["always", "long-ago", "outage"]


def test_a_short_or_scripted_or_abandoned_history_shows_nothing():
    assert prunable({"a": "P" * 12}).ids == []
    assert prunable({"a": "P" * 15}, scripted=True).ids == []
    assert prunable({"a": "P" * 15}, days_later=400).ids == []


def test_of_cases_that_move_together_one_stays():
    together = {"a": "PFPPFFPPFP", "b": "PFPPFFPPFP", "c": "PFPEFFPPFP", "nearly": "PFPPFPPPFP"}
    never_moving = {"red-1": "F" * 10, "red-2": "F" * 10, "green": "P" * 10}
    found = prunable(together | never_moving).redundant
    assert [(one.id, one.like, one.runs, one.turns) for one in found] == [("b", "a", 10, 3)]


def test_runs_in_which_everything_failed_show_no_likeness():
    assert prunable({"a": "PFPPFFPPFP", "b": "PFPPFFPPFP"}).ids == []


def test_cases_are_archived_only_on_request(project):
    project.add("old", "older", "useful")
    prints = {one.id: one.fingerprint for one in load_cases(project.folder / "cases")}
    today = (START.now(START.tzinfo) - START).days
    for day in (today - 400, today - 1):
        results = [case(name, "F" if name == "useful" else "P", fingerprint=prints[name]) for name in prints]
        add_run(project.folder / "artifacts/history", run(day, results))
    assert "Not red for 12 months: 2\n  old: green since" in project.call("cases", "prune", "cases").out
    assert len(load_cases(project.folder / "cases")) == 3

    assert project.call("cases", "prune", "cases", "--archive", "--id", "older", "--json").card["archived"] == ["older"]
    assert [one.id for one in load_cases(project.folder / "cases")] == ["old", "useful"]
    project.add("older")
    refused = project.call("cases", "prune", "cases", "--archive")
    assert refused.status == 2 and "Nothing was moved" in refused.err
    assert len(load_cases(project.folder / "cases")) == 3


@pytest.mark.slow
def test_validation_names_the_case_whose_solution_fails(project):
    project.add("sound")
    project.add("unsound", cause="The network is slow.")
    ended = project.call("cases", "validate", "cases")
    assert ended.status == 1
    assert "unsound: The solution does not meet `hypothesis`" in ended.out and "Valid: 1 of 2 cases" in ended.out
    assert project.call("cases", "validate", "cases", "--id", "sound").status == 0


@pytest.mark.slow
def test_a_baseline_is_the_median_of_the_passing_attempts(project):
    text = "id: tax\nkind: fix\ndescription: Tax.\ntags: []\ninput: {task: Mend it., repository: app}\n"
    files = {"case.yaml": text + "expected:\n  golden: golden\n", "app/a.py": "", "golden/test_a.py": ""}
    write(project.folder / "cases/tax", files)
    result = case("tax", "PFPP")
    for attempt, tokens in zip(result.attempts, (900, 5, 100, 300), strict=True):
        attempt.tokens, attempt.seconds = tokens, tokens / 10
    team = Team(project.folder / "artifacts")
    team.run([result], scripted=True)
    assert "scripted" in project.call("cases", "baseline", "cases").err
    team.run([result])
    assert project.call("cases", "baseline", "cases").status == 0
    baseline = load_cases(project.folder / "cases")[0].spec.expected.baseline
    assert (baseline.tokens, baseline.seconds) == (300, 30)
