"""What a name stands for, as far as one file tells."""

from dataclasses import dataclass
from functools import lru_cache

from tree_sitter import Node

from evaluator.syntax.literals import string
from evaluator.syntax.nodes import (
    ASSIGNMENTS,
    CALLS,
    CLASSES,
    FUNCTIONS,
    NAMES,
    arguments,
    assigned,
    dotted,
    field,
    find,
    parts,
    text,
    tokens,
    unwrap,
    walk,
)
from evaluator.syntax.parsing import CACHED_TREES

Bindings = dict[str, Node]

MAX_STEPS = 3
MAX_TOKENS = 2000
_OPAQUE = FUNCTIONS | CLASSES | CALLS | {"dictionary", "object", "array", "list", "string"}


@dataclass(frozen=True)
class Import:
    node: Node
    module: str
    """As it is written: `shop.cart` or `../src/cart.js`."""
    names: tuple[str, ...]
    """The names that it binds."""


@lru_cache(maxsize=CACHED_TREES)
def bindings_in(scope: Node | None) -> Bindings:
    """The values of the variables that a module or a function's body assigns exactly once."""
    values: dict[str, list[Node]] = {}
    for node in walk(scope, skip=_OPAQUE):
        if node.type in ASSIGNMENTS or node.type.startswith("augmented_assignment"):
            target, value = assigned(node)
            if target and value and target.type == "identifier":
                # What is added to had a value before, if only as a parameter.
                values.setdefault(text(target), []).extend([value] * (1 if node.type in ASSIGNMENTS else 2))
    return {name: given[0] for name, given in values.items() if len(given) == 1}


def resolve(node: Node, bindings: Bindings) -> Node:
    """The value of a variable; any other expression itself."""
    for _ in range(MAX_STEPS):
        node = unwrap(node)
        node = bindings.get(text(node), node) if node.type == "identifier" else node
    return unwrap(node)


def with_values(node: Node | None, bindings: Bindings) -> list[Node]:
    """The expression, and the values of the variables that it is made of."""
    found = [node] if node else []
    for current in found:
        values = (bindings.get(text(name)) for name in find(current, ("identifier", "shorthand_property_identifier")))
        found += [value for value in dict.fromkeys(values) if value and value not in found]
    return found


def spelled_out(node: Node | None, bindings: Bindings) -> tuple[str, ...]:
    """The tokens of an expression with its variables replaced by their values."""
    words = tokens(node)
    for _ in range(MAX_STEPS):
        if len(words) > MAX_TOKENS or bindings.keys().isdisjoint(words):
            break
        words = tuple(
            piece
            for before, word in zip(("", *words), words, strict=False)
            for piece in (tokens(bindings[word]) if word in bindings and before != "." else (word,))
        )
    return tuple(word for word in words if word != "await")


def parameters_of(function: Node | None) -> set[str]:
    declared = field(function, "parameters", "parameter")
    each = [declared] if declared and declared.type == "identifier" else parts(declared)
    patterns = [field(one, "name", "pattern") or (parts(one) or [one])[0] for one in each]
    return {text(name) for pattern in patterns for name in find(pattern, NAMES)} - {"self", "cls"}


@lru_cache(maxsize=CACHED_TREES)
def imports_of(root: Node | None) -> tuple[Import, ...]:
    """Those outside of functions and classes."""
    return tuple(one for node in walk(root, skip=_OPAQUE) for one in imports_at(node))


def imports_at(node: Node) -> list[Import]:
    if node.type == "import_from_statement":
        names = [text(field(one, "alias") or one) for one in node.children_by_field_name("name")]
        return [Import(node, text(field(node, "module_name")), tuple(names))]
    if node.type == "import_statement" and (source := field(node, "source")):
        return [Import(node, string(source) or "", tuple(text(one) for one in find(node, ("identifier",))))]
    if node.type == "import_statement":
        modules = node.children_by_field_name("name")
        return [Import(node, text(field(one, "name") or one), (text(field(one, "alias") or one),)) for one in modules]
    target, value = assigned(node) if node.type == "variable_declarator" else (None, None)
    if value and (call := unwrap(value)).type in CALLS and dotted(call) in ("require", "import"):
        module = string(next(iter(arguments(call)), None)) or ""
        return [Import(node, module, tuple(text(one) for one in find(target, NAMES)))]
    return []
