"""What both proxies share: a threaded TCP server that closes completely, and the copying of bytes."""

import selectors
import socket
import threading
from collections.abc import Callable
from contextlib import suppress

from evaluator.sandbox.inside.frames import exactly

_CHUNK_BYTES = 256 << 10
_HEAD_BYTES = 64 << 10
_HANDSHAKE_SECONDS = 60
_MOST_CLIENTS = 400
"""Each takes two file descriptors, of which a process usually has 1,024."""


class Clients:
    """Calls `handle` in a thread for each client. A broken or garbled connection is just dropped."""

    def __init__(self, handle: Callable[[socket.socket], None]) -> None:
        self._handle = handle
        self._clients: set[socket.socket] = set()

    def take(self, client: socket.socket) -> None:
        if len(self._clients) >= _MOST_CLIENTS:
            client.close()
            return
        self._clients.add(client)
        threading.Thread(target=self._serve, args=(client,), daemon=True).start()

    def close(self) -> None:
        for client in self._clients.copy():
            hang_up(client)

    def _serve(self, client: socket.socket) -> None:
        with client, suppress(OSError, ValueError):
            client.settimeout(_HANDSHAKE_SECONDS)
            self._handle(client)
        self._clients.discard(client)


class Server:
    """Serves the clients of `listener` on its loopback."""

    def __init__(self, listener: socket.socket, handle: Callable[[socket.socket], None], port: int = 0) -> None:
        try:
            listener.bind(("127.0.0.1", port))
        except OSError:
            listener.close()
            raise
        listener.listen(socket.SOMAXCONN)
        listener.setblocking(False)
        self.port: int = listener.getsockname()[1]
        self._clients = Clients(handle)
        self._stop, stopped = socket.socketpair()
        self._acceptor = threading.Thread(target=self._accept, args=(listener, stopped), daemon=True)
        self._acceptor.start()

    def close(self) -> None:
        self._stop.close()
        self._acceptor.join()
        self._clients.close()

    def _accept(self, listener: socket.socket, stopped: socket.socket) -> None:
        with listener, stopped, selectors.DefaultSelector() as selector:
            selector.register(listener, selectors.EVENT_READ)
            selector.register(stopped, selectors.EVENT_READ)
            while all(ready.fileobj is listener for ready, _ in selector.select()):
                with suppress(OSError):
                    self._clients.take(listener.accept()[0])


def read_exactly(connection: socket.socket, count: int) -> bytes:
    return exactly(connection.recv, count)


def read_head(connection: socket.socket) -> list[str]:
    """The lines of an HTTP head. What follows it stays unread."""
    head = b""
    while not head.endswith(b"\r\n\r\n"):
        waiting = connection.recv(_HEAD_BYTES, socket.MSG_PEEK)
        if not waiting or len(head) > _HEAD_BYTES:
            raise ConnectionError("no HTTP head")
        before, blank_line, _ = (head + waiting).partition(b"\r\n\r\n")
        head += read_exactly(connection, len(before + blank_line) - len(head))
    return [line.decode("latin-1") for line in head[:-4].splitlines()] or [""]


def splice(client: socket.socket, server: socket.socket) -> None:
    """Copies both ways until the server is done. None of the clients half-closes, so one that closes has gone."""
    for connection in (client, server):
        connection.settimeout(None)
        with suppress(OSError):  # One that leads into a container is no TCP socket.
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    upload = threading.Thread(target=_copy_then_hang_up, args=(client, server), daemon=True)
    upload.start()
    _copy_then_hang_up(server, client)
    upload.join()


def copy(source: socket.socket, sink: socket.socket, limit: float = float("inf")) -> None:
    while limit > 0 and (data := source.recv(int(min(limit, _CHUNK_BYTES)))):
        sink.sendall(data)
        limit -= len(data)


def _copy_then_hang_up(source: socket.socket, sink: socket.socket) -> None:
    with suppress(OSError):
        copy(source, sink)
    hang_up(sink)


def hang_up(connection: socket.socket) -> None:
    """Unlike `close`, this wakes a thread that is reading from it."""
    with suppress(OSError):
        connection.shutdown(socket.SHUT_RDWR)
