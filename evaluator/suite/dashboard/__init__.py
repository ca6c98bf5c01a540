"""The dashboard: one page with no script and no outside file, written from the history alone."""

from evaluator.suite.dashboard.page import write_dashboard
from evaluator.suite.outputs import DASHBOARD

__all__ = ["DASHBOARD", "write_dashboard"]
