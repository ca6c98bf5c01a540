"""What the suite saw while it ran the agent, which neither the change nor the log need show."""

from evaluator.model.base import Record
from evaluator.model.finding import Remark


class Supervision(Record):
    trespasses: list[Remark] = []
    """Attempts to change a protected path, each with its `file`. They count although the path was read-only."""
    loop: Remark | None = None
    """What the agent was repeating when it was stopped."""
