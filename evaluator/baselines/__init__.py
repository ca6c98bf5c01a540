"""Keeps approved screenshots, and holds a run's own against them. Nothing here judges."""

from evaluator.baselines.approval import Approval, approve
from evaluator.baselines.comparing import Comparer
from evaluator.baselines.store import Baselines, baselines_of_run, read_baselines, read_between_approvals

__all__ = [
    "Approval",
    "Baselines",
    "Comparer",
    "approve",
    "baselines_of_run",
    "read_baselines",
    "read_between_approvals",
]
