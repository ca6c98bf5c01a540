"""The back end `bubblewrap`: new namespaces of every kind, over an empty root into which named paths are mounted."""

import os
import re
import shutil
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from evaluator.errors import MachineError
from evaluator.sandbox.local import LocalSandbox
from evaluator.sandbox.protecting import protection
from evaluator.sandbox.supervisor import SCRIPT, StartError, Supervisor

_USER_ID = "1000"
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
_OWN_ETC = {
    "passwd": f"app:x:{_USER_ID}:{_USER_ID}::/sandbox/home:/bin/sh\n",
    "group": f"app:x:{_USER_ID}:\n",
    "hosts": "127.0.0.1 localhost sandbox\n::1 localhost\n",
    "nsswitch.conf": "passwd: files\ngroup: files\nhosts: files\n",
}
_UNSAFE_WAY_OUT = "For code that you trust, `--sandbox none` runs it with no isolation."
_NAMESPACE_REMEDY = """This machine does not let bubblewrap make user namespaces. To allow them:
  Ubuntu 23.10 and later:  sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
  Debian 10 and hardened kernels:  sudo sysctl kernel.unprivileged_userns_clone=1
  other systems:  sudo sysctl user.max_user_namespaces=15000
  in a Docker container:  start it with --security-opt seccomp=unconfined --security-opt apparmor=unconfined \
--security-opt systempaths=unconfined"""


class Bubblewrap(LocalSandbox):
    name = "bubblewrap"

    def _inner(self, name: str) -> str:
        return f"/sandbox/{name}"

    def _addresses(self, port: int) -> list[str]:
        return ["127.0.0.1", "::1"]

    def _write_files(self) -> None:
        super()._write_files()
        for name, content in _OWN_ETC.items():
            (self._folder / name).write_text(content)

    def _launch(self) -> Supervisor:
        # No --die-with-parent: it follows the parent's thread, not its process. The supervisor watches its socket.
        launcher = [_program(), "--unshare-all", "--unshare-user", "--as-pid-1", "--new-session", "--cap-drop", "ALL"]
        launcher += ["--uid", _USER_ID, "--gid", _USER_ID, "--hostname", "sandbox", *self._mounts(), "--"]
        try:
            return Supervisor(launcher, self._inner("supervisor"))
        except StartError as error:
            forbidden = re.search(r"namespace|uid map|RTM_NEWADDR|mount proc|Operation not permitted", str(error))
            remedy = f"{_NAMESPACE_REMEDY}\n" if forbidden else ""
            raise MachineError(f"The sandbox did not start: {error}\n{remedy}{_UNSAFE_WAY_OUT}") from error

    def _mounts(self) -> list[str]:
        system = [*map(Path, _SYSTEM), *(path for pattern in _PUBLIC_ETC for path in Path("/etc").glob(pattern))]
        needed = [*self._toolchain.files, *self._registries.files, *self._options.shown]
        hidden = [path for path in map(Path, _HIDDEN) if path.is_dir() and not path.is_symlink()]
        mounts = ["--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp", "--tmpfs", "/var/tmp"]
        mounts += _read_only([*system, *needed])
        for folder in hidden:
            mounts += ["--tmpfs", str(folder), *_read_only(path for path in needed if path.is_relative_to(folder))]
        for name in _OWN_ETC:
            mounts += ["--ro-bind", str(self._folder / name), f"/etc/{name}"]
        for name, how in (("bin", "--ro-bind"), ("npmrc", "--ro-bind"), ("app", "--bind"), ("home", "--bind")):
            mounts += [how, str(self._folder / name), self._inner(name)]
        for path, writable in protection(self.workspace, self._options.read_only):
            mounts += ["--bind" if writable else "--ro-bind", str(self.workspace / path), self._inner(f"app/{path}")]
        return [*mounts, "--ro-bind", str(SCRIPT), self._inner("supervisor"), "--remount-ro", "/"]


def _program() -> str:
    if sys.platform != "linux":
        raise MachineError(f"The bubblewrap sandbox needs Linux. Start the app and give its URL. {_UNSAFE_WAY_OUT}")
    if program := shutil.which("bwrap"):
        return program
    raise MachineError(
        f"No sandbox is installed. Run `evaluator setup`, or install the package bubblewrap. {_UNSAFE_WAY_OUT}"
    )


def _read_only(paths: Iterable[Path]) -> list[str]:
    """Arguments that show each existing path where it is on the host, with the symlinks that lead to it."""
    wanted = {step for path in paths if os.path.exists(path) for step in _way_to(path)}  # noqa: PTH110 - never raises
    # A setting such as `find-links = ~` must not open the whole home folder.
    wanted -= {Path.home().resolve(), *Path.home().resolve().parents}
    arguments = []
    for path in sorted(wanted):
        if wanted.isdisjoint(path.parents):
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
