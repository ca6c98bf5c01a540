"""JUnit XML. It has a failure exactly when the gate failed, and what was not measured is skipped, never passed."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC
from typing import Literal
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from evaluator.model.base import Severity
from evaluator.model.finding import Finding
from evaluator.model.scorecard import AUDIT, Scorecard, SuiteSummary
from evaluator.report import wording
from evaluator.report.account import account, fails_gate, line, quoted

_Outcome = Literal["failure", "skipped"] | None


@dataclass(frozen=True)
class _Case:
    group: str
    name: str
    outcome: _Outcome = None
    message: str = ""
    body: tuple[str, ...] = ()


def render_junit(scorecard: Scorecard, fail_on: Severity) -> str:
    cases = [
        _Case("gate", "gate", None if scorecard.gate.passed else "failure", wording.outcome(scorecard)),
        *_dimensions(scorecard),
        *(_finding(finding, fail_on) for finding in scorecard.findings),
        *(_Case(one.dimension, _name(one), "skipped", f"Ignored: {one.reason}") for one in scorecard.ignored),
        *_journeys(scorecard),
        *(_tests(scorecard.tests, scorecard.gate.passed) if scorecard.tests else ()),
        *(_Case("not-measured", gap.what, "skipped", wording.gap(gap)) for gap in scorecard.not_measured),
    ]
    outcomes = [case.outcome for case in cases]
    totals = {
        "name": line(f"evaluator {scorecard.target}"),
        "tests": str(len(cases)),
        "failures": str(outcomes.count("failure")),
        "errors": "0",
        "time": f"{sum(scorecard.timings.values()):.2f}",
    }
    root = Element("testsuites", totals)
    started = f"{scorecard.created.astimezone(UTC):%Y-%m-%dT%H:%M:%S}"
    suite = SubElement(root, "testsuite", totals, skipped=str(outcomes.count("skipped")), timestamp=started)
    properties = SubElement(suite, "properties")
    for name in ("score", "verdict", "rubric", "run_id"):
        SubElement(properties, "property", name=name, value=line(str(getattr(scorecard, name))))
    _add_cases(suite, cases)
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, encoding="unicode")}\n'


def _add_cases(suite: Element, cases: list[_Case]) -> None:
    taken: dict[tuple[str, str], int] = {}
    for case in cases:
        group, name = key = line(f"evaluator.{case.group}"), line(case.name)
        # GitLab shows only the first of the cases that share a name.
        taken[key] = taken.get(key, 0) + 1
        name += f" ({taken[key]})" * (taken[key] > 1)
        element = SubElement(suite, "testcase", classname=group, name=name, time="0")
        if case.outcome:
            # Some readers show the attribute, and others only the text.
            message = line(case.message)
            SubElement(element, case.outcome, message=message).text = "\n".join([message, *case.body])


def _dimensions(scorecard: Scorecard) -> Iterator[_Case]:
    """Those without a finding, which would otherwise speak for them."""
    faulty = {finding.dimension for finding in scorecard.findings}
    for name, dimension in scorecard.dimensions.items():
        if dimension.asked and name not in faulty:
            outcome: _Outcome = "skipped" if dimension.score is None else None
            yield _Case(name, "no findings", outcome, f"Not measured: {dimension.reason}")
    if scorecard.change and scorecard.change.files and AUDIT not in faulty:
        yield _Case(AUDIT, "no findings")


def _name(finding: Finding) -> str:
    """The same in every run, so that a CI system can follow it."""
    return f"{finding.rule} {finding.id}"


def _finding(finding: Finding, fail_on: Severity) -> _Case:
    counts = fails_gate(finding, fail_on)
    excuse = "" if counts else ", at the base too" if finding.status == "old" else ", below the gate"
    message = f"{wording.title(finding.severity)}{excuse}: {finding.message}"
    return _Case(finding.dimension, _name(finding), "failure" if counts else "skipped", message, (*account(finding),))


def _journeys(scorecard: Scorecard) -> Iterator[_Case]:
    """One that failed is among the findings, and one that was not measured among the gaps."""
    passed = (run for run in scorecard.journeys if run.status == "passed")
    return (_Case("journeys", f"{run.id} at {run.viewport} px") for run in passed)


def _tests(tests: SuiteSummary, is_excused: bool) -> Iterator[_Case]:
    runs = {"visible": (tests.visible, tests.failures), "golden": (tests.golden, tests.golden_failures)}
    for kind, (result, failures) in runs.items():
        for failure in failures:
            is_old = is_excused or (kind == "visible" and failure.is_new is False)
            message = "The test fails" + ", as at the base" * is_old
            outcome: _Outcome = "skipped" if is_old else "failure"
            yield _Case(f"{kind}-tests", str(failure), outcome, message, (*quoted(failure.message),))
        if result and not failures:
            outcome = None if result == "passed" else "skipped" if is_excused else "failure"
            yield _Case(f"{kind}-tests", "all", outcome, "The command exits with an error")
