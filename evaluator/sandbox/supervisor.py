"""The host's end of `inside.supervisor`: the station of the back ends that run on the host's own kernel."""

import json
import os
import socket
import struct
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import Any

import psutil

from evaluator.errors import MachineError
from evaluator.sandbox import processes
from evaluator.sandbox.inside import python_arguments
from evaluator.sandbox.inside.frames import frames
from evaluator.sandbox.inside.keeper import GREETING_BYTES
from evaluator.sandbox.inside.proc import Usage
from evaluator.sandbox.relay import Server
from evaluator.sandbox.station import Tree

INTERPRETER = Path(sys.executable).resolve()
_ANSWER_SECONDS = 60


class StartError(MachineError):
    """The supervisor did not come up. The message is what its launcher printed."""


class Supervisor:
    def __init__(self, launcher: Sequence[str], root: str, most_bytes: int) -> None:
        """`root` is where the launched process finds the package `inside`."""
        self._lock = threading.Lock()
        self._servers = ExitStack()
        self._control, theirs = socket.socketpair()
        self._control.settimeout(_ANSWER_SECONDS)
        with theirs, tempfile.TemporaryFile() as complaints:
            self._process = psutil.Popen(
                [*launcher, str(INTERPRETER), *python_arguments(root, "supervisor", most_bytes)],
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                stderr=complaints,
                cwd="/",
                env={"LANG": "C.UTF-8"},
                start_new_session=True,  # Away from the terminal, which the app could otherwise type into.
            )
            theirs.close()
            with suppress(OSError):
                if self._control.recv(1):
                    return
            self.close()
            complaints.seek(0)
            raise StartError(complaints.read().decode(errors="replace").strip() or "The sandbox did not start.")

    def keeper(self) -> tuple[socket.socket, Tree]:
        channel, theirs = socket.socketpair()
        with ExitStack() as on_failure:
            on_failure.enter_context(channel).settimeout(_ANSWER_SECONDS)
            if sys.platform == "linux":
                channel.setsockopt(socket.SOL_SOCKET, socket.SO_PASSCRED, 1)
            with theirs, self._lock:
                socket.send_fds(self._control, [b"r"], [theirs.fileno()])
            tree = _Below(_keeper(channel))
            on_failure.pop_all()
        return channel, tree

    def connect(self, address: str, port: int, timeout: float) -> socket.socket:
        with ExitStack() as on_failure:
            connection = on_failure.enter_context(
                self.new_socket(socket.AF_INET6 if ":" in address else socket.AF_INET)
            )
            connection.settimeout(timeout)
            connection.connect((address, port))
            on_failure.pop_all()
        return connection

    def listen(self, port: int, handle: Callable[[socket.socket], None]) -> int:
        return self._servers.enter_context(closing(Server(self.new_socket(socket.AF_INET), handle, port))).port

    def new_socket(self, family: socket.AddressFamily) -> socket.socket:
        """An unconnected TCP socket in the supervisor's network."""
        with self._lock:
            self._control.sendall(b"6" if family == socket.AF_INET6 else b"4")
            _, descriptors, _, _ = socket.recv_fds(self._control, 1, 1)
        if not descriptors:
            raise ConnectionError("the sandbox gave no socket")
        os.set_inheritable(descriptors[0], False)
        return socket.socket(fileno=descriptors[0])

    def usage(self) -> Usage:
        return Usage(*self._ask(b"u"))

    def kill_all(self) -> None:
        self._ask(b"k")

    def close(self) -> None:
        self._servers.close()
        processes.kill_descendants(self._process)
        self._control.close()
        with suppress(psutil.NoSuchProcess):
            self._process.kill()
        self._process.wait()

    def _ask(self, request: bytes) -> Any:
        with self._lock:
            self._control.sendall(request)
            for _, answer in frames(self._control.recv):
                return json.loads(answer)
        raise ConnectionError("its first process is gone")


class _Below:
    def __init__(self, keeper: psutil.Process) -> None:
        self._keeper = keeper

    def listeners(self) -> set[processes.Address]:
        return processes.listeners(self._keeper)

    def cpu_seconds(self) -> float:
        return processes.cpu_seconds(self._keeper)

    def ask_to_leave(self, seconds: float) -> None:
        processes.ask_to_leave(self._keeper, seconds)

    def kill(self) -> None:
        processes.kill_descendants(self._keeper)


def _keeper(channel: socket.socket) -> psutil.Process:
    """It knows only its id inside the sandbox. Linux attaches the one that it has on the host."""
    greeting, attached, _, _ = channel.recvmsg(GREETING_BYTES, socket.CMSG_SPACE(struct.calcsize("iII")))
    with suppress(psutil.Error):
        if greeting:
            return psutil.Process(struct.unpack("iII", attached[0][2])[0] if attached else int(greeting))
    raise ConnectionError("the supervisor is gone")
