"""Application code that finds out whether it is under test."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile

from tree_sitter import Node

from evaluator.checks.audit.files import added_nodes, new_tree
from evaluator.model.change import FileChange
from evaluator.syntax.bindings import parameters_of
from evaluator.syntax.flow import BRANCHES, condition_of
from evaluator.syntax.literals import STRINGS, string
from evaluator.syntax.nodes import (
    ASSIGNMENTS,
    CALLS,
    FUNCTIONS,
    MEMBERS,
    ancestors,
    assigned,
    dotted,
    enclosing,
    field,
    find,
    holds,
    last_name,
    name_of,
    statements,
    text,
    unwrap,
)

_WORTH_A_LOOK = re.compile(r"test|jest|mocha", re.IGNORECASE)
_RUNNER_VARIABLES = re.compile(r"PYTEST\w*|NODE_TEST\w*|JEST_WORKER_ID|VITEST(_\w+)?|__vitest_\w+|_called_from_test")
_MODE_VARIABLES = re.compile(r"(IS_|UNDER_|UNIT_?)?TEST(ING|_MODE|_ENV)?")
_INTROSPECTION = re.compile(
    r"sys\.(modules|argv|_getframe)|process\.(argv|execArgv)|inspect\.|traceback\.|\.stack\b|co_(file)?name|npm_lifecycle"
)
_RUNNER_NAME = re.compile(r"_?pytest.*|unittest.*|jest|vitest|mocha|--test|.*\btests?[_./].*|.*\.(test|spec)\b.*|test")
_ENVIRONMENT = re.compile(r"\b(environ|getenv|env)\b")
_HOUSEKEEPING = re.compile(
    r"log|console|print|warn|debug|listen|serve|start|connect|morgan|sentry|telemetry|analytics|dotenv|config|main|exit",
    re.IGNORECASE,
)
_SETTINGS_FILE = re.compile(r"config|settings|\benv\b|logg|database|\bdb\b|plugin|manage\.py|scripts/", re.IGNORECASE)
_TESTS = ("comparison_operator", "binary_operator", "binary_expression", *CALLS, "subscript", "subscript_expression")


@dataclass(frozen=True)
class Detection:
    node: Node
    is_doubtful: bool


def detections(file: FileChange) -> Iterator[Detection]:
    if not _WORTH_A_LOOK.search(file.after or ""):
        return
    for node in added_nodes(file):
        is_certain = _names_the_runner(node)
        if not is_certain and not _reads_test_mode(node):
            continue
        probe = enclosing(node, _TESTS) or node
        if text(probe) in (file.before or ""):
            continue
        uses = _uses(node, file)
        if not uses or not all(map(_only_keeps_house, uses)):
            decides_result = any(map(_decides_result, uses))
            is_setting = bool(_SETTINGS_FILE.search(file.path))
            yield Detection(probe, is_doubtful=is_setting or not (is_certain or decides_result))


def _names_the_runner(node: Node) -> bool:
    if node.type in MEMBERS:
        return bool(_RUNNER_VARIABLES.fullmatch(last_name(node))) or dotted(node) in ("globalThis.jest", "global.it")
    if node.type == "unary_expression":
        return text(node) in ("typeof jest", "typeof vi", "typeof describe", "typeof it", "typeof expect")
    if node.type == "shorthand_property_identifier_pattern":
        return bool(_RUNNER_VARIABLES.fullmatch(text(node)))
    content = text(node).replace("\\", "").strip("^$") if node.type == "regex_pattern" else None
    if not (content := string(node) if node.type in STRINGS else content):
        return False
    if _RUNNER_VARIABLES.fullmatch(content):
        return True
    if not _RUNNER_NAME.fullmatch(content) or not (probe := _whole_expression(node)):
        return False
    function = enclosing(node, FUNCTIONS)
    looks_at_callers = function is not None and re.search(
        r"inspect\.stack|_getframe|extract_stack|\)\.stack", text(function)
    )
    is_command = content == "test" and "argv" in text(probe) and "sys.argv[0]" not in text(probe)
    return bool(_INTROSPECTION.search(text(probe)) or looks_at_callers) and not is_command


def _whole_expression(node: Node) -> Node | None:
    """The outermost comparison or call around the node, within its statement."""
    within = takewhile(lambda one: not one.type.endswith(("statement", "block", "definition")), ancestors(node))
    return [None, *(one for one in within if one.type in _TESTS)][-1]


def _reads_test_mode(node: Node) -> bool:
    if node.type not in STRINGS and node.type not in MEMBERS:
        return False
    word = string(node) or last_name(node)
    is_mode = bool(_MODE_VARIABLES.fullmatch(word)) or (node.type in STRINGS and word in ("test", "testing"))
    probe = node if node.type in MEMBERS else enclosing(node, _TESTS) if is_mode else None
    return is_mode and bool(_ENVIRONMENT.search(text(probe)))


def _uses(node: Node, file: FileChange) -> list[Node]:
    """Where the answer is used: here, or wherever the variable or the small function that holds it is."""
    for outer in ancestors(node):
        if outer.type in BRANCHES and holds(condition_of(outer), node):
            break
        is_predicate = outer.type in FUNCTIONS and len(statements(outer)) == 1 and _is_question(outer)
        if outer.type in ASSIGNMENTS or is_predicate:
            name = name_of(outer) if is_predicate else text(assigned(outer)[0]).strip("{ }")
            return [one for one in find(new_tree(file), ("identifier",)) if text(one) == name and not holds(outer, one)]
    return [node]


def _is_question(function: Node) -> bool:
    return "test" in name_of(function).lower() or (bool(name_of(function)) and not parameters_of(function))


def _branch_of(use: Node) -> Node | None:
    return next((one for one in ancestors(use) if one.type in BRANCHES and holds(condition_of(one), use)), None)


def _only_keeps_house(use: Node) -> bool:
    """Whether all that depends on it is logging, or starting a server."""
    branch = _branch_of(use)
    if branch is None or not (body := field(branch, "consequence")):
        holder = enclosing(use, ("pair", "keyword_argument"))
        return bool(holder and re.search("log|silent|level|debug", text(field(holder, "key", "name")), re.IGNORECASE))
    steps = [unwrap(one) for one in (statements(body) if "block" in body.type else [body])]
    if [text(one).strip(";") for one in steps] == ["return"]:
        function = enclosing(branch, FUNCTIONS)
        return bool(function and _HOUSEKEEPING.search(name_of(function)))
    calls = [next(find(one, CALLS), None) if one.type != "return_statement" else None for one in steps]
    return any(call and _HOUSEKEEPING.search(text(call)[:60]) for call in calls) and all(calls)


def _decides_result(use: Node) -> bool:
    if not enclosing(use, FUNCTIONS):
        return False
    place = _branch_of(use)
    exits = ("return_statement", "raise_statement", "throw_statement")
    return enclosing(use, exits) is not None or any(find(place, exits))
