"""The host's end of `inside.bridge`: the station of the Docker back end."""

import asyncio
import json
import socket
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from typing import Any

from evaluator.errors import MachineError
from evaluator.sandbox.docker.containers import Container
from evaluator.sandbox.inside.frames import OUTPUT, exactly, frames
from evaluator.sandbox.inside.keeper import GREETING_BYTES
from evaluator.sandbox.inside.multiplex import Multiplexer
from evaluator.sandbox.inside.proc import KILL_SECONDS, Usage
from evaluator.sandbox.processes import Address
from evaluator.sandbox.relay import Clients
from evaluator.sandbox.station import Tree

_ANSWER_SECONDS = 60
_COMPLAINT_BYTES = 2000
_PROBE, _KILL, _TERMINATE = 0, 9, 15
"""Linux's numbers, whatever the host is."""


class NoBridgeError(MachineError):
    """The image has no Python that runs the bridge."""


class Hub:
    def __init__(self, container: Container) -> None:
        """Takes over a container that runs the bridge."""
        self.id, self._container = container.id, container
        self.kernel_kills = 0
        """In the containers that have joined this one."""
        self._complaints = b""
        self._clients: dict[int, Clients] = {}
        self._loop = asyncio.new_event_loop()
        self._multiplexer = Multiplexer(container.write, self._accept, 1)
        self._threads = [threading.Thread(target=work, daemon=True) for work in (self._read, self._loop.run_forever)]
        for thread in self._threads:
            thread.start()

    def can_write(self, folder: str) -> bool:
        try:
            return bool(self.ask("can_write", folder))
        except OSError as error:
            said = self._complaints.decode(errors="replace").strip()
            raise NoBridgeError(f"The sandbox did not start: {said or error}") from error

    def keeper(self) -> tuple[socket.socket, Tree]:
        channel, greeting = self._open(["run"], _ANSWER_SECONDS, GREETING_BYTES)
        return channel, Inside(self, int(greeting))

    def connect(self, address: str, port: int, timeout: float) -> socket.socket:
        return self._open(["connect", address, port], timeout, 1)[0]

    def listen(self, port: int, handle: Callable[[socket.socket], None]) -> int:
        bound = int(self.ask("listen", port))
        self._clients[bound] = Clients(handle)
        return bound

    def usage(self) -> Usage:
        usage = Usage(*self.ask("usage"))
        return usage._replace(kernel_kills=usage.kernel_kills + self.kernel_kills)

    def kill_all(self) -> None:
        self.ask("kill_all")

    def ask(self, *question: object) -> Any:
        channel, start = self._open(question, _ANSWER_SECONDS, 1)
        with channel, channel.makefile("rb") as rest:
            return json.loads(start + rest.read())

    def close(self) -> None:
        self._container.close()
        reader, looper = self._threads
        reader.join()
        self._loop.call_soon_threadsafe(self._loop.stop)
        looper.join()
        self._loop.close()
        for clients in self._clients.values():
            clients.close()

    def _open(self, request: object, timeout: float, greeting_bytes: int) -> tuple[socket.socket, bytes]:
        ours, theirs = socket.socketpair()
        with ExitStack() as on_failure:
            on_failure.enter_context(ours).settimeout(timeout)
            try:
                self._loop.call_soon_threadsafe(self._multiplexer.open, request, theirs)
            except RuntimeError:  # The loop is closed.
                theirs.close()
            try:
                greeting = exactly(ours.recv, greeting_bytes)
            except ConnectionError as error:
                raise ConnectionError("the container does not answer") from error
            on_failure.pop_all()
        return ours, greeting

    async def _accept(self, port: int) -> tuple[socket.socket, bytes]:
        if port not in self._clients:
            raise ConnectionRefusedError
        ours, theirs = socket.socketpair()
        self._clients[port].take(theirs)
        return ours, b""

    def _read(self) -> None:
        chunks, rest = self._stdout(), b""

        def receive(count: int) -> bytes:
            nonlocal rest
            rest = rest or next(chunks, b"")
            data, rest = rest[:count], rest[count:]
            return data

        for message in frames(receive):
            self._loop.call_soon_threadsafe(self._multiplexer.receive, *message)
        asyncio.run_coroutine_threadsafe(self._multiplexer.end(), self._loop).result()

    def _stdout(self) -> Iterator[bytes]:
        for stream, data in self._container.output():
            if stream != OUTPUT:
                self._complaints = (self._complaints + data)[-_COMPLAINT_BYTES:]
            elif data:
                yield data


class Inside:
    """The processes below a keeper, or those of the container that has a certain mount."""

    def __init__(self, hub: Hub, whose: int | str) -> None:
        self._hub, self._whose = hub, whose

    def listeners(self) -> set[Address]:
        return {(address, port) for address, port in self._ask("listeners") or ()}

    def cpu_seconds(self) -> float:
        return float(self._ask("cpu_seconds") or 0)

    def ask_to_leave(self, seconds: float) -> None:
        self._ask("send", _TERMINATE)
        self._repeat(_PROBE, seconds)

    def kill(self) -> None:
        self._repeat(_KILL, KILL_SECONDS)

    def _repeat(self, number: int, seconds: float) -> None:
        deadline = time.monotonic() + seconds
        while self._ask("send", number) and time.monotonic() < deadline:
            time.sleep(0.01)

    def _ask(self, what: str, *arguments: object) -> Any:
        """None once the container is gone, and the processes with it."""
        with suppress(OSError):
            return self._hub.ask(what, self._whose, *arguments)
        return None
