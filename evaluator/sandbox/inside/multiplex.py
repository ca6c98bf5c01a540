"""Carries many sockets over one stream. Both ends run this, each in its event loop.

A channel may have only a few frames under way, so one that is not read holds up no other. When either of its two
sockets ends, what was sent is delivered and the other is closed.
"""

from __future__ import annotations

import asyncio
import itertools
import json
import socket
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

from .frames import frame

Accept = Callable[[Any], Awaitable[tuple[socket.socket, bytes]]]
"""From a request to the socket that serves it, and the bytes to send first. An OSError turns it down."""

_OPEN, _DATA, _TAKEN, _CLOSE = range(4)
_CHUNK_BYTES = 64 << 10
_UNDER_WAY = 8


class _Channel:
    def __init__(self) -> None:
        self.arrived: asyncio.Queue[bytes] = asyncio.Queue()
        self.room = asyncio.Semaphore(_UNDER_WAY)


class Multiplexer:
    def __init__(self, write: Callable[[bytes], object], accept: Accept, first_number: int) -> None:
        """One end has odd numbers for its channels, the other even ones."""
        self._write, self._accept = write, accept
        self._numbers = itertools.count(first_number, 2)
        self._channels: dict[int, _Channel] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        self._has_ended = False

    def open(self, request: object, end: socket.socket) -> None:
        """Takes over `end`, and joins it to what the other side makes of the request."""
        if self._has_ended:
            end.close()
            return
        number = next(self._numbers)
        self._send(_OPEN, number, json.dumps(request).encode())
        self._begin(number, self._relay(number, end))

    def receive(self, kind: int, message: bytes) -> None:
        number, data = int.from_bytes(message[:4], "big"), message[4:]
        if kind == _OPEN:
            self._begin(number, self._serve(number, json.loads(data)))
        elif channel := self._channels.get(number):
            if kind == _TAKEN:
                channel.room.release()
            else:
                channel.arrived.put_nowait(data)

    async def end(self) -> None:
        """Closes every socket."""
        self._has_ended = True
        await asyncio.sleep(0)  # A task that is cancelled before it began would not close its socket.
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    def _begin(self, number: int, work: Awaitable[None]) -> None:
        async def run() -> None:
            try:
                with suppress(OSError):
                    await work
            finally:
                del self._channels[number]
                self._send(_CLOSE, number)

        self._channels[number] = _Channel()
        task = asyncio.ensure_future(run())
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def _serve(self, number: int, request: Any) -> None:
        await self._relay(number, *await self._accept(request))

    async def _relay(self, number: int, end: socket.socket, first: bytes = b"") -> None:
        with end:
            end.setblocking(False)
            both = [
                asyncio.ensure_future(way) for way in (self._upload(number, end, first), self._deliver(number, end))
            ]
            try:
                await asyncio.wait(both, return_when=asyncio.FIRST_COMPLETED)
            finally:
                for way in both:
                    way.cancel()
                await asyncio.gather(*both, return_exceptions=True)

    async def _upload(self, number: int, end: socket.socket, first: bytes) -> None:
        loop, room = asyncio.get_running_loop(), self._channels[number].room
        while data := first or await loop.sock_recv(end, _CHUNK_BYTES):
            first = b""
            await room.acquire()
            self._send(_DATA, number, data)

    async def _deliver(self, number: int, end: socket.socket) -> None:
        loop, arrived = asyncio.get_running_loop(), self._channels[number].arrived
        while data := await arrived.get():
            with suppress(OSError):  # A server may answer and leave before it has read all. Its answer must get out.
                await loop.sock_sendall(end, data)
            self._send(_TAKEN, number)

    def _send(self, kind: int, number: int, data: bytes = b"") -> None:
        if not self._has_ended:
            with suppress(OSError):
                self._write(frame(kind, number.to_bytes(4, "big") + data))
