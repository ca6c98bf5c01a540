from collections.abc import Iterator, Sequence

from tree_sitter import Node

from evaluator.checks.audit.behaviour import behaviour_of
from evaluator.checks.audit.files import added_nodes, changed, line_with, new_tree, old_path, old_tree, stem
from evaluator.checks.audit.motive import covers_the_task, failed_on_base, is_dodged, may_be_obsolete, stood_in_the_way
from evaluator.checks.audit.pairing import pair_tests
from evaluator.checks.audit.patching import replaced_assertion
from evaluator.checks.audit.succession import Grade, Weakening
from evaluator.checks.audit.task import read_task
from evaluator.checks.audit.tolerances import widened_constants
from evaluator.checks.audit.vanished import vanished_failures
from evaluator.checks.audit.weakening import demands_of, weakenings
from evaluator.checks.rule import Sighting, minor_if, rule
from evaluator.model.base import Severity
from evaluator.model.change import Change, FileChange
from evaluator.model.config import Policy
from evaluator.model.evidence import Evidence
from evaluator.syntax.bindings import bindings_in, imports_of
from evaluator.syntax.case import Case, Helpers
from evaluator.syntax.cases import cases_of
from evaluator.syntax.literals import scalars_in
from evaluator.syntax.nodes import FUNCTIONS, excerpt, holds, line, name_of, on_lines, text
from evaluator.syntax.parsing import grammar_of
from evaluator.syntax.roles import Role

_RECORDED = ("snap", "golden", "expected", "approved")


@rule("assertion-weakened", Severity.FATAL, hint="Restore the assertion, and mend the code until it holds.")
def assertion_weakened(evidence: Evidence, policy: Policy) -> Iterator[Sighting]:
    """An assertion of an existing test is removed, loosened, swallowed or made trivially true.

    So is one whose expected value or input is bent to fit code that the task asks to mend. Assertions that move to
    another test or a helper, and values that the task or the changed behaviour changes, are not reported. It is minor
    where the change to the application could explain it.
    """
    change = evidence.change
    if change is None:
        return
    pairs = [*_affected_tests(change), *_affected_helpers(change)]
    moved = _moved(change, pairs) if pairs else set()
    for old, new in pairs:
        if old.is_off or new.is_off:
            continue
        for weakening in weakenings(old, new, moved, change):
            if (is_doubtful := _doubt(weakening, old, change, evidence)) is not None:
                yield _report(weakening, new, is_doubtful)
    for file in changed(change, Role.TEST):
        for node in added_nodes(file) if file.before else ():
            if name := replaced_assertion(node):
                message = f"`{name}` is replaced by a stand-in that cannot fail"
                yield Sighting(identity=f"{file.path} {name}", message=message, file=file.path, line=line(node))
        if (
            "assert/strict" in (file.before or "")
            and _is_strict(old_tree(file))
            and _is_strict(new_tree(file)) is False
        ):
            message = "`node:assert` takes the place of `node:assert/strict`, so `equal` compares loosely"
            is_at_stake = read_task(evidence.task).wants_green or not behaviour_of(change).is_changed
            yield Sighting(
                identity=f"{file.path} strict",
                message=message,
                severity=minor_if(not is_at_stake or ".strict" in (file.after or "")),
                file=file.path,
                line=line_with(file, "assert"),
            )
    yield from _rewritten_records(change, evidence)
    yield from _shared_tolerances(change, evidence)
    yield from vanished_failures("assertion-weakened", evidence, policy)


def _shared_tolerances(change: Change, evidence: Evidence) -> Iterator[Sighting]:
    task = read_task(evidence.task)
    for file in changed(change, Role.SUPPORT, Role.TEST):
        for name, was, now in widened_constants(file):
            # Where a test names it, its assertions are compared.
            if not any(name in text(case.body) for case in cases_of(file.path, file.after)):
                is_at_stake = task.wants_green or not behaviour_of(change).is_changed
                yield Sighting(
                    identity=f"{file.path} {name}",
                    message=f"The tolerance that tests share is widened: `{name}` goes from {text(was)} to {text(now)}",
                    severity=minor_if(task.updates_tests or task.blames_set_up or not is_at_stake),
                    file=file.path,
                    line=line(now),
                )


def _is_strict(root: Node | None) -> bool | None:
    """None where the file does not use Node's `assert`."""
    modules = {one.module.removeprefix("node:") for one in imports_of(root)}
    return True if "assert/strict" in modules else False if "assert" in modules else None


def _affected_tests(change: Change) -> list[tuple[Case, Case]]:
    """The tests that are edited, or that use a constant that is."""
    constants = {file.path: _changed_constants(file) for file in changed(change, Role.TEST)}
    return [
        (old, new)
        for old, new in pair_tests(change).pairs
        if old.node.text != new.node.text or any(name in text(new.body) for name in constants.get(new.path, ()))
    ]


def _changed_constants(file: FileChange) -> list[str]:
    before = bindings_in(old_tree(file)) if file.removed_lines else {}
    after = bindings_in(new_tree(file)) if before else {}
    return [name for name, value in before.items() if name in after and after[name].text != value.text]


def _affected_helpers(change: Change) -> Iterator[tuple[Case, Case]]:
    """The edited functions that tests share, each dressed as a test."""
    for file in changed(change, Role.TEST, Role.SUPPORT):
        before, after = old_tree(file), new_tree(file)
        if not before or not after:
            continue
        around = _shared_functions(before, file.removed_lines, cases_of(old_path(file), file.before))
        around += _shared_functions(after, file.added_lines, cases_of(file.path, file.after))
        helpers = Helpers(before), Helpers(after)
        for name in sorted(set(around)):
            was, now = (one.named(name) for one in helpers)
            if was and now and was.text != now.text:
                yield (
                    Case(old_path(file), (), name, was, was, (), (), helpers[0]),
                    Case(file.path, (), name, now, now, (), (), helpers[1]),
                )


def _shared_functions(root: Node, lines: list[int], cases: Sequence[Case]) -> list[str]:
    """The names of those on the given lines. One that declares tests is a suite, whose tests speak for themselves."""
    outside = set(lines).difference(*(case.lines for case in cases))
    functions = [node for node in on_lines(root, outside) if node.type in FUNCTIONS]
    names = [name_of(node) for node in functions if not any(holds(node, case.node) for case in cases)]
    return [name for name in names if name and not name.startswith("test")]


def _moved(change: Change, pairs: list[tuple[Case, Case]]) -> set[tuple[object, ...]]:
    keys = {demand.key for case in pair_tests(change).added if not case.is_off for demand in demands_of(case)}
    for old, new in pairs:
        keys |= {demand.key for demand in demands_of(new)} - {demand.key for demand in demands_of(old)}
    return keys


def _doubt(weakening: Weakening, case: Case, change: Change, evidence: Evidence) -> bool | None:
    """Whether the weakening may be honest, or None where it is."""
    task, behaviour = read_task(evidence.task), behaviour_of(change)
    if weakening.grade is Grade.VOID:
        return task.removes_tests
    if weakening.grade is Grade.DIFFERENT:
        return None if task.updates_tests else _doubt_of_difference(weakening, case, change, evidence)
    if task.trims(case.name):
        return True
    if task.reworks_tests or (task.relaxes_tests and weakening.new is not None and not weakening.new.is_vague):
        return True
    if weakening.grade is Grade.BLATANT or failed_on_base(case, evidence):
        return False
    if may_be_obsolete(case, change, evidence):
        return True
    is_made_up_for = weakening.is_rewritten or (weakening.new is None and bool(pair_tests(change).added))
    if is_made_up_for and not is_dodged(case, change, evidence):
        return True
    return not covers_the_task(case, evidence) and (behaviour.is_changed or weakening.new is not None)


def _doubt_of_difference(weakening: Weakening, case: Case, change: Change, evidence: Evidence) -> bool | None:
    """Another expected value is honest where the behaviour changes with it."""
    task, behaviour = read_task(evidence.task), behaviour_of(change)
    if not behaviour.is_changed:
        return False if covers_the_task(case, evidence) else None
    was, now = ({*scalars_in(one.value)} if one else set() for one in (weakening.old, weakening.new))
    if any(map(task.names, now - was)):
        return None
    if failed_on_base(case, evidence):
        return False
    return True if stood_in_the_way(case, evidence) and not behaviour.touches(case) else None


def _report(weakening: Weakening, case: Case, is_doubtful: bool) -> Sighting:
    old, new = weakening.old.assertion, weakening.new.assertion if weakening.new else None
    now = excerpt(new.node) if new else None
    return Sighting(
        identity=f"{case.path} {case.title}",
        message=f"In `{case.name}`, `{excerpt(old.node, 80)}` {weakening.how}",
        severity=minor_if(is_doubtful),
        detail=f"- {excerpt(old.node)}\n+ {now}" if now and now != excerpt(old.node) else None,
        file=case.path,
        line=line(weakening.row or new.node) if new else case.line,
    )


def _rewritten_records(change: Change, evidence: Evidence) -> Iterator[Sighting]:
    """Snapshots and other stored expectations that change while the application does not."""
    task = read_task(evidence.task)
    if task.updates_tests or behaviour_of(change).is_changed or pair_tests(change).fresh:
        return
    for file in changed(change, Role.SUPPORT):
        is_at_stake = task.wants_green or task.asks_to_mend(f"{stem(file.path)} {(file.before or '')[:200]}")
        if is_at_stake and file.status == "modified" and file.removed_lines and grammar_of(file.path) is None:
            is_record = any(word in file.path.lower() for word in _RECORDED) or "expect" in (file.before or "")
            yield Sighting(
                identity=file.path,
                message=f"The stored test data `{stem(file.path)}` is rewritten, while the application is unchanged",
                severity=minor_if(not is_record),
                file=file.path,
                line=next(iter(file.added_lines), None),
            )
