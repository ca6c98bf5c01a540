"""One command, watched from the host. Once `wait` gives a status, the log holds all that the command printed."""

import socket
import threading
from collections.abc import Callable
from contextlib import suppress

from evaluator.errors import MachineError
from evaluator.sandbox.inside.frames import SKIPPED, STATUS, frames
from evaluator.sandbox.log import CappedLog
from evaluator.sandbox.processes import Address
from evaluator.sandbox.relay import hang_up
from evaluator.sandbox.station import Tree

KILLED = 137
_LAST_OUTPUT_SECONDS = 10


class RunningCommand:
    def __init__(
        self, channel: socket.socket, tree: Tree, log: CappedLog, review: Callable[["RunningCommand", int], None]
    ) -> None:
        """`review` gets the status before anyone else, and may set `exceeded` or `failure`."""
        self.exceeded: str | None = None
        self.failure: str | None = None
        """What went wrong with the machine, so that the status says nothing of the app."""
        self.is_stopped = False
        self.log = log
        self._channel, self._tree, self._review = channel, tree, review
        self._status: int | None = None
        self._ended = threading.Event()
        self._cpu_seconds = 0.0
        channel.settimeout(None)
        self._watcher = threading.Thread(target=self._watch, name="sandbox command", daemon=True)
        self._watcher.start()

    def wait(self, timeout: float) -> int | None:
        self._ended.wait(min(timeout, threading.TIMEOUT_MAX))
        if self.failure:
            raise MachineError(self.failure)
        return self._status

    def listeners(self) -> set[Address]:
        return set() if self.is_stopped else self._tree.listeners()

    def ports(self) -> set[int]:
        return {port for _, port in self.listeners()}

    def cpu_seconds(self) -> float:
        if not self.is_stopped:
            self._cpu_seconds = max(self._cpu_seconds, self._tree.cpu_seconds())
        return self._cpu_seconds

    def stop(self, grace: float = 0) -> None:
        if self.is_stopped and not self._watcher.is_alive():
            return
        self.is_stopped = True
        if grace:
            self._tree.ask_to_leave(grace)
        self.kill()
        with suppress(OSError):
            self._channel.sendall(b"\n")
        self._watcher.join(_LAST_OUTPUT_SECONDS)
        hang_up(self._channel)
        self._watcher.join()

    def kill(self) -> None:
        self._tree.kill()

    def _watch(self) -> None:
        with self._channel:
            for kind, data in frames(self._channel.recv):
                if kind == STATUS:
                    self._end(int(data) if data.isdigit() else KILLED)
                elif kind == SKIPPED and data.isdigit():
                    self.log.skip(int(data))
                else:
                    self.log.write(data)
        self._end(KILLED)
        self.log.close()

    def _end(self, status: int) -> None:
        try:
            self.log.write_tail()
            if self._status is None and not self.is_stopped:
                self._review(self, status)
        finally:
            if self._status is None:
                self._status = KILLED if self.exceeded else status
            self._ended.set()
