"""Rules from other packages. A plugin that is broken ends the run and is named: no score is given without its rules."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache
from importlib.metadata import EntryPoint, distributions
from pathlib import Path
from types import ModuleType

from evaluator.checks.rule import Rule, Sighting, rules_in
from evaluator.errors import MachineError
from evaluator.model.config import Policy
from evaluator.model.evidence import Evidence
from evaluator.model.scorecard import APP_DIMENSIONS, AUDIT, CHANGE_DIMENSIONS, TRACE_DIMENSIONS

GROUP = "evaluator.rules"
_DIMENSIONS = (*APP_DIMENSIONS, *CHANGE_DIMENSIONS, *TRACE_DIMENSIONS, AUDIT)
_RULE_NAME = re.compile(r"[a-z0-9]+(-[a-z0-9]+)*")


@dataclass(frozen=True)
class Plugin:
    name: str
    package: str
    """The name and version of what was installed."""
    module: str
    rules: tuple[Rule, ...] = ()

    @property
    def title(self) -> str:
        return f"`{self.name}` of {self.package}"

    def fault(self, clause: str) -> MachineError:
        return MachineError(f"The plugin {self.title} {clause.rstrip('.')}. Mend or uninstall it.")


@cache
def installed_plugins() -> tuple[Plugin, ...]:
    # `python -m` puts the working directory on the path, and that may be the agent's tree.
    path = [folder for folder in sys.path if Path(folder).resolve() != Path.cwd().resolve()]
    found: dict[tuple[str, str], tuple[EntryPoint, str]] = {}
    for package in distributions(path=path):
        for entry in package.entry_points.select(group=GROUP):
            found.setdefault((package.name, entry.name), (entry, f"{package.name} {package.version}"))
    return tuple(_load(*found[key]) for key in sorted(found))


def _load(entry: EntryPoint, package: str) -> Plugin:
    plugin = Plugin(entry.name, package, entry.value.partition(":")[0].strip())
    with _blaming(plugin, "cannot be loaded"):
        loaded = entry.load()
    rules = rules_in(loaded) if isinstance(loaded, ModuleType) else [loaded] * isinstance(loaded, Rule)
    if not rules:
        raise plugin.fault(f"has no rule: `{entry.value}` must be a function with `@rule`, or a module that holds some")
    for rule in rules:
        if not _RULE_NAME.fullmatch(str(rule.name)):
            raise plugin.fault(f"has a rule named `{rule.name}`. A name is lower-case words with hyphens between them")
        if rule.dimension not in _DIMENSIONS:
            raise plugin.fault(f"gives `{rule.name}` no known `dimension`. There are {', '.join(_DIMENSIONS)}")
    return replace(plugin, rules=tuple(_guarded(rule, plugin) for rule in rules))


def _guarded(rule: Rule, plugin: Plugin) -> Rule:
    def check(evidence: Evidence, policy: Policy) -> list[Sighting]:
        with _blaming(plugin, f"failed in its rule `{rule.name}`"):
            sightings = list(rule.check(evidence, policy))
            for sighting in sightings:
                if not (isinstance(sighting, Sighting) and isinstance(sighting.message, str)):
                    raise TypeError(f"it must yield a Sighting with a message, and yielded {sighting!r:.80}")
        return sightings

    return replace(rule, check=check)


@contextmanager
def _blaming(plugin: Plugin, clause: str) -> Iterator[None]:
    try:
        yield
    except (Exception, SystemExit) as error:  # An exit with status 0 would read as a gate that passed.
        raise plugin.fault(f"{clause}: {type(error).__name__}: {error}") from error
