"""The first process of a Docker sandbox. Its standard streams are the only way in or out of the container's network.

It exits when its input closes, however the host ended. The kernel then ends every process of its namespace, those of
the containers that have joined it too, and the engine removes the containers. It starts no thread, so it answers even
when the commands have taken all the processes that there may be.
"""

from __future__ import annotations

import asyncio
import json
import os
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any

from . import proc, python_arguments
from .frames import frames
from .keeper import PR_SET_DUMPABLE, prctl
from .multiplex import Multiplexer

_KEEPER = [sys.executable, *python_arguments(str(Path(__file__).parent.parent), "keeper")]


def main(most_bytes: int) -> None:
    prctl(PR_SET_DUMPABLE, 0)  # The app has the same user id, and could otherwise open these streams.
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Process 1 is immune to signals that it has no handler for.
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    loop = asyncio.new_event_loop()
    loop.add_reader(0, _Bridge(loop, most_bytes).read)
    loop.run_forever()


class _Bridge:
    def __init__(self, loop: asyncio.AbstractEventLoop, most_bytes: int) -> None:
        self._loop, self._most_bytes = loop, most_bytes
        self._multiplexer = Multiplexer(_write, self._accept, 2)
        self._input = frames(partial(os.read, 0))
        self._keepers: set[int] = set()

    def read(self) -> None:
        if (message := next(self._input, None)) is None:
            os._exit(0)
        self._multiplexer.receive(*message)

    async def _accept(self, request: list[Any]) -> tuple[socket.socket, bytes]:
        what, *arguments = request
        if what == "connect":
            return await self._connect(*arguments), b"."
        answer = b"" if what == "run" else json.dumps(getattr(self, what)(*arguments)).encode()
        ours, theirs = socket.socketpair()
        with theirs, ExitStack() as on_failure:
            on_failure.enter_context(ours)
            if what == "run":
                self._start_keeper(theirs)
            on_failure.pop_all()
        return ours, answer

    def _start_keeper(self, channel: socket.socket) -> None:
        self._keepers.add(subprocess.Popen(_KEEPER, stdin=channel.fileno(), stdout=subprocess.DEVNULL).pid)

    async def _connect(self, address: str, port: int) -> socket.socket:
        with ExitStack() as on_failure:
            connection = on_failure.enter_context(socket.socket(socket.AF_INET6 if ":" in address else socket.AF_INET))
            connection.setblocking(False)
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            await self._loop.sock_connect(connection, (address, port))
            on_failure.pop_all()
        return connection

    # The questions that the host asks by name.

    def can_write(self, folder: str) -> bool:
        return os.access(folder, os.W_OK)

    def listen(self, port: int) -> int:
        listener = socket.create_server(("127.0.0.1", port), backlog=socket.SOMAXCONN)
        listener.setblocking(False)
        bound = int(listener.getsockname()[1])

        def pass_on() -> None:
            client, _ = listener.accept()
            client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            self._multiplexer.open(bound, client)

        self._loop.add_reader(listener, pass_on)
        return bound

    def usage(self) -> proc.Usage:
        return proc.usage(self._keepers, self._most_bytes)

    def kill_all(self) -> None:
        proc.kill_descendants()

    def listeners(self, whose: int | str) -> list[tuple[str, int]]:
        return list(proc.listeners(_processes(whose)))

    def cpu_seconds(self, whose: int | str) -> float:
        keeper = [row for pid, row in proc.table().items() if pid == whose]
        return sum(row.cpu_seconds for row in (*keeper, *_processes(whose).values()))

    def send(self, whose: int | str, number: int) -> bool:
        return proc.send(_processes(whose), number)


def _processes(whose: int | str) -> dict[int, proc.Row]:
    """Those below a keeper, or those of the container that has a mount."""
    return proc.descendants(whose) if isinstance(whose, int) else proc.with_mount(whose)


def _write(data: bytes) -> None:
    sys.stdout.buffer.write(data)
    sys.stdout.buffer.flush()
