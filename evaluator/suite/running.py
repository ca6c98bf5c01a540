"""Runs an agent on a suite. Every input is read before anything runs."""

import os
import shutil
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from rich.console import Console

from evaluator import __version__
from evaluator.errors import InputError, MachineError
from evaluator.model.case_attempt import Attempt
from evaluator.model.suite import RunHead, SuiteSummary
from evaluator.sandbox import Backend
from evaluator.suite.agents import Agent, find_agent
from evaluator.suite.attempt import check_machine
from evaluator.suite.cases import Case, load_cases
from evaluator.suite.concluding import Ending, conclude, find_base, present
from evaluator.suite.history import History, new_run_id, prepare_history
from evaluator.suite.journal import Journal, open_journal
from evaluator.suite.origin import find_origin
from evaluator.suite.selection import hash_of, last_failed, parse_shard, select, take_shard
from evaluator.suite.telling.progress import show_progress
from evaluator.suite.totals import sum_up_case
from evaluator.suite.workers.job import Events, Job
from evaluator.suite.workers.local import run_locally


@dataclass(frozen=True)
class Request:
    cases: Path
    agent: str
    ending: Ending
    config: Path | None = None
    tags: Sequence[str] = ()
    ids: Sequence[str] = ()
    last_failed: bool = False
    shard: str | None = None
    repeat: int = 1
    timeout: float | None = None
    workers: int | None = None
    ray: str | None = None
    fresh: bool = False
    sandbox: Backend = Backend.AUTO
    branch: str | None = None
    main_branch: str | None = None


def run_suite(request: Request, console: Console) -> SuiteSummary:
    if request.timeout is not None and not 0 < request.timeout < 10**7:
        raise InputError(f"--timeout takes a number of seconds above 0, and not {request.timeout:g}.")
    cases, agent, ending = load_cases(request.cases), find_agent(request.agent, request.config), request.ending
    head = _head(request, agent)
    cases, unselected = _choose(cases, request, head)
    base, notes = find_base(head, ending)
    if request.last_failed and not cases:
        notes = ["No case failed last time, so none was run."]
    if not request.ray:
        check_machine(cases, agent, request.sandbox)
    call = hash_of(
        *(head.suite, head.agent, head.origin.branch, head.repeat),
        *(sorted(request.tags), sorted(request.ids), request.last_failed, request.shard),
    )
    with open_workers(request.workers, request.ray) as run:
        if not head.shard:
            prepare_history(ending.history)
        with open_journal(ending.out, head.run_id, call, fresh=request.fresh) as journal:
            job = partial(_job, request, agent, journal)
            rounds = range(1, head.repeat + 1)
            # Each round holds every case once, so that a passing outage does not hit all attempts at one case.
            _attempt_all([job(case, number) for number in rounds for case in cases], run, journal, console)
            results = (
                sum_up_case(case, [journal.read(_key(job(case, number))) for number in rounds])
                for case in _drain(cases)
            )
            result = conclude(head, results, unselected, base, notes, ending)
            journal.finish()
    present(result, ending)
    return result


def _choose(every: list[Case], request: Request, head: RunHead) -> tuple[list[Case], list[str]]:
    """The cases to run, and the ids of those that no shard runs."""
    cases = select(every, request.tags, request.ids)
    if request.last_failed:
        cases = last_failed(cases, History(request.ending.history), head)
    unselected = sorted({case.id for case in every} - {case.id for case in cases})
    if request.shard is not None:
        cases, head.shard = take_shard(cases, *parse_shard(request.shard))
    return cases, unselected


def _drain(cases: list[Case]) -> Iterator[Case]:
    """Empties the list, so that each result takes the memory that its case had."""
    cases.reverse()
    while cases:
        yield cases.pop()


@contextmanager
def open_workers(count: int | None, ray: str | None = None) -> Iterator[Callable[[list[Job]], Events]]:
    if sys.platform == "win32":
        raise MachineError("Running cases needs Linux or macOS. Use WSL 2.")
    if ray is None:
        yield lambda jobs: run_locally(jobs, count or _default_workers())
        return
    from evaluator.suite.workers.cluster import connect, run_on_cluster

    with connect(ray) as cluster:
        yield lambda jobs: run_on_cluster(cluster, jobs, count)


def _default_workers() -> int:
    """No more than four: each may run a build and a browser, and all use one model's rate limit."""
    return min(4, len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1)


def _head(request: Request, agent: Agent) -> RunHead:
    created, cases, here = datetime.now(UTC), request.cases.resolve(), Path.cwd()
    suite = cases.relative_to(here).as_posix() if cases.is_relative_to(here) else cases.name
    return RunHead(
        run_id=new_run_id(created),
        created=created,
        suite=os.fsencode(suite).decode(errors="replace"),
        agent=agent.name,
        agent_fingerprint=agent.fingerprint,
        scripted=agent.scripted,
        origin=find_origin(here, branch=request.branch, main=request.main_branch),
        version=__version__,
        repeat=request.repeat,
        timeout=request.timeout,
        sandbox=request.sandbox.value,
    )


def _job(request: Request, agent: Agent, journal: Journal, case: Case, number: int) -> Job:
    out = journal.folder.absolute() / _place(case, number)
    return Job(case, agent, number, out, request.sandbox, request.timeout or case.timeout)


def _place(case: Case, number: int) -> str:
    return f"cases/{case.id}/{number}"


def _key(job: Job) -> str:
    depends_on = (job.case.fingerprint, job.agent.fingerprint, job.timeout, job.backend.value, __version__)
    return f"{job.case.id}/{job.number}/{hash_of(*depends_on)}"


def _attempt_all(jobs: list[Job], run: Callable[[list[Job]], Events], journal: Journal, console: Console) -> None:
    left = [job for job in jobs if _key(job) not in journal]
    for job in left:
        shutil.rmtree(job.out, ignore_errors=True)
    with ExitStack() as stack:
        show = stack.enter_context(show_progress(console, jobs, len(jobs) - len(left)))
        for job, event in stack.enter_context(closing(run(left))):
            if isinstance(event, Attempt):
                place = _place(job.case, job.number)
                event.report = event.report and f"{place}/{event.report}"
                event.log = event.log and f"{place}/{event.log}"
                journal.add(_key(job), event)
            show(job, event)
