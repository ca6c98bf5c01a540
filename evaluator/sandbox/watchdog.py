"""Holds a sandbox to its limits, and tells a failure of the machine from one of a command."""

import re
import threading
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from evaluator.model.resources import Resources
from evaluator.sandbox.disk import DiskMeter
from evaluator.sandbox.running import RunningCommand
from evaluator.sandbox.station import Station

_FULL_BYTES = 1 << 20
_NEARLY_FULL_BYTES = 1 << 30
"""An installer that runs out of room removes what it wrote, so the disk is no longer quite full when it ends."""
_NO_ROOM = re.compile(rb"ENOSPC(?!: System limit)|No space left on device")


class Watchdog:
    def __init__(
        self,
        folder: Path,
        limits: Resources,
        stations: Collection[Station],
        commands: Collection[RunningCommand],
        seconds: float,
    ) -> None:
        """`stations` and `commands` are the sandbox's own collections, which it changes only while it holds `lock`."""
        self.lock = threading.RLock()
        self._folder, self._limits, self._stations, self._commands = folder, limits, stations, commands
        self._disk = DiskMeter(folder, limits.disk_megabytes << 20)
        self._kernel_kills = 0
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._poll, args=(seconds,), name="sandbox watchdog", daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._closed.set()
        self._thread.join()

    def review(self, command: RunningCommand, status: int) -> None:
        """Looks once more as a command ends, since it may have passed a limit between two looks."""
        with self.lock:
            if command.exceeded:
                return
            try:
                self._check(is_final=True)
            except OSError as error:
                command.failure = f"The sandbox ended while a command ran in it: {error}."
                return
        room = _NEARLY_FULL_BYTES if _NO_ROOM.search(command.log.last_words) else _FULL_BYTES
        if command.log.error:
            command.failure = f"The log {command.log.path} could not be written: {command.log.error.strerror}."
        elif status and not command.exceeded and self._disk.free_bytes < room:
            command.failure = f"The disk of {self._folder.parent} is full. Make room, or set TMPDIR to a larger disk."

    def _poll(self, seconds: float) -> None:
        while not self._closed.wait(seconds):
            with self.lock, suppress(OSError):
                if not all(command.is_stopped or command.exceeded for command in self._commands):
                    self._check(is_final=False)

    def _check(self, *, is_final: bool) -> None:
        if excess := self._excess(is_final):
            running = [command for command in self._commands if not (command.is_stopped or command.exceeded)]
            for command in running:
                command.exceeded = excess
            for station in self._stations:
                station.kill_all()
            self._kernel_kills = sum(station.usage().kernel_kills for station in self._stations)

    def _excess(self, is_final: bool) -> str | None:
        limits, used = self._limits, [station.usage() for station in self._stations]
        temporary = sum(each.temporary_bytes for each in used)
        if self._disk.used_bytes(is_final=is_final) + temporary > limits.disk_megabytes << 20:
            return f"used more than {limits.disk_megabytes} MB of disk (limits.disk_megabytes)"
        if sum(each.threads for each in used) > limits.processes:
            return f"had more than {limits.processes} processes and threads (limits.processes)"
        is_over = sum(each.memory_bytes for each in used) + temporary > limits.memory_megabytes << 20
        if is_over or sum(each.kernel_kills for each in used) > self._kernel_kills:
            return f"used more than {limits.memory_megabytes} MB of memory (limits.memory_megabytes)"
        return None
