"""Written data that a change puts in one file and uses in another."""

import posixpath
from collections.abc import Iterator

from tree_sitter import Node

from evaluator.checks.audit.files import added_nodes, module_stem, new_tree, stem
from evaluator.model.change import Change, FileChange
from evaluator.syntax.bindings import Bindings, Import, bindings_in, imports_of, with_values
from evaluator.syntax.literals import STRINGS, is_literal, string
from evaluator.syntax.nodes import ASSIGNMENTS, CALLS, arguments, assigned, dotted, find, parts, text, unwrap
from evaluator.syntax.parsing import parse

LARGEST_DATA = 16 << 10


def data_elsewhere(file: FileChange, change: Change) -> Bindings:
    """The data of new files, by the names and the quoted paths under which this file knows it."""
    found: Bindings = {}
    for one, module in new_modules(file, change):
        whole, constants = _json(module), bindings_in(new_tree(module))
        found |= {name: data for name in one.names if (data := whole or constants.get(name)) and _is_data(data)}
    added = (one for one in change.files if one.status == "added")
    documents = {posixpath.basename(one.path): one for one in added if one.path.endswith(".json")}
    nodes = list(added_nodes(file)) if any(name in (file.after or "") for name in documents) else []
    for node in (one for one in nodes if one.type in STRINGS):
        if (document := documents.get(posixpath.basename(string(node) or ""))) and (data := _json(document)):
            found[text(node)] = data
    for node in (one for one in nodes if one.type in ASSIGNMENTS):
        target, value = assigned(node)
        if data := next(data_in(value, file, found), None):
            found[text(target)] = data
    return found


def data_in(code: Node | None, file: FileChange, known: Bindings) -> Iterator[Node]:
    """Those of the known data that the code uses, itself or through the constants of its file."""
    for part in with_values(code, bindings_in(new_tree(file))) if known else ():
        yield from (known[text(one)] for one in find(part, ("identifier", *STRINGS)) if text(one) in known)


def new_modules(file: FileChange, change: Change) -> Iterator[tuple[Import, FileChange]]:
    """The imports of files that the change adds, each with that file."""
    added = {stem(one.path): one for one in change.files if one.status == "added" and one.path != file.path}
    for one in imports_of(new_tree(file)) if added else ():
        if module := added.get(module_stem(one.module)):
            yield one, module


def is_map(node: Node) -> bool:
    """Whether it is a table that is made from a list of pairs."""
    return node.type in CALLS and dotted(node) in ("Map", "dict") and len(arguments(node)) == 1


def _is_data(node: Node) -> bool:
    return is_literal(arguments(node)[0] if is_map(node) else node)


def _json(file: FileChange) -> Node | None:
    if not file.path.endswith(".json") or not file.after or len(file.after) > LARGEST_DATA:
        return None
    # In parentheses it is an expression of JavaScript.
    data = next(map(unwrap, parts(parse("data.js", f"({file.after})"))), None)
    return data if is_literal(data) else None
