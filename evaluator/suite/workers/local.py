"""Runs jobs on this machine, each under a keeper that holds it to its time."""

import subprocess
import sys
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from multiprocessing.connection import Pipe, wait

from evaluator.masking import mask
from evaluator.model.case_attempt import Attempt
from evaluator.suite.attempt import attempt, unmet
from evaluator.suite.workers.job import Events, Job
from evaluator.suite.workers.keeper import Message, Order

_OVERTIME = 5
"""Seconds in which an attempt may stop its agent by itself, which keeps the log."""
_GRACE = 10
_START = (
    "import sys; sys.path[:] = sys.argv[2:]; from evaluator.suite.workers.keeper import serve; serve(int(sys.argv[1]))"
)


class Keeper:
    def __init__(self) -> None:
        self.connection, theirs = Pipe()
        with theirs:
            # In a session of its own, Ctrl-C and a signal to the runner's group leave it alive to clean up.
            self.process = subprocess.Popen(
                [sys.executable, "-c", _START, str(theirs.fileno()), *sys.path],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                start_new_session=True,
            )

    def give(self, order: Order) -> None:
        with suppress(ConnectionError):  # `receive` tells of it.
            self.connection.send(order)

    def receive(self) -> Message:
        try:
            message: Message = self.connection.recv()
        except (EOFError, OSError):
            self.connection.close()
            return Message("crashed", f"The worker's keeper ended with status {self.process.wait()}.")
        return message


@dataclass
class _Work:
    job: Job
    step: str = "Starting"


def run_locally(jobs: Iterable[Job], workers: int) -> Events:
    waiting = iter(jobs)
    idle: list[Keeper] = []
    busy: dict[Keeper, _Work] = {}
    try:
        while True:
            while len(busy) < workers and (job := next(waiting, None)):
                keeper = idle.pop() if idle else Keeper()
                busy[keeper] = _Work(job)
                call = partial(attempt, job.case, job.agent, job.out, job.backend, timeout=job.timeout)
                keeper.give(Order(call, job.timeout + _OVERTIME, _GRACE, _slow_imports(job)))
                yield job, busy[keeper].step
            if not busy:
                return
            ready = wait([keeper.connection for keeper in busy])
            for keeper in [keeper for keeper in busy if keeper.connection in ready]:
                work, message = busy[keeper], keeper.receive()
                if message.kind == "step":
                    work.step = message.value
                    yield work.job, work.step
                    continue
                del busy[keeper]
                if not keeper.connection.closed:
                    idle.append(keeper)
                yield work.job, _outcome(work, message)
    finally:
        for keeper in (*idle, *busy):
            keeper.connection.close()
        for keeper in (*idle, *busy):
            keeper.process.wait()


def _slow_imports(job: Job) -> tuple[str, ...]:
    needs = {"running": job.agent.launch is not None, "grading": job.case.kind != "triage"}
    return tuple(f"evaluator.suite.attempt.{name}" for name, is_needed in needs.items() if is_needed)


def _outcome(work: _Work, message: Message) -> Attempt:
    if message.kind == "crashed":
        return Attempt(status="error", error=mask(message.value))
    returned: Attempt | None = message.value
    if returned and (message.seconds <= work.job.timeout or returned.status != "passed"):
        return returned
    reason = f"The case took more than its {work.job.timeout:g} s. The last step was: {work.step}."
    return unmet(work.job.case, reason, stopped="timeout")
