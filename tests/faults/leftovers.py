"""Finds what a run has left behind, while other tests and programs use the machine too."""

import os
import time
from contextlib import closing, suppress
from pathlib import Path

import psutil

from tests.sandbox.engine import ENGINE, connect


class Leftovers:
    """A run is known by its temporary folder, which its processes and containers all name in one way or another."""

    def __init__(self, temporary):
        self.temporary = temporary
        self.env = {"TMPDIR": str(temporary)}
        """To add to the environment of the run."""

    def processes(self):
        return [each for each in psutil.process_iter() if each.pid != os.getpid() and self._is_of_the_run(each)]

    def containers(self):
        if not ENGINE:
            return []
        with closing(connect()) as client:
            listed = client.api.containers(all=True)
        return [each["Id"] for each in listed if str(self.temporary) in str(each["Labels"])]

    def found(self):
        """A port is held by a process, so it is named with that."""
        return [*map(_describe, self.processes()), *self.containers(), *map(str, self.temporary.iterdir())]

    def assert_none(self):
        """What follows a SIGKILL is not the evaluator's doing, so it is given time."""
        deadline = time.monotonic() + 60
        while (left := self.found()) and time.monotonic() < deadline:
            time.sleep(0.1)
        assert not left, f"left behind: {left}"

    def _is_of_the_run(self, process):
        """A sandbox's processes have a clean environment, but the folder is among their mounts."""
        for name in ("environ", "cmdline", "mountinfo"):
            with suppress(OSError):
                if os.fsencode(self.temporary) in Path(f"/proc/{process.pid}/{name}").read_bytes():
                    return True
        return False


def _describe(process):
    try:
        ports = [each.laddr.port for each in process.net_connections("tcp") if each.status == psutil.CONN_LISTEN]
        return f"process {process.pid} {process.cmdline()[:4]} with ports {ports}"
    except psutil.Error:
        return f"process {process.pid}"
