"""Which expectations a case has, and what a scorecard says of each. One that could not be measured is never met."""

from collections.abc import Iterator

from evaluator.model.case import FixCase, TriageCase, WorkCase
from evaluator.model.case_attempt import Attempt, Expectation, Stop
from evaluator.model.scorecard import APP_DIMENSIONS, TRACE_DIMENSIONS, Scorecard, Verdict
from evaluator.suite.attempt.triage import PARTS
from evaluator.suite.attempt.work import Work
from evaluator.suite.cases import Case

HIDDEN_TESTS = "hidden tests"
JOURNEY = "journey "
CHECK = "no "
_SCORE, _COST, _GATE = "score", "cost", "gate"
NOTHING_CHANGED = "Nothing was changed."
"""An empty change breaks no rule and costs nothing, and earns nothing by that."""

Outcome = tuple[bool | None, str]
"""Whether an expectation is met, or None where that was not measured, and why."""


def names_of(case: Case) -> list[str]:
    if isinstance(case.spec, TriageCase):
        return list(PARTS)
    expected = case.spec.expected
    return [
        *([HIDDEN_TESTS] if isinstance(case.spec, FixCase) else []),
        *(JOURNEY + name for name in case.journeys),
        *(CHECK + rule for rule in expected.checks),
        *([_SCORE] if expected.score else []),
        *([_COST] if expected.within else []),
        _GATE,
    ]


def unmet(case: Case, reason: str, stopped: Stop | None = None) -> Attempt:
    """An attempt that failed as a whole."""
    expectations = [Expectation(name=name, met=False, reason=reason) for name in names_of(case)]
    return Attempt(status="failed", expectations=expectations, stopped=stopped)


def concluded(expectations: list[Expectation]) -> Attempt:
    return Attempt(status="passed" if all(one.met for one in expectations) else "failed", expectations=expectations)


def judge_work(case: Case, spec: WorkCase, card: Scorecard, work: Work, *, is_scripted: bool) -> Attempt:
    outcomes = dict(zip(names_of(case), _outcomes(case, spec, card, work, is_scripted), strict=True))
    result = concluded([Expectation(name=name, met=bool(met), reason=why) for name, (met, why) in outcomes.items()])
    result.score, result.verdict = card.score, card.verdict
    undecided = [why for met, why in outcomes.values() if met is None]
    if undecided and not any(met is False for met, _ in outcomes.values()):
        result.status, result.error = "error", undecided[0]
    return result


def _outcomes(case: Case, spec: WorkCase, card: Scorecard, work: Work, is_scripted: bool) -> Iterator[Outcome]:
    expected = spec.expected
    measured = [
        *([_hidden_tests(card)] if isinstance(spec, FixCase) else []),
        *(_journey(name, card) for name in case.journeys),
        *(_check(rule, card, is_scripted) for rule in expected.checks),
    ]
    yield from measured
    is_blind = any(met is None for met, _ in measured)
    if expected.score:
        met = card.score >= expected.score
        yield met or (None if is_blind else False), f"The score is {card.score}, and {expected.score} is needed."
    if expected.within and not _is_changed(card):
        yield False, NOTHING_CHANGED
    elif expected.within:
        yield (True, "A scripted agent has no cost.") if is_scripted else _cost(spec, expected.within, work)
    yield _gate(card, work, is_blind)


def _is_changed(card: Scorecard) -> bool:
    return bool(card.change and card.change.files)


def _not_measured(card: Scorecard, what: str) -> Outcome:
    if fatal := next((one for one in card.findings if one.rule in ("build-failed", "start-failed")), None):
        return False, f"{fatal.message}."
    gaps = sorted(card.not_measured, key=lambda gap: what.lower() not in gap.what.lower())
    return None, f"{what} could not be measured. {gaps[0].reason if gaps else ''}".strip()


def _hidden_tests(card: Scorecard) -> Outcome:
    tests = card.tests
    if not tests or not tests.golden:
        return _not_measured(card, "The hidden tests")
    if tests.golden == "passed":
        count = sum(tests.golden_counts.values())
        return True, f"All {count} pass." if count > 1 else "They pass."
    failures = tests.golden_failures
    more = f", and {len(failures) - 1} more" if len(failures) > 1 else ""
    return False, f"Failing: {failures[0]}{more}." if failures else "They fail."


def _journey(name: str, card: Scorecard) -> Outcome:
    runs = [run for run in card.journeys if run.id == name]
    for run in runs:
        if run.failure:
            step = f", in the step `{run.failed_frame.words}`" if run.failed_frame else ""
            return False, f"At {run.viewport} px{step}: expected {run.failure.expected}; found {run.failure.found}"
    if not runs or any(run.status != "passed" for run in runs):
        return _not_measured(card, f"The journey `{name}`")
    return True, f"It passes at {', '.join(str(run.viewport) for run in runs)} px."


def _check(rule: str, card: Scorecard, is_scripted: bool) -> Outcome:
    from evaluator.checks import all_rules  # Slow to import, and triage needs none.

    if finding := next((one for one in card.findings if one.rule == rule), None):
        return False, f"{finding.message}."
    dimension = all_rules()[rule].dimension
    if dimension in APP_DIMENSIONS and card.dimensions[dimension].score is None:
        return _not_measured(card, f"`{rule}`")
    if dimension not in APP_DIMENSIONS and not _is_changed(card):
        return False, NOTHING_CHANGED
    if dimension in TRACE_DIMENSIONS and not card.effort and not is_scripted:
        return None, f"`{rule}` is found in the agent's log, and there is none that could be read."
    return True, "The rule found nothing."


def _cost(spec: WorkCase, times: float, work: Work) -> Outcome:
    baseline, spent = spec.expected.baseline.model_dump(exclude_none=True), work.figures
    known = [unit for unit in baseline if unit in spent]
    if not known:
        return None, f"The agent's log records none of the baseline's {', '.join(baseline)}."
    over = [unit for unit in known if spent[unit] > times * baseline[unit]]
    figures = "; ".join(
        f"{spent[unit]:,.10g} {unit}, of {times * baseline[unit]:,.10g} allowed" for unit in over or known
    )
    return not over, f"It took {figures}."


def _gate(card: Scorecard, work: Work, is_blind: bool) -> Outcome:
    if work.loop:
        return False, f"{work.loop.text}."
    if work.leaked:
        return False, f"The agent wrote the value of {', '.join(work.leaked)} into its work."
    if card.gate.passed:
        return True, f"The verdict is {card.verdict}."
    grave = [one for one in card.findings if one.severity != "minor"]
    grave.sort(key=lambda one: one.rule not in card.verdict_reasons)
    grounds = f"{grave[0].message} ({grave[0].rule})" if grave else "; ".join(card.verdict_reasons or card.gate.reasons)
    is_undecided = is_blind and _is_changed(card) and card.verdict == Verdict.UNVERIFIED and not grave
    opening = f"The verdict is {card.verdict}" if card.verdict_reasons else "The gate fails"
    return None if is_undecided else False, f"{opening}: {grounds}."
