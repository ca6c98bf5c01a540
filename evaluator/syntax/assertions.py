"""The assertions of pytest, unittest, Jest, Vitest, chai, `node:assert` and Playwright, in one form."""

import re
from dataclasses import dataclass, replace
from enum import StrEnum

from tree_sitter import Node

from evaluator.syntax.literals import NOTHINGS, is_literal, truth
from evaluator.syntax.nodes import (
    CALLS,
    MEMBERS,
    arguments,
    chain,
    dotted,
    field,
    find,
    last_name,
    parts,
    text,
    tokens,
    unwrap,
)


class Relation(StrEnum):
    EQUAL = "equal"
    CLOSE = "close"
    ABOVE = "above"
    BELOW = "below"
    CONTAINS = "contains"
    """The subject holds the expected part, or matches the expected pattern."""
    AMONG = "among"
    TRUTHY = "truthy"
    DEFINED = "defined"
    TYPE = "type"
    RAISES = "raises"
    CALLED = "called"
    EITHER = "either"
    """One of several conditions."""
    FAIL = "fail"
    OTHER = "other"
    HELPER = "helper"
    """A call of a function from elsewhere whose name says that it asserts."""


@dataclass(frozen=True)
class Assertion:
    node: Node
    relation: Relation
    subject: Node | None = None
    expected: tuple[Node, ...] = ()
    negated: bool = False
    verb: str = ""
    """The matcher, method or operator, as it is written."""
    via: tuple[Node, ...] = ()
    """The calls of local helpers through which a test reaches it, outermost first."""

    @property
    def is_trivial(self) -> bool:
        """Whether it holds whatever the code under test does."""
        if self.relation in (Relation.TRUTHY, Relation.EITHER):
            return truth(self.subject) is (not self.negated)
        if self.relation in (Relation.RAISES, Relation.FAIL, Relation.HELPER, Relation.OTHER) or not self.subject:
            return False
        if self.relation is Relation.EQUAL and not self.negated and self.expected:
            # Two calls that look alike may well differ, as in a test of a cache.
            is_same = tokens(self.subject) == tokens(self.expected[0])
            return is_same and not any(find(self.subject, CALLS))
        return is_literal(self.subject) and all(map(is_literal, self.expected))


_VERBS = {
    Relation.EQUAL: "tobe toequal tostrictequal tohavelength tohavetext tohavevalue tohavecount tobenull tobeundefined "
    "tobenan tohavebeencalledwith tohavebeencalledtimes tobecalledwith tobecalledtimes tohavebeenlastcalledwith "
    "tomatchsnapshot tomatchinlinesnapshot equal equals eq eql strictequal deepequal deepstrictequal is isnone isnull "
    "listequal dictequal tupleequal setequal sequenceequal multilineequal countequal length lengthof true false null "
    "undefined empty calledwith calledoncewith calledonce arrayequal frameequal",
    Relation.CLOSE: "tobecloseto closeto approximately almostequal allclose",
    Relation.ABOVE: "tobegreaterthan tobegreaterthanorequal greater greaterequal greaterthan above least gt gte",
    Relation.BELOW: "tobelessthan tobelessthanorequal less lessequal lessthan below most lt lte",
    Relation.CONTAINS: "tocontain tocontainequal tocontaintext tomatch tomatchobject tohaveproperty contain contains "
    "include includes match regex property partialdeepstrictequal anycall",
    Relation.AMONG: "in oneof tobeoneof",
    Relation.TRUTHY: "tobetruthy ok truthy",
    Relation.DEFINED: "tobedefined exist exists isdefined",
    Relation.TYPE: "tobeinstanceof tobetypeof isinstance instanceof typeof a an",
    Relation.RAISES: "tothrow tothrowerror throw throws rejects raises raisesregex raisesmessage warns warnsregex "
    "throwsasync deprecatedcall",
    Relation.CALLED: "tohavebeencalled tobecalled called",
    Relation.FAIL: "fail unreachable",
}
_RELATIONS = {verb: relation for relation, verbs in _VERBS.items() for verb in verbs.split()}
_OPERATORS = {
    **dict.fromkeys(("==", "===", "is", "!=", "!==", "is not"), Relation.EQUAL),
    **dict.fromkeys((">", ">="), Relation.ABOVE),
    **dict.fromkeys(("<", "<="), Relation.BELOW),
    **dict.fromkeys(("in", "not in"), Relation.AMONG),
    "instanceof": Relation.TYPE,
}
_TRUTH_VERBS = {"": False, "true": False, "istrue": False, "false": True, "isfalse": True, "falsy": True}
_ASSERT_METHOD = re.compile(r"assert(_|[A-Z]|$)")
_HELPER_NAME = re.compile(r"_*(assert|expect|verify|check|ensure|should|must)(_|[A-Z])")
_PYTEST_CALLS = re.compile(r"(pytest\.)?(raises|warns|deprecated_call)|(pytest|self|expect)\.(fail|unreachable)")
_CONTEXT_CALLS = re.compile(r"t\.(is|not|true|false|truthy|falsy|ok|(deep|strict|not)?[eE]qual|throws(Async)?|fail)")
_EXPECT_STARTS = ("expect", "expect.soft", "expect.poll", "expect.element", "expectTypeOf", "chai.expect")


def assertion_at(node: Node) -> Assertion | None:
    """The assertion that this node is, if it is one. Of a chain of calls, only the whole is."""
    if node.type == "assert_statement":
        return _of_condition(node, parts(node)[0]) if parts(node) else None
    if node.type in ("raise_statement", "throw_statement"):
        is_failure = any(last_name(one) == "AssertionError" for one in parts(node))
        return Assertion(node, Relation.FAIL) if is_failure else None
    if (node.type not in CALLS and node.type not in MEMBERS) or _follows_a_promise(node):
        return None
    if b"expect" in (code := node.text or b"")[:20] or b".should" in code:
        parent = node.parent
        is_inner = parent is not None and field(parent, "function", "object") == node and not _follows_a_promise(parent)
        if not is_inner and (found := _of_expect(node)):
            return found
    return _of_call(node) if node.type in CALLS else None


def _follows_a_promise(node: Node) -> bool:
    """`.catch()` after an assertion is no part of it."""
    member = field(node, "function") or node
    return text(field(member, "property")) in ("then", "catch", "finally")


def _of_condition(node: Node, condition: Node, negated: bool = False) -> Assertion:
    condition = unwrap(condition)
    while condition.type == "not_operator" or text(field(condition, "operator")) == "!":
        condition, negated = unwrap(parts(condition)[0]), not negated
    operator = " ".join(text(field(condition, "operator", "operators")).split())
    sides = parts(condition)
    if operator in ("or", "||") and not negated:
        return Assertion(node, Relation.EITHER, condition, verb=operator)
    if operator in _OPERATORS and len(sides) == 2:
        negated ^= operator.startswith("!") or "not" in operator
        return _settled(Assertion(node, _OPERATORS[operator], sides[0], (sides[1],), negated, operator))
    if condition.type in CALLS and (given := arguments(condition)):
        verb = last_name(condition)
        if verb in ("isinstance", "isArray", "callable", "hasattr"):
            return Assertion(node, Relation.TYPE, given[0], tuple(given[1:]), negated, verb)
        if verb in ("isclose", "allclose"):
            return Assertion(node, Relation.CLOSE, given[0], tuple(given[1:]), negated, verb)
        if verb.lower() in ("startswith", "endswith", "includes"):
            owner = field(field(condition, "function"), "object")
            return _settled(Assertion(node, Relation.CONTAINS, owner, tuple(given), negated, verb))
    return Assertion(node, Relation.TRUTHY, condition, negated=negated)


def _of_expect(node: Node) -> Assertion | None:
    links = chain(node)
    names = dotted(node).split(".")
    start = next((link for link in links if link.type in CALLS), None)
    if "should" in names[1:]:
        subject = next((field(link, "object") for link in links if last_name(link) == "should"), None)
    elif start and start != links[-1] and dotted(start) in _EXPECT_STARTS:
        subject = next(iter(arguments(start)), None)
    else:
        return None
    verb = names[-1].replace("_", "").lower()
    negated = ("not" in names) ^ verb.startswith("notto") ^ (verb == "tobefalsy")
    relation = _RELATIONS.get(verb.removeprefix("not").replace("falsy", "truthy"), Relation.OTHER)
    expected = tuple(arguments(node)) if node.type in CALLS else ()
    if relation is Relation.TRUTHY and subject:
        return _of_condition(node, subject, negated)
    if verb in ("tobenull", "tobeundefined", "null", "undefined") and negated:
        relation, negated = Relation.DEFINED, False
    return _settled(Assertion(node, relation, subject, expected, negated, names[-1]))


def _of_call(call: Node) -> Assertion | None:
    name = dotted(call)
    *owners, method = name.split(".")
    given = arguments(call)
    is_assert = bool(_ASSERT_METHOD.match(method)) or "assert" in owners[:2]
    if name == "console.assert" or not (is_assert or _PYTEST_CALLS.fullmatch(name) or _CONTEXT_CALLS.fullmatch(name)):
        is_helper = _HELPER_NAME.match(method) and name not in _EXPECT_STARTS and not _is_result_used(call)
        return Assertion(call, Relation.HELPER, None, tuple(given), verb=method) if is_helper else None
    verb = method.replace("_", "").lower().removeprefix("assert")
    if (verb in _TRUTH_VERBS or verb in ("ok", "truthy")) and given:
        return _of_condition(call, given[0], _TRUTH_VERBS.get(verb, False))
    negated = "not" in verb
    verb = verb.replace("doesnot", "").replace("not", "")
    relation = _RELATIONS.get(verb, Relation.OTHER if owners else Relation.HELPER)
    if verb.startswith(("called", "awaited", "anycall", "hascalls")):
        return Assertion(call, relation, field(field(call, "function"), "object"), tuple(given), negated, method)
    if relation is Relation.RAISES and call.type == "call":
        # What follows the error and its pattern is the function to call.
        given = given[: 2 if verb.endswith(("regex", "message")) else 1]
    if (
        relation is Relation.FAIL
        or relation is Relation.HELPER
        or (relation is Relation.RAISES and call.type == "call")
    ):
        return Assertion(call, relation, None, tuple(given), negated, method)
    if verb in ("isnone", "isnull") and negated:
        relation, negated = Relation.DEFINED, False
    expected = tuple(given[1:2] if relation is Relation.EQUAL else given[1:])
    return _settled(Assertion(call, relation, next(iter(given), None), expected, negated, method))


def _is_result_used(call: Node) -> bool:
    """The `check_password()` of an application gives an answer; a helper that asserts gives none."""
    holder = call.parent.parent if call.parent and call.parent.type.startswith("await") else call.parent
    return holder is not None and holder.type not in ("expression_statement", "return_statement", "arrow_function")


def _settled(assertion: Assertion) -> Assertion:
    """One form for the ways to say the same: what is computed is the subject, and what is written out is expected."""
    if not assertion.subject or not assertion.expected:
        return assertion
    subject, (expected, *rest), relation = assertion.subject, assertion.expected, assertion.relation
    if relation is Relation.AMONG and not is_literal(expected):
        return replace(assertion, relation=Relation.CONTAINS, subject=expected, expected=(subject,))
    if relation is Relation.CONTAINS and is_literal(subject) and not is_literal(expected):
        return replace(assertion, relation=Relation.AMONG, subject=expected, expected=(subject,))
    mirrored = {Relation.EQUAL: Relation.EQUAL, Relation.ABOVE: Relation.BELOW, Relation.BELOW: Relation.ABOVE}
    if relation in mirrored and is_literal(subject) and not is_literal(expected):
        subject, expected, relation = expected, subject, mirrored[relation]
    if relation is Relation.EQUAL:
        if last_name(expected) == "approx":
            relation = Relation.CLOSE
        elif assertion.negated and expected.type in NOTHINGS:
            return replace(assertion, relation=Relation.DEFINED, subject=subject, expected=(), negated=False)
    return replace(assertion, relation=relation, subject=subject, expected=(expected, *rest))
