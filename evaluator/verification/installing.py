"""Installs what the tests need, at most once, and nothing where they need nothing."""

import re
import shlex
import shutil
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path

from evaluator.app.building import Builder
from evaluator.app.jobs import Jobs
from evaluator.app.managers import SHELL, choose_manager
from evaluator.app.package import Package
from evaluator.app.plan import Attempt, Part, Step
from evaluator.app.source import Source
from evaluator.app.stacks.python import DISTRIBUTIONS, PythonProject, environment
from evaluator.app.workspaces import install_root, members
from evaluator.model.app import AppEvidence
from evaluator.model.base import Gap
from evaluator.model.config import Limits
from evaluator.progress import Progress
from evaluator.verification import python_needs
from evaluator.verification.commands import PYTHON_MANIFESTS, Suite
from evaluator.verification.runners import JEST, NODE_TEST, PYTEST, VITEST

_HELPERS_NAME = ".evaluator-tests"
HELPERS = f"$HOME/{_HELPERS_NAME}"
_PYTHON_HELPER = f'python3 "{HELPERS}/python_environment.py"'
_BORROWED = "$HOME/.venvs/borrowed"
_PINS = '"$HOME/locked.txt"'
_PROBE_SECONDS = 60
_NO_HISTORY = "export SETUPTOOLS_SCM_PRETEND_VERSION=9999 PDM_BUILD_SCM_VERSION=9999\n"
"""The copy has no git history to take a version from."""
_MISSING_IN_NODE = re.compile(r"Cannot find (?:module|package) '[^./]|: not found$", re.M)
_MISSING_IN_PYTHON = re.compile(r"No module named '?(\w+)|PackageNotFoundError|fixture '\w+' not found")


class Installer:
    def __init__(
        self, jobs: Jobs, source: Source, suite: Suite, env: Mapping[str, str], limits: Limits, progress: Progress
    ) -> None:
        """Must come before anything of the submission runs, since it writes to the sandbox's home."""
        helpers = jobs.sandbox.home / _HELPERS_NAME
        shutil.copytree(Path(__file__).with_name("inside"), helpers, ignore=shutil.ignore_patterns("__*"))
        (helpers / "bin/node").chmod(0o755)
        self._jobs, self._source, self._suite, self._env = jobs, source, suite, env
        self._record = AppEvidence(stack="the tests", sandbox=jobs.sandbox.name)
        self._builder = Builder(jobs, self._record, limits, progress)
        self._projects = [PythonProject(folder) for folder in _projects(suite, PYTHON_MANIFESTS) or [source]]
        self._roots = list(dict.fromkeys(map(install_root, _projects(suite, ("package.json",)))))
        self._has_own_python = self._has_packages = False
        self.shell = SHELL + f'export PATH="{_BORROWED}/bin:$PATH"\n'
        """The lines that put what was installed on PATH."""

    @property
    def notes(self) -> list[str]:
        return self._record.notes

    @property
    def gaps(self) -> list[Gap]:
        failed = [step for step in self._record.steps if step.exit_status != 0]
        return self._record.gaps + [
            Gap(
                what="The install for the tests",
                reason=f"`{step.command}` {step.exceeded or 'failed'}. See {step.log}.",
            )
            for step in failed
        ]

    def install(self) -> None:
        self._quietly(f'ln -s "$(command -v node)" "{HELPERS}/real-node" || rm "{HELPERS}/bin/node"')
        if self._suite.uses_python:
            self._prepare_python()
        if self._suite.uses_node and not self._needs_only_node():
            self._install_packages()

    def remedy(self, complaints: str, is_own: Callable[[str], bool]) -> Callable[[], None] | None:
        """The install that was spared, if a run has shown that it is needed after all."""
        if self._suite.uses_node and not self._has_packages and _MISSING_IN_NODE.search(complaints):
            return self._install_packages if any(map(_has_dependencies, self._roots)) else None
        missing = {name for name in _MISSING_IN_PYTHON.findall(complaints) if not is_own(name)}
        if not self._suite.uses_python or self._has_own_python or not missing:
            return None
        is_listed = any(python_needs.needs(project) for project in self._projects)
        guessed = [] if is_listed else sorted(DISTRIBUTIONS.get(name, name) for name in missing if name)
        is_buildable = any(map(python_needs.is_buildable, self._projects))
        return (lambda: self._install_python(guessed)) if guessed or is_buildable else None

    def _prepare_python(self) -> None:
        self._quietly(f'{_PYTHON_HELPER} borrow "{_BORROWED}" && {self.shell}{self._attach()}')
        wanted = self._python_needs()
        names = set(map(python_needs.name_of, wanted))
        wanted += [pin for pin in self._pins() if python_needs.name_of(pin) in names]
        if wanted and not self._quietly(f"{_PYTHON_HELPER} has {shlex.join(wanted)}"):
            self._install_python([])

    def _python_needs(self) -> list[str]:
        wanted = [need for project in self._projects for need in python_needs.needs(project)]
        wanted += self._suite.packages
        if PYTEST in self._suite.runners:
            plugins = (python_needs.pytest_plugins(project, self._suite.text) for project in self._projects)
            wanted += ["pytest", *(plugin for each in plugins for plugin in each)]
        return wanted + ["coverage"] * ("coverage run" in self._suite.text)

    def _pins(self) -> list[str]:
        return [pin for project in self._projects for pin in python_needs.locked_versions(project)]

    def _attach(self) -> str:
        roots = [root for project in self._projects for root in python_needs.import_roots(project)]
        return f"{_PYTHON_HELPER} attach {shlex.join(roots)}"

    def _install_python(self, guessed: list[str]) -> None:
        self._has_own_python = True
        make_environment, enter = environment("tests")
        wanted = [*self._python_needs(), *guessed]
        itself = [f"-e{project.source.folder}/" for project in self._projects if python_needs.is_buildable(project)]
        install = shlex.join(["pip", "install", *itself, *wanted])
        attempts, shell = [Attempt(install)], _NO_HISTORY
        if pins := self._pins():
            shell += f"printf '%s\\n' {shlex.join(pins)} > {_PINS}\n"
            unpinned = Attempt(
                install, ".", "The locked Python packages could not be installed, so pip chose versions."
            )
            attempts = [Attempt(f"{install} -c {_PINS}"), unpinned]
        if itself and wanted:
            note = "The project itself could not be installed, so the tests import it from its folder."
            attempts.append(Attempt(shlex.join(["pip", "install", *wanted]), ".", note))
        steps = (
            Step.of(".", make_environment.attempts[0].command, make_environment.preparation),
            Step(".", tuple(attempts), shell=shell),
            Step.of(".", self._attach(), "Readying the Python environment"),
        )
        if self._run(Part("the tests", ".", "server", None, "tests", install=steps, shell=enter)):
            self.shell += enter
            self.notes.extend([f"No file lists {', '.join(guessed)}, which the tests import."] if guessed else [])

    def _needs_only_node(self) -> bool:
        packages = [Package.of(root) for root in self._roots]
        named = any(name in self._suite.text for package in packages for name in package.dependencies)
        is_bare = not any(package.fields.get("dependencies") or members(package.source) for package in packages)
        only_node = not re.search(r"\b(?:pnpm|yarn|bun|npx|tsc)\b", self._suite.text)
        return self._suite.runners == [NODE_TEST] and is_bare and only_node and not named

    def _install_packages(self) -> None:
        self._has_packages = True
        steps: list[Step] = []
        for root in self._roots:
            manager = choose_manager(root)
            self.shell += manager.shell
            steps += manager.tools(self._suite.text)
            steps += manager.install() if _has_dependencies(root) else ()
        declared = "\n".join(self._source.read(name) for name in self._source.files if name.endswith("package.json"))
        for runner in (VITEST, JEST):
            is_brought = re.search(
                rf'"[\w@/-]*(?:{runner.report}|react-scripts)[\w@/-]*"\s*:\s*"[\^~\d>*lwc]', declared
            )
            if runner in self._suite.runners and not is_brought:
                steps.append(Step.of(".", f"npm install --no-save --no-package-lock {runner.report}"))
                self.notes.append(f"No package.json lists {runner.name}, so its latest version was installed.")
        self._run(Part("the tests", ".", "server", None, "tests", install=tuple(steps), shell=self.shell))

    def _run(self, part: Part) -> bool:
        return self._builder.run(replace(part, env=self._env), "install") == "done"

    def _quietly(self, script: str) -> bool:
        job = self._jobs.start(Part("the tests", ".", "server", None, "preparation"), "test", ".", script, {})
        try:
            return job.running.wait(_PROBE_SECONDS) == 0
        finally:
            job.running.stop()


def _projects(suite: Suite, manifests: tuple[str, ...]) -> list[Source]:
    """The folders with such a file in which the command runs, or else those just below them."""
    found = [folder for folder in suite.folders if folder.first(*manifests)]
    return found or [
        child for child in suite.folders[0].children() if child.first(*manifests) and suite.names(child.name)
    ]


def _has_dependencies(root: Source) -> bool:
    return bool(Package.of(root).dependencies or members(root))
