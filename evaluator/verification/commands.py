"""The test command: which one a repository means, and what it comes to once its scripts are looked up."""

import posixpath
import re
import shlex
from collections.abc import Iterator
from dataclasses import dataclass

from evaluator.app.managers import choose_manager
from evaluator.app.package import Package
from evaluator.app.source import SCRIPTS, Source
from evaluator.app.stacks.python import MANIFESTS
from evaluator.app.workspaces import install_root, members
from evaluator.syntax.roles import Role, role_of
from evaluator.verification.runners import JEST, PYTEST, RUNNERS, UNITTEST, VITEST, Runner

PYTHON_MANIFESTS = (*MANIFESTS, "setup.py", "setup.cfg")
_TEST_SCRIPTS = ("test", "test:unit", "test:run", "test:ci", "unit")
_NO_UNIT_TESTS = re.compile(r"no test specified|^\s*(?:npx )?(?:playwright|cypress) ")
_OTHER_STACKS = {"go.mod": "go test ./...", "Cargo.toml": "cargo test"}
_PYTHON = re.compile(r"\b(?:python[\d.]*|py\.?test|coverage run)\b")
_NODE = re.compile(r"\b(?:node|npm|npx|pnpm|yarn|bun|vitest|jest|mocha|tsx)\b")
_FOLDER = re.compile(r"""(?:\bcd|\s--prefix|\s--dir|\s--cwd|\s-C)[ =]+(?:'([^']+)'|"([^"]+)"|([^\s;&|)]+))""")
_SCRIPT_NAME = re.compile(r"\b(?:npm|pnpm|yarn|bun)\b([^;&|\n]*)")
_WITH = re.compile(r"""(--with(?:-requirements)?|-w)[ =]((?:'[^']*'|"[^"]*"|[^\s'"\\;&|])+) +""")
_BETWEEN_PACKAGES = re.compile(r",\s*(?=[A-Za-z])(?![^\[]*\])")
"""A comma also parts the extras of one package, and the bounds of its version."""
_OWN_ENVIRONMENT = re.compile(
    r"\b(?:uv|poetry|pipenv|pdm) run "
    r"(?:--(?:frozen|locked|no-sync|no-project|isolated|dev|all-extras|all-groups|(?:extra|group)[ =]\S+)? "
    rf"|{_WITH.pattern})*"
    r"|(?<![^\s(;&])(?:source|\.) [\w./-]*\bv?env/bin/activate *(?:&&|;) *"
    r"|\S*\bv?env/bin/(?=py)"
)
"""Ways into a Python environment that is not copied to the sandbox, which has one of its own."""


@dataclass(frozen=True)
class Suite:
    script: str
    """What is run."""
    text: str
    """That, and the scripts of package.json, shell scripts and Makefiles that it calls."""
    folders: list[Source]
    """Those in which it runs."""
    packages: tuple[str, ...] = ()
    """What `uv run --with` asks for, as arguments for `pip install`."""

    @classmethod
    def of(cls, source: Source, command: str) -> "Suite":
        script = _OWN_ENVIRONMENT.sub("", command)
        texts, folders = [script], [source]
        for text in texts:
            named = (source.at(name) for name in map("".join, _FOLDER.findall(text)) if source.has_folder(name))
            folders += [folder for folder in dict.fromkeys(named) if folder not in folders]
            called = (each for folder in folders for each in _called(folder, text))
            texts += [each for each in dict.fromkeys(called) if each and each not in texts]
        return cls(script, "\n".join(texts), folders, tuple(_asked_with(command, folders)))

    @property
    def runners(self) -> list[Runner]:
        return [runner for runner in RUNNERS if runner.called.search(self.text)]

    @property
    def uses_python(self) -> bool:
        return bool(_PYTHON.search(self.text))

    @property
    def uses_node(self) -> bool:
        return bool(_NODE.search(self.text))

    def names(self, path: str) -> bool:
        return posixpath.basename(path) in self.text


def _asked_with(command: str, folders: list[Source]) -> Iterator[str]:
    for way_in in _OWN_ENVIRONMENT.finditer(command):
        for option, written in _WITH.findall(way_in[0]):
            value = re.sub(r"""(['"])(.*?)\1""", r"\2", written)
            if option == "--with-requirements":
                folder = next((one for one in reversed(folders) if one.has(value)), folders[0])
                yield "-r" + posixpath.join(folder.folder, value)
            else:
                yield from filter(None, _BETWEEN_PACKAGES.split(value))


def _called(folder: Source, text: str) -> list[str]:
    package = Package.of(folder)
    words = [word for rest in _SCRIPT_NAME.findall(text) for word in rest.split()]
    names = ["test" if word == "t" else word for word in words]
    scripts = [package.scripts.get(prefix + name, "") for name in names for prefix in ("pre", "", "post")]
    files = [word for word in re.findall(r"[\w./-]+", text) if _is_shell_script(folder, word)]
    files += ["Makefile"] if re.search(r"\bmake\b", text) else []
    return [*scripts, *map(folder.read, files)]


def _is_shell_script(folder: Source, name: str) -> bool:
    return name.endswith(".sh") or ("/" in name and bool(re.match(r"#!.*sh\b", folder.read(name))))


def detect_command(source: Source) -> str | None:
    """One command for all the projects that have tests, such as a front end and its server."""
    tests = [name for name in source.files if role_of(name) is Role.TEST]
    commands = [*_node_commands(source, tests), *_python_commands(source, tests)]
    commands = commands or [(".", command) for file, command in _OTHER_STACKS.items() if source.has(file)]
    if not commands and re.search(r"^test:", source.read("Makefile"), re.M):
        return "make test"
    lines = [command if folder == "." else f"(cd {shlex.quote(folder)} && {command})" for folder, command in commands]
    if len(lines) <= 1:
        return next(iter(lines), None)
    return "failed=0; " + "".join(f"{line} || failed=1; " for line in lines) + "exit $failed"


def _node_commands(source: Source, tests: list[str]) -> list[tuple[str, str]]:
    if command := _test_script(source):
        return [(".", command)]
    nested = dict.fromkeys([*(member.source for member in members(source)), *source.children()])
    if found := [(folder.folder, command) for folder in nested if (command := _test_script(folder))]:
        return found
    texts = [source.read(name) for name in tests if name.endswith(SCRIPTS)]
    declared = [runner for runner in (VITEST, JEST) if texts and Package.of(source).uses(runner.report)]
    imported = [runner for runner in RUNNERS if runner.language == "node" and any(map(runner.imported.search, texts))]
    return [(".", runner.command) for runner in [*declared, *imported][:1]]


def _test_script(folder: Source) -> str | None:
    scripts = Package.of(folder).scripts
    usable = [name for name in _TEST_SCRIPTS if scripts.get(name) and not _NO_UNIT_TESTS.search(scripts[name])]
    if "test:" in scripts.get("test", ""):
        # It gathers other scripts, often linters and browser tests too.
        parts = [name for name in scripts if name.startswith("test:") and not re.search("watch|e2e|ui|dev", name)]
        usable = [name for name in [*usable[1:], *parts] if Suite.of(folder, scripts[name]).runners] or usable
    name = next(iter(usable), None)
    return choose_manager(install_root(folder)).run(name) if name else None


def _python_commands(source: Source, tests: list[str]) -> list[tuple[str, str]]:
    tests = [name for name in tests if name.endswith(".py")]
    nested = [child for child in source.children() if child.first(*PYTHON_MANIFESTS, "manage.py")]
    projects = [child for child in nested if any(name.startswith(f"{child.name}/") for name in tests)]
    if source.first(*PYTHON_MANIFESTS, "manage.py") or not projects:
        projects = [source] if tests else []
    return [(project.folder, _python_command(project)) for project in projects]


def _python_command(project: Source) -> str:
    """pytest also runs unittest's tests, and finds them in folders that are no packages."""
    mentions_pytest = any(PYTEST.called.search(project.read(name)) for name in (*PYTHON_MANIFESTS, "pytest.ini"))
    if project.has("manage.py") and not mentions_pytest and not project.has("conftest.py"):
        return "python3 manage.py test"
    return PYTEST.command


def runner_for(path: str, text: str, suite: Suite) -> Runner | None:
    """The runner that a test file is written for."""
    language = "python" if path.endswith(".py") else "node" if path.endswith(SCRIPTS) else None
    fitting = [runner for runner in RUNNERS if runner.language == language]
    imported = [runner for runner in fitting if runner.imported.search(text)]
    if imported == [UNITTEST] and PYTEST in suite.runners:
        return PYTEST
    return next(iter([*imported, *(runner for runner in suite.runners if runner in fitting)]), None)
