"""A case that was read and found sound."""

from dataclasses import dataclass
from pathlib import Path

from evaluator.model.case import Kind, TriageCase, WorkCase


@dataclass(frozen=True)
class Case:
    spec: WorkCase | TriageCase
    file: Path
    path: Path
    """All that belongs to the case: its folder, or its one file."""
    fingerprint: str
    """Changes with whatever can change a result, and not with the case's place, description, tags or comments."""
    journeys: tuple[str, ...] = ()
    """Their ids."""

    @property
    def id(self) -> str:
        return self.spec.id

    @property
    def kind(self) -> Kind:
        return self.spec.kind

    @property
    def tags(self) -> list[str]:
        return self.spec.tags

    @property
    def description(self) -> str:
        return self.spec.description

    @property
    def timeout(self) -> float:
        return self.spec.timeout
