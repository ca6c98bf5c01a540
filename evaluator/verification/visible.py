"""The repository's own tests on the new code, and the runs that follow from how they went."""

from evaluator.model.change import Change
from evaluator.model.verification import Verification
from evaluator.syntax.roles import Role, role_of
from evaluator.verification.bench import Bench
from evaluator.verification.comparing import run_base, try_cases
from evaluator.verification.results import Key, Run, failure
from evaluator.verification.status import status_of
from evaluator.verification.trees import Tree, Trees

WHAT = "The tests"
_SHORTEST_LIMIT = 30
_SLOWER_BY = 5
"""Later runs may take this many times as long as the first: the base's code may be what hangs."""
_HANG_FACTOR = 3
"""Tests that ran out of time hang, if the base's need less than this share of it."""


def run_visible(bench: Bench, trees: Trees, change: Change, reruns: int, record: Verification) -> None:
    run = bench.run_installing("visible", trees.new)
    record.runners = run.runners
    record.visible = status_of(run, WHAT, bench, lambda: _with_broken_code(bench, trees), record)
    base = None
    if run.exit_status is None and trees.changed and not run.exceeded:
        base = bench.run("base", trees.base)
        if (base.results or base.exit_status == 0) and base.seconds * _HANG_FACTOR < run.seconds:
            record.visible = "failed"
            record.notes.append(f"The tests hang on the new code. On the base they end in {base.seconds:.0f} s.")
    elif run.results and run.exit_status is not None:
        bench.seconds = min(bench.seconds, max(_SHORTEST_LIMIT, run.seconds * _SLOWER_BY))
        try_cases(bench, trees, run, reruns, record)
        base = run_base(bench, trees, change, run, record)
        # Tests that the sandbox could never run do not cost a change the evidence of all the others.
        if record.visible is None and run.count("passed") and all(_is_new(key, base) is False for key in run.failed):
            record.visible = "passed" if run.failed else None
    record.failures = [
        failure(key, result.brief, _is_new(key, base))
        for key, result in run.failed.items()
        if bench.excuses.reason(result.message) is None
    ]


def _with_broken_code(bench: Bench, trees: Trees) -> Tree:
    """What the command names is left whole: it may be a script that only prints."""
    code = [path for path, file in trees.new.items() if role_of(path) in (Role.SOURCE, Role.TEST) and file.is_file()]
    return trees.new | trees.broken(path for path in code if not bench.suite.names(path))


def _is_new(key: Key, base: Run | None) -> bool | None:
    if base is None or base.exit_status is None:
        return None
    old = base.result_for(key)
    return old is None or old.outcome != "failed"
