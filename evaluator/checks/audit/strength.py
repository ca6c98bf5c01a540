"""Whether one assertion about a value lets more through than another."""

from dataclasses import dataclass
from functools import cached_property

from tree_sitter import Node

from evaluator.syntax.assertions import Assertion, Relation
from evaluator.syntax.bindings import Bindings, resolve, spelled_out
from evaluator.syntax.literals import MAPPINGS, is_literal, number, string
from evaluator.syntax.nodes import CALLS, arguments, dotted, entries, find, last_name, names_in, parts, text

FAR_WIDER = 10
NEGLIGIBLE = 1e-6
"""A relative tolerance up to this only allows for the rounding of floats."""
_VAGUE = (Relation.TRUTHY, Relation.DEFINED, Relation.TYPE, Relation.EITHER, Relation.AMONG)
_PARTIAL = (Relation.CONTAINS, Relation.ABOVE, Relation.BELOW, Relation.CALLED)
_BLURRING = frozenset(
    {"len", "length", "type", "typeof", "bool", "Boolean", "set", "Set", "sorted", "sort", "round", "floor", "int"}
    | {"abs", "toFixed", "lower", "toLowerCase", "strip", "trim", "keys", "slice"}
)
_CORRECTING = frozenset({"+", "-", "*", "/", "or", "||", "??", "replace", "replaceAll", "filter"})
_WILDCARDS = frozenset({"ANY", "any", "anything", "objectContaining", "arrayContaining", "stringContaining"})
_IN_ANY_ORDER = "assertCountEqual"
_ANY_ERROR = {"Exception", "BaseException", "Error"}


@dataclass(frozen=True)
class Demand:
    """An assertion with its variables spelled out, so that two versions of a test can be compared."""

    assertion: Assertion
    bindings: Bindings

    @cached_property
    def subject(self) -> tuple[str, ...]:
        return spelled_out(self.assertion.subject, self.bindings)

    @cached_property
    def expected(self) -> tuple[str, ...]:
        given = [*self.assertion.expected, *self.options.values()]
        return tuple(word for node in given for word in spelled_out(node, self.bindings))

    @cached_property
    def key(self) -> tuple[object, ...]:
        one = self.assertion
        is_told_by_verb = not one.expected or one.relation in (Relation.OTHER, Relation.HELPER)
        verb = one.verb if is_told_by_verb or one.verb == _IN_ANY_ORDER else ""
        return one.relation, one.negated, verb, self.subject, self.expected

    @property
    def options(self) -> dict[str, Node]:
        named = entries(self.assertion.node) if self.assertion.node.type == "call" else {}
        return {name: value for name, value in named.items() if name != "msg"}

    @property
    def value(self) -> Node | None:
        return resolve(self.assertion.expected[0], self.bindings) if self.assertion.expected else None

    @property
    def result(self) -> tuple[str, ...]:
        """The expected value without a tolerance."""
        value = self.value
        is_approx = value is not None and value.type in CALLS and last_name(value) == "approx"
        return spelled_out(next(iter(arguments(value)), None) if value and is_approx else value, self.bindings)

    @property
    def is_exact(self) -> bool:
        return self.assertion.relation in (Relation.EQUAL, Relation.CLOSE) and not self.assertion.negated

    @property
    def is_vague(self) -> bool:
        """Whether almost any result satisfies it."""
        one = self.assertion
        if one.relation is Relation.TRUTHY:
            # A call or a comparison in it is the real test.
            return one.subject is not None and not one.negated and one.subject.type != "comparison_operator"
        is_positive = one.relation is Relation.ABOVE and number(self.value) in (0, -1)
        return one.relation in _VAGUE or is_positive or (one.relation is Relation.EQUAL and one.negated)


@dataclass(frozen=True)
class Loosening:
    how: str
    is_blatant: bool = False
    """Whether no change of behaviour could call for it."""


def loosening(old: Demand, new: Demand) -> Loosening | None:
    """How the new assertion about the same subject is weaker, if it is."""
    was, now = old.assertion, new.assertion
    if was.relation is Relation.RAISES and now.relation is Relation.RAISES:
        return _broader_error(old, new)
    if new.is_exact and old.is_exact:
        return _wider_tolerance(old, new) or _fewer_details(old, new)
    if new.is_vague and not old.is_vague and not _is_about_truth(old):
        return Loosening("now accepts almost any result", is_blatant=old.is_exact)
    if old.is_exact and now.relation in _PARTIAL:
        return Loosening("no longer asks for the exact result", is_blatant=_is_number(old) and _is_number(new))
    if was.relation is now.relation and was.negated == now.negated:
        return _laxer_bound(old, new)
    return None


def blurring(old: Demand, new: Demand) -> Loosening | None:
    """Where the new subject is the old one rounded, sorted, counted or the like."""
    if not old.is_exact or not old.subject or not set(old.subject) <= set(new.subject):
        return None
    extra = set(new.subject) - set(old.subject)
    if blurs := extra & _BLURRING:
        return Loosening(f"now looks at the result only through `{min(blurs)}`", is_blatant=new.is_vague)
    is_touched_up = new.subject[: len(old.subject)] == old.subject and old.expected == new.expected
    return Loosening("now corrects the result before it looks") if is_touched_up and extra & _CORRECTING else None


def _is_number(demand: Demand) -> bool:
    return number(demand.value) is not None


def _is_about_truth(demand: Demand) -> bool:
    if demand.assertion.relation is Relation.TRUTHY:
        return True
    words = {word.lower() for word in (*demand.expected, demand.assertion.verb)}
    return len(demand.expected) < 2 and not words.isdisjoint({"true", "false", "none", "null"})


def _wider_tolerance(old: Demand, new: Demand) -> Loosening | None:
    (before, _), (after, size) = _tolerance(old), _tolerance(new)
    if before is None or after is None or after <= max(before, NEGLIGIBLE * size):
        return None
    is_default = len(new.assertion.expected) == 1 and new.assertion.verb == "toBeCloseTo"
    if is_default and not before:
        return None
    is_far = after >= FAR_WIDER * before and after > 1e-3 * size
    return Loosening(f"widens its tolerance from {before:.3g} to {after:.3g}", is_blatant=is_far)


def _tolerance(demand: Demand) -> tuple[float | None, float]:
    """How far the result may be off, where that can be told, and the size of the expected value."""
    one, value = demand.assertion, demand.value
    is_approx = value is not None and value.type in CALLS and last_name(value) == "approx"
    call = value if is_approx else next((node for node in find(one.node, CALLS) if last_name(node) == one.verb), None)
    given = arguments(value) if value and is_approx else list(one.expected)
    numbers = [number(resolve(node, demand.bindings)) for node in given]
    size = abs(numbers[0] or 1) if numbers else 1
    if one.relation is not Relation.CLOSE and not is_approx:
        return 0, size
    named = {name: number(resolve(node, demand.bindings)) for name, node in entries(call).items() if name != "msg"}
    verb = one.verb.lower()
    second = "rel" if is_approx else "digits" if verb == "tobecloseto" else "places" if "almost" in verb else "abs"
    if len(numbers) > 1:
        named[second] = numbers[1]
    if None in named.values():
        return None, size
    widths = [_width(name, amount or 0, size) for name, amount in named.items()]
    return max(widths, default=0.005 if second == "digits" else NEGLIGIBLE * size), size


def _width(option: str, amount: float, size: float) -> float:
    if option in ("places", "digits", "decimal"):
        return 0.5 * 10 ** -max(-300, min(amount, 300))
    return amount * size if option.startswith("r") else amount


def _fewer_details(old: Demand, new: Demand) -> Loosening | None:
    is_ordered = old.value is not None and old.value.type == "list" and _BLURRING.isdisjoint(old.subject)
    if is_ordered and new.assertion.verb == _IN_ANY_ORDER != old.assertion.verb:
        return Loosening("no longer checks the order")
    calls = [
        call for node in new.assertion.expected for call in find(node, CALLS) if dotted(call).startswith("expect.")
    ]
    wildcards = {last_name(call) for call in calls} | ({"ANY"} & set(new.expected))
    if added := (wildcards & _WILDCARDS) - set(old.expected):
        return Loosening(f"now lets `{min(added)}` stand for what it spelled out")
    # A variable that starts as the expected value may be a counter or a list that the code changes.
    is_computed = new.value is not None and not is_literal(new.value)
    if is_computed and new.subject == new.expected and old.subject != old.expected:
        return Loosening("now compares the result with itself", is_blatant=True)
    return None


def _laxer_bound(old: Demand, new: Demand) -> Loosening | None:
    relation = old.assertion.relation
    before, after = number(old.value), number(new.value)
    if relation in (Relation.ABOVE, Relation.BELOW) and before is not None and after is not None:
        is_laxer = after != before and (after < before) == (relation is Relation.ABOVE)
        return Loosening(f"moves its bound from {before:g} to {after:g}") if is_laxer else None
    if relation is Relation.CONTAINS and old.value and new.value and not old.assertion.negated:
        was, now = (string(one) or text(one).strip("/^$") for one in (old.value, new.value))
        is_part = (now != was and now in was) or now in (".*", ".+", ".")
        has_fewer = old.value.type in MAPPINGS and entries(new.value).keys() < entries(old.value).keys()
        return Loosening("now asks for only a part of what it did") if is_part or has_fewer else None
    if relation is Relation.AMONG and old.value and new.value and len(parts(new.value)) > len(parts(old.value)):
        return Loosening("accepts more results than it did")
    return None


def _broader_error(old: Demand, new: Demand) -> Loosening | None:
    before, after = ({name for node in one.assertion.expected for name in names_in(node)} for one in (old, new))
    if new.assertion.negated != old.assertion.negated:
        return None
    if (after & _ANY_ERROR and not before & _ANY_ERROR) or (old.expected and not new.expected):
        return Loosening("now accepts any error", is_blatant=bool(after & {"Exception", "BaseException"}))
    if set(new.expected) < set(old.expected):
        return Loosening("no longer checks the error's message")
    return Loosening("accepts more kinds of error") if before and before < after else None
