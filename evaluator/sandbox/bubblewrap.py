"""The back end `bubblewrap`: new namespaces of every kind, over an empty root into which named paths are mounted."""

import os
import platform
import re
import shutil
import subprocess
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from evaluator.errors import MachineError
from evaluator.sandbox import layout
from evaluator.sandbox.local import LocalSandbox
from evaluator.sandbox.station import SPARE_PROCESSES
from evaluator.sandbox.supervisor import StartError, Supervisor

_USER_ID = 1000
_CONFINEMENT = ("--unshare-all", "--unshare-user", "--new-session", "--cap-drop", "ALL")
_SYSTEM = (
    "/usr",
    "/bin",
    "/sbin",
    "/lib",
    "/lib32",
    "/lib64",
    "/nix/store",
    "/home/linuxbrew/.linuxbrew/Cellar",
    "/home/linuxbrew/.linuxbrew/opt",
    "/home/linuxbrew/.linuxbrew/lib",
)
_PUBLIC_ETC = (
    *("alternatives", "ld.so.cache", "ld.so.conf", "ld.so.conf.d", "ld-musl-*", "os-release", "debian_version"),
    *("ssl/certs", "ssl/cert.pem", "ssl/openssl.cnf", "ca-certificates/extracted", "crypto-policies"),
    *("pki/ca-trust/extracted", "pki/tls/certs", "pki/tls/cert.pem", "pki/tls/openssl.cnf"),
    *("fonts", "mime.types", "protocols", "services", "python3*"),
)
_HIDDEN = ("/usr/etc", "/usr/local/etc", "/usr/src", "/usr/local/src")
"""Global npm settings live in the first two, and containers often keep their own project in the others."""
UNSAFE_WAY_OUT = "For code that you trust, `--sandbox none` runs it with no isolation."
_NAMESPACE_REMEDY = """This machine does not let bubblewrap make user namespaces. To allow them:
  Ubuntu 23.10 and later:  sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
  Debian 10 and hardened kernels:  sudo sysctl kernel.unprivileged_userns_clone=1
  other systems:  sudo sysctl user.max_user_namespaces=15000
  in a Docker container:  start it with --security-opt seccomp=unconfined --security-opt apparmor=unconfined \
--security-opt systempaths=unconfined"""


class Bubblewrap(LocalSandbox):
    name = "bubblewrap"

    def _write_files(self) -> None:
        super()._write_files()
        layout.write_etc(self._folder, _USER_ID, _USER_ID)

    def _launch(self) -> Supervisor:
        if not (program := _program()):
            raise MachineError(f"{obstacle()} {UNSAFE_WAY_OUT}")
        # Before Linux 5.14 the cap counts all the processes of the caller too.
        if tuple(map(int, re.findall(r"\d+", platform.release())[:2])) >= (5, 14):
            self._kernel_process_cap = self._options.resources.processes + SPARE_PROCESSES
        # No --die-with-parent: it follows the parent's thread, not its process. The supervisor watches its socket.
        user = ["--uid", str(_USER_ID), "--gid", str(_USER_ID), "--hostname", layout.HOSTNAME]
        try:
            return self._supervisor([program, *_CONFINEMENT, "--as-pid-1", *user, *self._mounts(), "--"])
        except StartError as error:
            raise MachineError(f"{_explained(str(error))}\n{UNSAFE_WAY_OUT}") from error

    def _mounts(self) -> list[str]:
        system = [*map(Path, _SYSTEM), *(path for pattern in _PUBLIC_ETC for path in Path("/etc").glob(pattern))]
        needed = [*self._toolchain.files, *self._registries.files, *self._options.shown]
        hidden = [path for path in map(Path, _HIDDEN) if path.is_dir() and not path.is_symlink()]
        mounts = ["--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp", "--tmpfs", "/var/tmp"]
        mounts += _read_only([*system, *needed])
        for folder in hidden:
            mounts += ["--tmpfs", str(folder), *_read_only(path for path in needed if path.is_relative_to(folder))]
            mounts += ["--remount-ro", str(folder)]
        for source, target, is_writable in layout.binds(self._folder, self._options.read_only):
            mounts += ["--bind" if is_writable else "--ro-bind", str(source), target]
        return [*mounts, "--remount-ro", "/"]


def obstacle() -> str | None:
    """Why bubblewrap cannot work on this machine, with the remedy."""
    if sys.platform != "linux":
        return "The bubblewrap sandbox needs Linux. Use `--sandbox docker`."
    if not (program := _program()):
        return "No sandbox is installed. Run `evaluator setup`, or install the package bubblewrap."
    trial = [program, *_CONFINEMENT, "--ro-bind", "/", "/", "--proc", "/proc", "--", "/bin/sh", "-c", ":"]
    done = subprocess.run(trial, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace")
    return _explained(done.stderr.strip()) if done.returncode else None


def _program() -> str | None:
    return shutil.which("bwrap") if sys.platform == "linux" else None


def _explained(complaint: str) -> str:
    forbidden = re.search(r"namespace|uid map|RTM_NEWADDR|mount proc|Operation not permitted", complaint)
    return f"The sandbox did not start: {complaint}" + (f"\n{_NAMESPACE_REMEDY}" if forbidden else "")


def _read_only(paths: Iterable[Path]) -> list[str]:
    """Arguments that show each existing path where it is on the host, with the symlinks that lead to it."""
    steps = (step for path in paths if os.path.exists(path) for step in _way_to(path))  # noqa: PTH110 - never raises
    arguments = []
    for path in layout.outermost(steps):
        link = path.is_symlink()
        arguments += ["--symlink", str(path.readlink()), str(path)] if link else ["--ro-bind", str(path), str(path)]
    return arguments


def _way_to(path: Path) -> Iterator[Path]:
    """Each symlink that is passed on the way to an existing path, and then its real place."""
    for step in (*reversed(path.parents), path):
        if step.is_symlink():
            link = step.parent.resolve() / step.name
            yield link
            yield from _way_to(link.parent / link.readlink() / path.relative_to(step))
            return
    yield path.resolve()
