"""The weak colours that pixels have confirmed, so that a component is shot once and not at every width."""

from dataclasses import dataclass, field
from typing import NamedTuple


class Proof(NamedTuple):
    worst: float
    typical: float
    foreground: str
    background: str


@dataclass
class Proofs:
    """By the kind of element and the two colours that its styles give, which the pixels matched."""

    known: dict[str, Proof] = field(default_factory=dict)
    _fresh: dict[str, Proof] = field(default_factory=dict)
    _whole: "Proofs | None" = None

    def branch(self) -> "Proofs":
        """For work that learns from its own earlier steps while other work goes on. What it adds is added here too."""
        return Proofs(self.known, _whole=self)

    def add(self, key: str, proof: Proof) -> None:
        self._fresh[key] = min(proof, self._fresh.get(key, proof))
        if self._whole:
            self._whole.add(key, proof)

    def share(self) -> None:
        """Called only while no tab adds to it, so that what a tab knows never depends on which one was faster."""
        self.known, self._fresh = self._fresh | self.known, {}
