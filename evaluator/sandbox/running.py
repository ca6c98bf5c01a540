"""One command, watched from the host. Once `wait` gives a status, the log holds all that the command printed."""

import json
import os
import selectors
import socket
import struct
import sys
import threading
from collections.abc import Mapping
from pathlib import Path

import psutil

from evaluator.sandbox import processes
from evaluator.sandbox.log import CappedLog
from evaluator.sandbox.relay import hang_up

_KILLED = 137
_PIPE_BYTES = 1 << 20
"""The most that a pipe can hold, so one read empties it."""


class RunningCommand:
    exceeded: str | None = None

    def __init__(self, command: Mapping[str, object], channel: socket.socket, output: int, log: Path) -> None:
        self._keeper = psutil.Process(_keeper_pid(channel))
        self._channel = channel
        self._output = output
        self._status: int | None = None
        self._ended = threading.Event()
        self._cpu_seconds = 0.0
        self._log = CappedLog(log)
        channel.sendall(json.dumps(command).encode() + b"\n")
        os.set_blocking(output, False)
        self._watcher = threading.Thread(target=self._watch, name="sandbox command", daemon=True)
        self._watcher.start()

    def wait(self, timeout: float) -> int | None:
        self._ended.wait(min(timeout, threading.TIMEOUT_MAX))
        return self._status

    def listeners(self) -> set[processes.Address]:
        return processes.listeners(self._keeper)

    def ports(self) -> set[int]:
        return {port for _, port in self.listeners()}

    def cpu_seconds(self) -> float:
        self._cpu_seconds = max(self._cpu_seconds, processes.cpu_seconds(self._keeper))
        return self._cpu_seconds

    def stop(self, grace: float = 0) -> None:
        if grace:
            processes.ask_to_leave(self._keeper, grace)
        processes.kill_descendants(self._keeper)
        hang_up(self._channel)
        self._watcher.join()

    def _watch(self) -> None:
        with selectors.DefaultSelector() as selector, self._channel:
            selector.register(self._output, selectors.EVENT_READ)
            selector.register(self._channel, selectors.EVENT_READ)
            while self._channel in selector.get_map():
                for ready, _ in selector.select():
                    if not (self._read_output() if ready.fd == self._output else self._read_status()):
                        selector.unregister(ready.fileobj)
        os.close(self._output)
        self._log.close()

    def _read_output(self) -> bool:
        """False at the end of the output."""
        try:
            data = os.read(self._output, _PIPE_BYTES)
        except BlockingIOError:
            return True
        self._log.write(data)
        return bool(data)

    def _read_status(self) -> bool:
        """False once the keeper is gone."""
        try:
            line = self._channel.recv(16).strip()
        except OSError:
            line = b""
        self._read_output()
        self._log.write_tail()
        if self._status is None:
            self._status = int(line) if line.isdigit() else _KILLED
        self._ended.set()
        return bool(line)


def _keeper_pid(channel: socket.socket) -> int:
    """The keeper knows only its id inside the sandbox. Linux attaches the one that it has on the host."""
    if sys.platform != "linux":
        return int(channel.recv(16))
    greeting, attached, _, _ = channel.recvmsg(16, socket.CMSG_SPACE(struct.calcsize("iII")))
    if not greeting:
        raise ConnectionError("the supervisor is gone")
    return int(struct.unpack("iII", attached[0][2])[0])
