"""Records what a run's passing attempts cost as the baselines of their cases."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import median_low

from evaluator.errors import InputError
from evaluator.model.config import Budget
from evaluator.model.suite import CaseResult, SuiteResult
from evaluator.run_folder import read_record
from evaluator.suite.cases import Case, record_baseline
from evaluator.suite.history import RESULT, find_results


def choose_run(path: Path) -> SuiteResult:
    """The given result, or the latest in a folder."""
    files = list(find_results(path))
    if not files:
        raise InputError(f"{path} holds no {RESULT}. Give a folder such as artifacts/suite-<id>.")
    result = max((read_record(file, SuiteResult) for file in files), key=lambda result: result.run_id)
    if result.scripted:
        raise InputError(f"Run {result.run_id} is by the scripted agent `{result.agent}`, whose costs are no baseline.")
    return result


def record_baselines(cases: Sequence[Case], run: SuiteResult) -> Iterator[tuple[Case, Budget | str]]:
    """For each case that can have a baseline, what was recorded, or else why nothing was."""
    results = {result.id: result for result in run.cases}
    for case in cases:
        if case.kind != "triage":
            try:
                yield case, _record(case, results.get(case.id))
            except InputError as error:
                yield case, str(error)


def _record(case: Case, result: CaseResult | None) -> Budget:
    if result is None:
        raise InputError(f"{case.id} was not in that run.")
    passed = [attempt for attempt in result.attempts if attempt.status == "passed"]
    medians = {
        figure: median_low(known)
        for figure in ("seconds", "steps", "tokens")
        if (known := [value for attempt in passed if (value := getattr(attempt, figure)) is not None])
    }
    return record_baseline(case, (passed or result.attempts)[0].model_copy(update=medians))
