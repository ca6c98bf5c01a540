"""Runs the test command on one tree after another in one sandbox, and reads the reports."""

import json
import os
import posixpath
import re
import secrets
import time
from collections.abc import Collection, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from pathlib import Path

from evaluator.app import logs
from evaluator.app.jobs import Jobs
from evaluator.app.plan import Part
from evaluator.masking import mask
from evaluator.model.verification import Purpose, SuiteRun
from evaluator.progress import Progress
from evaluator.verification.commands import Suite
from evaluator.verification.excuses import Excuses
from evaluator.verification.installing import HELPERS, Installer
from evaluator.verification.results import Result, Run, by_key
from evaluator.verification.runners import RUNNERS, Runner
from evaluator.verification.services import SuiteServices
from evaluator.verification.trees import Tree
from evaluator.verification.workspace import Workspace

_DOING: dict[Purpose, str] = {
    "visible": "Running the tests",
    "control": "Checking that the test command can fail",
    "before": "Running the new tests on the base's code",
    "rerun": "Running the new tests again",
    "base": "Running the base's tests",
    "original": "Running the base's tests on the new code",
    "golden": "Running the hidden tests",
    "golden-base": "Running the hidden tests on the base's code",
}
_REPORTERS = (
    f'--require=\\"{HELPERS}/hook.cjs\\" --test-reporter=spec --test-reporter-destination=stdout '
    f'--test-reporter=\\"{HELPERS}/node_reporter.mjs\\" --test-reporter-destination=stdout'
)
_SHELL = f"""export EVALUATOR_NODE_OPTIONS="{_REPORTERS}" PATH="{HELPERS}/bin:$PATH"
export NODE_OPTIONS="$EVALUATOR_NODE_OPTIONS $NODE_OPTIONS"
mkdir -p "$EVALUATOR_REPORTS" "$TMPDIR"
"""
_LARGEST_REPORTS = 128 << 20
_LONGEST_LIST = 64 << 10
"""Of files to keep to. It must fit in a variable and on a command line."""
_ASSERTS = re.compile(r"\b(?:assert|throw|expect)\b")


@dataclass
class Bench:
    jobs: Jobs
    workspace: Workspace
    installer: Installer
    suite: Suite
    excuses: Excuses
    build: str
    """Shell lines that come before the test command."""
    env: dict[str, str]
    seconds: float
    """The time limit of a run."""
    progress: Progress
    records: list[SuiteRun] = field(default_factory=list)
    services: SuiteServices | None = None

    def run_installing(
        self, purpose: Purpose, tree: Tree, only: Collection[str] = (), script: str | None = None
    ) -> Run:
        """Runs again with an install or a database that was spared and may be needed. Each comes once at most."""
        while True:
            run = self.run(purpose, tree, only, script)
            complaints = [result.message for result in run.failed.values()] or [run.output if run.exit_status else ""]
            install = self.installer.remedy("\n".join(complaints), self.excuses.is_own)
            if install:
                self.workspace.lay(tree)
                install()
                self.workspace.keep_installed()
            elif not (run.exit_status and self.services and self.services.call_for()):
                return run
            self.records.pop()

    def run(self, purpose: Purpose, tree: Tree, only: Collection[str] = (), script: str | None = None) -> Run:
        """With `only`, the runners keep to these test files, and nothing else is in the results."""
        self.progress(_DOING[purpose])
        self.workspace.lay(tree)
        sandbox = self.jobs.sandbox
        name = f".run-{secrets.token_hex(4)}"
        listed = json.dumps([f"{sandbox.inner_workspace}/{path}" for path in sorted(only)])
        env = self.env | {
            "CI": "true",  # Runners then neither watch nor write missing snapshots.
            "TMPDIR": f"{sandbox.inner_home}/{name}/tmp",
            "EVALUATOR_REPORTS": f"{sandbox.inner_home}/{name}",
            "EVALUATOR_ONLY": listed if len(listed) < _LONGEST_LIST else "",
        }
        part = Part("the tests", ".", "server", None, purpose, shell=self.installer.shell + self.build + _SHELL)
        with ExitStack() as stack:
            if self.services:
                is_new_code = purpose in ("visible", "golden")
                part = stack.enter_context(self.services.beside(part, self.installer.shell, is_new_code=is_new_code))
            began = time.monotonic()
            job = self.jobs.start(part, "test", ".", script or self.suite.script, env)
            try:
                status = job.running.wait(self.seconds)
            finally:
                job.running.stop()
            status = None if job.running.exceeded else status
            run = Run(status, time.monotonic() - began, job.output(), job.log_name, job.running.exceeded)
        reports = list(_reports(sandbox.home / name))
        run.runners = list(dict.fromkeys(runner.name for runner, _ in reports))
        results = (self._tidied(result) for runner, text in reports for result in runner.read(text))
        keyed = by_key(result for result in results if _is_test(result, tree) and (not only or result.file in only))
        run.results = {key: _ended(result, status) for key, result in keyed.items()}
        counts = {outcome: run.count(outcome) for outcome in ("passed", "failed", "skipped")}
        self.records.append(
            SuiteRun(purpose=purpose, exit_status=status, seconds=round(run.seconds, 1), log=run.log, **counts)
        )
        return run

    def _tidied(self, result: Result) -> Result:
        sandbox = self.jobs.sandbox

        def clean(text: str) -> str:
            return mask(logs.clean(text, sandbox.inner_workspace, sandbox.inner_home))

        file = posixpath.normpath(result.file).removeprefix(f"{sandbox.inner_workspace}/")
        lines = clean(result.message).splitlines() if result.message else []
        message = "\n".join(
            line for line in lines if line.strip() and not re.match(r"\s*at .*(node:|node_modules)", line)
        )
        return Result(file, tuple(map(mask, result.names)), result.outcome, message)


def _reports(folder: Path) -> Iterator[tuple[Runner, str]]:
    """The submission can write to the folder, so only regular files are opened, and only so much is read."""
    room = _LARGEST_REPORTS
    try:
        entries = [] if folder.is_symlink() else sorted(os.scandir(folder), key=lambda entry: entry.name)
        for entry in entries:
            runner = next((runner for runner in RUNNERS if entry.name.startswith(f"{runner.report}.")), None)
            if runner and entry.is_file(follow_symlinks=False):
                with Path(entry).open("rb") as file:
                    data = file.read(room)
                room -= len(data)
                yield runner, data.decode(errors="replace")
    except OSError:
        return


def _is_test(result: Result, tree: Tree) -> bool:
    """`node --test` passes any script that exits with 0, even one that only prints."""
    if result.names or result.outcome != "passed":
        return True
    file = tree.get(result.file)
    return file is not None and file.is_file() and bool(_ASSERTS.search(file.read_text(errors="replace")))


def _ended(result: Result, status: int | None) -> Result:
    if result.outcome != "started" or status is None:
        return result
    return replace(result, outcome="failed", message=f"The runner exited with status {status} during this test.")
