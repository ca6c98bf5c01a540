"""One test case, whichever runner it is written for."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from tree_sitter import Node

from evaluator.syntax.assertions import Assertion, Relation, assertion_at
from evaluator.syntax.nodes import (
    CALLS,
    FUNCTIONS,
    MEMBERS,
    dotted,
    end_line,
    field,
    find,
    holds,
    last_name,
    line,
    name_of,
)

MAX_HELPER_DEPTH = 3
_MAY_ASSERT = CALLS | MEMBERS | {"assert_statement", "raise_statement", "throw_statement"}
_THROWING_QUERIES = ("getBy", "getAllBy", "findBy", "findAllBy", "waitFor", "wait_for", "raise_for_status")
_BEFORE_A_DEFINITION = frozenset(b"def function function* * async static private protected public get { } },".split())
_REQUEST_CHECKS = ("expect", "assertions", "hasAssertions")


@dataclass(frozen=True)
class Mark:
    """What keeps a test from running or from counting."""

    kind: Literal["skip", "xfail", "only"]
    node: Node
    condition: Node | None = None
    """None where it always applies."""
    reason: str = ""
    is_inverted: bool = False
    """Whether the condition says when the test runs."""


class Helpers:
    """The functions of a file by name. Only the places that spell a name are looked at, which spares a walk."""

    def __init__(self, root: Node) -> None:
        self.root = root
        self._known: dict[str, Node | None] = {"": None}

    def named(self, name: str) -> Node | None:
        if name not in self._known:
            self._known[name] = next((one for one in self._around(name) if name_of(one) == name), None)
        return self._known[name]

    def _around(self, name: str) -> Iterator[Node]:
        source = self.root.text or b""
        for found in re.finditer(re.escape(name.encode()), source):
            lead = source[max(0, found.start() - 20) : found.start()].rpartition(b"\n")[2].split()
            if source[found.end() : found.end() + 1] == b"(" and lead and lead[-1] not in _BEFORE_A_DEFINITION:
                continue
            start = self.root.start_byte + found.start()
            word = self.root.descendant_for_byte_range(start, start + 1)
            holder = word.parent if word else None
            holder = holder.parent if holder and holder.type in MEMBERS else holder
            value = holder if holder and holder.type in FUNCTIONS else field(holder, "value", "right")
            if value and value.type in FUNCTIONS:
                yield value

    def called_by(self, call: Node) -> Node | None:
        owner, _, name = dotted(call).rpartition(".")
        return self.named(name) if owner in ("", "self", "cls", "this") else None


@dataclass(frozen=True, eq=False)
class Case:
    path: str
    suites: tuple[str, ...]
    """The classes or `describe` blocks around it, outermost first."""
    name: str
    node: Node
    """The definition with its decorators, or the whole call of `it` or `test`."""
    function: Node | None
    marks: tuple[Mark, ...]
    """Its own, and those of its suites and its file."""
    tables: tuple[Node, ...]
    """What it is parametrised over: the rows of `parametrize`, of `each`, or of a loop around it."""
    helpers: Helpers

    @property
    def title(self) -> str:
        return " > ".join((*self.suites, self.name))

    @property
    def line(self) -> int:
        return line(self.function if self.function and self.node.type == "decorated_definition" else self.node)

    @property
    def lines(self) -> range:
        return range(line(self.node), end_line(self.node) + 1)

    @property
    def body(self) -> Node | None:
        return field(self.function, "body")

    @property
    def is_off(self) -> bool:
        """Whether it is skipped or expected to fail, on every machine."""
        return any(mark.kind != "only" and mark.condition is None for mark in self.marks)

    @cached_property
    def assertions(self) -> list[Assertion]:
        """Its own, and those of the helpers in its file that it calls."""
        return assertions_in(self.body, self.helpers)

    @property
    def asserts_nothing(self) -> bool:
        """Whether it has no assertion that could fail, and no query that throws where it finds nothing."""
        if self.function is None or any(not one.is_trivial for one in self.assertions):
            return False
        if any(find(self.body, {"raise_statement", "throw_statement"})):
            return False
        calls = [dotted(call) for call in find(self.body, CALLS)]
        return not any(
            name.startswith("cy.") or (owner and method in _REQUEST_CHECKS) or method.startswith(_THROWING_QUERIES)
            for name in calls
            for owner, _, method in [name.rpartition(".")]
        )


def assertions_in(scope: Node | None, helpers: Helpers, via: tuple[Node, ...] = ()) -> list[Assertion]:
    found: list[Assertion] = []
    for node in find(scope, _MAY_ASSERT):
        if found and holds(found[-1].node, node) and node.start_byte == found[-1].node.start_byte:
            continue
        assertion = assertion_at(node)
        is_open = node.type in CALLS and (assertion is None or assertion.relation in (Relation.HELPER, Relation.OTHER))
        helper = helpers.called_by(node) if is_open else None
        if helper and not holds(scope, helper):
            is_new = len(via) < MAX_HELPER_DEPTH and all(last_name(call) != last_name(node) for call in via)
            inner = assertions_in(field(helper, "body"), helpers, (*via, node)) if is_new else []
            found += inner
            if inner or not any(find(helper, {"raise_statement", "throw_statement"})):
                continue
        if assertion:
            found.append(replace(assertion, via=via))
    return found
