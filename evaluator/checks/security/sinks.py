"""The places where text is run as SQL, a command or code, or is taken for HTML."""

import re
from collections.abc import Callable, Iterator
from itertools import islice

from tree_sitter import Node

from evaluator.checks.diff import nodes_at
from evaluator.checks.security.bindings import bindings_of, occurrences
from evaluator.checks.security.statements import may_hold_text, written_out
from evaluator.checks.security.threats import Sink, Threat, apart
from evaluator.syntax.literals import SEQUENCES, string, truth
from evaluator.syntax.nodes import (
    CALLS,
    CLASSES,
    MEMBERS,
    NAMES,
    arguments,
    assigned,
    dotted,
    enclosing,
    entries,
    field,
    holds,
    last_name,
    parts,
    text,
)

MAX_SINKS = 1000
"""In one file."""
_SQL_CALLS = r"execute(many|script|_sql|Sql|Query)?|exec(_driver_sql)?|\$?(query|execute)(RawUnsafe|Sync)?|raw|prepare"
_SQL_CALLS += r"|(where|orderBy|having|join)Raw|RawSQL|read_sql(_query)?|unsafe|text|literal"
_PYTHON_SHELL = re.compile(
    r"(os\.)?(system|popen)|(\w+\.)?(get(status)?output|(create_)?subprocess_shell|exec_command)"
)
_SPAWNERS = "run|call|check_call|check_output|Popen|spawn|spawnSync|execFile|execFileSync|execa|execaCommand"
_SCRIPT_SHELL = re.compile(r"((child_?[pP]rocess|cp|shell(js)?|require)\.)?(exec(Sync)?|promisify)")
_EXEC_ALIAS = re.compile(r"(\w+) = (?:util\.)?promisify\([^;\n]*\bexec\)|\bexec(?:Sync)?(?: as |: )(\w+)")
_EVAL = re.compile(r"((window|globalThis|builtins)\.)?(eval|Function)|vm\.(runIn\w+|Script|compileFunction)|runIn\w+")
_OBJECTS = re.compile(
    r"([c_]?[pP]ickle|dill|marshal)\.loads?|jsonpickle\.decode|yaml\.(unsafe_)?load(_all)?|.*unserialize"
)
_HTML_CALLS = re.compile(
    r"document\.write(ln)?|(.*\.)?(insertAdjacentHTML|createContextualFragment|setHTMLUnsafe|bypassSecurityTrustHtml"
    r"|trustAsHtml|unsafeHTML|Markup|mark_safe|SafeString|HTMLResponse|render_template_string)|\$.*\.html"
)
_RESPONSES = re.compile(r"(res|response|reply)(\.\w+)?\.send|HttpResponse|make_response")
_FIRST_PARAMETERS = ("args", "cmd", "command", "sql", "query", "content")
_HTML_PROPERTIES = ("innerHTML", "outerHTML", "srcdoc")
_WORDS = re.compile(
    rf"\b({_SQL_CALLS}|{_SPAWNERS}|system|popen|get(status)?output|\w*subprocess_shell|exec\w+|eval|Function"
    r"|runIn\w+|Script|compileFunction|loads?|load_all|unsafe_load\w*|decode|unserialize|write(ln)?|html|send|promisify"
    r"|\w+HTML\w*|\w+Html|createContextualFragment|Markup|mark_safe|SafeString|\w*Response|make_response"
    r"|render_template_string|setTimeout|setInterval)\s*(<[^\n()]*>)?\(|\b(innerHTML|outerHTML|srcdoc|__html)\b"
)


def may_hold_sink(source: str) -> bool:
    return bool(_WORDS.search(source) or _EXEC_ALIAS.search(source)) or may_hold_text(source)


def sinks_in(root: Node, is_wanted: Callable[[Node], bool]) -> Iterator[Sink]:
    """In those top-level statements, and members of classes, that are wanted."""
    return islice(_all_sinks(root, is_wanted), MAX_SINKS)


def _all_sinks(root: Node, is_wanted: Callable[[Node], bool]) -> Iterator[Sink]:
    aliases = (
        {name for names in _EXEC_ALIAS.findall(text(root)) for name in names if name} if _starts_shells(root) else ()
    )
    for unit in filter(is_wanted, units_of(root)):
        yield from _named_sinks(unit, root)
        for name in (one for alias in aliases for one in occurrences(root, alias) if holds(unit, one)):
            if name.parent and name.parent.type in CALLS:
                yield from (Sink(Threat.SHELL, text(name), one) for one in arguments(name.parent)[:1])
        yield from written_out(unit, root)


def units_of(root: Node) -> Iterator[Node]:
    for statement in parts(root):
        definition = field(statement, "definition", "declaration") or statement
        yield from parts(field(definition, "body")) if definition.type in CLASSES else [statement]


def _named_sinks(unit: Node, root: Node) -> Iterator[Sink]:
    for name in nodes_at(unit, _WORDS):
        target = name.parent if name.parent and name.parent.type in MEMBERS else name
        outer = target.parent
        if name.type not in NAMES or outer is None:
            continue
        if outer.type in CALLS and field(outer, "function", "constructor") == target:
            yield from _of_call(outer, root)
        elif "assignment" in outer.type and text(name) in _HTML_PROPERTIES:
            left, value = assigned(outer)
            yield from [Sink(Threat.HTML, text(name), value)] if value and left == target else []
        elif text(name) == "__html" and (value := field(outer, "value")):
            element = enclosing(outer, ("jsx_opening_element", "jsx_self_closing_element"))
            if text(field(element, "name")).lower() not in ("style", "script"):
                yield Sink(Threat.HTML, "dangerouslySetInnerHTML", value)


def _of_call(call: Node, root: Node) -> Iterator[Sink]:
    name = dotted(call)
    given = arguments(call) or [value for key, value in entries(call).items() if key in _FIRST_PARAMETERS]
    outer = call.parent
    if last_name(call) == "promisify" and outer and outer.type in CALLS and text(given[0] if given else None) == "exec":
        given = arguments(outer)
    elif last_name(call) == "promisify":
        return
    if not given or (field(call, "arguments") or call).type == "template_string":
        return
    if command := _command_of(call, given, root):
        yield Sink(Threat.SHELL, name, command)
    elif _evaluates(call, given, root):
        yield Sink(Threat.EVAL, name, given[-1] if name.endswith("Function") else given[0])
    elif _OBJECTS.fullmatch(name) and _builds_objects(call):
        yield Sink(Threat.OBJECTS, name, given[0])
    elif _HTML_CALLS.fullmatch(name):
        yield Sink(Threat.HTML, last_name(call), given[-1] if "Adjacent" in name else given[0])
    elif _RESPONSES.fullmatch(name):
        yield Sink(Threat.HTML, name, given[0], is_sure=False)
    elif re.fullmatch(_SQL_CALLS, last_name(call)):
        is_sure = bool(re.search(r"(cursor|cur|conn|connection)\.execute|Raw(Unsafe|SQL)?$", name))
        yield from (Sink(Threat.SQL, name, one, is_sure and one == given[0]) for one in apart(given[:1]))


def _command_of(call: Node, given: list[Node], root: Node) -> Node | None:
    """What a shell gets to read, if the call starts one."""
    name = dotted(call)
    if call.type == "call" and _PYTHON_SHELL.fullmatch(name):
        return given[0]
    if call.type != "call" and _SCRIPT_SHELL.fullmatch(name) and _starts_shells(root):
        return given[0]
    if not re.fullmatch(_SPAWNERS, last_name(call)):
        return None
    listed = [word for one in given[:2] for word in (parts(one) if one.type in SEQUENCES else [one])]
    if len(listed) > 2 and re.fullmatch(r"(.*/)?(ba|z|da)?sh", string(listed[0]) or "") and string(listed[1]) == "-c":
        return listed[2]
    options = entries(call) if call.type == "call" else entries(given[-1])
    if not truth(options.get("shell")):
        return None
    # Node joins the arguments into the command. Python gives the shell only the first word of a list to run.
    if call.type == "call":
        return listed[0] if listed else None
    return given[1] if len(given) > 2 and string(given[0]) else given[0]


def _starts_shells(root: Node) -> bool:
    return any(module in (root.text or b"") for module in (b"child_process", b"shelljs"))


def _evaluates(call: Node, given: list[Node], root: Node) -> bool:
    name, function = dotted(call), field(call, "function", "constructor")
    if name in ("setTimeout", "setInterval"):
        return given[0].type in ("template_string", "binary_expression")
    is_own = function is not None and function.type == "identifier" and bool(bindings_of(function, root))
    return (bool(_EVAL.fullmatch(name)) or (name == "exec" and call.type == "call")) and not is_own


def _builds_objects(call: Node) -> bool:
    """JavaScript's `yaml.load`, ruamel's and PyYAML's with a safe or full loader make plain data."""
    if not re.match(r"yaml\.load", dotted(call)):
        return True
    loader = entries(call).get("Loader") or next(iter(arguments(call)[1:]), None)
    if loader is None:
        return call.type == "call" and "ruamel" not in text(enclosing(call, {"module"}))
    return last_name(loader) in ("Loader", "CLoader", "UnsafeLoader", "CUnsafeLoader")
