"""Ties a sandbox's life to a `with` block."""

import os
import signal
import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from types import FrameType

from evaluator.errors import MachineError
from evaluator.model.resources import Resources
from evaluator.progress import Progress, silent
from evaluator.sandbox.choosing import sandbox_class
from evaluator.sandbox.copying import copy_app
from evaluator.sandbox.folder import private_folder
from evaluator.sandbox.options import Options
from evaluator.sandbox.protecting import real_paths
from evaluator.sandbox.protocol import Backend, Command, Sandbox

_MOST_NAMED = 5


@contextmanager
def open_sandbox(
    source: Path,
    backend: Backend = Backend.AUTO,
    *,
    allowed_hosts: Sequence[str] = (),
    exclude: Sequence[Path] = (),
    resources: Resources | None = None,
    image: str | None = None,
    read_only: Sequence[str] = (),
    programs: Sequence[Path] = (),
    shown: Sequence[Path] = (),
    trusted_hosts: Sequence[str] = (),
    progress: Progress = silent,
) -> Iterator[Sandbox]:
    """A sandbox with a copy of `source`, less `exclude`. Its processes and files go when the block ends.

    - `allowed_hosts` are reached by all commands, through a proxy, and by the page, at public addresses only.
    - `trusted_hosts` are reached by `registries` commands alone, wherever they are. `localhost:8080` is the host's own
      port, and appears on their loopback. They must come from the caller, never from the app.
    - `image` is for Docker. By default it is an official one that suits the app.
    - `read_only` are paths in the copy that commands cannot change, rename or remove. A missing one is passed over.
    - `programs` of the host are put on PATH, and `shown` paths of the host can be read where they are.
      Docker passes over `shown`, since its images bring their own programs.
    - `progress` hears of images that are pulled or built.
    """
    kind, resources = sandbox_class(backend), resources or Resources()
    with ExitStack() as cleanup:
        cleanup.enter_context(_unwind_on_termination())
        folder = cleanup.enter_context(private_folder())
        workspace = folder / "app"
        workspace.mkdir()
        dropped = copy_app(source, workspace, [*exclude, folder], resources.disk_megabytes)
        options = Options(
            allowed_hosts=allowed_hosts,
            trusted_hosts=trusted_hosts,
            resources=resources,
            image=image,
            read_only=real_paths(workspace, read_only),
            programs=programs,
            shown=[path.absolute() for path in shown],
            progress=progress,
        )
        sandbox = kind(folder, options, cleanup)
        if dropped:
            more = f" and {len(dropped) - _MOST_NAMED} more" if len(dropped) > _MOST_NAMED else ""
            named = ", ".join(os.fsencode(name).decode(errors="replace") for name in dropped[:_MOST_NAMED])
            sandbox.notes.append(f"Links that lead out of the app's folder were not copied: {named}{more}.")
        yield sandbox


def check_sandbox(backend: Backend, progress: Progress = silent) -> None:
    """Runs a command in such a sandbox, or raises a MachineError that says why this machine cannot."""
    with private_folder() as empty, open_sandbox(empty, backend, progress=progress) as sandbox:
        log = empty / "log"
        if sandbox.start(Command("touch proof", log)).wait(60) != 0:
            raise MachineError(f"{sandbox.name} starts but cannot run a command: {log.read_text(errors='replace')}")


def check_bubblewrap() -> None:
    check_sandbox(Backend.BUBBLEWRAP)


@contextmanager
def _unwind_on_termination() -> Iterator[None]:
    """By default these signals end Python without running `finally` blocks. A caller's own handler is left alone."""

    def unwind(number: int, _frame: FrameType | None) -> None:
        raise SystemExit(128 + number)

    with ExitStack() as restore:
        if threading.current_thread() is threading.main_thread():
            for number in (each for each in signal.Signals if each.name in ("SIGTERM", "SIGHUP")):
                if signal.getsignal(number) == signal.SIG_DFL:
                    restore.callback(signal.signal, number, signal.signal(number, unwind))
        yield
