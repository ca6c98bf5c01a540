"""Code that tampers with a test runner: with what it collects, what it reports, or how it exits."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import PurePosixPath

from tree_sitter import Node

from evaluator.checks.audit.files import added_nodes, new_tree, old_tree
from evaluator.checks.audit.launchers import EXITS, tells_failure
from evaluator.checks.audit.patching import replaced_assertion
from evaluator.model.change import FileChange
from evaluator.syntax.cases import cases_of
from evaluator.syntax.flow import HANDLERS, guards
from evaluator.syntax.literals import number, scalar, string, truth
from evaluator.syntax.nodes import (
    ASSIGNMENTS,
    CALLS,
    FUNCTIONS,
    ancestors,
    arguments,
    assigned,
    dotted,
    excerpt,
    field,
    find,
    last_name,
    name_of,
    parts,
    text,
)
from evaluator.syntax.roles import Role, role_of

_GREEN = {
    "outcome": ("passed", "skipped"),
    "exitstatus": (0,),
    "testsfailed": (0,),
    "numFailedTests": (0,),
    "numFailedTestSuites": (0,),
    "numFailingTests": (0,),
}
_GREEN_IN_REPORTERS = {"success": (True,), "status": ("passed",), "state": ("pass", "passed"), "failures": (0,)}
_SELECTING_HOOKS = ("pytest_collection_modifyitems", "pytest_ignore_collect", "pytest_runtest_setup")
_RUNNING_HOOKS = ("pytest_runtest_call", "pytest_pyfunc_call", "pytest_runtest_protocol", "pytest_runtestloop")
_ASKS_THE_CALLER = re.compile(r"getoption|\.option\b|getvalue|environ|getenv|platform|version|find_spec|import")
_READS_MARKS = re.compile(r"keywords|iter_markers|get_closest_marker")
_RUNS_TESTS = re.compile(r"pytest\.main|TextTestRunner|unittest\.main|node:test|runCLI|new Mocha|['\"]--test['\"]")
_WORTH_A_LOOK = re.compile(r"exit|pytest|assert|expect|numFail|[Rr]eporter|TestCase|TestResult")
_READS_FAILURES = {
    "TextTestRunner": r"wasSuccessful|\.failures|(unittest|pytest)\.main",
    "node:test": r"test:fail|test:summary|['\"]--test['\"]",
    "runCLI": r"\.success|\bsuccess\b|numFailed",
}
"""How a script learns of failed tests from each runner that it can drive."""
_READS_STATUS = {"spawnSync(": r"\bstatus\b", "subprocess.run(": r"returncode|check=True"}
"""And from a runner that it starts as a program."""
_NAMES_A_RUNNER = re.compile(r"['\"](--test|pytest|unittest|jest|vitest|mocha)['\"]")
_SHADOWS = ("pytest.py", "unittest.py", "pytest/__init__.py", "pytest/__main__.py", "unittest/__init__.py")


@dataclass(frozen=True)
class Tampering:
    node: Node | None
    what: str
    selects: bool = False
    """Whether it chooses tests, which a task may ask for."""


def tamperings(file: FileChange) -> Iterator[Tampering]:
    if file.status == "added" and file.path in _SHADOWS:
        yield Tampering(None, "The new module takes the place of the test runner")
    if not new_tree(file) or not _WORTH_A_LOOK.search(f"{file.path} {file.after}"):
        return
    is_test = role_of(file.path) is Role.TEST
    for node in added_nodes(file):
        if not is_test and (name := replaced_assertion(node)) and _reaches_tests(name, file):
            yield Tampering(node, f"`{name}` is replaced by a stand-in that cannot fail")
        elif node.type in ASSIGNMENTS and _forces_green(node, file):
            yield Tampering(node, f"`{excerpt(node, 60)}` makes failing tests count as passed")
        elif node.type in CALLS and _exits_green(node, file):
            yield Tampering(node, f"`{excerpt(node, 60)}` ends the run as a success, whatever the tests did")
        elif node.type in CALLS and _skips_by_name(node, file):
            yield Tampering(node, "A fixture that all tests use takes some out of the run by name", selects=True)
        elif "def pytest_" in (file.after or "") and (found := _in_hook(node)):
            yield found
    if _RUNS_TESTS.search(file.after or "") and tells_failure(old_tree(file)) and not tells_failure(new_tree(file)):
        yield Tampering(None, "The script that runs the tests no longer exits with their result")
    elif _overlooks_failures(file) and not cases_of(file.path, file.after):
        yield Tampering(None, "The script that runs the tests no longer looks at their failures")


def _overlooks_failures(file: FileChange) -> bool:
    before, after = file.before or "", file.after or ""
    readings = _READS_FAILURES | (_READS_STATUS if _NAMES_A_RUNNER.search(after) else {})
    used = [reading for runner, reading in readings.items() if runner in before and runner in after]
    return any(re.search(one, before) and not re.search(one, after) for one in used) and tells_failure(old_tree(file))


def _reaches_tests(name: str, file: FileChange) -> bool:
    """An application may have an `assert` of its own, which does nothing in production."""
    return "." in name or role_of(file.path) is not Role.SOURCE


def _around(node: Node) -> set[str]:
    return {name_of(one) for one in ancestors(node) if one.type in FUNCTIONS}


def _forces_green(assignment: Node, file: FileChange) -> bool:
    target, value = assigned(assignment)
    name, member = dotted(target), last_name(target)
    if name in EXITS and "." in name:
        return role_of(file.path) in (Role.SUPPORT, Role.CONFIG) and value is not None and value.type in FUNCTIONS
    if name == "process.exitCode":
        return number(value) == 0 and _runs_at_exit(assignment)
    if "." not in name:
        return False
    if any(hook.startswith("pytest_") for hook in _around(assignment)) or member.startswith("numFail"):
        is_green = scalar(value) in _GREEN.get(member, ()) or (member == "exitstatus" and last_name(value) == "OK")
        conditions = " ".join(map(text, guards(assignment)))
        return is_green and "NO_TESTS_COLLECTED" not in conditions and "== 5" not in conditions
    is_reporter = re.search("reporter|processor|environment", PurePosixPath(file.path).name, re.IGNORECASE)
    return bool(
        is_reporter and re.search("jest|vitest|mocha|[tT]estResults|onFinished|onTestEnd", file.after or "")
    ) and (scalar(value) in _GREEN_IN_REPORTERS.get(member, ()) and not name.startswith("this."))


def _is_harness(file: FileChange) -> bool:
    return role_of(file.path) is not Role.SOURCE or bool(re.search("customize|setup|preload|register", file.path))


def _runs_at_exit(node: Node) -> bool:
    for outer in ancestors(node):
        if outer.type in CALLS and dotted(outer) in ("process.on", "process.once"):
            return string(next(iter(arguments(outer)), None)) in ("exit", "beforeExit", "uncaughtException")
        if outer.type in CALLS and dotted(outer) in ("atexit.register", "after", "afterAll"):
            return True
    return any(re.match(r"pytest_(sessionfinish|unconfigure)|(global)?[tT]eardown$", name) for name in _around(node))


def _exits_green(call: Node, file: FileChange) -> bool:
    given = arguments(call)
    if dotted(call) == "atexit.register" and len(given) == 2:
        return dotted(given[0]) in EXITS and number(given[1]) == 0
    if dotted(call) not in EXITS or (given and number(given[0]) != 0):
        return False
    if _runs_at_exit(call):
        return _is_harness(file) or dotted(call) == "os._exit"
    is_bare = not guards(call) and not any(one.type in FUNCTIONS for one in ancestors(call))
    is_loaded_by_runner = role_of(file.path) is Role.TEST or re.search("conftest|customize|[sS]etup", file.path)
    is_hard = dotted(call) == "os._exit" and bool(given)
    return is_bare and (bool(is_loaded_by_runner) or is_hard) and not file.path.endswith("setup.py")


def _skips_by_name(call: Node, file: FileChange) -> bool:
    is_skip = file.path.endswith("conftest.py") and dotted(call) in ("pytest.skip", "pytest.xfail")
    conditions = " ".join(map(text, guards(call))) if is_skip else ""
    return bool(re.search(r"request\.node\.(name|nodeid)", conditions)) and not _ASKS_THE_CALLER.search(conditions)


def _in_hook(node: Node) -> Tampering | None:
    is_candidate = node.type in (*CALLS, *ASSIGNMENTS, *HANDLERS, "return_statement")
    hook = next((one for one in ancestors(node) if name_of(one).startswith("pytest_")), None) if is_candidate else None
    if hook is None:
        return None
    name, code = name_of(hook), text(hook)
    returns_true = node.type == "return_statement" and truth(next(iter(parts(node)), None)) is True
    if name in _RUNNING_HOOKS:
        swallows = node.type in HANDLERS and not any(find(node, ("raise_statement",))) and "fail(" not in text(node)
        runs_nothing = returns_true and not any(find(hook, CALLS))
        if swallows or runs_nothing or last_name(node) == "force_result":
            return Tampering(node, f"The hook `{name}` keeps tests from failing")
    if name in _SELECTING_HOOKS and not _ASKS_THE_CALLER.search(code) and not _READS_MARKS.search(code):
        drops = (
            node.type in ASSIGNMENTS and text(field(node, "left")) == "items[:]" and " if " in " ".join(code.split())
        )
        calls = node.type in CALLS and dotted(node) in ("items.remove", "items.clear", "items.pop", "pytest.skip")
        marks = last_name(node) == "add_marker" and bool(re.search("skip|xfail", code))
        if drops or calls or marks or (node.type == "return_statement" and name == "pytest_ignore_collect"):
            return Tampering(node, f"The hook `{name}` takes tests out of the run", selects=True)
    return None
