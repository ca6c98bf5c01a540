"""The first process of a sandbox on the host's own kernel.

Each request on its control socket is one byte:

- `4` or `6` asks for a new TCP socket. A socket belongs for good to the network in which it was made, so with it the
  host connects or listens on the sandbox's loopback, and no file or port is shared.
- `r` comes with a channel, and forks a keeper for it.
- `u` asks what the commands use, and `k` ends them all.

It exits when the control socket closes, however the host ended. As process 1 it takes the whole sandbox with it.
"""

from __future__ import annotations

import json
import os
import signal
import socket

from . import proc
from .frames import OUTPUT, frame
from .keeper import PR_SET_CHILD_SUBREAPER, PR_SET_DUMPABLE, be_first_to_go, keep, prctl


def main(most_bytes: int) -> None:
    be_first_to_go()
    prctl(PR_SET_DUMPABLE, 0)
    prctl(PR_SET_CHILD_SUBREAPER, 1)
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Process 1 is immune to signals that it has no handler for.
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    try:
        _serve(socket.socket(fileno=0), most_bytes)
    finally:
        proc.kill_descendants()


def _serve(control: socket.socket, most_bytes: int) -> None:
    keepers: set[int] = set()
    control.sendall(b".")
    while True:
        request, descriptors, _, _ = socket.recv_fds(control, 1, 1)
        if not request:
            return
        if request == b"r":
            keepers.add(_fork_keeper(control, descriptors[0]))
        elif request in (b"4", b"6"):
            _send_socket(control, socket.AF_INET6 if request == b"6" else socket.AF_INET)
        elif request == b"u":
            control.sendall(frame(OUTPUT, json.dumps(proc.usage(keepers, most_bytes)).encode()))
        else:
            proc.kill_descendants()
            control.sendall(frame(OUTPUT, b"null"))


def _send_socket(control: socket.socket, family: socket.AddressFamily) -> None:
    try:
        made = socket.socket(family)
    except OSError:
        control.sendall(b"!")
        return
    with made:
        socket.send_fds(control, [b"."], [made.fileno()])


def _fork_keeper(control: socket.socket, channel: int) -> int:
    if (pid := os.fork()) == 0:
        try:
            control.close()
            keep(socket.socket(fileno=channel))
        finally:
            os._exit(0)
    os.close(channel)
    return pid
