"""Keeps three outcomes apart: the agent passed, it failed, or we could not tell."""

import time
from collections.abc import Sequence
from pathlib import Path

from evaluator.errors import EvaluatorError, MachineError
from evaluator.machine import find_chromium
from evaluator.masking import mask
from evaluator.model.case import TriageCase
from evaluator.model.case_attempt import Attempt
from evaluator.progress import Progress, silent
from evaluator.sandbox import Backend, resolve_backend
from evaluator.suite.agents import Agent, check_agent
from evaluator.suite.attempt.expectations import concluded, unmet
from evaluator.suite.attempt.triage import find_answer, judge_answer
from evaluator.suite.attempt.work import Assignment, Work
from evaluator.suite.cases import Case


def check_machine(cases: Sequence[Case], agent: Agent, backend: Backend) -> None:
    """Raises MachineError if this machine lacks what the agent or one of the cases needs."""
    check_agent(agent)
    if any(case.journeys for case in cases):
        find_chromium()
    if any(agent.launch or case.kind != "triage" for case in cases):
        resolve_backend(backend)


def attempt(
    case: Case,
    agent: Agent,
    out: Path,
    backend: Backend = Backend.AUTO,
    *,
    timeout: float | None = None,
    progress: Progress = silent,
) -> Attempt:
    """`out` is made only if there is something to keep. The timeout stops the agent, and not the grading."""
    job = Assignment(case, agent, out.absolute(), backend, time.monotonic() + (timeout or case.timeout), progress)
    try:
        check_machine([case], agent, backend)
        if agent.kind == "reference" and not case.spec.solution:
            raise MachineError(f"{case.file} has no `solution`, so there is nothing for `reference` to apply.")
        if isinstance(case.spec, TriageCase):
            return _triage(job, case.spec)
        from evaluator.suite.attempt.grading import attempt_work  # The pipeline is slow to import.

        return attempt_work(job, case.spec)
    except (EvaluatorError, OSError) as error:
        return Attempt(status="error", error=mask(str(error)))


def _triage(job: Assignment, spec: TriageCase) -> Attempt:
    work = _answer(job, spec)
    answer = find_answer((work.trace.final_message or "") if work.trace else work.output)
    if work.crash and answer is None:
        return work.added_to(Attempt(status="error", error=work.crash))
    if work.fault or answer is None:
        reason = work.fault or "The agent gave no JSON object with a `hypothesis`."
        return work.added_to(unmet(job.case, reason))
    return work.added_to(concluded(judge_answer(answer, spec.expected)))


def _answer(job: Assignment, spec: TriageCase) -> Work:
    if job.agent.launch:
        from evaluator.suite.attempt.running import run_agent  # Scripted agents need no reader of logs.

        return run_agent(job, job.agent.launch, None)
    if job.agent.kind == "elsewhere":
        from evaluator.suite.attempt.elsewhere import take_answer

        return take_answer(job)
    return Work(output=spec.solution.model_dump_json() if spec.solution and job.agent.kind == "reference" else "")
