"""A temporary folder that goes when its owner does, however that ends.

A janitor process removes it once the owner's end of a pipe closes. In case both are killed, the owner holds a lock on
the folder, so one that is not locked is a leftover for the next run to clear.
"""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from evaluator.errors import MachineError

PREFIX = "evaluator-sandbox-"
_JANITOR = """read _
for pause in 0 0 1 2 4; do
  sleep $pause
  rm -rf "$1" && exit
  chmod -R u+rwx "$1"
done"""
"""Unlike `shutil.rmtree`, `rm` copes with any depth. It tries again since a dying sandbox may still be writing."""
_WINDOWS_JANITOR = """import os, shutil, sys, time
sys.stdin.readline()
for pause in (0, 1, 2, 4):
    if os.path.exists(sys.argv[1]):
        time.sleep(pause)
        shutil.rmtree(sys.argv[1], onerror=lambda remove, path, _: os.chmod(path, 0o700) or remove(path))
"""


@contextmanager
def private_folder() -> Iterator[Path]:
    with ExitStack() as cleanup:
        try:
            folder = _new_folder(cleanup)
        except OSError as error:
            raise MachineError(f"Cannot make a temporary folder for the sandbox: {error}. Check TMPDIR.") from error
        cleanup.enter_context(_janitor(folder))
        yield folder


def _new_folder(cleanup: ExitStack) -> Path:
    if sys.platform == "win32":
        return Path(tempfile.mkdtemp(prefix=PREFIX)).resolve()
    unnamed = Path(tempfile.mkdtemp()).resolve()
    cleanup.enter_context(_locked(unnamed))
    # It gets its name only once it is locked, or a run that starts just now could take it for a leftover.
    folder = unnamed.rename(unnamed.with_name(PREFIX + unnamed.name.removeprefix("tmp")))
    _clear_leftovers(folder.parent)
    return folder


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    import fcntl  # Windows lacks it, and imports this package all the same.

    descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        yield
    finally:
        os.close(descriptor)


def _clear_leftovers(parent: Path) -> None:
    for folder in parent.glob(f"{PREFIX}*"):
        with suppress(OSError):
            if folder.lstat().st_uid == os.getuid():
                with _locked(folder), _janitor(folder):
                    pass


@contextmanager
def _janitor(folder: Path) -> Iterator[None]:
    """It is out of the terminal's reach, so a second Ctrl-C does not stop it."""
    is_windows = sys.platform == "win32"
    janitor = subprocess.Popen(
        [sys.executable, "-I", "-c", _WINDOWS_JANITOR, folder]
        if is_windows
        else ["/bin/sh", "-c", _JANITOR, "sh", folder],
        cwd=folder.anchor,
        env=None if is_windows else {"PATH": os.defpath},
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
    )
    try:
        yield
    finally:
        janitor.communicate(b"\n")
