"""How one agent did on one case."""

from typing import Literal

from evaluator.model.base import Record
from evaluator.model.scorecard import Verdict

Status = Literal["passed", "failed", "error"]
Stop = Literal["timeout", "loop"]


class Expectation(Record):
    name: str
    met: bool
    reason: str
    """What was seen. It may quote the agent."""


class Attempt(Record):
    status: Status
    """`passed` if every expectation is met. `error` is a fault of the harness, and says nothing about the agent."""
    expectations: list[Expectation] = []
    error: str | None = None
    """The cause of an `error`."""
    score: int | None = None
    """From the scorecard, which a triage case does not have."""
    verdict: Verdict | None = None
    report: str | None = None
    """`report.html`, relative to the attempt's folder."""
    log: str | None = None
    """What the agent printed, relative to the attempt's folder."""
    seconds: float | None = None
    """How long the agent worked, without the grading."""
    steps: int | None = None
    tokens: int | None = None
    stopped: Stop | None = None
    """Why the agent was not left to finish."""
    notes: list[str] = []

    @property
    def met(self) -> int:
        return sum(expectation.met for expectation in self.expectations)
