"""One run of a suite. `SuiteRun` is what the history keeps, and `SuiteResult` is the whole `suite-result.json`."""

from collections.abc import Sequence
from typing import Literal, Self

from pydantic import AwareDatetime, Field, model_validator

from evaluator.model.base import Record
from evaluator.model.case_attempt import Attempt, Expectation, Status
from evaluator.model.scorecard import Gate, Verdict
from evaluator.model.suite_delta import Delta, Origin

RUN_ID = r"[0-9]{8}-[0-9]{6}-[0-9a-f]{10}"
"""The date, the time, and the millisecond with a random ending. So ids sort by time."""


class CaseRecord(Record):
    """A case over all its attempts. What a single attempt has comes from the first that has the case's status."""

    id: str = Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9._-]*$")
    status: Status
    """`passed` if every attempt passed, `failed` if any failed, and otherwise `error`."""
    kind: str
    description: str
    tags: list[str]
    fingerprint: str
    repeat: int = Field(default=1, ge=1)
    passes: int = Field(ge=0)
    errors: int = Field(default=0, ge=0)
    met: int
    expected: int
    unmet: tuple[Expectation, ...] = ()
    error: str | None = None
    score: int | None = None
    verdict: Verdict | None = None
    seconds: float | None = None
    """The agent's time, as a mean of the attempts. So is `tokens`."""
    tokens: int | None = None
    report: str | None = None
    """The report, or else the agent's log, relative to the run's folder."""

    @model_validator(mode="after")
    def _adds_up(self) -> Self:
        if self.passes + self.errors > self.repeat:
            raise ValueError("there are more passes and errors than attempts")
        return self

    @property
    def rate(self) -> float:
        """Errors stay in the denominator."""
        return self.passes / self.repeat

    @property
    def judged(self) -> int:
        """The attempts that say something about the agent."""
        return self.repeat - self.errors

    @property
    def is_flaky(self) -> bool:
        return 0 < self.passes < self.judged


class CaseResult(CaseRecord):
    attempts: list[Attempt]
    """Their paths are relative to the run's folder."""


class Estimate(Record):
    """A share from 0 to 1, with its 95% confidence interval."""

    value: float
    low: float
    high: float


class Totals(Record):
    cases: int
    passed: int
    failed: int
    errors: int
    flaky: int
    """Those of the failed cases that also passed at least once."""
    pass_rate: Estimate | None
    """Of all attempts. None without cases."""
    pass_at_k: dict[int, Estimate]
    """The chance that at least one of k attempts at a case passes."""
    pass_hat_k: dict[int, Estimate]
    """pass^k: the chance that all of k attempts pass."""
    score: float | None
    """Means over the cases that have one, as are `seconds` and `tokens`."""
    seconds: float | None
    tokens: float | None


class Shard(Record):
    index: int = Field(ge=1)
    count: int = Field(ge=1)
    selection: str
    """A hash of the cases of all shards together."""


class RunHead(Record):
    schema_version: Literal[1] = 1
    run_id: str = Field(pattern=f"^{RUN_ID}$")
    created: AwareDatetime
    suite: str
    """The path of the cases, as seen from the working directory."""
    agent: str
    agent_fingerprint: str
    scripted: bool = False
    """Whether the agent is one of the built-in scripts."""
    origin: Origin
    version: str
    """Of the evaluator."""
    repeat: int = 1
    timeout: float | None = None
    """Where it replaced the cases' own."""
    sandbox: str = "auto"
    shard: Shard | None = None
    against: str | None = None
    """The agent that the run was compared with, where that was another."""


class SuiteRun(RunHead):
    unselected: list[str] = []
    """The suite's other cases, which tells a partial run from a suite that lost cases."""
    cases: list[CaseRecord]


class SuiteSummary(RunHead):
    """A result without its attempts, which is all that is held in memory."""

    gate: Gate
    totals: Totals
    tags: dict[str, Totals]
    delta: Delta | None
    """None if there is nothing to compare with."""
    notes: list[str] = []
    unselected: list[str] = []
    cases: Sequence[CaseRecord]


class SuiteResult(SuiteSummary):
    cases: list[CaseResult]
