"""Checks what a build or fix case names beyond its own file. It reads the raw data, which may be wrong in any way."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from evaluator.baselines import read_between_approvals
from evaluator.change.repository import Repository
from evaluator.checks import all_rules
from evaluator.errors import InputError
from evaluator.files import Problem, YamlFile, did_you_mean
from evaluator.journeys import load_journeys
from evaluator.model.scorecard import APP_DIMENSIONS
from evaluator.suite.cases.fingerprint import files_of

_REPOSITORY = ("input", "repository")
_JOURNEYS = ("expected", "journeys")
_BASELINES = ("config", "baselines")
_HIDDEN = (("expected", "golden"), ("solution", "files"))
_NEEDED_SETTING = {
    **dict.fromkeys(("dead-control", "missing-loading-state", "missing-validation", "state-lost"), "explore"),
    "visual-regression": "baselines",
}
"""The rules that have no evidence, and so would always be met, without a key of the case's `config`."""


class Parts:
    def __init__(self, source: YamlFile, folder: Path) -> None:
        self._source = source
        self._data = source.data
        self._folder = folder

    def problems(self) -> Iterator[Problem]:
        for location in (_REPOSITORY, _JOURNEYS, *_HIDDEN, _BASELINES):
            if (path := self.path(*location)) and (fault := self._fault(location, path)):
                yield self._problem(location, f"`{self._at(*location)}` {fault}.")
        try:
            self.commit()
        except InputError as error:
            yield self._problem(("input", "commit"), str(error))
        if (path := self.path(*_BASELINES)) and not self._fault(_BASELINES, path):
            try:
                read_between_approvals(path)
            except InputError as error:
                yield self._problem(_BASELINES, str(error))
        if self._at("expected", "within") and not self._at("expected", "baseline"):
            yield self._problem(("expected", "within"), "there is no `baseline` to hold the work against.")
        yield from self._rule_problems()

    def path(self, *location: str) -> Path | None:
        name = self._at(*location)
        return self._folder / str(name).strip() if name and isinstance(name, str | int) else None

    def journey_ids(self) -> tuple[str, ...]:
        path = self.path(*_JOURNEYS)
        if not path or self._fault(_JOURNEYS, path):
            return ()
        return tuple(script.id for script in load_journeys(path, all_rules()).scripts)

    def commit(self) -> str | None:
        """The id of the commit that the case names."""
        ref, path = self._at("input", "commit"), self.path(*_REPOSITORY)
        if ref is None or (path and self._fault(_REPOSITORY, path)):
            return None
        if not isinstance(ref, str):
            raise InputError("YAML does not read this as text. Put it in single quotes.")
        if not path or (repository := Repository.around(path)).prefix:
            raise InputError("a commit needs a `repository` that is a git repository of its own.")
        return repository.commit(ref.strip())

    def _fault(self, location: tuple[str, str], path: Path) -> str | None:
        real = Path(os.path.realpath(path))
        if not real.is_relative_to(self._folder.resolve()):
            return "leads out of the case's folder"
        if not os.path.exists(path):  # noqa: PTH110 (pathlib's raises for a name that is too long)
            return f"does not exist in {self._folder}"
        if location != _JOURNEYS and not path.is_dir():
            return "is not a folder"
        if location not in _HIDDEN:
            return None
        if (repository := self.path(*_REPOSITORY)) and real.is_relative_to(os.path.realpath(repository)):
            return "lies inside the repository, where the agent would see it"
        return None if any(files_of(path)) else "is empty"

    def _rule_problems(self) -> Iterator[Problem]:
        rules = all_rules()
        named: list[tuple[tuple[str | int, ...], Any]] = [
            *((("expected", "checks", at), rule) for at, rule in enumerate(self._items("expected", "checks"))),
            *((("config", "severity", rule), rule) for rule in self._items("config", "severity") if str(rule) == rule),
            *(
                (("config", "ignore", at, "rule"), entry.get("rule"))
                for at, entry in enumerate(self._items("config", "ignore"))
                if isinstance(entry, dict)
            ),
        ]
        for location, rule in named:
            if not isinstance(rule, str):
                continue
            if rule not in rules:
                yield Problem(self._source.line(*location), f"unknown rule `{rule}`. {did_you_mean(rule, rules)}")
            elif location[1] == "checks" and rules[rule].dimension in APP_DIMENSIONS and not self._at(*_JOURNEYS):
                message = f"`{rule}` is found in the browser, which only a case with `journeys` opens."
                yield Problem(self._source.line(*location), message)
            elif location[1] == "checks" and (key := _NEEDED_SETTING.get(rule)) and not self._at("config", key):
                yield Problem(self._source.line(*location), f"`{rule}` is looked for only with `config.{key}`.")

    def _at(self, *location: str) -> Any:
        value = self._data
        for key in location:
            value = value.get(key) if isinstance(value, dict) else None
        return value

    def _items(self, *location: str) -> list[Any]:
        value = self._at(*location)
        return list(value) if isinstance(value, list | dict) else []

    def _problem(self, location: tuple[str, str], message: str) -> Problem:
        return Problem(self._source.line(*location), f"{'.'.join(location)}: {message}")
