"""What a run counts as: a pass, a failure, or nothing either way."""

import re
from collections import Counter
from collections.abc import Callable
from typing import Literal

from evaluator.masking import mask
from evaluator.model.base import Gap
from evaluator.model.verification import Verification
from evaluator.verification.bench import Bench
from evaluator.verification.results import Run
from evaluator.verification.trees import Tree

Status = Literal["passed", "failed"] | None
_NOT_FOUND = 127
_PYTHON_FOUND_NO_TESTS = 5
_NO_TESTS = re.compile(r"No test files found|No tests found|Missing script|no test specified|Could not find '")


def status_of(run: Run, what: str, bench: Bench, control: Callable[[], Tree], record: Verification) -> Status:
    """None comes with a gap in the record. `control` gives a tree on which a command that tests anything must fail."""
    reasons = {key: bench.excuses.reason(result.message) for key, result in run.failed.items()}
    for reason, count in Counter(filter(None, reasons.values())).items():
        first = next(key for key in reasons if reasons[key] == reason)
        others = f" and {count - 1} more" if count > 1 else ""
        record.gaps.append(Gap(what=f"The test {first.named()}{others}", reason=f"{reason} See {run.log}."))
    if None in reasons.values():
        return "failed"
    if reasons:
        return None
    if doubt := _doubt(run, bench, control):
        record.gaps.append(Gap(what=what, reason=f"{doubt} See {run.log}."))
        return None
    if not run.results:
        record.notes.append(f"{what} gave no structured report, so they count by their exit status, {run.exit_status}.")
    elif run.exit_status:
        record.notes.append(f"{what} had no failing test, but the command exited with status {run.exit_status}.")
    return "failed" if run.exit_status else "passed"


def _doubt(run: Run, bench: Bench, control: Callable[[], Tree]) -> str | None:
    """Why a run in which no test failed is neither a pass nor a failure."""
    if run.exit_status is None:
        hanging = [str(key.named()) for key, result in run.results.items() if result.outcome == "started"]
        where = f", in {hanging[0]}" if hanging else ""
        if run.exceeded:
            return f"They {run.exceeded} and were stopped{where}."
        return f"They were stopped after {bench.seconds:g} s{where}. `limits.test_seconds` gives them more time."
    if run.exit_status and not run.count("passed") and (reason := bench.excuses.reason(mask(run.output))):
        return reason
    if run.exit_status == _NOT_FOUND:
        return f"The command names a program that the sandbox does not have: {_last_line(run)}."
    if run.exit_status and bench.installer.gaps and not run.count("passed"):
        return "The command failed, after the install had failed."
    if run.count("passed"):
        return None
    if run.results:
        return "Every test was skipped."
    if _ran_nothing(run) or (run.exit_status == 0 and bench.suite.runners):
        return "The command ran no test."
    if run.exit_status == 0 and bench.run("control", control()).exit_status == 0:
        return "The command exits with 0 even when what it should run is broken, so it shows nothing."
    return None


def _ran_nothing(run: Run) -> bool:
    found_none = run.exit_status in (0, _PYTHON_FOUND_NO_TESTS)
    return bool(run.runners and found_none) or bool(run.exit_status and _NO_TESTS.search(run.output))


def _last_line(run: Run) -> str:
    return mask(run.output.strip().rpartition("\n")[2])[:200]
