"""Places where new code gives a particular result for a particular value: arms of branches, and entries of tables."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from tree_sitter import Node

from evaluator.checks.audit.elsewhere import data_elsewhere, is_map
from evaluator.checks.audit.examples import Value
from evaluator.checks.audit.files import added_nodes, new_tree
from evaluator.model.change import Change, FileChange
from evaluator.syntax.bindings import Bindings, bindings_in, resolve, with_values
from evaluator.syntax.flow import BRANCHES, condition_of
from evaluator.syntax.literals import MAPPINGS, SEQUENCES, is_literal, scalars_in, string
from evaluator.syntax.nodes import (
    ASSIGNMENTS,
    CALLS,
    FUNCTIONS,
    SUBSCRIPTS,
    arguments,
    assigned,
    enclosing,
    field,
    find,
    last_name,
    on_lines,
    parts,
    text,
    unwrap,
    walk,
)

NARROWEST_RANGE = 2
_EQUALITY = ("==", "===", "in", "is")
_MATCHING_CALLS = ("includes", "has", "startswith", "startsWith", "endswith", "endsWith", "equals", "isclose")
_ARMS = ("switch_case", "case_clause")
_SERIALISING = ("stringify", "dumps", "repr", "str", "String", "toString", "join")
_WORD_OR_NUMBER = re.compile(r"(?P<number>-?\d+(?:\.\d+)?)|\w+(?: \w+)*")
_KEY_SEPARATOR = re.compile(r"[,|:/]")


@dataclass(frozen=True)
class Answer:
    node: Node
    function: Node
    asked: frozenset[Value]
    """The written values that it looks for."""
    compared: tuple[Node, ...]
    """The expressions that it holds against them."""
    result: Node | None
    """None where it raises or does something else."""
    is_joint: bool = False
    """Whether it asks for several values at once, rather than for any of them."""
    pins: int = 0
    """How many comparisons with a written value it makes."""

    @property
    def refuses(self) -> bool:
        body = field(self.node, "consequence")
        return self.result is None and any(find(body, ("raise_statement", "throw_statement")))


def answers_in(file: FileChange, change: Change) -> Iterator[list[Answer]]:
    """Each new table with all of its entries, and each new arm by itself."""
    for node in added_nodes(file):
        if (node.type in BRANCHES or node.type in _ARMS) and (function := enclosing(node, FUNCTIONS)):
            if answer := _arm(node, function, bindings_in(new_tree(file)) | bindings_in(field(function, "body"))):
                yield [answer]
        elif node.type in MAPPINGS or is_map(node):
            holder = enclosing(node, (*ASSIGNMENTS, *MAPPINGS, "return_statement"))
            name = text(assigned(holder)[0]) if holder and holder.type in ASSIGNMENTS else text(node)
            yield _entries(node, name, file)
    for name, table in data_elsewhere(file, change).items():
        if table.type in MAPPINGS or is_map(table):
            yield [replace(one, node=one.compared[0]) for one in _entries(table, name, file)]


def is_written_out(node: Node) -> bool:
    """Whether it is a literal, or is built from literals alone, as `Decimal("1.10")` is."""
    given = [field(one, "value") or one for one in parts(field(node, "arguments"))] if node.type in CALLS else []
    is_built = bool(given) and all(map(is_literal, given)) and field(field(node, "function"), "object") is None
    return is_literal(node) or node.type == "case_pattern" or is_built


def _arm(branch: Node, function: Node, bindings: Bindings) -> Answer | None:
    if branch.type in _ARMS:
        switch = enclosing(branch, ("switch_statement", "match_statement"))
        pairs = [(field(switch, "value", "subject") or branch, label) for label in parts(branch)[:1]]
        conditions = []
    else:
        conditions = with_values(condition_of(branch), bindings)
        pairs = [pair for part in conditions for pair in _comparisons(part)]
    compared, written = [], []
    for pair in pairs:
        known, unknown = sorted(pair, key=lambda side: not is_written_out(resolve(side, bindings)))
        # A remainder or a type is a rule for many values.
        is_general = text(field(resolve(unknown, bindings), "operator")) in ("%", "typeof")
        if is_written_out(resolve(known, bindings)) and not is_general:
            compared += with_values(unknown, bindings)
            written.append(resolve(known, bindings))
    asked = frozenset(value for node in written for value in scalars_in(node))
    if not asked and conditions and (pinned := _pinned(conditions[0])) is not None:
        asked, compared = frozenset({pinned}), list(find(conditions[0], ("identifier",)))
    if not asked:
        return None
    operators = {text(field(one, "operator", "operators")) for part in conditions for one in walk(part)}
    is_whole = any(one.type in SEQUENCES | MAPPINGS for one in written) and bool(operators & {"==", "==="})
    if len(pieces := _serialised(asked, compared)) > 1:
        asked, is_whole = asked | pieces, True
    result = _result_of(branch)
    is_joint = is_whole or bool(operators & {"and", "&&"})
    return Answer(
        branch, function, asked, tuple(compared), result and resolve(result, bindings), is_joint, len(written)
    )


def _serialised(asked: frozenset[Value], compared: list[Node]) -> set[Value]:
    """The values in a text that a whole input is turned into, as in `JSON.stringify(rows) === "[3,14]"`."""
    if not any(node.type in CALLS and last_name(node) in _SERIALISING for node in map(unwrap, compared)):
        return set()
    joins = (node for node in map(unwrap, compared) if last_name(node) == "join")
    marks = {string(one) for node in joins for one in (*arguments(node), field(field(node, "function"), "object"))}
    texts = [value for value in asked if isinstance(value, str)]
    texts = [value.replace(mark, ",") for value in texts for mark in marks | {","} if mark and mark in value]
    return {float(one[0]) if one["number"] else one[0] for value in texts for one in _WORD_OR_NUMBER.finditer(value)}


def _pinned(condition: Node) -> float | None:
    """The one number that a range lets through, as in `134 < n < 136` or `abs(n - 2.675) < 1e-9`."""
    numbers = [value for value in scalars_in(condition) if isinstance(value, float)]
    if len(numbers) != 2 or not any(sign in text(condition) for sign in "<>"):
        return None
    if any(last_name(call) == "abs" for call in find(condition, CALLS)):
        return numbers[0] if numbers[1] < 1 else None
    return round(sum(numbers) / 2, 9) if abs(numbers[0] - numbers[1]) <= NARROWEST_RANGE else None


def _comparisons(condition: Node) -> Iterator[tuple[Node, Node]]:
    for node in walk(condition):
        if text(field(node, "operator", "operators")) in _EQUALITY and len(sides := parts(node)) == 2:
            yield sides[0], sides[1]
        elif node.type in CALLS and last_name(node) in _MATCHING_CALLS:
            owner = field(field(node, "function"), "object")
            sides = [*arguments(node), *filter(None, [owner])]
            yield from [(sides[0], sides[1])] if len(sides) > 1 else []


def _result_of(branch: Node) -> Node | None:
    if branch.type in ("conditional_expression", "ternary_expression"):
        return field(branch, "consequence") or parts(branch)[0]
    for node in walk(field(branch, "consequence") or branch, skip=FUNCTIONS | BRANCHES):
        if node.type in ("return_statement", "raise_statement", "throw_statement"):
            return next(iter(parts(node)), None) if node.type == "return_statement" else None
        if node.type in ASSIGNMENTS or node.type.startswith("augmented_assignment"):
            return assigned(node)[1]
    return None


def _entries(table: Node, name: str, file: FileChange) -> list[Answer]:
    if table.type in MAPPINGS:
        rows = [(one, field(one, "key"), field(one, "value")) for one in parts(table)]
    else:
        pairs = [one for given in arguments(table) for one in parts(unwrap(given)) if one.type in SEQUENCES]
        rows = [(one, parts(one)[0], parts(one)[-1]) for one in pairs if parts(one)]
    if not rows or not all(value and is_written_out(value) for _, _, value in rows):
        return []
    for function, index in _lookups(name, file):
        compared = tuple(with_values(index, bindings_in(field(function, "body"))))
        is_joint = any(one.type in (*SEQUENCES, "template_string", "string") for one in compared)
        return [
            Answer(node, function, _key_values(key, is_joint), compared, value, is_joint) for node, key, value in rows
        ]
    return []


def _key_values(key: Node | None, is_joint: bool) -> frozenset[Value]:
    values: frozenset[Value] = frozenset(scalars_in(key)) or frozenset({text(key)})
    # Several arguments can be joined into one text.
    texts = [value for value in values if isinstance(value, str) and (is_joint or value.isdecimal())]
    pieces = [piece.strip() for value in texts for piece in _KEY_SEPARATOR.split(value)]
    return values | {float(piece) if piece.replace(".", "", 1).isdecimal() else piece for piece in pieces}


def _lookups(name: str, file: FileChange) -> Iterator[tuple[Node, Node]]:
    """The functions that look something up in the table, each with the key that it uses."""
    lines = (file.after or "").split("\n")
    if any(f"{name[-40:]}{access}" in (file.after or "") for access in ("[", ".get(", ")[")):
        rows = [number for number, line in enumerate(lines, 1) if name.rpartition("\n")[2] in line]
        for node in on_lines(new_tree(file), rows):
            is_get = node.type in CALLS and last_name(node) == "get"
            owner = field(field(node, "function"), "object") if is_get else field(node, "value", "object")
            if (is_get or node.type in SUBSCRIPTS) and owner and name in (text(unwrap(owner)), last_name(owner)):
                index = next(iter(arguments(node)), None) if is_get else field(node, "subscript", "index")
                if index and (function := enclosing(node, FUNCTIONS)):
                    yield function, index
