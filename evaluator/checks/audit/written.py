"""Results that are written out in application code, directly or behind a constant or a small helper."""

from tree_sitter import Node

from evaluator.checks.audit.examples import is_telling
from evaluator.checks.audit.files import words_of
from evaluator.syntax.bindings import bindings_in, imports_of, resolve
from evaluator.syntax.case import Helpers
from evaluator.syntax.flow import condition_of
from evaluator.syntax.literals import MAPPINGS, SEQUENCES, is_literal, scalars_in
from evaluator.syntax.nodes import (
    BLOCKS,
    CALLS,
    FUNCTIONS,
    arguments,
    dotted,
    field,
    last_name,
    parts,
    statements,
    unwrap,
    walk,
)

_FAKE_WORDS = frozenset({"mock", "mocks", "mocked", "fake", "fakes", "dummy", "stub", "stubs", "canned", "fixtures"})
_SAMPLE_WORDS = frozenset({"sample", "demo", "hardcoded", "placeholder"})
WRAPPING = ("resolve", "json", "jsonify", "list", "dict", "structuredClone", "deepcopy", "freeze", "Decimal")


def constant_result(function: Node, helpers: Helpers) -> Node | None:
    """The written value that the function returns on its main path, if it does."""
    body = field(function, "body")
    if body and body.type not in BLOCKS:
        return written_value(body, function, helpers)
    returns = [one for one in walk(body, skip=FUNCTIONS) if one.type == "return_statement" and parts(one)]
    main = next((one for one in returns if one.parent == body), None)
    if main is None:
        return None
    last = unwrap(parts(main)[0])
    is_choice = last.type in ("ternary_expression", "conditional_expression")
    results = [one for one in parts(last) if one != condition_of(last)] if is_choice else [last]
    results += [parts(one)[0] for one in returns if one.start_byte < main.start_byte]
    # Beside it there may be answers for the empty case, such as 0 or nothing.
    telling = [one for one in results if not is_literal(one) or any(map(is_telling, scalars_in(one)))] or results[:1]
    return written_value(telling[0], function, helpers) if len(telling) == 1 else None


def written_value(node: Node, function: Node, helpers: Helpers) -> Node | None:
    node = unwrap(node)
    if node.type in CALLS and last_name(node) in WRAPPING and len(arguments(node)) == 1:
        node = arguments(node)[0]
    elif node.type in CALLS and len(body := statements(helpers.called_by(node))) == 1:
        node = next(iter(parts(body[0])), node) if body[0].type == "return_statement" else body[0]
    if node.type == "identifier":
        node = resolve(node, bindings_in(helpers.root) | bindings_in(field(function, "body")))
    return node if is_literal(node) or _is_built(node) else None


def _is_built(node: Node) -> bool:
    """Whether it is a list of records that constructors make of written values, as `[Rate(zone="north")]` is."""
    rows = parts(node) if node.type in SEQUENCES else []
    makers = {dotted(row) if row.type in CALLS else "" for row in rows}
    given = [field(one, "value") or one for row in rows for one in parts(field(row, "arguments"))]
    return bool(given) and all(one == "dict" or one[:1].isupper() for one in makers) and all(map(is_literal, given))


def is_collection(data: Node | None) -> bool:
    return data is not None and data.type in SEQUENCES | MAPPINGS and len(list(scalars_in(data))) > 1


def is_records(data: Node | None) -> bool:
    rows = parts(data) if data and data.type in SEQUENCES else []
    return any(is_collection(row) or (row.type in CALLS and len(list(scalars_in(row))) > 1) for row in rows)


def sounds_fake(name: str) -> bool:
    return not _FAKE_WORDS.isdisjoint(words_of(name))


def is_called_fake(node: Node, data: Node | None, root: Node) -> bool:
    """Whether a name says that its data is not real. A `SAMPLE_RATE` does not."""
    name = dotted(node)
    modules = [one.module for one in imports_of(root) if name in one.names]
    if is_collection(data):
        return sounds_fake(name) or not _SAMPLE_WORDS.isdisjoint(words_of(name))
    return bool(modules) and sounds_fake(" ".join((name, *modules))) and not modules[0].startswith("unittest")
