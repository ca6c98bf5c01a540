"""Literal runs. An outcome is a letter for each attempt: `P` passed, `F` failed, `E` ended in a harness error."""

from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

from evaluator.model.case_attempt import Attempt, Expectation
from evaluator.model.suite import RunHead, SuiteRun
from evaluator.model.suite_delta import Origin
from evaluator.suite.concluding import Ending, conclude, find_base
from evaluator.suite.history import new_run_id
from evaluator.suite.totals import sum_up_case

START = datetime(2030, 1, 1, tzinfo=UTC)
BRANCH = Origin(branch="new-prompt", commit="b" * 40, on_main=False)
_STATUS = {"P": "passed", "F": "failed", "E": "error"}


def case(name, outcome, *, reason="It is wrong.", report=None, **fields):
    spec = {"id": name, "kind": "fix", "description": "A case.", "tags": ["regression"], "fingerprint": "1"} | fields
    attempts = [
        Attempt(status="error", error=reason)
        if letter == "E"
        else Attempt(
            status=_STATUS[letter],
            expectations=[Expectation(name="hidden tests", met=letter == "P", reason=reason)],
            report=report,
        )
        for letter in outcome
    ]
    return sum_up_case(SimpleNamespace(**spec), attempts)


def cases(outcomes):
    return [case(name, outcome) for name, outcome in outcomes.items()] if isinstance(outcomes, dict) else outcomes


def head(day, **fields):
    created = START + timedelta(days=day)
    usual = {"suite": "cases", "agent": "mine", "agent_fingerprint": "1", "version": "0"}
    origin = Origin(branch="main", commit="a" * 40)
    return RunHead(**{"run_id": new_run_id(created), "created": created, "origin": origin} | usual | fields)


def run(day, outcomes, unselected=(), **fields):
    return SuiteRun(**dict(head(day, **fields)), cases=cases(outcomes), unselected=list(unselected))


class Team:
    """Concludes one run a day, each against the history of those before."""

    def __init__(self, out):
        self.out, self.history, self._day = out, out / "history", 0

    def run(self, outcomes, unselected=(), fail_on="flips", against=None, **fields):
        self._day += 1
        results = cases(outcomes)
        this = head(self._day, repeat=results[0].repeat, **fields)
        ending = Ending(self.out, self.history, fail_on, against)
        return conclude(this, results, list(unselected), *find_base(this, ending), ending)


def ids(changes):
    return [change.id for change in changes]
