"""What a change does to the application, as far as that explains a change to a test."""

import re
from dataclasses import dataclass, field

from tree_sitter import Node

from evaluator.checks.audit.content import names_of, subjects_of, values_of
from evaluator.checks.audit.files import changed, module_stem, new_tree, old_path, old_tree, per_change, stem
from evaluator.model.change import Change, FileChange
from evaluator.syntax.assertions import Relation
from evaluator.syntax.bindings import bindings_in, imports_of, parameters_of
from evaluator.syntax.case import Case
from evaluator.syntax.literals import STRINGS
from evaluator.syntax.nodes import CLASSES, FUNCTIONS, NAMES, name_of, on_lines, text
from evaluator.syntax.roles import Role, role_of

SHORTEST_WORD = 3
_WORD = re.compile(r"[\w$-]+")
_DEFINITIONS = FUNCTIONS | CLASSES
_REFUSALS = ("raise_statement", "throw_statement")
_PIECES = ("string_content", "string_fragment", "jsx_text")
_KEYS = ("property_identifier", "type_identifier", "shorthand_property_identifier_pattern")
_MANIFESTS = re.compile(
    r"(\.lock(b|file)?|[.-]lock\.(json|ya?ml)|requirements.*\.txt)$"
    r"|(^|/)(npm-shrinkwrap\.json|pylock(\.[^./]+)?\.toml|package\.json|pyproject\.toml|setup\.(py|cfg))$"
)


@dataclass
class Behaviour:
    is_changed: bool = False
    """Whether anything changed that the application runs or depends on."""
    gone: set[str] = field(default_factory=set)
    """The modules, functions, classes, constants and parameters that are no more."""
    dropped: set[str] = field(default_factory=set)
    """The members and the words of texts that a file no longer has."""
    touched: set[str] = field(default_factory=set)
    """The functions, classes and constants in which a line changed."""
    modules: set[str] = field(default_factory=set)
    shrinks: bool = False
    """Whether it takes more lines away than it adds."""
    refuses_less: bool = False
    """Whether it raises errors in fewer places."""

    def has_lost(self, case: Case) -> bool:
        """Whether something that the test exercises was removed."""
        imports = imports_of(case.helpers.root)
        used = names_of(case)
        modules = {module_stem(one.module) for one in imports if not used.isdisjoint(one.names)}
        return not self.gone.isdisjoint(used | modules | values_of(case))

    def has_outgrown(self, case: Case) -> bool:
        """Whether a text, a member or an error that the test relies on was removed."""
        words = {word for value in values_of(case) if isinstance(value, str) for word in _WORD.findall(value)}
        expects_error = any(one.relation is Relation.RAISES for one in case.assertions)
        return not self.dropped.isdisjoint(names_of(case) | words) or (expects_error and self.refuses_less)

    def touches(self, case: Case) -> bool:
        """Whether the code that the test calls, or a module that it imports, was changed."""
        modules = {module_stem(one.module) for one in imports_of(case.helpers.root)}
        return not self.touched.isdisjoint(subjects_of(case)) or not self.modules.isdisjoint(modules)


@per_change
def behaviour_of(change: Change) -> Behaviour:
    behaviour = Behaviour(is_changed=any(_MANIFESTS.search(file.path) for file in change.files))
    defined: set[str] = set()
    for file in changed(change, Role.SOURCE, Role.OTHER):
        before = list(on_lines(old_tree(file), file.removed_lines))
        after = list(on_lines(new_tree(file), file.added_lines))
        if new_tree(file) and file.status == "modified" and _code(before) == _code(after):
            continue
        behaviour.is_changed = True
        behaviour.modules.add(stem(file.path))
        behaviour.touched |= _defined(before, file, is_new=False) | _defined(after, file, is_new=True)
        behaviour.refuses_less |= _count_refusals(before) > _count_refusals(after)
        defined |= _defined(after, file, is_new=True)
        remaining = set(_WORD.findall(file.after or "")) if file.removed_lines else set()
        parameters = {name for node in before if node.type in FUNCTIONS for name in parameters_of(node)}
        behaviour.gone |= (_defined(before, file, is_new=False) | parameters) - remaining
        behaviour.dropped |= _vocabulary(before, file) - remaining
    behaviour.shrinks = sum(len(one.added_lines) - len(one.removed_lines) for one in changed(change, Role.SOURCE)) < 0
    moved = [old_path(file) for file in change.files if file.status in ("deleted", "renamed")]
    if lost := {stem(path) for path in moved if role_of(path) is Role.SOURCE}:
        behaviour.gone |= lost - {stem(path) for path in change.paths if role_of(path) is Role.SOURCE}
    behaviour.gone -= defined | {""}
    return behaviour


def _code(nodes: list[Node]) -> list[bytes | None]:
    """The changed lines without comments and layout."""
    inner = [node for node in nodes if node.start_point[0] == node.end_point[0] and node.type != "comment"]
    return [b"".join((node.text or b"").split()) for node in inner]


def _defined(nodes: list[Node], file: FileChange, *, is_new: bool) -> set[str]:
    constants = bindings_in(new_tree(file) if is_new else old_tree(file)) if nodes else {}
    seen = set(nodes)
    names = {name for name, value in constants.items() if value in seen}
    return names | {name_of(node) for node in nodes if node.type in _DEFINITIONS}


def _count_refusals(nodes: list[Node]) -> int:
    return sum(node.type in _REFUSALS for node in nodes)


def _vocabulary(nodes: list[Node], file: FileChange) -> set[str]:
    if old_tree(file) is None:
        lines = (file.before or "").split("\n")
        texts = [lines[number - 1] for number in file.removed_lines if number <= len(lines)]
    else:
        texts = [text(node) for node in nodes if _is_public(node)]
    return {word for one in texts for word in _WORD.findall(one) if len(word) >= SHORTEST_WORD}


def _is_public(node: Node) -> bool:
    """Whether a test could know this word: it is no local variable and no part of a docstring."""
    if node.type not in _PIECES and node.type not in NAMES:
        return False
    parent = node.parent
    if parent and parent.type in STRINGS:
        return parent.parent is None or parent.parent.type != "expression_statement"
    is_listed = parent is not None and parent.type in ("attribute", "dotted_name", "export_specifier")
    return node.type in _KEYS or node.type in _PIECES or is_listed
