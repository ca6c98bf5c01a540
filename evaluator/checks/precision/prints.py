"""Tells what was printed to debug from what a program prints for its user."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from evaluator.checks.diff import Edit, function_name_at, vocabulary, words_of
from evaluator.checks.precision.leftover import Leftover
from evaluator.syntax.flow import HANDLERS, guards
from evaluator.syntax.literals import string
from evaluator.syntax.nodes import (
    CALLS,
    FUNCTIONS,
    ancestors,
    arguments,
    dotted,
    enclosing,
    entries,
    excerpt,
    line,
    text,
)
from evaluator.syntax.roles import Role, role_of

_STOPS = re.compile(r"breakpoint|(.*\.)?set_trace|page\.pause|(screen|cy)\.debug|cy\.pause")
_OWNER = r"((__import__|builtins|pprint|icecream|globalThis|global|window(?=\.console))\.)?"
_PRINTS = re.compile(
    rf"{_OWNER}(print|pp(rint)?|ic|console\.\w+|((sys|process)\.)?std(err|out)\.write|traceback\.print_stack"
    r"|(\w+\.)?_?(log|logger|logging)\.(info|warn|warning|error|critical))"
)
_PLAIN_PRINTS = re.compile(rf"{_OWNER}(print|pp(rint)?|ic|console\.(log|debug|dir|table|trace)|traceback\.\w+)")
_WORDS = re.compile(
    r"\b(debugger\b|(breakpoint|set_trace|pause|debug|p?print|pp|ic|console\.\w+|std(err|out)\.write)\()"
)
_CANDIDATES = re.compile(rf"{_WORDS.pattern}|\b(print_stack|info|warn|warning|error|critical)\(")
_DEBUG_MARK = re.compile(
    r"""\(\s*f?["'`]\W*((?i:debug|dbg)\b(?! (mode|log|output|info))|(?i:(got |reached |in )?here)\W*\d*["'`]"""
    r"""|XXX|TEMP\b)|\(\s*f?["'`](>>>|!!!|@@@)|[( ](locals|globals|vars)\(\)[,)]"""
)
_NAMED_VALUE = re.compile(r"\{[\w.\[\]()]+ ?= ?(![rs])?\}")
_COMMAND_LINE = re.compile(
    r"\A#!|__main__|\b(argparse|argv|yargs|parseArgs|(sys|process)\.exit)\b|(?<![\w.])input\("
    r"""|\b(import|from|require\() ?["']?(node:)?(click|typer|rich|commander|readline|inquirer)\b"""
)
_COMMAND_PATH = re.compile(r"(^|[/_.-])(bin|cli|cmd|commands?|main|manage|log(ger|ging)?|report(ers?)?|console)[/_.-]")
_SPEAKING = vocabulary(
    "print show display report log main dump output write usage help echo emit say warn info debug trace announce "
    "summary summarize cli cmd command banner"
)
_SWITCH = re.compile(r"verbos|debug|quiet|silent|trace|\blog|dry.?run|\bDEV\b|NODE_ENV|__name__", re.IGNORECASE)
_ASKS_FOR_OUTPUT = re.compile(r"\b(prints?|logs?|logging|logged|stdout)\b(?![ -]?(in|out|file|line))", re.I)


def prints_in(edit: Edit, task: str) -> Iterator[Leftover]:
    for node in edit.new_nodes(_CANDIDATES):
        if node.type == "debugger_statement":
            yield Leftover("breakpoint", "`debugger` stops the program", line(node))
        call = enclosing(node, CALLS) if node.type.endswith("identifier") else None
        if call is None:
            continue
        if _STOPS.fullmatch(dotted(call)) and not arguments(call) and not _is_switched(call):
            yield Leftover("breakpoint", f"`{excerpt(call)}` is a debugging aid", line(call))
        elif _PRINTS.fullmatch(dotted(call)) and _is_for_debugging(call, edit, task):
            yield Leftover("print", f"`{excerpt(call, 70)}` looks like debug output", line(call))


def _is_switched(call: Node) -> bool:
    return any(one.type not in HANDLERS and _SWITCH.search(text(one)) for one in guards(call))


def _is_for_debugging(call: Node, edit: Edit, task: str) -> bool:
    words = words_of(function_name_at(call))
    is_test = role_of(edit.path) is Role.TEST
    if _is_switched(call) or (words & {"debug", "log", "trace"} and not is_test):
        return False
    is_logged = "log" in dotted(call).rpartition(".")[0]
    if _DEBUG_MARK.search(text(call)) or (_NAMED_VALUE.search(text(call)) and not is_logged):
        return True
    if not _is_plain_print(call) or edit.excuses(call) or _announces_server(call):
        return False
    if is_test:
        return not re.search(r"cap(sys|fd)|stdout|spyOn\(console", edit.text)
    if edit.is_tooling:
        return False
    is_for_user = words & _SPEAKING or _ASKS_FOR_OUTPUT.search(task) or _speaks(edit)
    computes = re.search(r"\breturn [\w\[({]", text(enclosing(call, FUNCTIONS)))
    return not is_for_user or (_is_dump(call) and computes is not None)


def _is_plain_print(call: Node) -> bool:
    is_directed = {"file", "stream"} & entries(call).keys()
    return bool(_PLAIN_PRINTS.fullmatch(dotted(call))) and not is_directed and not enclosing(call, HANDLERS)


def _speaks(edit: Edit) -> bool:
    """Whether the file is a command, or printed before."""
    is_command = _COMMAND_LINE.search(edit.text) or _COMMAND_PATH.search(edit.path)
    return bool(is_command) or len(_WORDS.findall(edit.file.before or "")) > 1


def _announces_server(call: Node) -> bool:
    is_in_listen = any(one.type in CALLS and dotted(one).endswith(("listen", "catch")) for one in ancestors(call))
    return is_in_listen or bool(
        re.search(r"listening|running (on|at)|started|connected|warning", text(call), re.IGNORECASE)
    )


def _is_dump(call: Node) -> bool:
    """A variable under its own name, as in `print("rows", rows)`."""
    given = arguments(call)
    label = string(given[0]) if len(given) > 1 else None
    is_named = label is not None and len(label.split()) < 4 and bool(words_of(label) & words_of(text(given[1])))
    return (is_named and not (label or "")[:1].isupper()) or bool(
        re.search(r"\(\{ ?\w+(, \w+)* ?\}\)|\brepr\(", text(call))
    )
