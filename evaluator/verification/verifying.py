"""Opens the sandbox, installs once, and goes through the runs."""

import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path

from evaluator.app import host_files, logs
from evaluator.app.jobs import Jobs
from evaluator.app.planning import plan_tests
from evaluator.app.source import Source
from evaluator.change.git import shown
from evaluator.errors import InputError
from evaluator.masking import mask
from evaluator.model.base import Gap
from evaluator.model.change import Change
from evaluator.model.config import Policy, Recipe
from evaluator.model.verification import Verification
from evaluator.progress import Progress, silent
from evaluator.sandbox import Backend, Sandbox, open_sandbox
from evaluator.sandbox.folder import private_folder
from evaluator.verification.bench import Bench
from evaluator.verification.commands import Suite, detect_command
from evaluator.verification.excuses import Excuses
from evaluator.verification.golden import direct_command, golden_tests, list_golden, run_golden
from evaluator.verification.installing import Installer
from evaluator.verification.rebuilding import build_lines
from evaluator.verification.services import SuiteServices
from evaluator.verification.trees import Trees
from evaluator.verification.visible import WHAT, run_visible
from evaluator.verification.workspace import Workspace


def verify(
    repo: Path,
    change: Change,
    run_folder: Path,
    *,
    command: str | None = None,
    golden: Path | None = None,
    policy: Policy,
    env: Mapping[str, str] | None = None,
    backend: Backend = Backend.AUTO,
    exclude: Sequence[Path] = (),
    progress: Progress = silent,
    recipe: Recipe | None = None,
) -> Verification:
    """`command` is detected if none is given, and gets `env`. `exclude` is not copied. Logs go to `run_folder`.

    `recipe` declares services and a migration. Like `env`, it must not come from the agent's tree.
    """
    if command is not None and (not command.strip() or "\0" in command):
        raise InputError("The test command is empty. Leave it out to have it detected.")
    hidden = list_golden(golden) if golden else {}
    source = Source(repo.resolve())
    command = command or detect_command(source)
    record = Verification(command=command and mask(command), golden_paths=sorted(map(shown, hidden)))
    if command is None:
        record.gaps.append(Gap(what=WHAT, reason="No tests were found. Name a command with --test-command."))
    script = command or direct_command(hidden, golden_tests(hidden), Suite.of(source, ""))
    if script is None:
        return record

    plan = plan_tests(source, recipe or Recipe(), script)
    left_out = [*exclude, run_folder, *([golden] if golden else [])]
    with (
        open_sandbox(
            repo,
            backend,
            allowed_hosts=policy.allowed_hosts,
            exclude=left_out,
            resources=policy.limits,
            image=policy.image,
            progress=progress,
            shown=host_files(plan),
        ) as sandbox,
        private_folder() as scratch,
    ):
        shutil.copytree(sandbox.workspace, scratch / "new", symlinks=True)
        trees = Trees(repo, change, scratch / "new", scratch)
        jobs = Jobs(sandbox, scratch)
        services = SuiteServices(plan, jobs, policy.limits)
        try:
            bench = _prepare(jobs, services, trees, change, script, env or {}, policy, progress)
            if command:
                run_visible(bench, trees, change, policy.limits.reruns, record)
            if hidden:
                bench.seconds = policy.limits.test_seconds
                run_golden(bench, trees, hidden, record)
        finally:
            _keep_logs(scratch / "logs", run_folder / "logs", sandbox)
    record.runs = bench.records
    record.notes += bench.installer.notes + services.notes
    record.gaps += bench.installer.gaps + services.gaps
    return record


def _prepare(
    jobs: Jobs,
    services: SuiteServices,
    trees: Trees,
    change: Change,
    script: str,
    env: Mapping[str, str],
    policy: Policy,
    progress: Progress,
) -> Bench:
    suite = Suite.of(trees.source, script)
    workspace = Workspace(jobs.sandbox.workspace, trees.new)
    installer = Installer(jobs, trees.source, suite, env, policy.limits, progress)
    installer.install()
    workspace.keep_installed()
    build = build_lines(trees.source, suite, change)
    excuses, seconds = Excuses(change, services.excuse), policy.limits.test_seconds
    return Bench(jobs, workspace, installer, suite, excuses, build, dict(env), seconds, progress, services=services)


def _keep_logs(raw: Path, kept: Path, sandbox: Sandbox) -> None:
    kept.mkdir(parents=True, exist_ok=True)
    for log in raw.glob("*.log"):
        if not log.name.startswith("preparation"):
            text = logs.clean(log.read_text(errors="replace"), sandbox.inner_workspace, sandbox.inner_home)
            (kept / log.name).write_text(mask(text), encoding="utf-8")
