"""What a worker is given, and what it reports."""

from collections.abc import Generator
from dataclasses import dataclass
from pathlib import Path

from evaluator.model.case_attempt import Attempt
from evaluator.sandbox import Backend
from evaluator.suite.agents import Agent
from evaluator.suite.cases import Case


@dataclass(frozen=True, eq=False)
class Job:
    """One attempt at one case."""

    case: Case
    agent: Agent
    number: int
    out: Path
    """The attempt's own folder."""
    backend: Backend
    timeout: float


Events = Generator[tuple[Job, str | Attempt], None, None]
"""For each job, the steps that it begins and then its outcome. Closing the generator ends the jobs that still run."""
