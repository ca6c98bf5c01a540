"""Parses a script into its simple commands. PowerShell is close enough to be read with the same grammar."""

import re
from dataclasses import dataclass, field
from functools import cache

import tree_sitter_bash
from tree_sitter import Language, Node, Parser

_JOINTS = {"&&": "&&", "||": "||", "|": "|", "|&": "|", "&": "&"}
_NO_FILES = re.compile(r"/dev/.*|\$null|nul|-|\d+", re.IGNORECASE)
_VARIABLE = re.compile(r"\$(?:\{(\w+)\}|(\w+))")
DEEPEST = 100
MAX_VALUES = 50


@dataclass
class Command:
    words: list[str]
    stdin: str = ""
    """A here-document or here-string."""
    inputs: list[str] = field(default_factory=list)
    outputs: list[tuple[str, bool]] = field(default_factory=list)
    """The files that it is redirected to, and whether it appends."""
    joint: str = ";"
    """What joins it to the next command: `&&`, `||`, `|`, `&` or `;`."""
    is_nested: bool = False
    """In a loop, a condition, a negation or a substitution, its exit status says nothing of the script's."""
    opens: int = 0
    """How many subshells begin with it. A change of folder ends with its subshell."""
    closes: int = 0


@cache
def _parser() -> Parser:
    return Parser(Language(tree_sitter_bash.language()))


def parse(script: str) -> list[Command]:
    """In the order of the text."""
    walk = _Walk()
    walk.visit(_parser().parse(script.encode(errors="replace") + b"\n").root_node, nested=False, depth=0)
    return walk.commands


class _Walk:
    def __init__(self) -> None:
        self.commands: list[Command] = []
        self._variables: dict[str, list[str]] = {}

    def visit(self, node: Node, *, nested: bool, depth: int) -> None:
        if depth > DEEPEST or node.type == "heredoc_body":
            return
        if node.type in _JOINTS and self.commands:
            self.commands[-1].joint = _JOINTS[node.type]
        elif node.type == "file_redirect":
            self._redirect(node)
        elif node.type in ("heredoc_redirect", "herestring_redirect") and self.commands:
            self._feed(node)
        elif node.type in ("variable_assignment", "for_statement"):
            self._remember(node)
        nested |= node.type.endswith(("_substitution", "if_statement", "for_statement", "while_statement"))
        nested |= node.type in ("negated_command", "case_statement", "function_definition")
        parts, redirects = _split(node)
        first = len(self.commands)
        for child in parts:
            self.visit(child, nested=nested, depth=depth + 1)
        if node.type == "command":
            words = [*node.children_by_field_name("name"), *node.children_by_field_name("argument")]
            self.commands.append(Command([value for word in words for value in self._values(word)], is_nested=nested))
        for child in redirects:
            self.visit(child, nested=nested, depth=depth + 1)
        if node.type in ("subshell", "command_substitution") and len(self.commands) > first:
            self.commands[first].opens += 1
            self.commands[-1].closes += 1

    def _redirect(self, node: Node) -> None:
        operator = next((child.type for child in node.children if not child.is_named), "")
        targets = node.children_by_field_name("destination")
        if not self.commands:
            self.commands.append(Command([]))
        command = self.commands[-1]
        paths = [path for target in targets[:1] for path in self._values(target) if not _NO_FILES.fullmatch(path)]
        if operator == "<":
            command.inputs += paths
        else:
            command.outputs += [(path, ">>" in operator) for path in paths]
        # The grammar takes the words after a redirection for further targets.
        command.words += [value for word in targets[1:] for value in self._values(word)]

    def _feed(self, node: Node) -> None:
        command = self.commands[-1]
        if node.type == "herestring_redirect":
            command.stdin = "".join(map(_unquoted, node.named_children))
        else:
            command.stdin = "".join(_text(child) for child in node.children if child.type == "heredoc_body")
            command.words += [_unquoted(word) for word in node.children_by_field_name("argument")]

    def _remember(self, node: Node) -> None:
        name = node.child_by_field_name("name") or node.child_by_field_name("variable")
        values = [value for word in node.children_by_field_name("value") for value in self._values(word)]
        if name and values:
            self._variables[_text(name)] = [value[:1000] for value in values[:MAX_VALUES]]

    def _values(self, word: Node) -> list[str]:
        """A word's text, once for each value of a variable in it that the script itself sets."""
        text = _unquoted(word)
        variable = _VARIABLE.search(text) if word.type != "raw_string" else None
        values = self._variables.get(variable[1] or variable[2]) if variable else None
        return [text.replace(variable[0], value) for value in values] if variable and values else [text]


def _split(node: Node) -> tuple[list[Node], list[Node]]:
    """A command's own redirections are visited after it, and the substitutions in its words before."""
    if node.type != "command":
        return node.children, []
    redirects = [child for child in node.children if child.type.endswith("_redirect")]
    return [child for child in node.children if child not in redirects], redirects


def _text(node: Node) -> str:
    return (node.text or b"").decode(errors="replace")


def _unquoted(node: Node) -> str:
    text = _text(node)
    if node.type in ("command_name", "concatenation"):
        return "".join(map(_unquoted, node.children))
    if node.type == "raw_string":
        return text[1:-1]
    if node.type == "ansi_c_string":
        return text[2:-1].replace("\\n", "\n")
    if node.type == "string":
        return re.sub(r"\\([\"\\$`])", r"\1", text[1:-1])
    # A backslash before a letter is kept: it parts the folders of a Windows path.
    return re.sub(r"\\([^\w.])", r"\1", text)
