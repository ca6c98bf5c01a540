"""Installs, migrates and builds the parts of a plan, and records how each step went."""

import re
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from evaluator.app import causes, logs
from evaluator.app.build_warnings import build_warnings
from evaluator.app.jobs import Jobs
from evaluator.app.plan import Part, Step
from evaluator.errors import MachineError
from evaluator.model.app import PHASE_NAMES, AppEvidence, BuildPhase, BuildStep
from evaluator.model.base import Gap, Record
from evaluator.model.config import Limits
from evaluator.progress import Progress

Outcome = Literal["done", "failed", "excused"]
Excuse = Callable[[str], str | None]
"""From the output of a failure to the missing service that may explain it, as a sentence."""

_DOING: dict[BuildPhase, str] = {
    "install": "Installing",
    "migrate": "Migrating",
    "seed": "Seeding",
    "build": "Building",
}
_REGISTRY_DOWN = re.compile(
    r"code E(?:5\d\d|429)\b|ERR_PNPM_FETCH_5\d\d|too many 5\d\d error|502 Host unreachable"
    r"|_CERT\b|CERT_|CERTIFICATE_VERIFY"
)
_BAD_SQL = re.compile(r"syntax error at (?:or near|end of input)")


class Report(Record):
    """How a row of steps went."""

    outcome: Outcome = "done"
    done: int = 0
    """How many of them succeeded. `outcome` is that of the next."""
    steps: list[BuildStep] = []
    notes: list[str] = []
    gaps: list[Gap] = []
    install_output: str = ""


@dataclass(frozen=True)
class _Try:
    record: BuildStep
    output: str
    unreachable: list[str]


class Builder:
    def __init__(
        self, jobs: Jobs, evidence: AppEvidence, limits: Limits, progress: Progress, excuse: Excuse = lambda _: None
    ) -> None:
        self._jobs = jobs
        self._evidence = evidence
        self._progress = progress
        self._excuse = excuse
        self._outcomes: dict[Step, Outcome] = {}
        self.seconds = dict.fromkeys(_DOING, limits.build_seconds) | {"install": limits.install_seconds}
        self.install_output = ""

    def run(self, part: Part, phase: BuildPhase) -> Outcome:
        """Carries out the part's steps, apart from those that it shares with one that went before."""
        if steps := self.pending(part, phase):
            self.accept(steps, self.carry_out(part, phase, steps))
        return self._outcome(part.steps(phase))

    def pending(self, part: Part, phase: BuildPhase) -> list[Step]:
        steps = part.steps(phase)
        waiting = [step for step in dict.fromkeys(steps) if step not in self._outcomes]
        return waiting if self._outcome(steps) == "done" else []

    def succeeded(self, part: Part, phase: BuildPhase) -> list[Step]:
        return [step for step in part.steps(phase) if self._outcomes.get(step) == "done"]

    def carry_out(self, part: Part, phase: BuildPhase, steps: Sequence[Step]) -> Report:
        """Up to the first that fails. Nothing is on record until the report is accepted."""
        report = Report()
        for step in steps:
            report.outcome = self._step(part, phase, step, report)
            if report.outcome != "done":
                break
            report.done += 1
        return report

    def accept(self, steps: Sequence[Step], report: Report) -> None:
        self._outcomes |= dict.fromkeys(steps[: report.done], "done")
        self._outcomes |= dict.fromkeys(steps[report.done : report.done + 1], report.outcome)
        self._evidence.steps += report.steps
        self._evidence.notes += report.notes
        self._evidence.gaps += report.gaps
        self.install_output += report.install_output

    def _outcome(self, steps: Sequence[Step]) -> Outcome:
        return next((outcome for step in steps if (outcome := self._outcomes.get(step, "done")) != "done"), "done")

    def _step(self, part: Part, phase: BuildPhase, step: Step, report: Report) -> Outcome:
        deadline = time.monotonic() + self.seconds[phase]
        first, *fallbacks = step.attempts
        last = self._try(part, phase, step, first.command, deadline)
        notes = []
        for fallback in fallbacks:
            may_go_on = last.record.exit_status and not last.record.exceeded and not last.unreachable
            if may_go_on and re.search(fallback.after, last.output):
                notes.append(fallback.note)
                last = self._try(part, phase, step, fallback.command, deadline)
        if last.record.exit_status != 0:
            return self._failed(part, step, last, report)
        report.install_output += last.output if phase == "install" else ""
        report.notes += notes + logs.announced(last.output, "note")
        if not step.preparation:
            last.record.warnings = build_warnings(last.output) if phase == "build" else []
            report.steps.append(last.record)
        return "done"

    def _try(self, part: Part, phase: BuildPhase, step: Step, command: str, deadline: float) -> _Try:
        where = "" if step.folder == "." else f" {step.folder}"
        shown = command if len(command) < 70 else command[:67] + "…"
        self._progress(step.preparation or f"{_DOING[phase]}{where} ({shown})")
        sandbox = self._jobs.sandbox
        unreachable = len(sandbox.unreachable_hosts())
        began = time.monotonic()
        job = self._jobs.start(part, phase, step.folder, command, {}, step.shell, image=step.image)
        try:
            status = job.running.wait(max(deadline - began, 0))
        finally:
            job.running.stop()
        record = BuildStep(
            phase=phase,
            process=part.name,
            command=command,
            exit_status=status,
            seconds=round(time.monotonic() - began, 1),
            log=job.log_name,
            exceeded=job.running.exceeded if status != 0 else None,
        )
        return _Try(record, job.output(), sandbox.unreachable_hosts()[unreachable:])

    def _failed(self, part: Part, step: Step, last: _Try, report: Report) -> Outcome:
        record = last.record
        record.excerpt = logs.excerpt(last.output)
        if record.phase == "install" and (last.unreachable or _REGISTRY_DOWN.search(record.excerpt)):
            hosts = f" ({', '.join(dict.fromkeys(last.unreachable))})" if last.unreachable else ""
            raise MachineError(
                f"The package registry{hosts} could not be reached, so the app was not installed. "
                f"Check the network and the registry settings of npm and pip.\n{record.excerpt}"
            )
        if step.preparation:
            cause = f"it {record.exceeded}" if record.exceeded else record.excerpt or "it ran out of time"
            raise MachineError(f"{step.preparation} failed in the sandbox:\n{cause}")
        if step.guessed and record.phase == "seed":
            # An app has to work with empty tables too, so this excuses nothing.
            report.notes.append(f"The app ran without its sample data. {_wrong_guess(record)} See {record.log}.")
            return "excused"
        if reason := None if record.exceeded else self._lack(part, step, last, report):
            what = f"The {PHASE_NAMES[record.phase]} of {part.stack}"
            report.gaps.append(Gap(what=what, reason=f"{reason} See {record.log}."))
            return "excused"
        record.file, record.line = logs.place(record.excerpt, step.folder, self._jobs.copy.has)
        report.steps.append(record)
        return "failed"

    def _lack(self, part: Part, step: Step, last: _Try, report: Report) -> str | None:
        """Why the failure says nothing about the app, if it does not."""
        is_install, sandbox = last.record.phase == "install", self._jobs.sandbox
        text = last.output if is_install else _without_warnings(last.output, last.record.excerpt)
        return (
            causes.unsupported_engine(self.install_output + report.install_output, text)
            or (None if is_install else self._excuse(text))
            or causes.lack(text, sandbox.refused_hosts() + sandbox.unreachable_hosts(), part.placeholders, ())
            or (_wrong_guess(last.record) if step.guessed and not _BAD_SQL.search(text) else None)
        )


def _wrong_guess(record: BuildStep) -> str:
    said = record.excerpt.partition("\n")[0].strip()
    ending = "did not end" if record.exit_status is None else f'failed ("{said}")' if said else "failed"
    return f"`{record.command}` was a guess, and {ending}. Set `{record.phase}` in evaluator.yaml."


def _without_warnings(output: str, excerpt: str) -> str:
    """The output without mere warnings, which may name a host or a version that did no harm."""
    return "\n".join(
        line for line in output.splitlines() if line in excerpt or not re.match(r"\W*(npm )?warn", line, re.I)
    )
