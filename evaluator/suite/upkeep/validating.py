"""Tries each case with its own solution, which must pass, and with nothing done, which must fail."""

from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from rich.console import Console

from evaluator.model.case_attempt import Attempt
from evaluator.sandbox import Backend
from evaluator.suite.agents import find_agent
from evaluator.suite.attempt import Validation, check_machine
from evaluator.suite.cases import Case
from evaluator.suite.running import open_workers
from evaluator.suite.telling.progress import show_progress
from evaluator.suite.workers.job import Job


def validate(
    cases: Sequence[Case], folder: Path, backend: Backend, workers: int | None, console: Console
) -> list[Validation]:
    agents = [find_agent("reference"), find_agent("noop")]
    check_machine(cases, agents[0], backend)
    pairs = [
        [Job(case, agent, 1, folder.absolute() / case.id / agent.name, backend, case.timeout) for agent in agents]
        for case in cases
    ]
    jobs = [job for pair in pairs for job in pair]
    done: dict[Job, Attempt] = {}
    with open_workers(workers) as run, show_progress(console, jobs) as show, closing(run(jobs)) as events:
        for job, event in events:
            if isinstance(event, Attempt):
                done[job] = event
            show(job, event)
    return [Validation(solved.case, done[solved], done[untouched]) for solved, untouched in pairs]
