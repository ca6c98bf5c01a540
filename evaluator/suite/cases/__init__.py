"""Reads the cases of a suite."""

from evaluator.suite.cases.baseline import record_baseline
from evaluator.suite.cases.case import Case
from evaluator.suite.cases.loading import load_case, load_cases

__all__ = ["Case", "load_case", "load_cases", "record_baseline"]
