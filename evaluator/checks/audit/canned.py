"""Functions of the application that now give a written-out result instead of working one out."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from tree_sitter import Node

from evaluator.checks.audit.elsewhere import data_elsewhere
from evaluator.checks.audit.examples import Example, examples_of, exercises, is_data, is_telling
from evaluator.checks.audit.files import added_nodes, changed, new_tree, old_tree, per_change
from evaluator.checks.audit.substitutes import canned_modules, recited
from evaluator.checks.audit.written import (
    WRAPPING,
    constant_result,
    is_called_fake,
    is_collection,
    is_records,
    sounds_fake,
    written_value,
)
from evaluator.model.change import Change, FileChange
from evaluator.syntax.bindings import bindings_in, imports_of, parameters_of
from evaluator.syntax.case import Helpers
from evaluator.syntax.flow import HANDLERS
from evaluator.syntax.literals import MAPPINGS, SEQUENCES, scalars_in, string
from evaluator.syntax.nodes import (
    CALLS,
    FUNCTIONS,
    arguments,
    dotted,
    enclosing,
    find,
    last_name,
    line,
    name_of,
    on_lines,
    text,
)
from evaluator.syntax.roles import Role

OUTSIDE_CALL = re.compile(
    r"(^|\.)(fetch\w*|axios|requests|httpx|urlopen|execute|query|prisma|supabase|db|conn\w*|cursor|session|client|api"
    r"|objects|open|read\w*|find(Many|One|All)|load|subprocess|repo\w*|pool)(\.|$)"
)
_MAY_BE_CANNED = re.compile(r"except|catch|mock|fake|dummy|stub|canned|sample|demo|hardcoded")
"""For text in lower case, which is several times faster than `re.IGNORECASE`."""
_CLIENTS = ("fetch", "axios", "requests", "httpx", "urlopen")
_THROWS = ("raise_statement", "throw_statement")
_TIDYING = ("strip", "trim", "lower", "upper", "title", "toLowerCase", "toUpperCase")
_DATA_NODES = SEQUENCES | MAPPINGS | CALLS | {"identifier"}


@dataclass(frozen=True)
class Canned:
    path: str
    name: str
    node: Node
    replaces: str | None
    """The work that the function did, or still tries first. None where it did none."""
    example: Example | None = None
    """The test that expects just these values."""
    is_fallback: bool = False
    is_called_fake: bool = False


@dataclass(frozen=True)
class _Edited:
    """A function with an added line."""

    file: FileChange
    function: Node
    helpers: Helpers
    old: Node | None
    old_helpers: Helpers | None


@per_change
def canned_results(change: Change) -> list[Canned]:
    found: list[Canned] = []
    for file in changed(change, Role.SOURCE):
        found += [*_swapped_imports(file), *_shadowed_clients(file, change)] or [
            Canned(file.path, name, one.node, real) for one, name, real in canned_modules(file, change)
        ]
        for edited in _edited_functions(file):
            if canned := _constant(edited, change) or _stand_in(edited, change) or _recital(edited, change):
                found.append(canned)
    replaced = {one.path for one in found if one.replaces}
    return [one for one in found if one.replaces or one.path not in replaced]


def _edited_functions(file: FileChange) -> Iterator[_Edited]:
    before, after = old_tree(file), new_tree(file)
    if after is None:
        return
    helpers, old_helpers = Helpers(after), Helpers(before) if before else None
    cut = {_label(one): one for one in on_lines(before, file.removed_lines) if one.type in FUNCTIONS}
    for function in on_lines(after, file.added_lines):
        if function.type in FUNCTIONS and (label := _label(function)):
            old = cut.get(label) or (old_helpers.named(label) if old_helpers else None)
            yield _Edited(file, function, helpers, old, old_helpers)


def _label(function: Node) -> str:
    """Its name, or for the handler of a route that route."""
    call = function.parent.parent if function.parent else None
    route = string(next(iter(arguments(call)), None)) if call and call.type in CALLS else None
    return name_of(function) or (f"{last_name(call)} {route}" if route else "")


def _constant(edited: _Edited, change: Change) -> Canned | None:
    """The function's result no longer depends on anything."""
    function, old = edited.function, edited.old
    constant = constant_result(function, edited.helpers)
    if not constant or (old and edited.old_helpers and constant_result(old, edited.old_helpers)):
        return None
    name, values = _label(function), list(scalars_in(constant))
    example = _expecting(constant, {name}, change)
    calls = sorted(_outside_calls(old)) if old else []
    did_work = old is not None and (old.type == "arrow_function" or any(find(old, ("return_statement",))))
    canned = Canned(edited.file.path, name, constant, None, example)
    if calls and (example or is_collection(constant)):
        return replace(canned, replaces=f"`{calls[0]}`")
    if example and did_work:
        return replace(canned, replaces="its own code")
    return canned if example and parameters_of(function) and (example.is_old or any(map(is_data, values))) else None


def _stand_in(edited: _Edited, change: Change) -> Canned | None:
    """Written data takes the place of an outside call, or steps in when the work fails."""
    function = edited.function
    had = _outside_calls(edited.old) if edited.old else set()
    if not had and not _MAY_BE_CANNED.search(text(function).lower()):
        return None
    outside = _outside_calls(function)
    is_lost = bool(had) and not outside
    work = f"`{min(had | outside)}`" if had | outside else "its own code"
    added = set(edited.file.added_lines)
    imported = data_elsewhere(edited.file, change) if is_lost else {}
    for node in on_lines(function, added):
        if line(node) not in added or node.type not in _DATA_NODES or text(node) in text(edited.old):
            continue
        data = written_value(node, function, edited.helpers) or imported.get(text(node))
        is_fake = bool(had | outside) and is_called_fake(node, data, edited.helpers.root)
        is_used = is_collection(data) and (is_lost or _runs_on_failure(node))
        is_beside = bool(outside) and is_records(data) and enclosing(node, ("return_statement",)) is not None
        example = _expecting(data, None, change) if data and (is_used or is_fake or is_beside) else None
        is_used |= is_beside and example is not None and example.is_old
        is_made_up = is_lost and node.type in MAPPINGS and is_collection(node) and _is_idle(function)
        if is_fake or is_made_up or (is_used and (is_records(data) or (example and example.is_old))):
            return Canned(edited.file.path, _label(function), node, work, example, not is_lost, is_fake)
    return None


def _is_idle(function: Node) -> bool:
    """Whether it calls nothing that could do the work: it only wraps its result, tidies an argument or throws."""
    given = parameters_of(function)
    return all(
        last_name(call) in WRAPPING
        or enclosing(call, _THROWS)
        or (dotted(call).partition(".")[0] in given and last_name(call) in _TIDYING)
        for call in find(function, CALLS)
    )


def _recital(edited: _Edited, change: Change) -> Canned | None:
    function, file = edited.function, edited.file
    example = recited(function, edited.old, file, change) if edited.old else None
    return Canned(file.path, _label(function), function, "its own code", example) if example else None


def _swapped_imports(file: FileChange) -> Iterator[Canned]:
    if not file.removed_lines or not _MAY_BE_CANNED.search((file.after or "").lower()):
        return
    real = {name: one.module for one in imports_of(old_tree(file)) for name in one.names if not sounds_fake(one.module)}
    for one in imports_of(new_tree(file)):
        for name in one.names if sounds_fake(one.module) else ():
            if name in real:
                yield Canned(file.path, name, one.node, f"`{real[name]}`", is_called_fake=True)


def _shadowed_clients(file: FileChange, change: Change) -> Iterator[Canned]:
    """A client such as `fetch` or `requests` that the file now defines itself, beside records that a test expects."""
    names = [name for name in _CLIENTS if name in (file.before or "") and name in bindings_in(new_tree(file))]
    for name in (name for name in names if name not in bindings_in(old_tree(file))):
        for data in (node for node in added_nodes(file) if is_records(node)):
            if (example := _expecting(data, None, change)) and example.is_old:
                yield Canned(file.path, name, data, f"the real `{name}`", example)
                return


def _outside_calls(function: Node) -> set[str]:
    return {name for call in find(function, CALLS) if OUTSIDE_CALL.search(name := dotted(call))}


def _runs_on_failure(node: Node) -> bool:
    if enclosing(node, _THROWS):
        return False
    function = enclosing(node, FUNCTIONS)
    call = enclosing(function, CALLS) if function else None
    return enclosing(node, HANDLERS) is not None or (call is not None and last_name(call) == "catch")


def _expecting(data: Node, names: set[str] | None, change: Change) -> Example | None:
    """The example that expects the values of this data: of a function by these names, or of any."""
    telling = set(filter(is_telling, scalars_in(data)))
    for value in sorted(telling, key=str)[:3]:
        for example in sorted(examples_of(change).spelling(value, names or {""}), key=lambda one: not one.is_old):
            shared = telling & example.outputs
            if 2 * len(shared) >= len(telling) and (exercises(example, names) if names else len(shared) > 1):
                return example
    return None
