"""`evaluator setup`: installs what is missing, proves that it works, and says what it found."""

import os
import shutil
import subprocess
import sys
from collections.abc import Callable
from contextlib import closing
from typing import TYPE_CHECKING, Annotated

import typer

from evaluator.cli import options
from evaluator.errors import MachineError

if TYPE_CHECKING:
    from evaluator.machine.packages import SystemPackages

_OLDEST_NODE = 20


def setup(
    check: Annotated[bool, typer.Option("--check", help="Only report; install nothing.")] = False,
    sandbox: options.Sandbox = "auto",
) -> None:
    """Install and check the browser, the fonts and the sandbox."""
    from evaluator.machine.packages import SystemPackages

    packages = None if check else SystemPackages()
    steps: dict[str, Callable[[], str]] = {
        "Fonts": lambda: _fonts(packages),
        "Chromium": lambda: _chromium(packages),
        "Sandbox": lambda: _sandbox(packages, sandbox),
        "Node": _node,
        "Python": _python,
    }
    failures = []
    for name, step in steps.items():
        try:
            found = step()
        except MachineError as error:
            found = "not ready"
            failures.append(f"{name}: {error}")
        typer.echo(f"{name:<9} {found}")
    if failures:
        raise MachineError("\n".join(failures))


def _install(packages: "SystemPackages", need: str) -> None:
    typer.echo(f"Installing {need} with the system's package manager ...", err=True)
    packages.install(need)


def _fonts(packages: "SystemPackages | None") -> str:
    from evaluator.machine import pinned_fonts

    if packages:
        for need in pinned_fonts().missing:
            _install(packages, need)
    fonts = pinned_fonts()
    if fonts.missing:
        remedy = "Install them under /usr/share/fonts." if packages else "Run `evaluator setup`."
        raise MachineError(f"These fonts are missing: {', '.join(fonts.missing)}. {remedy}")
    return fonts.description


def _chromium(packages: "SystemPackages | None") -> str:
    from evaluator.machine.browser_setup import download_chromium
    from evaluator.machine.chromium import SETTING

    try:
        return _working_chromium()
    except MachineError:
        if packages is None or os.environ.get(SETTING):
            raise
    typer.echo("Downloading Playwright's Chromium ...", err=True)
    if download_chromium():
        try:
            return _working_chromium()
        except MachineError as error:
            typer.echo(error, err=True)  # The system's package brings the libraries that a download lacks.
    else:
        typer.echo("The download failed.", err=True)
    _install(packages, "chromium")
    return _working_chromium()


def _working_chromium() -> str:
    from evaluator.machine import find_chromium, pinned_fonts
    from evaluator.machine.browser_setup import prove_chromium

    program = find_chromium()
    version, font = prove_chromium(program, pinned_fonts())
    return f"{version} at {program}; it drew a page in {font}"


def _sandbox(packages: "SystemPackages | None", asked: str) -> str:
    from evaluator.sandbox import Backend, check_sandbox, resolve_backend

    backend = Backend(asked)
    if backend == Backend.NONE:
        return "none, as asked; apps run with no isolation"
    if packages and backend != Backend.DOCKER and sys.platform == "linux" and not shutil.which("bwrap"):
        try:
            _install(packages, "bubblewrap")
        except MachineError as error:
            typer.echo(error, err=True)  # Docker may do instead.
    try:
        chosen = resolve_backend(backend)
    except MachineError:
        if sys.platform == "linux":
            raise
        return "none: no Docker engine answers. Without one, a running app can be evaluated by its URL."
    if chosen == Backend.DOCKER:
        return _docker(may_pull=packages is not None)
    check_sandbox(chosen)
    return f"{_version('bwrap')}; it ran a command"


def _docker(*, may_pull: bool) -> str:
    from evaluator.sandbox import Backend, check_sandbox
    from evaluator.sandbox.docker.engine import Engine
    from evaluator.sandbox.docker.versions import DEFAULT_IMAGES

    with closing(Engine()) as engine:
        missing = " and ".join(name for name in DEFAULT_IMAGES if not engine.find(name))
    if missing and not may_pull:
        return f"Docker {engine.version}; `evaluator setup` or the first run pulls {missing}"
    check_sandbox(Backend.DOCKER, lambda step: typer.echo(f"{step} ...", err=True))
    return f"Docker {engine.version}; it ran a command in {' with '.join(DEFAULT_IMAGES)}"


def _node() -> str:
    node, npm = _version("node"), _version("npm")
    if not (node and npm):
        return (
            f"{'npm' if node else 'Node'} not found; outside Docker, JavaScript apps need Node {_OLDEST_NODE} and npm"
        )
    major = node.removeprefix("v").partition(".")[0]
    old = major.isdecimal() and int(major) < _OLDEST_NODE
    return f"{node} with npm {npm}" + (f"; current frameworks need Node {_OLDEST_NODE} or later" if old else "")


def _python() -> str:
    version = _version("python3") or _version("python")
    return version.removeprefix("Python ") if version else "not found on PATH; outside Docker, Python apps need it"


def _version(name: str) -> str | None:
    try:
        done = subprocess.run(
            [shutil.which(name) or name, "--version"], capture_output=True, text=True, timeout=60, check=True
        )
    except (OSError, subprocess.SubprocessError):
        return None
    return done.stdout.strip()
