"""Puts an app's files and the data of its services back to how they stood before its servers first started."""

from collections.abc import Callable
from pathlib import Path

from evaluator.app.services.running import Services
from evaluator.app.snapshot import Snapshot
from evaluator.sandbox import Sandbox


class Resetter:
    def __init__(
        self, sandbox: Sandbox, store: Path, services: Services, refill: Callable[[], str | None] | None
    ) -> None:
        """`store` is an empty folder, out of the app's reach.

        `refill` migrates and seeds again. It is needed where that has put data into a service which may hold it in
        memory or in a container, where no copy of the files has it.
        """
        self._services, self._refill = services, refill
        services.stop(saving=True)
        self._snapshots = [Snapshot(sandbox.workspace, store / "app"), Snapshot(sandbox.home, store / "home")]
        self._start_services()

    def restore(self) -> str | None:
        """Why it did not work, as a clause. The app's servers must have been stopped."""
        self._services.stop()
        for snapshot in self._snapshots:
            snapshot.restore()
        return self._start_services()

    def _start_services(self) -> str | None:
        failure = self._services.start_again(empty=self._refill is not None)
        return failure or (self._refill() if self._refill else None)
