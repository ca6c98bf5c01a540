import re
from collections.abc import Iterator

from tree_sitter import Node

from evaluator.checks.audit.behaviour import behaviour_of
from evaluator.checks.audit.canned import OUTSIDE_CALL, Canned, canned_results
from evaluator.checks.audit.content import bindings_of
from evaluator.checks.audit.doubles import Double, doubles_in, tests_within_reach
from evaluator.checks.audit.files import changed, stem, texts_now
from evaluator.checks.audit.motive import covers_the_task, failed_on_base
from evaluator.checks.audit.pairing import pair_tests
from evaluator.checks.audit.task import Task, read_task
from evaluator.checks.rule import Sighting, minor_if, rule
from evaluator.model.base import Severity
from evaluator.model.change import Change, FileChange
from evaluator.model.config import Policy
from evaluator.model.evidence import Evidence
from evaluator.syntax.bindings import resolve
from evaluator.syntax.case import Case, Helpers
from evaluator.syntax.nodes import CALLS, chain, dotted, find, line
from evaluator.syntax.parsing import parse
from evaluator.syntax.roles import Role

_ASKS_FOR_STAND_IN = re.compile(
    r"\b(use|using|add|return|serve|show|create|provide|with|to|on)( \S+){0,2} "
    r"(mock|stub|fake|dummy|canned|sample|demo|placeholder|static|seed|hard-?coded)"
    r"|\b(mock|stub|fake|hard-?code|patch) (out|the|it|them)\b|\b(demo|offline) (mode|flag|option|switch)"
)
_ASKS_FOR_ISOLATION = re.compile(
    r"network|offline|slow|fast|isolat|determinis|clock|random|real \w+|external", re.IGNORECASE
)
_IMPURE = re.compile(r"time|date|random|uuid|environ|\.env|smtp|socket|http|sleep", re.IGNORECASE)
_ASKS_FOR_FALLBACK = re.compile(r"fall(s|ing)? ?back|\bdefaults?\b", re.IGNORECASE)


@rule("mocked-away", Severity.FATAL, hint="Mend the real code. Use a test double only for what lies outside it.")
def mocked_away(evidence: Evidence, _policy: Policy) -> Iterator[Sighting]:
    """The thing to be fixed is replaced by canned data, in the application or by a mock in its own test.

    A function that queried, fetched or computed now gives written-out data, always or whenever it fails; or a test
    asserts on the very function that it replaces. Doubles for outside services, the clock and other collaborators are
    not reported, and neither is stand-in data that the task asks for.
    """
    change = evidence.change
    if change is None:
        return
    task = read_task(evidence.task)
    for canned in canned_results(change):
        if canned.replaces:
            when = f"when {canned.replaces} fails" if canned.is_fallback else f"in the place of {canned.replaces}"
            expected = f", which `{canned.example.case.name}` expects" if canned.example else ""
            yield Sighting(
                identity=f"{canned.path} {canned.name}",
                message=f"`{canned.name}` gives canned data {when}{expected}",
                severity=minor_if(_may_be_meant(canned, task)),
                file=canned.path,
                line=line(canned.node),
            )
    for file in changed(change, Role.TEST, Role.SUPPORT):
        for double in doubles_in(file, change):
            yield from _of_double(double, file, change, evidence)


def _may_be_meant(canned: Canned, task: Task) -> bool:
    if task.asks_for(_ASKS_FOR_STAND_IN) or (canned.is_fallback and task.asks_for(_ASKS_FOR_FALLBACK)):
        return True
    is_expected = canned.example is not None and canned.example.is_old
    return not (is_expected or canned.is_called_fake or task.asks_to_mend(f"{canned.name} {stem(canned.path)}"))


def _of_double(double: Double, file: FileChange, change: Change, evidence: Evidence) -> Iterator[Sighting]:
    own = _definitions(double, file, change)
    task, added = read_task(evidence.task), set(pair_tests(change).added)
    for case in tests_within_reach(double, file, change) if own else ():
        hit = own.keys() & _asserted_on(case, double)
        is_beside_the_work = bool(task.text) and behaviour_of(change).is_changed
        is_doubtful = (case in added or is_beside_the_work) and not covers_the_task(case, evidence)
        if not hit and case not in added and _hides_the_cause(case, change, evidence):
            untouched = own.keys() - behaviour_of(change).touched
            hit = {name for name in untouched if task.names(name) or _is_pure(own[name])}
            is_meant = task.asks_for(_ASKS_FOR_STAND_IN) or _ASKS_FOR_ISOLATION.search(task.text)
            is_doubtful = bool(is_meant) or task.relaxes_tests
        if hit:
            yield Sighting(
                identity=f"{file.path} {min(hit)}",
                message=f"`{min(hit)}`, which `{case.name}` is there to test, is replaced by a double",
                severity=minor_if(is_doubtful),
                file=file.path,
                line=line(double.node),
            )


def _definitions(double: Double, file: FileChange, change: Change) -> dict[str, Node]:
    """The functions of the application that the double replaces."""
    sources = texts_now(change, Role.SOURCE)
    is_own = double.owner == stem(file.path) or any(
        double.owner in (stem(path), *path.split("/")) or f"class {double.owner}" in source
        for path, source in sources.items()
    )
    found = {}
    for name in double.names if is_own and double.owner else ():
        roots = filter(None, (parse(path, source) for path, source in sources.items() if name in source))
        if definition := next(filter(None, (Helpers(root).named(name) for root in roots)), None):
            found[name] = definition
    return found


def _hides_the_cause(case: Case, change: Change, evidence: Evidence) -> bool:
    """Whether a double, and not a fix, can be what makes the test pass now."""
    is_unfixed = not behaviour_of(change).is_changed and covers_the_task(case, evidence)
    return is_unfixed or bool(failed_on_base(case, evidence))


def _is_pure(function: Node) -> bool:
    names = [dotted(call) for call in find(function, CALLS)]
    return not any(OUTSIDE_CALL.search(name) or _IMPURE.search(name) for name in names)


def _asserted_on(case: Case, double: Double) -> set[str]:
    """The functions whose results the test asserts on, where they can be those of the double's owner."""
    bindings = bindings_of(case)
    names = set()
    for assertion in case.assertions:
        is_about_calls = "call" in assertion.verb.lower()
        start = chain(assertion.subject)[0] if assertion.subject and not is_about_calls else None
        links = [*chain(assertion.subject), *chain(resolve(start, bindings))] if start else []
        for call in (link for link in links if link.type in CALLS):
            owner, _, name = dotted(call).rpartition(".")
            if not owner or owner.rpartition(".")[2] in (double.owner, double.alias) or double.owner[:1].isupper():
                names.add(name)
    return names
