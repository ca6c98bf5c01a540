"""Looks at and ends the processes below a given one. Any of them may vanish at any moment."""

import os
import sys
import time
from contextlib import suppress

import psutil

from evaluator.sandbox.inside import proc

Address = tuple[str, int]


def descendants(root: psutil.Process) -> list[psutil.Process]:
    """Parents come first: a shell that outlives its child reports the death in the log, and runs its next command."""
    try:
        found = root.children(recursive=True)
    except psutil.Error:
        return []
    if sys.platform != "linux":
        # Only Linux lets a process adopt its orphans. Elsewhere they are known by their session.
        for process in psutil.process_iter():
            with suppress(OSError):
                if process != root and process not in found and os.getsid(process.pid) == root.pid:
                    found.append(process)
    return found


def ask_to_leave(root: psutil.Process, seconds: float) -> None:
    """Returns when the descendants have left, or the time is up."""
    for process in descendants(root):
        with suppress(psutil.Error):
            process.terminate()
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline and any(map(_is_running, descendants(root))):
        time.sleep(0.02)


def _is_running(process: psutil.Process) -> bool:
    """A zombie with threads left still holds its ports."""
    try:
        return process.status() != psutil.STATUS_ZOMBIE or process.num_threads() > 1
    except psutil.Error:
        return False


def kill_descendants(root: psutil.Process) -> None:
    """Returns when they are gone, and so are any that they started meanwhile."""
    deadline = time.monotonic() + proc.KILL_SECONDS
    while time.monotonic() < deadline:
        alive = [process for process in descendants(root) if _kill(process)]
        if not alive:
            return
        time.sleep(0.005)


def _kill(process: psutil.Process) -> bool:
    """Whether it was still there."""
    try:
        process.kill()
    except psutil.Error:
        return False
    return _is_running(process)


def cpu_seconds(root: psutil.Process) -> float:
    total = 0.0
    for process in (root, *descendants(root)):
        with suppress(psutil.Error):
            times = process.cpu_times()
            total += times.user + times.system + times.children_user + times.children_system
    return total


def listeners(root: psutil.Process) -> set[Address]:
    if sys.platform == "linux":
        # psutil reads the table of the caller's network, which lacks a sandbox's sockets.
        return proc.listeners(process.pid for process in descendants(root))
    found: set[Address] = set()
    for process in descendants(root):
        with suppress(psutil.Error, OSError):
            found |= {tuple(each.laddr) for each in process.net_connections("tcp") if each.status == "LISTEN"}
    return found
