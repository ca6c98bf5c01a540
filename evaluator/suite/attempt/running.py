"""Runs an agent that is a program, in a sandbox that holds the checkout, the task and the agent's own files."""

import shlex
import shutil
import time
from contextlib import AbstractContextManager, ExitStack
from pathlib import Path

from evaluator.errors import InputError, MachineError
from evaluator.masking import mask
from evaluator.model.case import CaseConfig, TriageCase
from evaluator.model.resources import Resources
from evaluator.run_folder import make_folder
from evaluator.sandbox import Backend, Command, Running, Sandbox, open_sandbox, resolve_backend
from evaluator.sandbox.folder import private_folder
from evaluator.suite.agents.agent import Launch
from evaluator.suite.attempt.checkout import Checkout
from evaluator.suite.attempt.protection import Protection, protected_patterns
from evaluator.suite.attempt.secrecy import Secrecy
from evaluator.suite.attempt.task import task_text
from evaluator.suite.attempt.watching import LARGEST_LOG_MEGABYTES, Watch, read_inside
from evaluator.suite.attempt.work import LOG, Assignment, Work
from evaluator.suite.cases.fingerprint import files_of

_OURS = ".evaluator"
_POLL_SECONDS = 0.5
_GRACE_SECONDS = 2
_CHORE_SECONDS = 60
_LAST_WORDS = 600


def run_agent(job: Assignment, launch: Launch, checkout: Checkout | None) -> Work:
    """The checkout then holds the agent's files and commits. Triage has none."""
    spec, passed = job.case.spec, launch.passed_values()
    secrecy = Secrecy(passed, launch.env)
    patterns = [] if isinstance(spec, TriageCase) else protected_patterns(spec)
    config = CaseConfig() if isinstance(spec, TriageCase) else spec.config
    work = Work(notes=list(launch.notes))
    with ExitStack() as stack:
        scratch = stack.enter_context(private_folder())
        job.progress("Preparing the agent's sandbox")
        read_only = Protection(patterns, checkout.files()).read_only() if checkout else []
        source = checkout.path if checkout else make_folder(scratch, "empty")
        sandbox = stack.enter_context(_open(source, read_only, job, launch, config))
        _check_hidden(job.case.file, sandbox, scratch)
        if checkout:
            secrecy.excuse(checkout)
            shutil.copytree(checkout.path / ".git", sandbox.workspace / ".git")
        ours = _furnish(sandbox, job, launch, task_text(spec, launch.instructions, patterns))
        env = {**config.env, **launch.env, **passed, **ours}
        output = scratch / "output"
        watch = Watch(output, sandbox.home, launch.log, secrecy.mask_bytes)

        job.progress(f"Running {job.agent.name}")
        start = time.monotonic()
        script = f'exec <"$EVALUATOR_TASK_FILE"\n{launch.script}'
        running = sandbox.start(Command(script, output, env=env, network="registries"))
        try:
            status = _supervise(running, watch, job, launch, work)
            work.seconds = round(time.monotonic() - start, 2)
        finally:
            running.stop(_GRACE_SECONDS)
            work.output = mask(secrecy.mask_bytes(output.read_bytes()).decode(errors="replace"))
            (make_folder(job.out.parent, job.out.name) / LOG).write_text(work.output, encoding="utf-8")
        work.log, work.trace, work.root = LOG, watch.trace(), sandbox.inner_workspace
        _note_ending(work, status, running, sandbox, watch)
        if checkout:
            _collect(sandbox, checkout, scratch, work)
            work.leaked = secrecy.scrub(checkout)
    return work


def _open(
    source: Path, read_only: list[str], job: Assignment, launch: Launch, config: CaseConfig
) -> AbstractContextManager[Sandbox]:
    limits = config.limits.model_dump(include=set(Resources.model_fields)) | {"log_megabytes": LARGEST_LOG_MEGABYTES}
    program = None if launch.image and resolve_backend(job.backend) == Backend.DOCKER else launch.find_program()
    return open_sandbox(
        source,
        job.backend,
        allowed_hosts=config.allowed_hosts,
        resources=Resources(**limits),
        image=launch.image or config.image,
        read_only=read_only,
        programs=[program] if program else [],
        trusted_hosts=launch.hosts,
        progress=job.progress,
    )


def _check_hidden(case_file: Path, sandbox: Sandbox, scratch: Path) -> None:
    """A sandbox shows the system's programs and the agent's own package, and a case might lie among those."""
    look = Command(f"test -e {shlex.quote(str(case_file.resolve()))}", scratch / "looking")
    if sandbox.name != "none" and sandbox.start(look).wait(_CHORE_SECONDS) == 0:
        raise MachineError(f"The agent could read {case_file}, which lies among the machine's programs. Move the case.")


def _furnish(sandbox: Sandbox, job: Assignment, launch: Launch, task: str) -> dict[str, str]:
    """Fills the home folder, and gives the variables that point into it."""
    for name, text in {**launch.home, f"{_OURS}/task.md": task}.items():
        (sandbox.home / name).parent.mkdir(parents=True, exist_ok=True)
        (sandbox.home / name).write_text(text, encoding="utf-8", errors="replace")
    folder, case = job.agent.folder, job.case.path.resolve()
    for file in (file for name in job.agent.files for file in files_of(folder / name)):
        if file.is_file() and not file.resolve().is_relative_to(case):
            copy = sandbox.home / _OURS / "files" / file.relative_to(folder)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(file, copy)
    return {
        "EVALUATOR_TASK_FILE": f"{sandbox.inner_home}/{_OURS}/task.md",
        "EVALUATOR_AGENT_FILES": f"{sandbox.inner_home}/{_OURS}/files",
        "EVALUATOR_CASE": job.case.id,
        "EVALUATOR_KIND": job.case.kind,
    }


def _supervise(running: Running, watch: Watch, job: Assignment, launch: Launch, work: Work) -> int | None:
    while (status := running.wait(_POLL_SECONDS)) is None:
        if time.monotonic() >= job.deadline:
            work.stopped, work.fault = "timeout", "The agent was still at work when the case's time ran out."
            break
        if loop := watch.loop(launch.max_repeats):
            work.stopped, work.loop = "loop", loop
            work.fault = f"{loop.text}." if job.case.kind == "triage" else None
            break
    return status


def _note_ending(work: Work, status: int | None, running: Running, sandbox: Sandbox, watch: Watch) -> None:
    network = [
        f"It asked for {', '.join(hosts)}, which {cause}."
        for hosts, cause in (
            (sandbox.refused_hosts(), "`hosts` does not allow"),
            (sandbox.unreachable_hosts(), "did not answer"),
        )
        if hosts
    ]
    work.notes += network
    if work.trace:
        work.trace.cwd, work.trace.seconds = work.root, work.seconds
    elif work.output.count('{"') > 1:
        work.notes.append(f"The agent's log was not graded. {watch.unread}")
    if sandbox.name == "none":
        work.notes.append("With no sandbox, nothing kept the agent from the hidden tests or from other hosts.")
    if running.exceeded:
        work.fault = f"The agent {running.exceeded} and was stopped."
    elif status and work.trace and work.trace.calls:
        work.notes.append(f"The agent ended with status {status}.")
    elif status:
        said = ((work.trace and work.trace.final_message) or work.output).strip()[-_LAST_WORDS:]
        ending = [
            f"The agent ended with status {status} before it did anything.",
            *network,
            said and f"It said: {said}",
        ]
        work.crash = " ".join(filter(None, ending))


def _collect(sandbox: Sandbox, checkout: Checkout, scratch: Path, work: Work) -> None:
    """The agent's git, with its settings and hooks, runs only in its own sandbox."""
    try:
        checkout.replace_files(sandbox.workspace)
    except InputError as error:
        work.fault = work.fault or f"The agent's files cannot be read. {error}"
    if work.fault:
        return
    script = f'git bundle create "$HOME/{_OURS}/commits" {checkout.base}..HEAD'
    if sandbox.start(Command(script, scratch / "bundling")).wait(_CHORE_SECONDS) == 0:
        (bundle := scratch / "commits").write_bytes(read_inside(sandbox.home, sandbox.home / _OURS / "commits"))
        if not checkout.take_commits(bundle):
            work.notes.append("The agent's commits do not continue the base, so only its files were graded.")
