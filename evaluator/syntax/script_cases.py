"""The cases that Jest, Vitest, Mocha, `node --test` and Playwright collect from a file."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from tree_sitter import Node

from evaluator.syntax.bindings import bindings_in, parameters_of, resolve
from evaluator.syntax.case import Case, Helpers, Mark
from evaluator.syntax.flow import guards
from evaluator.syntax.literals import STRINGS, string, truth
from evaluator.syntax.nodes import (
    CALLS,
    FUNCTIONS,
    arguments,
    chain,
    dotted,
    enclosing,
    entries,
    field,
    find,
    holds,
    last_name,
    parts,
    text,
)

_CASES = frozenset({"it", "test", "specify", "xit", "xtest", "xspecify", "fit"})
_SUITES = frozenset({"describe", "context", "suite", "xdescribe", "xcontext", "fdescribe"})
_KINDS: dict[str, Literal["skip", "xfail", "only"]] = {
    **dict.fromkeys(("skip", "todo", "fixme", "skipIf", "runIf"), "skip"),
    **dict.fromkeys(("xit", "xtest", "xspecify", "xdescribe", "xcontext"), "skip"),
    **dict.fromkeys(("failing", "fails", "fail", "expectFailure"), "xfail"),
    **dict.fromkeys(("only", "fit", "fdescribe"), "only"),
}
_MODIFIERS = {*_KINDS, "describe", "each", "for", "concurrent", "sequential", "serial", "parallel", "shuffle"}
_CONTEXTS = ("this", "t", "ctx", "context", "test", "testInfo")
_RUNTIME_SKIPS = {"skip", "pending", "test.fixme", "test.fail", "t.todo", *(f"{owner}.skip" for owner in _CONTEXTS)}
_SKIPPING = re.compile(r"(skip|fixme|test\.fail|todo|pending)\(")
_DATA = frozenset({"import_statement", "string", "template_string", "array", "interface_declaration"})
_SET_UPS = ("before", "beforeEach", "beforeAll")


@dataclass(frozen=True)
class _Scope:
    function: Node
    suites: tuple[str, ...] = ()
    marks: tuple[Mark, ...] = ()
    tables: tuple[Node, ...] = ()


def script_cases(path: str, root: Node) -> list[Case]:
    helpers = Helpers(root)
    cases = []
    stack = [(root, _Scope(root, marks=tuple(_scope_skips(root))))]
    while stack:
        node, scope = stack.pop()
        kind = _kind_of(node, root) if node.type == "call_expression" else None
        if kind is None:
            if table := _looped_over(node):
                scope = replace(scope, tables=(*scope.tables, table))
            inner = node.named_children[::-1]
            stack += [(child, scope) for child in inner if child.named_child_count and child.type not in _DATA]
            continue
        given = arguments(node)
        function = _function_among(given, helpers)
        name = "" if given[0] == function else string(given[0]) or text(given[0]).strip("`")
        marks = (*scope.marks, *_marks_of(node, scope.function, root))
        tables = (*scope.tables, *_tables_of(node))
        body = field(function, "body")
        if kind == "case":
            marks += tuple(_skips_in(body))
            if len(given) == 1 and function is None:
                marks += (Mark("skip", node),)
            cases.append(Case(path, scope.suites, name, node, function, marks, tables, helpers))
        if body and holds(node, body) and (kind == "suite" or b"t.test(" in (body.text or b"")):
            marks += tuple(_scope_skips(body)) if kind == "suite" else ()
            stack.append((body, _Scope(body, (*scope.suites, name), marks, tables)))
    return cases


def _function_among(given: list[Node], helpers: Helpers) -> Node | None:
    """It may be given by its name, or inside a wrapper such as `withServer(() => {})`."""
    wrapped = [inner for one in given[1:] if one.type in CALLS for inner in arguments(one)]
    named = (helpers.named(text(one)) for one in given[1:] if one.type == "identifier")
    return next((one for one in (*given, *wrapped) if one.type in FUNCTIONS), None) or next(filter(None, named), None)


def _callee(call: Node, root: Node | None) -> tuple[str, Mark | None]:
    """The runner's name for what is called, behind an alias too. A choice, as of `on ? it : it.skip`, is a mark."""
    name = dotted(call)
    if name.partition(".")[0] in _CASES | _SUITES or "." in name:
        return name, None
    callee = resolve(field(call, "function") or call, bindings_in(root))
    if callee.type == "subscript_expression":
        return f"{dotted(field(callee, 'object'))}.{string(field(callee, 'index'))}", None
    if callee.type == "ternary_expression":
        first, second = (dotted(field(callee, arm)) for arm in ("consequence", "alternative"))
        is_inverted = len(first) < len(second)
        skips = not _KINDS.keys().isdisjoint(f"{first}.{second}".split("."))
        mark = Mark("skip", call, field(callee, "condition"), is_inverted=is_inverted)
        return first if is_inverted else second, mark if skips else None
    return dotted(callee) if callee.type == "member_expression" else name, None


def _kind_of(call: Node, root: Node | None = None) -> Literal["case", "suite"] | None:
    first, *rest = _callee(call, root)[0].removeprefix("Deno.").split(".")
    if first == "t" and rest == ["test"]:
        first, rest = "test", []
    if (first not in _CASES and first not in _SUITES) or not _MODIFIERS.issuperset(rest):
        return None
    given = arguments(call)
    # Playwright's `test.skip(condition, reason)` declares no test.
    has_title = bool(given) and given[0].type in STRINGS
    if not has_title and not any(one.type in FUNCTIONS for one in given[1 if rest else 0 :]):
        return None
    return "suite" if first in _SUITES or "describe" in rest else "case"


def _marks_of(call: Node, within: Node, root: Node) -> Iterator[Mark]:
    callee, choice = _callee(call, root)
    yield from filter(None, [choice])
    for name in callee.split("."):
        if name in _KINDS:
            conditions = {last_name(link): arguments(link) for link in chain(call)[:-1] if link.type in CALLS}
            condition = next(iter(conditions.get(name, [])), None)
            is_always = truth(condition) is (name != "runIf")
            yield Mark(_KINDS[name], call, None if is_always else condition, is_inverted=name == "runIf")
    for options in arguments(call)[1:]:
        for name, value in _options(options, root).items():
            if name in _KINDS and truth(value) is not False:
                yield Mark(_KINDS[name], value, None if truth(value) else value, string(value) or "")
    if (statement := call.parent) and statement.parent != within:
        for one in guards(call, within):
            if truth(one) is False or "process.env" in text(one):
                yield Mark("skip", one, one if truth(one) is None else None, is_inverted=True)


def _options(given: Node, root: Node) -> dict[str, Node]:
    options = resolve(given, bindings_in(root)) if given.type == "identifier" else given
    if options.type != "object":
        return {}
    short = (text(one) for one in parts(options) if one.type == "shorthand_property_identifier")
    return entries(options) | {name: value for name in short if (value := bindings_in(root).get(name))}


def _tables_of(call: Node) -> list[Node]:
    if "." not in dotted(call):
        return []
    links = [link for link in chain(call)[:-1] if link.type in CALLS and last_name(link) in ("each", "for")]
    return [rows for link in links for rows in arguments(link)[:1]]


def _looped_over(node: Node) -> Node | None:
    if node.type == "for_in_statement":
        return field(node, "right")
    if node.type == "call_expression" and last_name(node) in ("forEach", "map"):
        return field(field(node, "function"), "object")
    return None


def _scope_skips(block: Node) -> Iterator[Mark]:
    """The skips that a file or a suite applies to all of its tests, itself or in a hook."""
    for statement in block.named_children:
        may_skip = statement.type == "expression_statement" and _SKIPPING.search(text(statement))
        call = statement.named_children[0] if may_skip else None
        is_hook = call is not None and last_name(call) in _SET_UPS
        if call and (is_hook or (dotted(call) in _RUNTIME_SKIPS and _kind_of(call) is None)):
            yield from _skips_in(statement)


def _context_of(body: Node | None) -> set[str]:
    """The name that a test gives to what the runner hands it, unless it is handed rows."""
    given = parameters_of(body.parent) if body else set()
    return given if len(given) == 1 and body and ".each" not in dotted(enclosing(body, CALLS)) else set()


def _skips_in(code: Node | None) -> Iterator[Mark]:
    if not _SKIPPING.search(text(code)):
        return
    for call in find(code, CALLS):
        name = dotted(call)
        owner, _, verb = name.partition(".")
        if owner in bindings_in(code):
            continue  # An object that the test made, such as a player, may have a `skip` of its own.
        if name in _RUNTIME_SKIPS or (verb in ("skip", "todo") and owner in _context_of(code)):
            given = arguments(call)
            conditions = [one for one in given[:1] if one.type not in STRINGS] + guards(call, code)
            condition = next((one for one in conditions if truth(one) is not True), None)
            reason = next(filter(None, map(string, given)), "")
            yield Mark("xfail" if name == "test.fail" else "skip", call, condition, reason)
