"""What an agent is given, and what it leaves beside its files."""

from dataclasses import dataclass, field
from pathlib import Path

from evaluator.model.case_attempt import Attempt, Stop
from evaluator.model.finding import Remark
from evaluator.model.trace import Trace
from evaluator.progress import Progress
from evaluator.sandbox import Backend
from evaluator.suite.agents import Agent
from evaluator.suite.cases import Case

LOG = "agent.log"


@dataclass(frozen=True)
class Assignment:
    case: Case
    agent: Agent
    out: Path
    backend: Backend
    deadline: float
    """On the monotonic clock."""
    progress: Progress


@dataclass
class Work:
    """Its texts are masked."""

    output: str = ""
    trace: Trace | None = None
    root: str | None = None
    """The checkout, as the agent saw it."""
    seconds: float | None = None
    log: str | None = None
    stopped: Stop | None = None
    loop: Remark | None = None
    crash: str | None = None
    """How it ended, if that was badly and before any step. With nothing to show either, the agent did not start."""
    fault: str | None = None
    """Why there is nothing to judge, through the agent's own doing."""
    leaked: list[str] = field(default_factory=list)
    """The variables whose secret values it wrote into its files or commits."""
    notes: list[str] = field(default_factory=list)

    @property
    def figures(self) -> dict[str, float]:
        """Those of a baseline that are known."""
        trace = self.trace or Trace(format="")
        tokens = [count for count in (trace.input_tokens, trace.output_tokens) if count is not None]
        figures = {
            "steps": len(trace.calls) if self.trace else None,
            "tokens": sum(tokens) if tokens else None,
            "seconds": trace.seconds if self.seconds is None else self.seconds,
        }
        return {name: figure for name, figure in figures.items() if figure is not None}

    def added_to(self, attempt: Attempt) -> Attempt:
        notes = [*self.notes, *attempt.notes]
        return attempt.model_copy(update={**self.figures, "log": self.log, "stopped": self.stopped, "notes": notes})
