"""One agent on one case: from a clean checkout to the expectations that were met."""

from evaluator.suite.attempt.attempting import attempt, check_machine
from evaluator.suite.attempt.expectations import unmet
from evaluator.suite.attempt.validating import Validation

__all__ = ["Validation", "attempt", "check_machine", "unmet"]
