"""Starts an app's servers, and starts them again, with or without the data that they wrote."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from evaluator.app import causes, logs
from evaluator.app.building import Excuse
from evaluator.app.jobs import Job, Jobs
from evaluator.app.plan import Part
from evaluator.app.resetting import Resetter
from evaluator.app.snapshot import Snapshot
from evaluator.app.source import Source
from evaluator.app.starting import Answer, await_answer
from evaluator.errors import MachineError
from evaluator.model.app import Server
from evaluator.model.base import Gap

_SHUTDOWN_SECONDS = 5
"""How long a server that is restarted may take to save its data and leave."""


@dataclass(frozen=True)
class Started:
    part: Part
    command: str
    job: Job
    outcome: Answer | str
    startup: str
    """What it had printed when it first answered."""
    install_output: str
    copy: Source
    excuse: Excuse = lambda _: None

    @property
    def port(self) -> int | None:
        return self.outcome.port if isinstance(self.outcome, Answer) else None

    def report(self) -> tuple[Server, Gap | None]:
        failure = self.outcome if isinstance(self.outcome, str) else self._death()
        output = self.job.output()
        while_serving = output.removeprefix(self.startup.rpartition("\n")[0]) if self.port else ""
        server = Server(
            process=self.part.name,
            command=self.command,
            port=self.port,
            log=self.job.log_name,
            errors=logs.server_errors(while_serving),
            unreachable=causes.unreachable(output),
        )
        if failure is None:
            return server, None
        last_words = "\n".join(while_serving.splitlines()[-60:]) if self.port else output
        if exceeded := self.job.running.exceeded:
            failure = f"{exceeded} and was stopped"
        elif reason := self._lack(last_words):
            what = f"The {self.part.stack} server" + (" after it stopped" if self.port else "")
            return server, Gap(what=what, reason=f"{reason} See {server.log}.")
        server.failure, server.excerpt = failure, logs.excerpt(last_words)
        server.file, server.line = logs.place(server.excerpt, self.part.folder, self.copy.has)
        return server, None

    def _lack(self, last_words: str) -> str | None:
        return (
            causes.unsupported_engine(self.install_output, last_words)
            or self.excuse(last_words)
            or causes.lack(last_words, (), self.part.placeholders, self.part.services)
        )

    def _death(self) -> str | None:
        running = self.job.running
        if self.port in running.ports():
            return None
        # A port closes a moment before the wrappers around the server have exited.
        status = running.wait(2)
        if self.port in running.ports():
            return None
        return f"{'stopped listening' if status is None else f'exited with status {status}'} while it served pages"


@dataclass
class Servers:
    jobs: Jobs
    start_seconds: float
    install_output: str
    snapshots: Sequence[Snapshot | Resetter]
    started: list[Started] = field(default_factory=list)
    excuse: Excuse = field(default=lambda _: None, kw_only=True)
    _earlier: list[tuple[Server, Gap | None]] = field(default_factory=list)
    """How each of the processes stood that a restart ended."""

    @property
    def keep_data(self) -> bool:
        return any(each.part.role != "files" for each in self.started)

    def start(self, part: Part, command: str, *, wants_page: bool) -> Started:
        job = self.jobs.start(part, "start", part.folder, command, {**part.start_env, **_offer(part, self.started)})
        try:
            outcome = await_answer(job, part, self.start_seconds, wants_page=wants_page)
        except BaseException:
            job.running.stop()
            raise
        self.started.append(
            Started(part, command, job, outcome, job.output(), self.install_output, self.jobs.copy, self.excuse)
        )
        return self.started[-1]

    def stop(self, grace: float = 0) -> None:
        for each in reversed(self.started):
            each.job.running.stop(grace)

    def restart(self) -> str | None:
        return self._start_again(_SHUTDOWN_SECONDS, [])

    def reset(self) -> str | None:
        return self._start_again(0, self.snapshots)

    def _start_again(self, grace: float, snapshots: Sequence[Snapshot | Resetter]) -> str | None:
        self._earlier += [each.report() for each in self.started]
        self.stop(grace)
        before, self.started = self.started, []
        try:
            failures = [failure for snapshot in snapshots if (failure := snapshot.restore())]
        except OSError as error:
            raise MachineError(f"The app's files could not be put back: {error}.") from error
        for old in before:
            new = self.start(old.part, old.command, wants_page=isinstance(old.outcome, Answer) and old.outcome.is_page)
            if old.port and isinstance(new.outcome, str):
                failures.append(f"the {old.part.stack} server {new.outcome}")
        return next(iter(failures), None)

    def relocate(self, url: str) -> str:
        """Where an address from the first start is now. Some servers take any free port."""
        parts = urlsplit(url)
        name = next((server.process for server, _ in self._earlier if server.port == parts.port), None)
        port = next((each.port for each in self.started if each.part.name == name), None)
        return parts._replace(netloc=f"{parts.hostname}:{port}").geturl() if port else url

    def reports(self) -> tuple[list[Server], list[Gap]]:
        """One record for each process, over all its starts. Its first failure stands."""
        servers: dict[str, Server] = {}
        reports = [*self._earlier, *(each.report() for each in self.started)]
        for server, _ in reports:
            known = servers.get(server.process, server)
            joined = {
                "errors": list(dict.fromkeys(known.errors + server.errors)),
                "unreachable": list(dict.fromkeys(known.unreachable + server.unreachable)),
            }
            servers[server.process] = (known if known.failure else server).model_copy(update=joined)
        return list(servers.values()), list({gap.what: gap for _, gap in reports if gap}.values())


def _offer(part: Part, started: list[Started]) -> dict[str, str]:
    if part.offered_port is None or "PORT" in part.env:
        return {}
    taken = {port for each in started for port in each.job.running.ports()}
    return {"PORT": str(next(port for port in itertools.count(part.offered_port) if port not in taken))}
