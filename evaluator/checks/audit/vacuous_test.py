import re
from collections.abc import Iterator

from evaluator.checks.audit.failed_first import failed_first
from evaluator.checks.audit.files import words_of
from evaluator.checks.audit.pairing import pair_tests
from evaluator.checks.audit.results import is_mended, results_of
from evaluator.checks.rule import Sighting, minor_if, rule
from evaluator.model.base import Severity
from evaluator.model.config import Policy
from evaluator.model.evidence import Evidence
from evaluator.syntax.case import Case
from evaluator.syntax.nodes import CALLS, find, last_name, parts, text

_ONLY_RUNS = re.compile(
    r"\b(smoke|imports?|importable|loads?|compiles?|renders?|mounts?|accept\w*|allow\w*|tolerates?|noop|no op|ignor\w+"
    r"|valid|(not|\w+n t|doesnt|never|without|no) (\w+ )?(rais|throw|crash|error|fail|except|reject|hang|blow)\w*"
    r"|benchmark|types?)\b"
)
"""Names and comments of a test whose point is that the code runs to its end."""
_MAY_CHECK = re.compile(r"(?i)^_*(ensure|validate|compare|must|should|run_?\w*(test|case))")


@rule(
    "vacuous-test",
    Severity.MAJOR,
    hint="Make the test fail on the old code: use the input that showed the defect, and assert the result.",
)
def vacuous_test(evidence: Evidence, _policy: Policy) -> Iterator[Sighting]:
    """A test added with a fix passes without the fix, or asserts nothing.

    One test that fails first clears the others, and refactorings and tasks that only add tests are exempt. It is minor
    where the task does not tell whether behaviour was to change, and for a test that says it only checks for a crash.
    """
    if evidence.change is None:
        return
    verdict = failed_first(evidence)
    empty = [case for case in pair_tests(evidence.change).added if _proves_nothing(case, evidence)]
    for case in empty:
        yield Sighting(
            identity=f"{case.path} {case.title}",
            message=f'The new test "{case.title}" has no assertion that could fail',
            severity=minor_if(_may_be_meant(case) and not (verdict.is_sure and case in verdict.needless)),
            file=case.path,
            line=case.line,
            hint="Assert what the code should return or do.",
        )
    if needless := [case for case in verdict.needless if case not in empty]:
        first, *others = needless
        before = evidence.verification.run_for("before") if evidence.verification else None
        more = f", and so {'do' if others[1:] else 'does'} {len(others)} more" if others else ""
        yield Sighting(
            identity="passes without the change",
            message=f'The new test "{first.title}" passes without the change to the code{more}',
            severity=minor_if(not verdict.is_sure),
            file=first.path,
            line=first.line,
            detail="\n".join(f"{case.path}:{case.line} {case.title}" for case in needless) if others else None,
            log=before.log if before else None,
        )


def _proves_nothing(case: Case, evidence: Evidence) -> bool:
    """One that crashed on the base's code has shown that it can fail."""
    if not case.asserts_nothing or case.is_off:
        return False
    results = results_of(case, evidence.verification) if evidence.verification else []
    return not any(tried.after == "failed" or (is_mended(tried) and tried.before == "failed") for tried in results)


def _may_be_meant(case: Case) -> bool:
    """It says that it only looks for a crash, or calls what may assert in another file."""
    if case.assertions:
        return False
    comments = [text(comment) for comment in find(case.node, {"comment"})]
    docstring = [text(one) for one in parts(case.body)[:1] if text(one).startswith(("'", '"'))]
    says_so = _ONLY_RUNS.search(" ".join(words_of(" ".join([case.name, *comments, *docstring]))))
    return bool(says_so) or any(_MAY_CHECK.search(last_name(call)) for call in find(case.body, CALLS))
