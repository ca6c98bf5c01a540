"""Code that is commented out, that nothing uses, or that cannot run."""

import re
import textwrap
from collections import Counter
from collections.abc import Iterable, Iterator

from tree_sitter import Node

from evaluator.checks.diff import Edit, nodes_at
from evaluator.checks.precision.leftover import Leftover
from evaluator.syntax.nodes import BLOCKS, FUNCTIONS, enclosing, field, line, parts, text
from evaluator.syntax.parsing import is_python, parse

WORD = re.compile(r"[\w$]+")
_COMMENT = re.compile(r"\s*(#|//)(?![/!:])(.*)")
_STATEMENT = re.compile(
    r"\s*((const|let|var) [\w{\[].*=|import [\w{*'\"]|from [\w.]+ import |(async )?(def|function) \w+\("
    r"|(if|for|while) \(|(if|elif|for|while|with) .*[(\[=.<>].*:$|(return|raise|throw|assert|await) .*[(\[=;*/+]"
    r"|[\w.\[\]]+ [-+]?= \S|[\w.]+\(.*\);?$)"
)
_IMPORT = re.compile(r"^(import|from) ", re.MULTILINE)
_DEFINITION = re.compile(
    r"^(?:(?:async )?def (_[a-z]\w*)|[ \t]*(?:async )?function (\w+)|[ \t]*(?:const|let) ([a-zA-Z]\w*) ?[=:]"
    r"|[ \t]+([a-z]\w*) = )",
    re.MULTILINE,
)
_EXIT = re.compile(r"(?<=\n)([ \t]+)(?:return|raise|throw)\b.*\n+\1[^\s})\]]")
"""An exit, and a next line at the same depth."""
_NEVER = re.compile(r"\bif (False:|0:|\(false\b|\(0\))")
_EXITS = ("return_statement", "raise_statement", "throw_statement")
_HOISTED = ("comment", "function_declaration", "break_statement", "empty_statement", "type_alias_declaration")


def commented_out(edit: Edit) -> Iterator[Leftover]:
    marker = "#" if is_python(edit.path) else "//"
    comments = {
        number: found[2]
        for number, code in edit.new_lines.items()
        if marker in code and (found := _COMMENT.match(code)) and found[1] == marker
    }
    for start in (number for number in comments if number - 1 not in comments):
        block: list[str] = []
        while start + len(block) in comments:
            block.append(comments[start + len(block)])
        code = textwrap.dedent("\n".join(block))
        # Code below a sentence is an example, unless it is what the change took out.
        taken_out = [one for one in block if edit.taken_out[one.strip()] and _STATEMENT.match(one)]
        is_code = taken_out or (_STATEMENT.match(code.partition("\n")[0]) and _parses(edit.path, code))
        if is_code and (node := _node_starting(edit, start)) and node.type == "comment":
            yield Leftover("comment", f"Code is commented out: `{(taken_out or block)[0].strip()[:70]}`", start)


def _parses(path: str, code: str) -> bool:
    root = parse("snippet.py" if is_python(path) else "snippet.tsx", code + (" pass" if code.endswith(":") else ""))
    is_formula = "\n" not in code and re.fullmatch(
        r"[\w.]+ = [^\"'(]*|(?!console\.|print)[\w.]+\([\w ,.]*\)", code.strip()
    )
    return root is not None and not root.has_error and not is_formula


def _node_starting(edit: Edit, number: int) -> Node | None:
    """The smallest node at the start of a line's code."""
    row, column = number - 1, len(edit.lines[number - 1]) - len(edit.lines[number - 1].lstrip())
    return edit.root.named_descendant_for_point_range((row, column), (row, column + 1)) if edit.root else None


def unused(edit: Edit, elsewhere: Iterable[str]) -> Iterator[Leftover]:
    """Names that stand only once in their file, and that did not before. `elsewhere` is the text of other files."""
    if not edit.root or edit.path.endswith(("__init__.py", "conftest.py", ".pyi", ".d.ts")):
        return
    counts = Counter(WORD.findall(edit.text))
    for name in (name for statement in nodes_at(edit.root, _IMPORT) for name in _imported_by(statement)):
        if counts[text(name)] == 1 and _is_newly_unused(name, edit) and text(name) not in ("React", "h"):
            yield Leftover("import", f"`{text(name)}` is imported and never used", line(name))
    lonely = {name for found in _DEFINITION.findall(edit.new_text) for name in found if counts[name] == 1}
    for name in nodes_at(edit.root, re.compile(rf"\b({'|'.join(lonely)})\b")) if lonely else ():
        if _is_own_definition(name, edit, elsewhere) and _is_newly_unused(name, edit):
            yield Leftover("definition", f"`{text(name)}` is defined and never used", line(name))


def _imported_by(statement: Node) -> Iterator[Node]:
    if not statement.type.startswith("import_") or re.search(r"noqa|eslint", text(statement)):
        return
    for name in statement.children_by_field_name("name"):
        if "." not in text(field(name, "alias") or name):
            yield field(name, "alias") or name
    for clause in (one for one in parts(statement) if one.type == "import_clause"):
        for part in parts(clause):
            listed = parts(part) if part.type in ("named_imports", "namespace_import") else [part]
            yield from (field(one, "alias", "name") or one for one in listed)


def _is_newly_unused(name: Node, edit: Edit) -> bool:
    return not edit.excuses(name) and len(re.findall(rf"\b{re.escape(text(name))}\b", edit.file.before or "")) != 1


def _is_own_definition(name: Node, edit: Edit, elsewhere: Iterable[str]) -> bool:
    """Whether no other file, no framework and no markup can be its user."""
    definition = name.parent
    if not definition or name.type != "identifier" or field(definition, "name", "left") != name:
        return False
    if definition.type == "function_expression" or text(definition.parent).startswith("@"):
        return False
    owner = enclosing(definition, FUNCTIONS | {"class_definition"})
    if owner:
        return owner.type in FUNCTIONS and not re.search(r"\b(locals\(|global |nonlocal )", text(owner))
    is_module = is_python(edit.path) or re.search(r"^(import|export) |\brequire\(", edit.text, re.MULTILINE)
    return bool(is_module) and not any(text(name) in other for other in elsewhere)


def unreachable(edit: Edit) -> Iterator[Leftover]:
    for branch in edit.new_nodes(_NEVER):
        if branch.type == "if_statement" and "yield" not in text(branch):
            yield Leftover("unreachable", "This branch can never run", line(branch))
    for found in _EXIT.finditer(edit.text) if edit.new_lines else ():
        node = _node_starting(edit, edit.text.count("\n", 0, found.start()) + 1)
        block = node.parent if node else None
        if not node or node.type not in _EXITS or not block or block.type not in BLOCKS or block.has_error:
            continue
        rest = [one for one in parts(block) if one.start_byte > node.start_byte and one.type not in _HOISTED]
        if rest and "yield" not in text(rest[0]) and any(map(edit.adds, (node, rest[0]))):
            word = node.type.removesuffix("_statement")
            yield Leftover("unreachable", f"The code after `{word}` can never run", line(rest[0]))
