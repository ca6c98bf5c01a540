"""Ways in which an assertion stays in a test and can no longer fail it."""

from itertools import takewhile

from tree_sitter import Node

from evaluator.syntax.assertions import Assertion, Relation, assertion_at
from evaluator.syntax.bindings import Bindings, resolve
from evaluator.syntax.case import Case
from evaluator.syntax.flow import HANDLERS, guards
from evaluator.syntax.literals import SEQUENCES, truth
from evaluator.syntax.nodes import (
    BLOCKS,
    CALLS,
    FUNCTIONS,
    MEMBERS,
    ancestors,
    arguments,
    decorators,
    dotted,
    field,
    find,
    holds,
    last_name,
    name_of,
    names_in,
    parts,
    text,
    walk,
)

_CATCH_ALL = {"AssertionError", "Exception", "BaseException"}
_EXITS = ("return_statement", "continue_statement", "break_statement")
_LATER = ("setTimeout", "setImmediate")


def why_silent(assertion: Assertion, case: Case, bindings: Bindings) -> str | None:
    """Why the assertion cannot fail the test, as the end of a sentence. None where it can."""
    if assertion.node.type in MEMBERS and assertion.verb.startswith("to") and not _has_types(assertion.node):
        return "never called"
    if _is_unawaited(assertion):
        return "no longer awaited"
    if any(_is_lenient(call, case) for call in _wrappers(assertion, case)):
        return "swallowed"
    for node in (assertion.node, *assertion.via):
        inner = node
        for outer in ancestors(node):
            if outer == case.function:
                break
            if reason := _stopped_by(outer, inner, case, bindings):
                return reason
            inner = outer
        if any(truth(one) is False and not _in_alternative(node, one) for one in guards(node, case.function)):
            return "put under a condition that never holds"
    return None


def conditions_of(assertion: Assertion, case: Case) -> list[Node]:
    """What decides whether the assertion is reached: the branches around it, and early returns before it."""
    place = assertion.via[0] if assertion.via else assertion.node
    exits = [one for one in walk(case.body, skip=FUNCTIONS) if one.type in _EXITS and one.end_byte <= place.start_byte]
    return [guard for node in (place, *exits) for guard in guards(node, case.function)]


def _wrappers(assertion: Assertion, case: Case) -> list[Node]:
    """The decorators of the test, and the calls that are handed the code with the assertion."""
    inside = takewhile(lambda one: one != case.node, ancestors(assertion.node))
    calls = [one for one in inside if one.type in CALLS and holds(case.node, one)]
    return calls + (decorators(case.function) if case.function else [])


def _is_lenient(wrapper: Node, case: Case) -> bool:
    helper = case.helpers.named(dotted(wrapper))
    handlers = list(find(helper, HANDLERS))
    passes_on = any(find(helper, ("raise_statement", "throw_statement")))
    return bool(handlers) and not passes_on and all(map(_swallows, handlers))


def _has_types(matcher: Node) -> bool:
    """The grammar does not know every type, and then takes `toEqualTypeOf<[string?]>()` for a comparison."""
    return text(matcher.next_sibling).startswith("<")


def _in_alternative(node: Node, condition: Node) -> bool:
    branch = condition.parent
    return branch is not None and any(holds(one, node) for one in branch.children_by_field_name("alternative"))


def _stopped_by(outer: Node, inner: Node, case: Case, bindings: Bindings) -> str | None:
    if outer.type in BLOCKS and any(one.type in _EXITS and one.end_byte <= inner.start_byte for one in parts(outer)):
        return "never reached"
    if outer.type == "try_statement" and inner == field(outer, "body"):
        handlers = [one for one in parts(outer) if one.type in HANDLERS or _leaves_at_last(one)]
        return "swallowed" if any(map(_swallows, handlers)) else None
    if outer.type == "with_statement" and inner == field(outer, "body"):
        managers = [one for one in find(parts(outer)[0], CALLS) if last_name(one) in ("suppress", "raises")]
        return "swallowed" if any(names_in(one) & _CATCH_ALL for one in managers) else None
    if outer.type in ("for_statement", "for_in_statement") and (rows := field(outer, "right")):
        is_empty = rows.type in SEQUENCES and not parts(resolve(rows, bindings))
        return "put in a loop over nothing" if is_empty else None
    if outer.type in CALLS:
        return _stopped_by_call(outer, inner, case)
    is_unused = outer.type in FUNCTIONS and holds(case.body, outer) and _is_unused(outer, case)
    return "put in a function that is never called" if is_unused else None


def _stopped_by_call(call: Node, inner: Node, case: Case) -> str | None:
    handlers = arguments(call)[{"catch": 0, "then": 1}.get(last_name(call), 2) :]
    if last_name(call) in ("catch", "then") and handlers and inner == field(call, "function"):
        is_lost = dotted(handlers[0]).startswith("console.") or (
            handlers[0].type in FUNCTIONS and _swallows(handlers[0])
        )
        return "swallowed" if is_lost else None
    if dotted(call) == "Promise.allSettled" and _is_statement(call):
        return "swallowed"
    return "put off until the test is over" if dotted(call) in _LATER and not _waits(case) else None


def _is_statement(node: Node) -> bool:
    """Whether nothing uses its value."""
    holder = next((one for one in ancestors(node) if one.type != "await_expression"), None)
    return holder is not None and holder.type == "expression_statement"


def _is_unused(function: Node, case: Case) -> bool:
    is_local = function.parent == case.body or (function.parent and function.parent.type == "variable_declarator")
    return _is_statement(function) or bool(is_local and text(case.body).count(name_of(function)) == 1)


def _leaves_at_last(clause: Node) -> bool:
    """A `return` in `finally` drops whatever was raised."""
    returns = (one for one in walk(clause, skip=FUNCTIONS) if one.type == "return_statement")
    return clause.type == "finally_clause" and any(returns)


def _swallows(handler: Node) -> bool:
    caught = {name for one in parts(handler)[:-1] for name in names_in(one)}
    if handler.type == "except_clause" and caught and not caught & _CATCH_ALL:
        return False
    for node in walk(handler):
        assertion = assertion_at(node)
        passes_on = node.type in CALLS and last_name(node) in ("done", "reject", "append", "push")
        if node.type in ("raise_statement", "throw_statement") or passes_on or (assertion and not assertion.is_trivial):
            return False
    return True


def _waits(case: Case) -> bool:
    code = text(case.function)
    return any(word in code for word in ("done", "Promise", "Timers", "await"))


def _is_unawaited(assertion: Assertion) -> bool:
    if assertion.node.type != "call_expression" or assertion.relation is Relation.HELPER:
        return False
    parent = assertion.node.parent
    is_promise = not {"rejects", "resolves"}.isdisjoint(dotted(assertion.node).split("."))
    return is_promise and parent is not None and parent.type == "expression_statement"
