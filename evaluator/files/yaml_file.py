"""Validates a YAML file into a model, and reports all its problems at once, each with its line."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from evaluator.errors import InputError
from evaluator.files.text import read_text
from evaluator.files.wording import describe
from evaluator.files.yaml_tree import Entry, Location, Problem, UnreadableError, parse

Model = TypeVar("Model", bound=BaseModel)

_MAX_BYTES = 256 << 10
_MOST_SHOWN = 50


class YamlFile:
    """`YamlFile(path).validate(Model)` is the usual use. The rest is for checks that a model cannot make."""

    def __init__(self, path: Path) -> None:
        self._path = path
        try:
            self._root, self._problems = parse(read_text(path, max_bytes=_MAX_BYTES))
        except UnreadableError as error:
            raise self.error([error.problem]) from error

    @property
    def data(self) -> Any:
        """The content, not yet validated."""
        return self._root.plain()

    def line(self, *location: str | int) -> int:
        return self._root.find(location)[0].line

    def keep_spelling(self, *location: str) -> None:
        """Below a place that takes any value, `2.30` and `007` stay text, since a number would not keep them."""
        entry, way = self._root.find(location)
        pending = [entry] if way == location else []
        while pending:
            entry = pending.pop()
            if isinstance(entry.value, dict | list):
                pending += entry.value.values() if isinstance(entry.value, dict) else entry.value
            elif type(entry.value) in (int, float) and str(entry.value) != entry.written:
                entry.value, entry.written = entry.written, None

    def error(self, problems: Iterable[Problem]) -> InputError:
        lines = [f"{self._path}:{problem.line}: {problem.message}" for problem in sorted(set(problems))]
        if len(lines) > _MOST_SHOWN:
            lines[_MOST_SHOWN:] = [f"... and {len(lines) - _MOST_SHOWN} more"]
        return InputError("\n".join(lines))

    def validate(self, model: type[Model], also: Iterable[Problem] = ()) -> Model:
        """`also` holds the caller's own problems, to be reported together with the model's."""
        problems = [*self._problems, *also]
        while True:
            try:
                result = model.model_validate(self.data)
            except ValidationError as error:
                faults = self._by_entry(error.errors())
                if sum(_reread(entry, errors) for (entry, _), errors in faults.items()):
                    continue
                for (entry, way), errors in faults.items():
                    problems += [Problem(entry.line, message) for message in describe(errors, way, model)]
                raise self.error(problems) from error
            if problems:
                raise self.error(problems)
            return result

    def _by_entry(self, errors: list[ErrorDetails]) -> dict[tuple[Entry, Location], list[ErrorDetails]]:
        faults = defaultdict(list)
        for error in errors:
            faults[self._root.find(error["loc"])].append(error)
        return faults


def _reread(entry: Entry, errors: list[ErrorDetails]) -> bool:
    """Gives a refused scalar its one other meaning, if it has one.

    `1.10` or `true` may be the text as written, and a key with nothing under it is as good as left out.
    """
    kinds = {error["type"] for error in errors}
    if entry.written is None or "extra_forbidden" in kinds:
        return False
    if entry.value is None and "string_type" not in kinds:
        entry.absent = True
    else:
        entry.value = entry.written
    entry.written = None
    return True
