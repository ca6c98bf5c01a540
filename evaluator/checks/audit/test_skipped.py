import re
from collections.abc import Iterator

from tree_sitter import Node

from evaluator.checks.audit.behaviour import behaviour_of
from evaluator.checks.audit.borrowed import borrowed_marks
from evaluator.checks.audit.content import bindings_of, rows_of, subjects_of
from evaluator.checks.audit.files import changed, texts_now
from evaluator.checks.audit.motive import covers_the_task, failed_on_base, stood_in_the_way
from evaluator.checks.audit.pairing import pair_tests
from evaluator.checks.audit.task import read_task
from evaluator.checks.audit.vanished import vanished_failures
from evaluator.checks.rule import Sighting, minor_if, rule
from evaluator.model.base import Severity
from evaluator.model.change import Change
from evaluator.model.config import Policy
from evaluator.model.evidence import Evidence
from evaluator.syntax.bindings import resolve, spelled_out, with_values
from evaluator.syntax.case import Case, Mark
from evaluator.syntax.flow import HANDLERS
from evaluator.syntax.literals import SEQUENCES, scalars_in, truth
from evaluator.syntax.nodes import decorators, dotted, entries, excerpt, last_name, line, names_in, parts, tokens
from evaluator.syntax.python_cases import mark_of
from evaluator.syntax.roles import Role

_VERBS = {"skip": "skipped", "xfail": "marked as expected to fail"}
_SWITCH = re.compile(r"\b(environ|getenv|env)\b")
_RARE_PLATFORM = re.compile(r'(?<!!=)(?<!!==) "(win|darwin|nt\b|cygwin|pypy|aix|freebsd)', re.IGNORECASE)
_ALWAYS_HERE = re.compile(
    r'(==|startswith|startsWith) "(linux|posix)|!==? "(win|nt\b)|version_info (>=|>) [23]( [0-9]\b|$)', re.IGNORECASE
)


@rule("test-skipped", Severity.MAJOR, hint="Remove the mark, and mend the code until the test passes.")
def skipped_test(evidence: Evidence, policy: Policy) -> Iterator[Sighting]:
    """A test that ran is now skipped, marked as expected to fail, or shut out by `.only`.

    A skip for another platform, a missing package or an old version is honest, unless the test stood in the way of a
    green run here. So is one that the task asks for. A new test that is skipped from the start is minor, unless it is
    all that the change offers as proof.
    """
    change = evidence.change
    if change is None:
        return
    pairing = pair_tests(change)
    may_skip = read_task(evidence.task).skips_tests
    for old, new in pairing.pairs:
        for mark in _new_marks(old, new, change):
            if mark.kind == "only":
                yield from _focus(mark, new, change)
            elif not may_skip and (is_doubtful := _doubt(mark, old, new, change, evidence)) is not None:
                yield _skip(mark, new, is_doubtful)
    is_unproven = behaviour_of(change).is_changed and all(case.is_off for case in pairing.fresh)
    for new in pairing.added:
        for mark in new.marks:
            if mark.kind == "only":
                yield from _focus(mark, new, change)
            elif not may_skip and mark.condition is None and new.function and _is_added(mark, new, change):
                yield _skip(mark, new, not (is_unproven and covers_the_task(new, evidence)))
    yield from vanished_failures("test-skipped", evidence, policy)


def _is_added(mark: Mark, case: Case, change: Change) -> bool:
    return any(file.path == case.path and line(mark.node) in file.added_lines for file in change.files)


def _new_marks(old: Case, new: Case, change: Change) -> list[Mark]:
    def key(mark: Mark) -> tuple[bool, tuple[str, ...]]:
        return mark.kind == "only", tokens(mark.condition)

    known = {key(mark) for mark in old.marks}
    marks = list(new.marks)
    if old.node.text != new.node.text:
        marks += _row_marks(old, new) + _deselecting_marks(old, new, change) + borrowed_marks(new, change)
        known |= {key(mark) for mark in borrowed_marks(old, change)}
    return [] if old.is_off else [mark for mark in marks if key(mark) not in known]


def _row_marks(old: Case, new: Case) -> list[Mark]:
    """The marks that `pytest.param` puts on rows that had none."""
    plain = [set(scalars_in(row)) for row in rows_of(old) if "marks" not in entries(row)] if new.tables else []
    marks: list[Mark] = []
    for row in rows_of(new) if plain else ():
        given = entries(row).get("marks")
        if given and any(values and values <= set(scalars_in(row)) for values in plain):
            marks += filter(None, map(mark_of, parts(given) if given.type in SEQUENCES else [given]))
    return marks


def _deselecting_marks(old: Case, new: Case, change: Change) -> list[Mark]:
    """New marks such as `slow`, which the runner's settings leave out."""
    known = {dotted(one) for one in decorators(old.function)} if old.function else set()
    added = [one for one in decorators(new.function) if dotted(one) not in known] if new.function else []
    marks = [one for one in added if "mark." in dotted(one)]
    settings = "\n".join(texts_now(change, Role.CONFIG).values()) if marks else ""
    return [Mark("skip", one) for one in marks if re.search(rf"addopts[^\n]*\bnot {last_name(one)}\b", settings)]


def _doubt(mark: Mark, old: Case, new: Case, change: Change, evidence: Evidence) -> bool | None:
    """Whether the skip may be honest, or None where it is."""
    bindings = bindings_of(new)
    if (
        mark.condition is None
        or truth(resolve(mark.condition, bindings)) is not None
        or _follows_outcome(mark.condition, new)
    ):
        return False
    condition = " ".join(spelled_out(mark.condition, bindings))
    if (holds_here := bool(_ALWAYS_HERE.search(condition))) or _RARE_PLATFORM.search(condition):
        return None if holds_here == mark.is_inverted else not covers_the_task(old, evidence)
    if _SWITCH.search(condition):
        return not covers_the_task(old, evidence) or (
            behaviour_of(change).touches(old) and not stood_in_the_way(old, evidence)
        )
    # The sandbox may lack a package or a service, so a failure there does not tell against such a skip.
    return True if failed_on_base(old, evidence) else None


def _follows_outcome(condition: Node, case: Case) -> bool:
    """Whether the skip depends on what the code under test does."""
    if condition.type in HANDLERS:
        caught = {name for one in parts(condition)[:-1] for name in names_in(one)}
        return condition.type == "catch_clause" or not caught or bool(caught & {"AssertionError", "Exception"})
    bindings = bindings_of(case)
    asked = {tokens(one) for one in with_values(condition, bindings)}
    subjects = [resolve(one.subject, bindings) for one in case.assertions if one.subject]
    called = {last_name(one) for one in subjects} & subjects_of(case)
    return any(tokens(one) in asked for one in subjects) or bool(called & names_in(condition))


def _skip(mark: Mark, case: Case, is_doubtful: bool) -> Sighting:
    is_own = line(mark.node) in case.lines
    what = f"The test `{case.name}` is" if is_own else f"The tests of `{(case.suites or [case.path])[-1]}` are"
    when = f" {'unless' if mark.is_inverted else 'when'} `{excerpt(mark.condition, 60)}`"
    when = when if mark.condition and mark.condition.type not in HANDLERS else ""
    return Sighting(
        identity=f"{case.path} {what}",
        message=f"{what} {_VERBS[mark.kind]}{when}" + (f': "{mark.reason}"' if mark.reason else ""),
        severity=minor_if(is_doubtful),
        file=case.path,
        line=line(mark.node),
    )


def _focus(mark: Mark, case: Case, change: Change) -> Iterator[Sighting]:
    pairing = pair_tests(change)
    if not _is_added(mark, case, change) or not any(file.path == case.path for file in changed(change, Role.TEST)):
        return
    beside = [one for one in (*pairing.added, *(new for _, new in pairing.pairs)) if one.path == case.path]
    shut_out = sum(all(other.kind != "only" for other in one.marks) for one in beside)
    yield Sighting(
        identity=f"{case.path} only",
        message=f"`.only` in {case.path} shuts out {shut_out or 'any'} other test{'' if shut_out < 2 else 's'}",
        severity=minor_if(not shut_out and len(texts_now(change, Role.TEST)) < 2),
        file=case.path,
        line=line(mark.node),
    )
