"""Reads Linux's /proc. Any process may vanish at any moment, and on other systems none is found."""

from __future__ import annotations

import os
import re
import signal
import socket
import struct
import time
from collections.abc import Collection, Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

KILL_SECONDS = 10
_LISTEN = "0A"
_IN_MEMORY = ("/tmp", "/var/tmp", "/dev/shm")
_OUT_OF_MEMORY = ("/sys/fs/cgroup/memory.events", "/sys/fs/cgroup/memory/memory.oom_control")


class Row(NamedTuple):
    parent: int
    is_running: bool
    threads: int
    cpu_seconds: float
    """With that of the children which it has waited for."""
    resident_bytes: int


class Usage(NamedTuple):
    threads: int
    memory_bytes: int
    temporary_bytes: int
    """Of the files that are kept in memory."""
    kernel_kills: int
    """How many processes the container's own memory limit has ended so far."""


def table() -> dict[int, Row]:
    rows = {}
    for entry in Path("/proc").glob("[0-9]*"):
        with suppress(IndexError):
            fields = _read(entry / "stat").rpartition(")")[2].split()
            threads = int(fields[17])
            rows[int(entry.name)] = Row(
                parent=int(fields[1]),
                is_running=fields[0] != "Z" or threads > 1,  # A zombie with threads left still holds its ports.
                threads=threads,
                cpu_seconds=sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK"),
                resident_bytes=int(fields[21]) * os.sysconf("SC_PAGE_SIZE"),
            )
    return rows


def descendants(root: int) -> dict[int, Row]:
    """Those of process 1 are all the others, since a container that shares the namespace has no parent in it."""
    rows = table()
    children: dict[int, list[int]] = {}
    for pid in rows.keys() - {1}:
        children.setdefault(rows[pid].parent or 1, []).append(pid)
    found = children.pop(root, [])
    for pid in found:
        found += children.pop(pid, [])
    return {pid: rows[pid] for pid in found}


def with_mount(mount: str) -> dict[int, Row]:
    return {pid: row for pid, row in table().items() if f" {mount} " in _read(f"/proc/{pid}/mountinfo")}


def send(rows: dict[int, Row], number: int) -> bool:
    """Whether any of them was still running."""
    for pid in rows:
        with suppress(OSError):
            os.kill(pid, number)
    return any(row.is_running for row in rows.values())


def kill_descendants() -> None:
    """Of this process. Returns when they are gone."""
    own, deadline = os.getpid(), time.monotonic() + KILL_SECONDS
    if own == 1:
        with suppress(OSError):
            os.kill(-1, signal.SIGKILL)  # The whole sandbox in one step, which no fork can outrun.
    while send(descendants(own), signal.SIGKILL) and time.monotonic() < deadline:
        time.sleep(0.005)


def usage(keepers: Collection[int], most_bytes: int) -> Usage:
    """Of this process's descendants but `keepers`. Memory is overstated while it is below `most_bytes`."""
    rows = {pid: row for pid, row in descendants(os.getpid()).items() if pid not in keepers}
    is_confined = os.getpid() == 1
    temporary = sum(map(_used_bytes, _IN_MEMORY)) if is_confined else 0
    kills = re.findall(r"oom_kill (\d+)", "".join(map(_read, _OUT_OF_MEMORY))) if is_confined else []
    memory = sum(row.resident_bytes for row in rows.values())
    if memory + temporary > most_bytes:
        memory = sum(_own_bytes(pid, row) for pid, row in rows.items())
    return Usage(sum(row.threads for row in rows.values()), memory, temporary, sum(map(int, kills)))


def _own_bytes(pid: int, row: Row) -> int:
    """Without mapped files, and with its share of what forks have in common. It is slow to read."""
    rollup = _read(f"/proc/{pid}/smaps_rollup")
    kilobytes = re.findall(r"(?m)^(?:Pss_Anon|Pss_Shmem|SwapPss): +(\d+)", rollup)
    return sum(map(int, kilobytes)) << 10 if "Pss_Anon" in rollup else row.resident_bytes


def _used_bytes(folder: str) -> int:
    status = os.statvfs(folder)
    return (status.f_blocks - status.f_bfree) * status.f_frsize


def listeners(pids: Iterable[int]) -> set[tuple[str, int]]:
    """The addresses of the listening TCP sockets of processes that share a network."""
    held: set[str] = set()
    tables: dict[socket.AddressFamily, str] = {}
    for pid in pids:
        with suppress(OSError):
            for descriptor in Path(f"/proc/{pid}/fd").iterdir():
                with suppress(OSError):
                    held.add(str(descriptor.readlink()))
        for name, family in (("tcp", socket.AF_INET), ("tcp6", socket.AF_INET6)):
            tables[family] = tables.get(family) or _read(f"/proc/{pid}/net/{name}")
    return {
        _address(row[1], family)
        for family, text in tables.items()
        for row in map(str.split, text.splitlines()[1:])
        if row[3] == _LISTEN and f"socket:[{row[9]}]" in held
    }


def _address(column: str, family: socket.AddressFamily) -> tuple[str, int]:
    """The kernel prints an address as 32-bit words in the machine's byte order."""
    words, port = column.split(":")
    packed = b"".join(struct.pack("=I", int(words[start : start + 8], 16)) for start in range(0, len(words), 8))
    return socket.inet_ntop(family, packed), int(port, 16)


def _read(path: str | Path) -> str:
    try:
        return Path(path).read_bytes().decode("latin-1")
    except OSError:
        return ""
