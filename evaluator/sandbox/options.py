"""What a caller asks of a sandbox, whichever back end it gets. `open_sandbox` explains each field."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from evaluator.model.resources import Resources
from evaluator.progress import Progress


@dataclass(frozen=True)
class Options:
    allowed_hosts: Sequence[str]
    trusted_hosts: Sequence[str]
    resources: Resources
    image: str | None
    read_only: Sequence[Path]
    """Real paths in the copy, all of which exist."""
    programs: Sequence[Path]
    shown: Sequence[Path]
    progress: Progress
