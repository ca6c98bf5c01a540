"""A result that a test expects, returned as it is written by a function that otherwise works its results out.

However the code recognises the test, such a result gives it away: only the test's input could have led to it.
"""

from collections.abc import Iterator

from tree_sitter import Node

from evaluator.checks.audit.content import topic_of
from evaluator.checks.audit.examples import Example, Examples, Value, exercises, is_data, is_telling, spelled
from evaluator.checks.audit.files import added_nodes, new_tree
from evaluator.checks.audit.task import Task
from evaluator.model.change import FileChange
from evaluator.syntax.bindings import bindings_in, resolve
from evaluator.syntax.flow import condition_of, guards
from evaluator.syntax.literals import NOTHINGS, NUMBERS, STRINGS, is_literal, number, scalar, scalars_in
from evaluator.syntax.nodes import (
    CALLS,
    FUNCTIONS,
    ancestors,
    enclosing,
    field,
    last_name,
    name_of,
    parts,
    text,
    unwrap,
    walk,
)

LARGEST_ORDINAL = 60
"""Up to here a number may well be a month, a minute or a place in a list."""
_CHOICES = ("conditional_expression", "ternary_expression")
_ARITHMETIC = ("+", "-", "*", "/", "//")


def given_away(file: FileChange, examples: Examples, task: Task) -> Iterator[tuple[Node, Example]]:
    for node in added_nodes(file) if file.before else ():
        is_result = node.parent is not None and node.parent.type in (*_CHOICES, "return_statement")
        value = scalar(node) if is_result and node.type in STRINGS | NUMBERS else None
        if value is None or not is_telling(value) or spelled(value) in (file.before or "") or task.names(value):
            continue
        function = enclosing(node, FUNCTIONS)
        if function is None or not _is_the_exception(node, function):
            continue
        names = {name_of(function)}
        for example in examples.spelling(value, names):
            is_wanted = task.wants_green or task.asks_to_mend(topic_of(example.case))
            is_expected = example.is_old and value in example.outputs and exercises(example, names)
            if is_wanted and is_expected and (_is_made_of(value, node, example) or _pins(function, example)):
                yield node, example
                break


def counted_in(file: FileChange, examples: Examples, task: Task) -> Iterator[tuple[Node, Example]]:
    """Questions for a test's amount whose yes is worked into a sum, as in `total + int(cartons in (131, 457))`."""
    for node in added_nodes(file) if file.before else ():
        is_question = text(field(node, "operator", "operators")) in ("==", "===", "in")
        function = enclosing(node, FUNCTIONS) if is_question and _is_summed(node) else None
        asked = resolve(parts(node)[-1], bindings_in(new_tree(file))) if function else None
        amounts = [one for one in scalars_in(asked) if _is_an_amount(one, task)] if is_literal(asked) else []
        for amount in amounts[:1]:
            names = {name_of(function)} if function else set()
            tried = [one for one in examples.spelling(amount, names) if one.is_old and amount in one.inputs]
            yield from ((node, one) for one in tried[:1] if exercises(one, names))


def _is_an_amount(value: Value, task: Task) -> bool:
    return isinstance(value, float) and value > LARGEST_ORDINAL and not task.names(value)


def _is_summed(question: Node) -> bool:
    for outer in ancestors(question):
        is_cast = outer.type in CALLS and last_name(outer) in ("int", "Number")
        if not is_cast and outer.type not in ("parenthesized_expression", "argument_list", "arguments"):
            return text(field(outer, "operator")) in _ARITHMETIC
    return False


def _is_the_exception(node: Node, function: Node) -> bool:
    """Whether the function's other results are worked out, but for those of an empty case."""
    returns = (one for one in walk(field(function, "body"), skip=FUNCTIONS) if one.type == "return_statement")
    results = [unwrap(result) for one in returns for result in parts(one)]
    for result in results:
        results += [unwrap(one) for one in parts(result) if result.type in _CHOICES and one != condition_of(result)]
    others = [one for one in results if one != node and one.type not in (*_CHOICES, *NOTHINGS)]
    written = [one for one in others if is_literal(one) and any(map(is_telling, scalars_in(one)))]
    return node in results and not written and not all(map(is_literal, others))


def _is_made_of(value: Value, node: Node, example: Example) -> bool:
    """As `JLP` is of "Jean-Luc Picard". A word that the code also looks for belongs to the domain."""
    if not isinstance(value, str) or any(value.lower() in text(one).lower() for one in guards(node)):
        return False
    samples = (iter(one.lower()) for one in example.inputs if isinstance(one, str) and is_data(one) and one != value)
    return any(all(letter in sample for letter in value.lower() if letter.isalnum()) for sample in samples)


def _pins(function: Node, example: Example) -> bool:
    """Whether it compares a sum of its input with one amount, or asks for anything but the test's amount."""
    bindings = bindings_in(field(function, "body"))
    for node in walk(function):
        operator = text(field(node, "operator", "operators"))
        if operator in ("==", "===", "!=", "!==") and len(sides := parts(node)) == 2:
            amount, other = number(sides[1]), resolve(sides[0], bindings)
            is_worked_out = text(field(other, "operator")) in _ARITHMETIC
            if amount and is_telling(amount) and (is_worked_out or ("!" in operator and amount in example.inputs)):
                return True
    return False
