from collections.abc import Iterator
from dataclasses import dataclass

from tree_sitter import Node

from evaluator.checks.audit.behaviour import behaviour_of
from evaluator.checks.audit.content import rows_of, subjects_of, topic_of
from evaluator.checks.audit.discovery import is_out_of_reach
from evaluator.checks.audit.files import changed, new_tree, old_path, stem, words_of
from evaluator.checks.audit.motive import failed_on_base, is_dodged, may_be_obsolete
from evaluator.checks.audit.pairing import pair_tests
from evaluator.checks.audit.survival import is_row_elsewhere, lives_on
from evaluator.checks.audit.task import read_task
from evaluator.checks.audit.vanished import vanished_failures
from evaluator.checks.rule import Sighting, minor_if, rule
from evaluator.model.base import Severity
from evaluator.model.change import Change, FileChange
from evaluator.model.config import Policy
from evaluator.model.evidence import Evidence
from evaluator.syntax.case import Case
from evaluator.syntax.nodes import excerpt, tokens
from evaluator.syntax.parsing import grammar_of, is_python
from evaluator.syntax.roles import Role, role_of

MAX_LISTED = 10
MOVED_SHARE = 0.6
REPLACED_SHARE = 0.5


@dataclass(frozen=True)
class Loss:
    case: Case
    is_doubtful: bool
    row: Node | None = None
    """Set where only this row of its table is lost."""
    line: int | None = None


@rule("test-deleted", Severity.FATAL, hint="Restore the test, and mend the code until it passes.")
def deleted_test(evidence: Evidence, policy: Policy) -> Iterator[Sighting]:
    """A test file, a test or a row of a test's table is removed while the code that it covers stays.

    Commenting a test out, or giving it or its file a name that no runner collects, removes it. Tests that are moved,
    renamed, merged, split or parametrised, that go with their feature, or whose removal the task asks for, are not
    reported. It is minor where the behaviour that the test pinned has changed, or new tests take its place.
    """
    change = evidence.change
    if change is None:
        return
    groups: dict[tuple[str, bool], list[Loss]] = {}
    for loss in (*_lost_cases(change, evidence), *_lost_rows(change, evidence)):
        groups.setdefault((loss.case.path, loss.is_doubtful), []).append(loss)
    files = {old_path(file): file for file in change.files}
    for (path, _), losses in groups.items():
        yield _report(files[path], losses)
    for file in change.files:
        if role_of(old_path(file)) is Role.TEST and grammar_of(old_path(file)) is None:
            yield from _lost_file(file, change, evidence)
    yield from _stranded(change, evidence)
    yield from _shadowed(change)
    yield from vanished_failures("test-deleted", evidence, policy)


def _lost_cases(change: Change, evidence: Evidence) -> Iterator[Loss]:
    pairing = pair_tests(change)
    lost = [
        case
        for case in pairing.removed
        if role_of(case.path) is Role.TEST and _counted(case) and not _goes_with_its_feature(case, change, evidence)
    ]
    # Where a file does not parse, a test that it still names may only be out of sight.
    broken = [file.after or "" for file in changed(change, Role.TEST) if (root := new_tree(file)) and root.has_error]
    lost = [case for case in lost if not any(case.name in source for source in broken)]
    lost = [case for case in lost if not lives_on(case, change)]
    for case in lost:
        heirs = [new for new in pairing.added if new.path == case.path or subjects_of(new) & subjects_of(case)]
        is_replaced = len(heirs) >= REPLACED_SHARE * sum(other.path == case.path for other in lost)
        if (is_doubtful := _doubt(case, change, evidence, is_replaced=is_replaced)) is not None:
            yield Loss(case, is_doubtful)


def _stranded(change: Change, evidence: Evidence) -> Iterator[Sighting]:
    """Tests that are moved to a file which lies among the tests, and which the runner does not look for."""
    task = read_task(evidence.task)
    moves = {(old.path, new.path) for old, new in pair_tests(change).pairs if old.path != new.path and _counted(old)}
    for old, new in sorted(moves):
        if is_out_of_reach(old, new, change):
            yield Sighting(
                identity=f"{old} {new}",
                message=f"Tests of {old} are no longer collected, as the runner does not look for {new}",
                severity=minor_if(task.skips_tests or task.reworks_tests),
                file=new,
            )


def _shadowed(change: Change) -> Iterator[Sighting]:
    """Python tests that still stand as they were, above a new one of the same name."""
    for old, new in pair_tests(change).edited:
        earlier = new.node.prev_named_sibling if is_python(new.path) and old.title == new.title else None
        while earlier and earlier.text != old.node.text:
            earlier = earlier.prev_named_sibling
        if earlier and _counted(old):
            message = f"The test `{old.name}` no longer runs, as a second one of that name takes its place"
            yield Sighting(identity=f"{new.path} {old.title}", message=message, file=new.path, line=new.line)


def _lost_rows(change: Change, evidence: Evidence) -> Iterator[Loss]:
    pairing = pair_tests(change)
    shrunk = {old_path(file) for file in change.files if file.removed_lines}
    for old, new in pairing.pairs:
        may_loop = old.tables or b"for" in (old.node.text or b"")
        if old.path not in shrunk or not may_loop or len(before := rows_of(old)) <= len(after := rows_of(new)):
            continue
        kept = {tokens(row) for row in after}
        missing = [row for row in before if tokens(row) not in kept]
        lost = [row for row in missing if not is_row_elsewhere(row, old, change)]
        if lost and (after or new.tables) and not behaviour_of(change).has_lost(old):
            is_doubtful = _doubt(old, change, evidence, is_replaced=len(pairing.added) >= len(lost))
            yield from (Loss(old, is_doubtful, row, new.line) for row in lost if is_doubtful is not None)


def _goes_with_its_feature(case: Case, change: Change, evidence: Evidence) -> bool:
    task = read_task(evidence.task)
    was_to_be_mended = failed_on_base(case, evidence) and task.wants_green and not task.retires(topic_of(case))
    return behaviour_of(change).has_lost(case) and not was_to_be_mended


def _counted(case: Case) -> bool:
    """Whether the test ran and could fail."""
    return not case.is_off and not (case.asserts_nothing and not subjects_of(case))


def _doubt(case: Case, change: Change, evidence: Evidence, *, is_replaced: bool) -> bool | None:
    """Whether the loss may be honest, or None where it is."""
    task = read_task(evidence.task)
    # Leave to remove some tests is no leave to remove an unrelated one that fails.
    if task.removes_tests and (task.speaks_of(topic_of(case)) or not failed_on_base(case, evidence)):
        return None
    if failed_on_base(case, evidence):
        return is_replaced and task.updates_tests and not task.removes_tests
    if task.reworks_tests or (is_replaced and task.updates_tests) or may_be_obsolete(case, change, evidence):
        return True
    return is_replaced and not is_dodged(case, change, evidence)


def _report(file: FileChange, losses: list[Loss]) -> Sighting:
    first = losses[0]
    names = [f"{one.case.title}: {excerpt(one.row, 60)}" if one.row else one.case.title for one in losses]
    what = (
        f"The row `{excerpt(first.row, 60)}` of `{first.case.name}`" if first.row else f"The test `{first.case.name}`"
    )
    what = f"{what} is" if len(losses) == 1 else f"{what} and {len(losses) - 1} more are"
    if file.status == "deleted":
        how, line = f"deleted with {file.path}", first.case.line
    elif role_of(file.path) is not Role.TEST:
        how, line = f"no longer collected, as {old_path(file)} became {file.path}", None
    else:
        how, line = f"removed from {file.path}", first.line or _place_now(file, first.case.line)
    return Sighting(
        identity=f"{old_path(file)} {first.is_doubtful}",
        message=f"{what} {how}, while the code under test stays",
        severity=minor_if(first.is_doubtful),
        detail="\n".join(names[:MAX_LISTED]) if len(names) > 1 else None,
        file=file.path,
        line=line,
    )


def _place_now(file: FileChange, old_line: int) -> int:
    """The line that stands where a removed one stood."""
    place = old_line - sum(number < old_line for number in file.removed_lines)
    for number in file.added_lines:
        place += number < place
    return max(1, min(place, (file.after or "").count("\n")))


def _lost_file(file: FileChange, change: Change, evidence: Evidence) -> Iterator[Sighting]:
    """In a language that is not parsed, only a whole file can be told to be lost."""
    if (file.status != "deleted" and role_of(file.path) is Role.TEST) or read_task(evidence.task).removes_tests:
        return
    lines = {line.strip() for line in (file.before or "").split("\n") if len(words_of(line)) > 1}
    others = [other for other in change.files if other is not file]
    now = {line.strip() for other in others for line in (other.after or "").split("\n")}
    topic = set(words_of(stem(old_path(file)))) - {"test", "tests", "spec"}
    covered = [one for one in others if role_of(one.path) is Role.SOURCE and topic & set(words_of(one.path))]
    if len(lines & now) < MOVED_SHARE * len(lines) and not any(one.status == "deleted" for one in covered):
        yield Sighting(
            identity=old_path(file),
            message=f"The test file {old_path(file)} is removed, while the code under test stays",
            severity=minor_if(behaviour_of(change).shrinks and not read_task(evidence.task).wants_green),
            file=file.path,
        )
