"""Adds attempts up to cases, and cases up to a run."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from statistics import fmean
from typing import TypeVar

from evaluator.model.case_attempt import Attempt, Status
from evaluator.model.suite import CaseRecord, CaseResult, Estimate, Totals
from evaluator.report.text import shorten
from evaluator.suite.cases import Case
from evaluator.suite.statistics import Sample, estimate, pass_at_k, pass_hat_k

AnyCase = TypeVar("AnyCase", bound=CaseRecord)

_LONGEST_REASON = 400
_MOST_K = 10


def sum_up_case(case: Case, attempts: list[Attempt]) -> CaseResult:
    counts = Counter(attempt.status for attempt in attempts)
    status: Status = "failed" if counts["failed"] else "error" if counts["error"] else "passed"
    telling = next(attempt for attempt in attempts if attempt.status == status)
    tokens = mean(attempt.tokens for attempt in attempts)
    return CaseResult(
        id=case.id,
        status=status,
        kind=case.kind,
        description=case.description,
        tags=list(dict.fromkeys(case.tags)),
        fingerprint=case.fingerprint,
        repeat=len(attempts),
        passes=counts["passed"],
        errors=counts["error"],
        met=telling.met,
        expected=len(telling.expectations),
        unmet=tuple(
            one.model_copy(update={"reason": shorten(one.reason, _LONGEST_REASON)})
            for one in telling.expectations
            if not one.met
        ),
        error=telling.error and shorten(telling.error, _LONGEST_REASON),
        score=telling.score,
        verdict=telling.verdict,
        seconds=mean(attempt.seconds for attempt in attempts),
        tokens=None if tokens is None else round(tokens),
        report=telling.report or telling.log,
        attempts=attempts,
    )


def sum_up(cases: Sequence[CaseRecord]) -> Totals:
    counts = Counter(case.status for case in cases)
    repeat = min((case.repeat for case in cases), default=0)
    ks = [k for k in range(1, repeat + 1) if k <= _MOST_K or k == repeat]
    return Totals(
        cases=len(cases),
        passed=counts["passed"],
        failed=counts["failed"],
        errors=counts["error"],
        flaky=sum(case.is_flaky for case in cases),
        pass_rate=_estimate(cases, pass_hat_k, 1) if cases else None,
        pass_at_k={k: _estimate(cases, pass_at_k, k) for k in ks},
        pass_hat_k={k: _estimate(cases, pass_hat_k, k) for k in ks},
        score=mean(case.score for case in cases),
        seconds=mean(case.seconds for case in cases),
        tokens=mean(case.tokens for case in cases),
    )


def _estimate(cases: Sequence[CaseRecord], estimator: Callable[[Sample, int], float], k: int) -> Estimate:
    """A case's estimate varies no more than that from its disjoint sets of k attempts, so each counts as a trial."""
    share = fmean(estimator(Sample(case.passes, case.repeat), k) for case in cases)
    return estimate(share, sum(case.repeat // k for case in cases))


def by_tag(cases: Iterable[AnyCase]) -> dict[str, list[AnyCase]]:
    tagged = defaultdict(list)
    for case in cases:
        for tag in case.tags:
            tagged[tag].append(case)
    return dict(sorted(tagged.items()))


def mean(values: Iterable[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return round(fmean(known), 2) if known else None
