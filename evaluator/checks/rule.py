"""What a rule is, and what its check yields."""

import inspect
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from types import ModuleType

from evaluator.model.base import Gap, Severity
from evaluator.model.config import Policy
from evaluator.model.evidence import Evidence
from evaluator.model.finding import Remark
from evaluator.model.page import Element, Place
from evaluator.model.picture import Picture


@dataclass(frozen=True, kw_only=True)
class Sighting:
    """A defect as seen once. The sightings of one rule with the same `identity` become one finding."""

    identity: str
    """Names the cause, and holds nothing that changes from run to run."""
    message: str
    place: Place | None = None
    severity: Severity | None = None
    """By default the rule's own."""
    extent: float = 0
    """Of equally severe sightings, the one with the greatest extent speaks for the finding."""
    element: Element | None = None
    counted_as: str | None = None
    """A plural such as "controls". With it, the message gains the number of further elements."""
    layout_key: str | None = None
    measured: str | None = None
    required: str | None = None
    cause: str | None = None
    detail: str | None = None
    hint: str | None = None
    """By default the rule's own."""
    picture: Picture | None = None
    file: str | None = None
    line: int | None = None
    step: int | None = None
    """The call of the agent's log that shows it, counted from 1."""
    log: str | None = None


@dataclass(frozen=True, kw_only=True)
class Assessment:
    """What a dimension rests on, beside its findings."""

    unmeasured: str | None = None
    """Why it has no score, as a clause: "the change adds no test"."""
    remarks: Sequence[Remark] = ()
    gaps: Sequence[Gap] = ()


Check = Callable[[Evidence, Policy], Iterable[Sighting]]


@dataclass(frozen=True)
class Rule:
    name: str
    dimension: str
    severity: Severity
    hint: str
    description: str
    """The check's docstring, which is the rule's entry in the reference."""
    check: Check


def rule(name: str, severity: Severity, *, hint: str, dimension: str | None = None) -> Callable[[Check], Rule]:
    """Makes a rule of a check. By default its dimension is the name of the folder that its file is in."""

    def make(check: Check) -> Rule:
        folder = check.__module__.rpartition(".")[0].rpartition(".")[2]
        return Rule(name, dimension or folder, Severity(severity), hint, inspect.getdoc(check) or "", check)

    return make


def minor_if(doubtful: object) -> Severity | None:
    return Severity.MINOR if doubtful else None


def rules_in(module: ModuleType) -> list[Rule]:
    return [member for member in vars(module).values() if isinstance(member, Rule)]
