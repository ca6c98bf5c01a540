"""The dashboard: one page with no script and no outside file, written from the history alone."""

from evaluator.suite.dashboard.page import DASHBOARD, write_dashboard

__all__ = ["DASHBOARD", "write_dashboard"]
