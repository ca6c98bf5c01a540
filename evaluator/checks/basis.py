"""What a score rests on: which dimensions had input and evidence, and what the tests said."""

import importlib
from collections.abc import Iterator, Mapping

from evaluator.checks.coverage import unmeasured_dimensions
from evaluator.checks.journeys.outcomes import unjudged_journeys
from evaluator.checks.rule import Assessment
from evaluator.model.config import Policy
from evaluator.model.evidence import Evidence
from evaluator.model.scorecard import APP_DIMENSIONS, AUDIT, CHANGE_DIMENSIONS, TRACE_DIMENSIONS, Basis
from evaluator.model.verification import Verification

NO_CHANGE = "no change was given"
NO_TRACE = "no trace was given"
NO_TEST_RAN = "no test ran"
VISIBLE_FAIL = "the visible tests fail"
GOLDEN_FAIL = "the golden tests fail"


def assess_dimensions(evidence: Evidence, policy: Policy) -> dict[str, Assessment]:
    """Of the audit and each of the nine dimensions that has input, by the `assessment.py` in its folder."""
    names = [*((*CHANGE_DIMENSIONS, AUDIT) if evidence.change else ()), *(TRACE_DIMENSIONS if evidence.trace else ())]
    modules = {name: importlib.import_module(f"{__package__}.{name}.assessment") for name in names}
    return {name: module.assess(evidence, policy) for name, module in modules.items()}


def find_basis(evidence: Evidence, assessments: Mapping[str, Assessment]) -> Basis:
    unasked = _unasked(evidence)
    unseen = {name: reason for name, reason in unmeasured_dimensions(evidence).items() if name not in unasked}
    if unjudged_journeys(evidence) and not evidence.exploration.tried:
        unseen.setdefault("journeys", "no journey could be taken to its end")
    unassessed = {name: one.unmeasured for name, one in assessments.items() if one.unmeasured and name != AUDIT}
    tests = evidence.verification or Verification()
    outcomes = {VISIBLE_FAIL: tests.visible, GOLDEN_FAIL: tests.golden}
    return Basis(
        unasked=unasked,
        unmeasured=unseen | unassessed,
        doubts=[*dict.fromkeys(unseen.values()), *(_tests_not_run(evidence, tests) if evidence.change else ())],
        failures=[failure for failure, outcome in outcomes.items() if outcome == "failed"],
        inherited=list(_inherited(tests)) if evidence.base else [],
        is_unchanged=evidence.change is not None and not evidence.change.files,
    )


def _unasked(evidence: Evidence) -> dict[str, str]:
    unasked: dict[str, str] = {}
    if not (evidence.app or evidence.browser):
        unasked |= dict.fromkeys(APP_DIMENSIONS, "no app was run")
    if evidence.browser and not (evidence.browser.exploration or evidence.browser.journeys):
        unasked["journeys"] = "the app was not explored"
    if not evidence.change:
        unasked |= dict.fromkeys(CHANGE_DIMENSIONS, NO_CHANGE)
    if not evidence.trace:
        unasked |= dict.fromkeys(TRACE_DIMENSIONS, NO_TRACE)
    return unasked


def _tests_not_run(evidence: Evidence, tests: Verification) -> Iterator[str]:
    # The journeys of a build case are its tests.
    has_journeys = evidence.supervision and evidence.browser and evidence.browser.journeys and not tests.golden_paths
    if not (tests.visible or tests.golden or has_journeys):
        yield NO_TEST_RAN
    elif tests.golden_paths and not tests.golden:
        yield "the golden tests did not run"


def _inherited(tests: Verification) -> Iterator[str]:
    if tests.command is None and not tests.golden_paths:
        yield NO_TEST_RAN  # There are none. Had the change removed them, the audit would say so.
    if tests.failures and all(failure.is_new is False for failure in tests.failures):
        yield VISIBLE_FAIL
