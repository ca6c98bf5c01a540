"""What a back end must provide, once for each of a sandbox's two networks."""

import socket
from collections.abc import Callable
from typing import Protocol

from evaluator.sandbox.inside.proc import Usage
from evaluator.sandbox.processes import Address

SPARE_PROCESSES = 64
"""The kernel's cap lies this far above the limit, so that passing the limit is seen, and reported by name."""


class Tree(Protocol):
    """The processes of one command."""

    def listeners(self) -> set[Address]: ...

    def cpu_seconds(self) -> float: ...

    def ask_to_leave(self, seconds: float) -> None:
        """Returns when they have left, or the time is up."""

    def kill(self) -> None:
        """Returns when they are gone."""


class Station(Protocol):
    """A first process with its own network and processes. Once it is gone, every method but `close` raises OSError."""

    def keeper(self) -> tuple[socket.socket, Tree]:
        """The channel of a new `inside.keeper`, which waits for its command."""

    def connect(self, address: str, port: int, timeout: float) -> socket.socket: ...

    def listen(self, port: int, handle: Callable[[socket.socket], None]) -> int:
        """Serves the station's loopback until it closes. Gives the port, which is a free one for 0."""

    def usage(self) -> Usage: ...

    def kill_all(self) -> None: ...

    def close(self) -> None: ...
