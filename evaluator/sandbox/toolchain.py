"""Finds the Node and Python on PATH behind any version manager's shims, and the files that they need.

Only those files are named, never a whole prefix: that may be the home folder, or hold an `npmrc` with a token.
"""

import json
import shlex
import shutil
import subprocess
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from evaluator.errors import InputError

_NODE_TOOLS = ("npm", "npx", "corepack", "pnpm", "yarn", "bun", "bunx")
_PYTHON_PARTS = ("bin", "lib", "lib64", "include", "Python", "pyvenv.cfg")
_SYSTEM_PATH = ("/usr/local/bin", "/usr/bin", "/bin", "/usr/local/sbin", "/usr/sbin", "/sbin")
_ASK_PYTHON = "import json, sys; print(json.dumps([sys.executable, sys.prefix, sys.base_prefix]))"


@dataclass
class Toolchain:
    programs: dict[str, Path] = field(default_factory=dict)
    """By the name under which commands call them."""
    files: list[Path] = field(default_factory=list)
    """What must be visible for them to run."""
    python_prefix: Path | None = None
    node_prefix: Path | None = None
    """Set where it holds the headers that native add-ons are compiled against."""
    versions: list[str] = field(default_factory=list)
    """What else tells it from another, such as the id of its image."""

    def identity(self) -> list[str]:
        """Changes when a program is replaced, and for a package also when its neighbours are."""
        files = [file for program in self.programs.values() for file in (program, *_package_files(program.resolve()))]
        return [*self.versions, *(f"{file} {file.stat().st_mtime_ns}" for file in files if file.exists())]

    def add_programs(self, programs: Iterable[Path]) -> None:
        """Each with the rest of its npm package or Python environment."""
        for program in programs:
            if not program.is_file():
                raise InputError(f"The program {program} does not exist.")
            real = self.programs[program.name] = program.resolve()
            self.files += [real, *_package_files(real)]
            if (real.parent.parent / "pyvenv.cfg").is_file():
                base = real.with_name("python").resolve().parent.parent
                self.files += [real.with_name("python"), *_python_files(real.parent.parent), *_python_files(base)]

    def write_launchers(self, folder: Path) -> None:
        """Scripts rather than links, because Python and pnpm find their files from the path they were called by."""
        folder.mkdir()
        for name, program in self.programs.items():
            (folder / name).write_bytes(f'#!/bin/sh\nexec {shlex.quote(inner_path(program))} "$@"\n'.encode())
            (folder / name).chmod(0o755)

    def search_path(self, launchers: str) -> str:
        scripts = [str(self.python_prefix / "bin")] if self.python_prefix else []
        return ":".join(dict.fromkeys([launchers, *scripts, *_SYSTEM_PATH]))


def inner_path(path: Path) -> str:
    """Where a sandbox shows a path of the host: in the same place, but for Windows' drive letter."""
    return f"/{path.drive[0].lower()}{path.as_posix()[len(path.drive) :]}" if path.drive else str(path)


def find_toolchain() -> Toolchain:
    toolchain = Toolchain(files=[Path(sys.executable).resolve(), *_python_files(sys.base_prefix)])
    _add_python(toolchain)
    _add_node(toolchain)
    return toolchain


def ask(program: str, *arguments: str) -> Any:
    """A program's JSON answer, or None. It runs in `/`, since the working directory may be the untrusted app."""
    found = shutil.which(program)
    if found is None:
        return None
    try:
        done = subprocess.run(
            [Path(found).absolute(), *arguments], cwd="/", stdin=subprocess.DEVNULL, capture_output=True, timeout=60
        )
        return json.loads(done.stdout)
    except (OSError, ValueError, subprocess.TimeoutExpired):
        return None


def _add_python(toolchain: Toolchain) -> None:
    if answer := ask("python3", "-I", "-c", _ASK_PYTHON) or ask("python", "-I", "-c", _ASK_PYTHON):
        executable, prefix, base_prefix = answer
        toolchain.programs |= {"python": Path(executable), "python3": Path(executable)}
        toolchain.files += [Path(executable), *_python_files(prefix), *_python_files(base_prefix)]
        toolchain.python_prefix = Path(prefix)


def _python_files(prefix: str | Path) -> list[Path]:
    return [Path(prefix, part) for part in _PYTHON_PARTS]


def _add_node(toolchain: Toolchain) -> None:
    node = None
    if answer := ask("node", "-p", "JSON.stringify(process.execPath)"):
        node = toolchain.programs["node"] = Path(answer)
        prefix = node.parent.parent
        toolchain.files += [node, prefix / "lib", prefix / "include/node"]
        if (prefix / "include/node/node.h").is_file():
            toolchain.node_prefix = prefix
    for name in _NODE_TOOLS:
        if program := _node_tool(name, node):
            toolchain.programs[name] = program
            toolchain.files += [program, *_package_files(program.resolve())]


def _node_tool(name: str, node: Path | None) -> Path | None:
    found = shutil.which(name)
    if found is None:
        return None
    program = Path(found).absolute()
    if program.parent.name == "shims" or program.resolve().name == "volta-shim":
        # A shim needs its manager's whole state. What it would start lies beside Node.
        return node.with_name(name) if node and node.with_name(name).exists() else None
    return program


def _package_files(program: Path) -> Iterator[Path]:
    """The rest of a tool that came from npm, from Yarn's archive or from pnpm's installer."""
    if modules := [folder for folder in program.parents if folder.name == "node_modules"]:
        yield modules[-1]
    elif program.stem == "yarn":
        yield from (program.with_name("yarn.js"), *(program.parent.parent / part for part in ("lib", "package.json")))
    elif program.parent.name == "pnpm":
        yield from (program.with_name(part) for part in (".tools", "global"))
