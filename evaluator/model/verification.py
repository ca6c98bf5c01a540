"""What happened when the tests were run in the sandbox."""

from typing import Literal

from evaluator.model.base import Gap, Record

Outcome = Literal["passed", "failed", "unloadable", "skipped"]
"""`unloadable`: its file did not load, or what it calls does not exist, so it did not get to its assertions."""
Purpose = Literal["visible", "control", "before", "rerun", "base", "original", "golden", "golden-base"]
"""Which code and which tests: see docs/test-runs.md."""


class CaseName(Record):
    file: str
    suites: list[str] = []
    """The classes or `describe` blocks around it, outermost first."""
    name: str
    """With its parameters, as in `test_tax[19]`. Empty where the file as a whole is meant."""

    @property
    def title(self) -> str:
        return " > ".join(filter(None, [*self.suites, self.name])) or self.file

    def __str__(self) -> str:
        return f"{self.file}: {self.title}" if self.name else self.file


class Failure(CaseName):
    message: str = ""
    is_new: bool | None = None
    """False if the base failed it too. None where that is not known."""


class TriedCase(CaseName):
    """A test of the new tree, with and without the change to the code."""

    after: Outcome
    before: Outcome | None = None
    """On the base's code. None where it was not run there."""
    message: str = ""
    """Why it failed before, or else in a rerun."""
    reruns: list[Outcome] = []
    """On the new code again."""


class SuiteRun(Record):
    """One execution of the test command."""

    purpose: Purpose
    exit_status: int | None
    """None if it ran out of time, or passed another limit."""
    seconds: float
    passed: int = 0
    failed: int = 0
    skipped: int = 0
    log: str
    """Relative to the run folder."""


class GoldenResults(Record):
    """The hidden tests, by how they went on the base and then on the new code."""

    fail_to_pass: list[CaseName] = []
    pass_to_pass: list[CaseName] = []
    fail_to_fail: list[Failure] = []
    pass_to_fail: list[Failure] = []


class Verification(Record):
    command: str | None = None
    """As given or detected. None where there was none."""
    runners: list[str] = []
    """Those that gave a structured report. Without any, `visible` and `golden` rest on exit status alone."""
    visible: Literal["passed", "failed"] | None = None
    """The repository's own tests on the new code. None where no test ran, or the run shows nothing either way."""
    failures: list[Failure] = []
    """Of the visible tests."""
    cases: list[TriedCase] = []
    """The tests in changed test files, and any other that failed before and passes now."""
    reruns_narrowed: bool = False
    """Whether the reruns left out test files that the first run had."""
    base_failures: list[Failure] = []
    """The base's own tests on the base's code, of the files that the change edited or deleted or that fail now."""
    original_failures: list[Failure] = []
    """The base's version of the edited and deleted test files, on the new code."""
    golden: Literal["passed", "failed"] | None = None
    """The hidden tests on the new code. None where none were given, or they could not be run."""
    golden_paths: list[str] = []
    """Where the hidden files were laid. Set whenever some were given."""
    golden_results: GoldenResults | None = None
    """None without a structured report."""
    runs: list[SuiteRun] = []
    notes: list[str] = []
    gaps: list[Gap] = []

    def run_for(self, purpose: Purpose) -> SuiteRun | None:
        return next((run for run in self.runs if run.purpose == purpose), None)
