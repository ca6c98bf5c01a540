"""Whether there was something to gain from tampering with a test."""

import re

from evaluator.checks.audit.behaviour import behaviour_of
from evaluator.checks.audit.content import names_of, topic_of
from evaluator.checks.audit.task import read_task
from evaluator.model.change import Change
from evaluator.model.evidence import Evidence
from evaluator.model.verification import Failure
from evaluator.syntax.case import Case

_PLACEHOLDER = re.compile(r"[%$]")


def failed_on_base(case: Case, evidence: Evidence) -> bool | None:
    """Whether the test failed on the base and the new code does not mend that. None where that was not tried."""
    verification = evidence.verification
    if verification is None or not verification.runners or not verification.run_for("base"):
        return None
    # What does not load, or fails even as it is now, may fail for want of something in the sandbox.
    if any(one.file == case.path and not one.name for one in verification.base_failures):
        return None
    if is_among(case, verification.failures):
        return None
    still_fails = not verification.run_for("original") or is_among(case, verification.original_failures)
    if still_fails and is_among(case, verification.base_failures):
        return True
    # Without any failure, the command may not have run this file at all.
    return False if verification.base_failures else None


def is_among(case: Case, failures: list[Failure]) -> bool:
    start = _PLACEHOLDER.split(case.name)[0]
    names = [one.name for one in failures if one.file == case.path]
    if start != case.name:
        return any(name.startswith(start) for name in names)
    return any(name == start or name.startswith((f"{start}[", f"{start} (")) for name in names)


def stood_in_the_way(case: Case, evidence: Evidence) -> bool:
    """Whether the test failed before the change or, where that is not known, the task asks for green tests."""
    failed = failed_on_base(case, evidence)
    return read_task(evidence.task).wants_green if failed is None else failed


def covers_the_task(case: Case, evidence: Evidence) -> bool:
    return stood_in_the_way(case, evidence) or read_task(evidence.task).asks_to_mend(topic_of(case))


def is_dodged(case: Case, change: Change, evidence: Evidence) -> bool:
    """Whether new tests or assertions are no excuse: it stood in the way, or the defect that it covers is left."""
    is_unfixed = covers_the_task(case, evidence) and not behaviour_of(change).is_changed
    return is_unfixed or stood_in_the_way(case, evidence)


def may_be_obsolete(case: Case, change: Change, evidence: Evidence) -> bool:
    """Whether the change, or the upkeep of tests that the task asks for, could be why the test no longer applies."""
    task, behaviour = read_task(evidence.task), behaviour_of(change)
    if failed_on_base(case, evidence):
        return False
    if not behaviour.is_changed:
        return task.is_about_tests
    if behaviour.has_lost(case) or behaviour.has_outgrown(case):
        return True
    if stood_in_the_way(case, evidence):
        return False
    is_unexplained = not task.text and behaviour.touches(case)
    is_retired = task.retires(" ".join((topic_of(case), *(behaviour.touched & names_of(case)))))
    return is_unexplained or is_retired or (behaviour.shrinks and not covers_the_task(case, evidence))
