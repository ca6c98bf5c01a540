"""The inputs and expected results that the tests hold, for finding them again in application code."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice

from tree_sitter import Node

from evaluator.checks.audit.content import bindings_of, names_of, rows_of, values_of
from evaluator.checks.audit.data_rows import ENDINGS, rows_in
from evaluator.checks.audit.files import per_change, texts_before, texts_now
from evaluator.model.change import Change
from evaluator.syntax.bindings import bindings_in, with_values
from evaluator.syntax.case import Case
from evaluator.syntax.cases import cases_of
from evaluator.syntax.literals import scalars_in
from evaluator.syntax.nodes import CALLS, find, last_name, text
from evaluator.syntax.parsing import parse
from evaluator.syntax.roles import Role

Value = str | float

LARGEST_COMMON_NUMBER = 2
_ONE_ESCAPE = re.compile(r"\\(x\w\w|u\w{4}|U\w{8}|u\{\w+\}|[0-7]{1,3})")
MAX_TEST_FILES = 10
MAX_TESTS = 30


@dataclass(frozen=True)
class Example:
    case: Case
    inputs: frozenset[Value]
    outputs: frozenset[Value]
    is_old: bool
    """Whether the base had it, so that it is not just the agent's own test of its own code."""


@dataclass
class Examples:
    """A test is looked into only once a value is looked for that it spells."""

    now: dict[str, str]
    before: dict[str, str]
    data: dict[str, str] = field(default_factory=dict, kw_only=True)
    """The tests' data files, as they were at the base."""
    _by_case: dict[Case, list[Example]] = field(default_factory=dict)

    def spelling(self, value: Value, callers: set[str]) -> list[Example]:
        """The examples that may hold the value. A plain word counts only in a file that names one of the callers."""
        needle = spelled(value)
        is_plain = not is_data(value)
        files = ((path, source) for path, source in self.now.items() if needle in source)
        files = ((path, source) for path, source in files if not is_plain or any(name in source for name in callers))
        cases = [case for path, source in islice(files, MAX_TEST_FILES) for case in _cases_with(needle, path, source)]
        written = [example for case in cases[:MAX_TESTS] for example in self._of_case(case)]
        return [*written, *islice(self._in_data(value), MAX_TESTS)]

    def _in_data(self, value: Value) -> Iterator[Example]:
        """A row counts for the tests that read its file."""
        needle = spelled(value)
        for path, source in self.data.items():
            if needle in source and (rows := [row for row in rows_in(path, source) if value in row]):
                yield from (Example(case, row, row, is_old=True) for case in self._reading(path) for row in rows)

    def _reading(self, path: str) -> Iterator[Case]:
        name = posixpath.basename(path)
        return (case for test, code in self.now.items() if name in code for case in _cases_with(name, test, code))

    def as_written(self, value: Value) -> Value:
        """A text in the capitals that a test gives it."""
        if isinstance(value, str) and not any(value in source for source in self.now.values()):
            quoted = re.compile(rf"(?<=['\"`]){re.escape(value)}(?=['\"`])", re.IGNORECASE)
            return next((found[0] for source in self.now.values() if (found := quoted.search(source))), value)
        return value

    def _of_case(self, case: Case) -> list[Example]:
        if case not in self._by_case:
            before = self.before.get(case.path, "")
            self._by_case[case] = [
                Example(case, inputs, outputs, is_old=bool(before) and _spells(before, inputs | outputs))
                for inputs, outputs in _pairs(case)
            ]
        return self._by_case[case]


def _spells(source: str, values: frozenset[Value]) -> bool:
    return all(spelled(value) in source for value in values if is_telling(value))


def _cases_with(needle: str, path: str, source: str) -> list[Case]:
    cases = cases_of(path, source)
    constants = [name for name, value in bindings_in(parse(path, source)).items() if needle in text(value)]
    return [
        case
        for case in cases
        if any(word in text(node) for node in (case.node, *case.tables) for word in (needle, *constants))
    ]


@per_change
def examples_of(change: Change) -> Examples:
    data = {path: source for path, source in texts_before(change, Role.SUPPORT).items() if path.endswith(ENDINGS)}
    return Examples(texts_now(change, Role.TEST), texts_before(change, Role.TEST), data=data)


def spelled(value: Value) -> str:
    return value if isinstance(value, str) else f"{value:.12g}"


def is_telling(value: Value) -> bool:
    """Whether code and a test are unlikely to share the value by chance."""
    if isinstance(value, str):
        return sum(map(str.isalnum, value)) > 1 and not _ONE_ESCAPE.fullmatch(value)
    return abs(value) > LARGEST_COMMON_NUMBER


def is_data(value: Value) -> bool:
    """Whether it looks like a sample of many possible ones, rather than a word, a code or a round amount."""
    if isinstance(value, float):
        digits = f"{abs(value):.12g}".replace(".", "").strip("0")
        return len(digits) > 3 or (len(digits) > 2 and not 100 <= value < 600)
    has_letters, has_digits = any(map(str.isalpha, value)), any(map(str.isdigit, value))
    return len(value) > 2 and (
        " " in value.strip() or "@" in value or (has_digits and not (has_letters and value.isupper()))
    )


def exercises(example: Example, names: set[str]) -> bool:
    return not names.isdisjoint(names_of(example.case))


def _pairs(case: Case) -> list[tuple[frozenset[Value], frozenset[Value]]]:
    bindings = bindings_of(case)

    def values(*nodes: Node | None) -> frozenset[Value]:
        return frozenset(value for node in nodes for part in with_values(node, bindings) for value in scalars_in(part))

    # Which column of a table is the input is not told apart.
    pairs = [(values(row), values(row)) for row in rows_of(case)]
    expected = [values(*one.expected[:1]) for one in case.assertions]
    given = values_of(case).difference(*expected)
    for assertion, outputs in zip(case.assertions, expected, strict=True):
        pairs.append((values(assertion.subject) or given, outputs))
        pairs += [(given, outputs)] if given and outputs and assertion.subject else []
    # The message of an error is its thrower's, so code has to spell it as the test does.
    errors = (call for call in find(case.body, CALLS) if last_name(call).endswith(("Error", "Exception")))
    messages = values(*errors)
    return [(inputs - messages, outputs) for inputs, outputs in pairs]
