"""Gathers one half: the agent's change, its log and the runs of the tests."""

import os
from dataclasses import dataclass
from pathlib import Path

from evaluator.change import read_change
from evaluator.errors import InputError
from evaluator.files import read_text
from evaluator.masking import mask
from evaluator.model.change import Change
from evaluator.model.evidence import Evidence
from evaluator.model.trace import Trace
from evaluator.model.verification import Verification
from evaluator.pipeline.job import Job
from evaluator.pipeline.request import Request
from evaluator.run_folder import PATCH, TRACE, write_record
from evaluator.traces import read_trace
from evaluator.verification import verify

_LARGEST_TASK = 1 << 20


@dataclass(frozen=True)
class Work:
    request: Request
    repo: Path
    change: Change | None
    patch: str
    trace: Trace | None
    task: str | None

    def gather(self, job: Job) -> Evidence:
        evidence = Evidence(change=self.change, trace=self.trace, task=self.task, supervision=self.request.supervision)
        if self.trace:
            write_record(job.folder.path / TRACE, self.trace)
        if self.change:
            (job.folder.path / PATCH).write_bytes(self.patch.encode(errors="surrogateescape"))
            with job.timing("tests"):
                evidence.verification = self._verify(self.change, job)
        return evidence

    def _verify(self, change: Change, job: Job) -> Verification:
        return verify(
            self.repo,
            change,
            job.folder.path,
            command=job.settings.policy.test_command,
            golden=self.request.golden,
            policy=job.settings.policy,
            env=job.settings.trusted_env,
            recipe=job.settings.trusted_recipe,
            backend=self.request.sandbox,
            progress=job.progress,
        )


def read_work(request: Request, repo: Path) -> Work:
    """Reads every input and runs nothing, so that a wrong one is refused at once."""
    task = _read_task(request.task) if request.task else None
    if request.golden and not request.golden.is_dir():
        raise InputError(f"{request.golden} is not a folder. --golden takes the folder that holds the hidden tests.")
    trace = read_trace(request.trace) if request.trace else None
    change, patch = None, ""
    if request.base:
        reading = read_change(repo, request.base, exclude=_callers_own(request, repo))
        change, patch = reading.change, reading.patch
    return Work(request, repo, change, patch, trace, task or (trace.task if trace else None))


def _callers_own(request: Request, repo: Path) -> list[Path]:
    """What the call itself may have put into the working tree, the target of `> scorecard.json` included."""
    named = [request.out, request.trace, request.task, request.golden, request.config, request.budget_from]
    paths = [Path(os.path.realpath(path)) for path in [*named, "/dev/stdout", "/dev/stderr"] if path]
    return [path for path in paths if not repo.resolve().is_relative_to(path)]


def _read_task(path: Path) -> str:
    text = read_text(path, max_bytes=_LARGEST_TASK).strip()
    if not text:
        raise InputError(f"{path} is empty. --task takes a file that says what the agent was asked to do.")
    return mask(text)
