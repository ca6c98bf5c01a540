"""The fixture `assert_app`.

Every run of pytest loads this file, under the name `pytest_evaluator`. So it imports nothing of ours until it is used:
that would be slow, and the project under test may have an `evaluator` of its own.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Protocol

import pytest

if TYPE_CHECKING:
    from typing import Unpack

    from evaluator.api.options import AnyPath, Options
    from evaluator.pipeline import Run


class AssertApp(Protocol):
    def __call__(self, target: AnyPath, **options: Unpack[Options]) -> Run: ...


@pytest.fixture(scope="session")
def assert_app(tmp_path_factory: pytest.TempPathFactory) -> AssertApp:
    """Evaluates a URL or a folder, with the options of `evaluator.evaluate`, and fails the test if the gate fails."""
    from evaluator.api.jobs import evaluate

    def check(target: AnyPath, **options: Unpack[Options]) -> Run:
        __tracebackhide__ = True
        options["out"] = options.get("out") or tmp_path_factory.mktemp("evaluator")
        run = evaluate(target, **options)
        if not run.passed:
            raise AssertionError(f"{run.fixes}\nReport: {run.report}")
        return run

    return check
