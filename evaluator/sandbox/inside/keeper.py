"""Runs one command and adopts its orphans.

On its channel it sends its process id and reads the command. Then it sends the output and, after all that the command
itself printed, the exit status. At any further byte, or when the channel closes, it ends everything below it.
"""

from __future__ import annotations

import ctypes
import json
import os
import selectors
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from . import proc
from .frames import OUTPUT, SKIPPED, STATUS, frame, frames

PR_SET_DUMPABLE = 4
PR_SET_CHILD_SUBREAPER = 36
GREETING_BYTES = 16
TAIL_BYTES = 256 << 10
"""How much of the end of its output is kept, however much a command prints."""
_FLOOD_SECONDS = 1
_PIPE_BYTES = 1 << 20
"""The most that a pipe can hold, so one read empties it."""


def prctl(option: int, value: int) -> None:
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(option, *map(ctypes.c_ulong, (value, 0, 0, 0)))


def be_first_to_go() -> None:
    """If memory runs out before the limit is noticed, the kernel ends these processes rather than any other."""
    with suppress(OSError):
        Path("/proc/self/oom_score_adj").write_text("1000")


def main() -> None:
    be_first_to_go()
    keep(socket.socket(fileno=0))


def keep(channel: socket.socket) -> None:
    os.setsid()
    prctl(PR_SET_DUMPABLE, 0)  # The app has the same user id, and could otherwise trace this process.
    prctl(PR_SET_CHILD_SUBREAPER, 1)
    woken, wake = os.pipe()
    os.set_blocking(wake, False)
    signal.set_wakeup_fd(wake, warn_on_full_buffer=False)
    for number in (signal.SIGCHLD, signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
        signal.signal(number, lambda *_: None)  # Start scripts often end with `kill 0`.
    try:
        channel.sendall(b"%*d" % (GREETING_BYTES, os.getpid()))
        _run(json.loads(next(frames(channel.recv))[1]), channel, woken)
    finally:
        proc.kill_descendants()
        os.killpg(0, signal.SIGKILL)


class _Sender:
    """Past `room`, only the end of the output is sent, now and then. A flood then costs the host nothing."""

    def __init__(self, channel: socket.socket, room: int) -> None:
        self._channel, self._room = channel, room
        self._waiting, self._skipped = bytearray(), 0
        self._sent_at = time.monotonic()

    def add(self, data: bytes, *, at_once: bool) -> None:
        self._waiting += data
        if self._room <= 0 and len(self._waiting) > TAIL_BYTES:
            self._skipped += len(self._waiting) - TAIL_BYTES
            del self._waiting[:-TAIL_BYTES]
        if self._waiting and (at_once or self._room > 0 or time.monotonic() >= self._sent_at + _FLOOD_SECONDS):
            gap = frame(SKIPPED, b"%d" % self._skipped) if self._skipped else b""
            self._channel.sendall(gap + frame(OUTPUT, bytes(self._waiting)))
            self._room -= len(self._waiting)
            self._waiting, self._skipped, self._sent_at = bytearray(), 0, time.monotonic()


def _run(command: dict[str, Any], channel: socket.socket, woken: int) -> None:
    sender = _Sender(channel, command.pop("log_bytes"))
    output, sink = os.pipe()
    os.set_blocking(output, False)
    try:
        _cap_processes(command.pop("processes"))
        shell = subprocess.Popen(**command, stdin=subprocess.DEVNULL, stdout=sink, stderr=sink)
    except (OSError, ValueError) as error:
        said = f"cannot run the command: {error}\n".encode(errors="replace")
        channel.sendall(frame(OUTPUT, said) + frame(STATUS, b"127"))
        return
    with selectors.DefaultSelector() as selector:
        for source in (output, woken, channel.fileno()):
            selector.register(source, selectors.EVENT_READ)
        while True:
            ready = {key.fd for key, _ in selector.select(_FLOOD_SECONDS)}
            status = _reap(shell.pid) if woken in ready and os.read(woken, _PIPE_BYTES) else None
            is_dismissed = channel.fileno() in ready
            sender.add(_available(output), at_once=status is not None or is_dismissed)
            if status is not None:
                channel.sendall(frame(STATUS, b"%d" % status))
            if is_dismissed:
                return


def _available(pipe: int) -> bytes:
    try:
        return os.read(pipe, _PIPE_BYTES)
    except BlockingIOError:
        return b""


def _cap_processes(most: int | None) -> None:
    import resource  # Windows lacks it, and imports this module all the same.

    _, hard = resource.getrlimit(resource.RLIMIT_NPROC)
    if most and (hard == resource.RLIM_INFINITY or most < hard):
        resource.setrlimit(resource.RLIMIT_NPROC, (most, most))


def _reap(shell: int) -> int | None:
    """Waits for the children that have ended. Gives the shell's status if it is among them."""
    found = None
    with suppress(ChildProcessError):
        while (ended := os.waitpid(-1, os.WNOHANG))[0]:
            if ended[0] == shell:
                code = os.waitstatus_to_exitcode(ended[1])
                found = code if code >= 0 else 128 - code
    return found
