"""How a run of a suite stands to earlier ones."""

from datetime import datetime
from typing import Literal

from evaluator.model.base import Record
from evaluator.model.case_attempt import Status


class Origin(Record):
    """Where a run was made. Outside a repository there is no branch, and every run counts as one on main."""

    branch: str | None = None
    commit: str | None = None
    main: str = "main"
    """The name of the main branch."""
    on_main: bool = True
    """False for a pull request, whatever its branch is called."""
    url: str | None = None
    """The page of the CI job."""


class Tally(Record):
    status: Status
    passes: int
    repeat: int


class Change(Record):
    id: str
    before: Tally
    after: Tally
    p_value: float | None = None
    """For a case that is known to be unsteady: the chance of so large a move if nothing had changed."""
    edited: bool = False
    """Whether the case itself has changed in between."""


class Shift(Record):
    before: float
    after: float
    change: float


class Delta(Record):
    """Every figure is over the cases that both sides have."""

    run_id: str
    """The newest of the runs compared with. A case that it left out is held against its own latest result."""
    created: datetime
    agent: str
    origin: Origin
    compared: int
    pass_rate: Shift | None
    """None if no case is on both sides."""
    trend: Literal["better", "worse", "unclear", "same"]
    """`unclear` where the move of the pass rate may be chance."""
    p_value: float
    tags: dict[str, Shift]
    score: Shift | None
    seconds: Shift | None
    tokens: Shift | None
    broke: list[Change]
    """The cases that flipped to red."""
    fixed: list[Change]
    noise: list[Change]
    """Unsteady cases that moved by no more than chance explains."""
    added: list[str]
    """The cases with no earlier result."""
    removed: list[str]
