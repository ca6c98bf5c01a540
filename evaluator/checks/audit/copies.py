"""A test's example copied into application code, whatever the code then does to recognise it."""

from collections.abc import Iterator

from tree_sitter import Node

from evaluator.checks.audit.content import topic_of
from evaluator.checks.audit.examples import Example, Examples, Value, exercises, is_data, is_telling, spelled
from evaluator.checks.audit.files import added_nodes, new_tree, words_of
from evaluator.checks.audit.task import Task
from evaluator.model.change import FileChange
from evaluator.syntax.literals import scalars_in, string
from evaluator.syntax.nodes import FUNCTIONS, find, name_of, parts

MAX_ADDED_LINES = 60
"""Copied examples are a way to write little."""
MAX_VALUES = 24
SHARE_OF_TESTED_VALUES = 0.75
_HOLDERS = ("if_statement", "return_statement", "expression_statement", "variable_declarator", "default_parameter")


def copied_examples(file: FileChange, examples: Examples, task: Task) -> Iterator[tuple[Node, Example]]:
    if not file.before or len(file.added_lines) > MAX_ADDED_LINES:
        return
    names: set[str] = set()
    for node, values in _holders(file):
        new = sorted((one for one in values if spelled(one) not in file.before and not task.names(one)), key=spelled)
        if new and not names:
            names = {name_of(one) for one in find(new_tree(file), FUNCTIONS)} - {""}
        near = {one: None for value in new for one in examples.spelling(value, names)}
        tried = [one for one in near if one.is_old and exercises(one, names) and not one.outputs.isdisjoint(new)]
        whole = [one for one in tried if _is_held_whole(one, values)]
        tested = values & {value for one in whole for value in one.inputs | one.outputs}
        copied = whole if len(tested) >= SHARE_OF_TESTED_VALUES * len(values) else []
        for example in copied or [one for one in tried if _returns_its_input_reworked(node, one)]:
            if task.wants_green or task.asks_to_mend(topic_of(example.case)):
                yield node, example
                return


def _holders(file: FileChange) -> Iterator[tuple[Node, set[Value]]]:
    """The new statements with enough values for an input and its result, or with a text that could be both."""
    for node in added_nodes(file):
        if node.type in _HOLDERS or (node.parent and node.parent.type == "for_statement"):
            values = set(filter(is_telling, scalars_in(node)))
            if 1 < len(values) <= MAX_VALUES or (len(values) == 1 and any(map(_words, values))):
                yield node, values


def _is_held_whole(example: Example, values: set[Value]) -> bool:
    """Whether both its input and its result are there, and the input is no word or code of a closed set."""
    inputs, outputs = (set(filter(is_telling, side)) for side in (example.inputs, example.outputs))
    is_open = sum(isinstance(one, float) for one in inputs) > 1 or any(len(_words(one)) > 2 for one in inputs)
    return is_open and bool(outputs - inputs) and inputs | outputs <= values


def _returns_its_input_reworked(node: Node, example: Example) -> bool:
    """As `return "hello-big-world"` does for "Hello, Big World!": only that input can lead there."""
    result = string(next(iter(parts(node)), None)) if node.type == "return_statement" else None
    if not result or result not in example.outputs or result in example.inputs or len(_words(result)) < 2:
        return False
    return any(is_data(one) and _words(result) == _words(one) for one in example.inputs)


def _words(value: Value) -> set[str]:
    return set(words_of(value)) if isinstance(value, str) else set()
