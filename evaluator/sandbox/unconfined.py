"""The back end `none`: a copy and a clean environment, but the host's files and network."""

import os

from evaluator.sandbox.local import LocalSandbox
from evaluator.sandbox.supervisor import Supervisor

_LOOPBACK_FOR = {"0.0.0.0": "127.0.0.1", "::": "::1"}


class Unconfined(LocalSandbox):
    name = "none"
    _has_own_network = False
    _poll_seconds = 1  # Each look goes through all the processes of the host.

    def _inner(self, name: str) -> str:
        return str(self._folder / name)

    def _launch(self) -> Supervisor:
        return self._supervisor()

    def _addresses(self, port: int) -> list[str]:
        """Only where the app itself listens: another program may have the same port on the other loopback address."""
        listeners = {listener for command in self._commands for listener in command.listeners()}
        return [_LOOPBACK_FOR.get(address, address) for address, held in listeners if held == port]

    def _write_files(self) -> None:
        super()._write_files()
        (self._folder / "tmp").mkdir()

    def _environment(self) -> dict[str, str]:
        env = super()._environment()
        return env | {"PATH": f"{env['PATH']}:{os.environ.get('PATH', os.defpath)}", "TMPDIR": self._inner("tmp")}
