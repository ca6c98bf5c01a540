"""Programs that some tests need and that not every machine has."""

import os

import pytest


def need(present, what):
    """Skips the test unless `present`. With EVALUATOR_ALL_TOOLS=1, as in `.ci/run`, it fails instead."""
    if not present:
        (pytest.fail if os.environ.get("EVALUATOR_ALL_TOOLS") == "1" else pytest.skip)(f"needs {what}")
