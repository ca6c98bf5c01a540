"""The process that runs a worker's calls, each in a forked child, and lets nothing that a call started outlive it.

It adopts orphans, so even a daemon in a new session stays below it. It ends the call when the time is up, and when
its connection closes, which happens however the runner ends.
"""

import os
import signal
import sys
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from multiprocessing.connection import Connection, Pipe, wait
from typing import Any, Literal, NamedTuple, NoReturn

import psutil

from evaluator.errors import MachineError
from evaluator.sandbox.folder import private_folder
from evaluator.sandbox.inside.keeper import PR_SET_CHILD_SUBREAPER, prctl
from evaluator.sandbox.processes import ask_to_leave, kill_descendants

_PR_SET_PDEATHSIG = 1
_LEAST_FOR_ORPHANS = 3
"""The seconds that orphans get to clean up, even where the call has used up the grace."""


class Order(NamedTuple):
    call: Callable[..., Any]
    """It is given `progress`."""
    seconds: float
    grace: float
    """How long it then has to clean up, between SIGTERM and SIGKILL."""
    modules: tuple[str, ...] = ()
    """The keeper imports them, so that no later child has to."""


class Message(NamedTuple):
    """Any number of `step`s, and then one of the others."""

    kind: Literal["step", "returned", "crashed", "timeout"]
    value: Any = None
    seconds: float = 0
    """How long the call took to return."""


def serve(descriptor: int) -> None:
    os.set_inheritable(descriptor, False)
    prctl(PR_SET_CHILD_SUBREAPER, 1)
    with Connection(descriptor) as runner, suppress(EOFError, ConnectionError):
        while True:
            runner.send(_keep(runner.recv(), runner))


def _keep(order: Order, runner: Connection) -> Message:
    for name in order.modules:
        import_module(name)
    reader, writer = Pipe(duplex=False)
    child = os.fork()
    if child == 0:
        runner.close()
        _work(order, writer)
    writer.close()
    try:
        ending = _watch(child, reader, runner, time.monotonic() + order.seconds)
    finally:
        status = _end(child, reader, order.grace)
        reader.close()
    cause = f"was killed by signal {-status}" if status < 0 else f"exited with status {status}"
    return ending or Message("crashed", f"The worker {cause}.")


def _work(order: Order, keeper: Connection) -> NoReturn:
    try:
        prctl(_PR_SET_PDEATHSIG, signal.SIGTERM)
        began = time.monotonic()
        value = order.call(progress=lambda step: keeper.send(Message("step", step)))
        keeper.send(Message("returned", value, time.monotonic() - began))
    except Exception as error:
        stack = traceback.format_exc() if os.environ.get("EVALUATOR_DEBUG") else ""
        keeper.send(Message("crashed", f"{stack}{type(error).__name__}: {error}"))
    except SystemExit as error:
        os._exit(error.code if isinstance(error.code, int) else 1)
    finally:
        os._exit(1)


def _watch(child: int, reader: Connection, runner: Connection, deadline: float) -> Message | None:
    """None if the child died without a word."""
    while (left := deadline - time.monotonic()) > 0:
        ready = wait([reader, runner], min(left, 1))
        if runner in ready:
            raise EOFError
        if not ready and _has_exited(child):
            return None
        if ready:
            try:
                message: Message = reader.recv()
            except (EOFError, OSError):
                return None
            if message.kind != "step":
                return message
            runner.send(message)
    return Message("timeout")


def _has_exited(child: int) -> bool:
    return psutil.Process(child).status() == psutil.STATUS_ZOMBIE


def _end(child: int, reader: Connection, grace: float) -> int:
    """The child's exit status, once it and all below it are gone."""
    os.kill(child, signal.SIGTERM)
    deadline = time.monotonic() + grace
    with suppress(EOFError, OSError):
        while reader.poll(max(0, deadline - time.monotonic())) and time.monotonic() < deadline:
            reader.recv_bytes()  # The pipe closes when the child exits.
    os.kill(child, signal.SIGKILL)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    # Looking through the machine's processes takes longer than a small case, and only Linux says when none is left.
    if _has_children() or sys.platform != "linux":
        # Playwright's driver removes its temporary folders only if it is left to exit by itself.
        ask_to_leave(psutil.Process(), max(deadline - time.monotonic(), min(grace, _LEAST_FOR_ORPHANS)))
        kill_descendants(psutil.Process())
        _has_children()
        with suppress(MachineError), private_folder():
            pass  # Making one clears the temporary folders whose janitors were just killed.
    return status


def _has_children() -> bool:
    """Buries those that are dead."""
    try:
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass
    except ChildProcessError:
        return False
    return True
