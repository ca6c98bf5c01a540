"""Shows how far a run has come: live on a terminal, and elsewhere as one plain line for each attempt that ends."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from rich import progress as bars
from rich.console import Console, Group
from rich.live import Live

from evaluator.model.case_attempt import Attempt
from evaluator.report.terminal import console_text
from evaluator.report.text import one_line, shorten
from evaluator.report.wording import duration
from evaluator.suite.workers.job import Job

_MOST_STEPS = 10


class _Display:
    def __init__(self, console: Console, jobs: Sequence[Job], done: int) -> None:
        self._console, self._total, self._done = console, len(jobs), done
        self._has_agents = len({job.agent.name for job in jobs}) > 1
        self._has_rounds = any(job.number > 1 for job in jobs)
        self._counts: Counter[str] = Counter()
        self._steps: dict[Job, str] = {}
        self._bar = bars.Progress(
            bars.BarColumn(24), bars.MofNCompleteColumn(), bars.TimeElapsedColumn(), "{task.description}"
        )
        self._task = self._bar.add_task("", total=len(jobs), completed=done)

    def __call__(self, job: Job, event: str | Attempt) -> None:
        if isinstance(event, str):
            self._steps[job] = event
            return
        self._steps.pop(job, None)
        self._done += 1
        self._counts[event.status] += 1
        tally = ", ".join(f"{number} {status}" for status, number in self._counts.items())
        self._bar.update(self._task, completed=self._done, description=tally)
        if event.status != "passed" or not self._console.is_interactive:
            self.say(f"[{self._done}/{self._total}] {event.status:6} {self._name(job)}: {_facts(event)}")

    def say(self, line: str) -> None:
        self._console.print(console_text(line, self._console), soft_wrap=True)

    def __rich__(self) -> Group:
        steps = list(self._steps.items())[:_MOST_STEPS]
        lines = (shorten(one_line(f"{self._name(job)}: {step}"), self._console.width) for job, step in steps)
        return Group(self._bar, *(console_text(line, self._console, "dim") for line in lines))

    def _name(self, job: Job) -> str:
        return job.case.id + f" by {job.agent.name}" * self._has_agents + f" (attempt {job.number})" * self._has_rounds


def _facts(attempt: Attempt) -> str:
    if attempt.error:
        return shorten(one_line(attempt.error), 200)
    facts = [
        f"{attempt.met} of {len(attempt.expectations)}",
        attempt.score is not None and f"score {attempt.score}",
        attempt.seconds and duration(attempt.seconds),
        attempt.stopped and f"stopped ({attempt.stopped})",
    ]
    return ", ".join(str(fact) for fact in facts if fact)


@contextmanager
def show_progress(
    console: Console, jobs: Sequence[Job], done: int = 0
) -> Iterator[Callable[[Job, str | Attempt], None]]:
    display = _Display(console, jobs, done)
    if done:
        display.say(f"Resuming an unfinished run: {done} of {len(jobs)} attempts are done. Use --fresh to start again.")
    if not console.is_interactive:
        yield display
        return
    # Standard output may be a JSON document.
    with Live(display, console=console, transient=True, redirect_stdout=False):
        yield display
