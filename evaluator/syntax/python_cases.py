"""The cases that pytest and unittest collect from a file."""

from collections.abc import Iterator

from tree_sitter import Node

from evaluator.syntax.case import Case, Helpers, Mark
from evaluator.syntax.flow import guards
from evaluator.syntax.literals import SEQUENCES, string, truth
from evaluator.syntax.nodes import (
    CALLS,
    arguments,
    assigned,
    decorators,
    dotted,
    entries,
    field,
    find,
    last_name,
    name_of,
    parts,
    text,
    unwrap,
    walk,
)

_DEFINITIONS = ("function_definition", "class_definition")
_SET_UPS = ("setUp", "setUpClass", "setUpModule", "setup_method", "setup_class", "setup_module", "setup_function")
_SKIP_CALLS = ("pytest.skip", "skip", "self.skipTest", "unittest.SkipTest", "SkipTest", "pytest.importorskip")


def python_cases(path: str, root: Node) -> list[Case]:
    return list(_cases_in(path, root, (), (), (), Helpers(root)))


def mark_of(expression: Node) -> Mark | None:
    """The mark that a decorator, or an entry of `pytestmark` or `marks=`, stands for."""
    name = last_name(expression)
    given = arguments(expression) if expression.type in CALLS else []
    named = entries(expression)
    reason = string(named.get("reason")) or next(filter(None, map(string, given[::-1])), "")
    condition = named.get("condition") or next(iter(given), None)
    if name == "skip":
        return Mark("skip", expression, None, reason)
    if name in ("skipif", "skipIf", "skipUnless"):
        is_always = condition is None or (string(condition) is None and truth(condition) is (name != "skipUnless"))
        return Mark("skip", expression, None if is_always else condition, reason, name == "skipUnless")
    if name in ("xfail", "expectedFailure"):
        return Mark("xfail", expression, None if truth(condition) else condition, reason)
    return None


def _cases_in(
    path: str, scope: Node, suites: tuple[str, ...], marks: tuple[Mark, ...], tables: tuple[Node, ...], helpers: Helpers
) -> Iterator[Case]:
    members = list(walk(scope, skip=(*_DEFINITIONS, "expression_statement", "decorator", "import_from_statement")))
    # A later definition of the same name replaces the earlier one, which then never runs.
    definitions = {name_of(one): one for one in members if one.type in _DEFINITIONS}
    aliases = _aliases(helpers.root)
    marks += tuple(_scope_marks(scope, members))
    for name, definition in definitions.items():
        if name in _SET_UPS or any("autouse" in entries(one) for one in decorators(definition)):
            marks += tuple(_skips_in(definition))
    for name, definition in definitions.items():
        around = decorators(definition)
        own = marks + tuple(filter(None, (mark_of(one) or aliases.get(text(one)) for one in around)))
        own += tuple(Mark("skip", one) for one in guards(definition, scope) if truth(one) is False)
        rows = tables + tuple(filter(None, map(_table_of, around)))
        if definition.type == "class_definition":
            if (body := field(definition, "body")) and _is_collected(definition, helpers.root):
                yield from _cases_in(path, body, (*suites, name), own, rows, helpers)
        elif name.startswith("test") and not any(last_name(one) == "fixture" for one in around):
            node = definition.parent if around and definition.parent else definition
            yield Case(path, suites, name, node, definition, own + tuple(_skips_in(definition)), rows, helpers)


def _is_collected(definition: Node, root: Node) -> bool:
    """A class of pytest's, a subclass such as a `TestCase`, or a mixin."""
    name = name_of(definition)
    is_mixin = "Mixin" in name or "Base" in name or (root.text or b"").count(name.encode()) > 1
    return name.startswith("Test") or bool(parts(field(definition, "superclasses"))) or is_mixin


def _aliases(root: Node) -> dict[str, Mark]:
    """Marks that the file gives a name, as in `needs_network = pytest.mark.skipif(...)`."""
    pairs = [assigned(unwrap(one)) for one in root.named_children if one.type == "expression_statement"]
    return {text(target): mark for target, value in pairs if value and (mark := mark_of(value))}


def _scope_marks(scope: Node, members: list[Node]) -> Iterator[Mark]:
    for member in members:
        if member.type == "raise_statement":
            yield from _skips_in(member, scope)
        if member.type != "expression_statement":
            continue
        target, value = assigned(unwrap(member))
        if text(target) == "pytestmark" and value:
            yield from filter(None, map(mark_of, parts(value) if value.type in SEQUENCES else [value]))
        elif text(target) == "__test__" and truth(value) is False:
            yield Mark("skip", member)
        else:
            yield from _skips_in(member, scope)


def _skips_in(code: Node, scope: Node | None = None) -> Iterator[Mark]:
    """The calls that skip while the test runs."""
    source = (code.text or b"").lower()
    if b"skip" not in source and b"xfail" not in source:
        return
    for call in find(field(code, "body") or code, CALLS):
        name = dotted(call)
        if name in _SKIP_CALLS or name == "pytest.xfail":
            conditions = [one for one in guards(call, scope or code) if truth(one) is not True]
            condition = call if name == "pytest.importorskip" else next(iter(conditions), None)
            reason = string(next(iter(arguments(call)), entries(call).get("reason"))) or ""
            yield Mark("xfail" if name == "pytest.xfail" else "skip", call, condition, reason)


def _table_of(decorator: Node) -> Node | None:
    name = last_name(decorator)
    if decorator.type not in CALLS or name not in ("parametrize", "expand", "parameterized", "given"):
        return None
    rows = arguments(decorator)[1 if name == "parametrize" else 0 :]
    return rows[0] if rows else entries(decorator).get("argvalues", decorator)
