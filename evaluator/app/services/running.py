"""Runs the services of a plan. One that is missing or stops is a gap, and never a fault of the app."""

import shutil
import time
from dataclasses import dataclass, field, replace

from evaluator.app import causes, logs
from evaluator.app.jobs import Job, Jobs
from evaluator.app.plan import SERVICE_DATA, Part, Plan, Step
from evaluator.app.services import postgres
from evaluator.app.services.known import POSTGRES, missing
from evaluator.model.base import Gap
from evaluator.model.recipe import Service
from evaluator.progress import Progress
from evaluator.sandbox import Backend, NotAvailableError

_POLL_SECONDS = 0.02
_SHUTDOWN_SECONDS = 10


@dataclass
class _Running:
    label: str
    service: Service
    part: Part
    """Gives its commands their name, variables and PATH."""
    job: Job
    ports: set[int] = field(default_factory=set)


class Services:
    def __init__(self, plan: Plan, jobs: Jobs, start_seconds: float, progress: Progress) -> None:
        self._plan, self._jobs, self._start_seconds, self._progress = plan, jobs, start_seconds, progress
        self._in_docker = jobs.sandbox.name == Backend.DOCKER
        self._running: dict[str, _Running] = {}
        self._stopped: dict[str, _Running] = {}
        self._gaps: dict[str, Gap] = {gap.what: gap for gap in plan.gaps}
        self._access: postgres.Access | None = None
        self.names: list[str] = []
        """Of those that came up, for people."""

    def start_database(self) -> None:
        if not self._plan.postgres:
            return
        try:
            service, access = postgres.describe(self._plan.postgres, self._jobs.sandbox.name)
        except NotAvailableError as error:
            self._lose(POSTGRES, f"The app needs {POSTGRES}. {error}")
            return
        service = service.model_copy(update={"image": self._plan.postgres.image})
        self._progress(f"Starting {POSTGRES}")
        if self._start(POSTGRES, service, Part(POSTGRES, ".", "server", None, postgres.NAME)):
            self._access = access
            self.names.append(postgres.version(self._running[POSTGRES].job.output()))

    def start_others(self) -> None:
        """After the install, which may bring their programs."""
        shell = "".join(dict.fromkeys(part.shell for part in self._plan.parts))
        for name, service in self._plan.services.items():
            self._progress(f"Starting {name}")
            if self._start(name, service, self.equip(replace(self._plan.parts[0], name=name, shell=shell))):
                self.names.append(name)

    def equip(self, part: Part) -> Part:
        """The part with the way to the database, or, if that is missing, without the guessed migrations."""
        if not part.database or not self._plan.postgres:
            return part
        if not self._access:
            migrate, seed = (
                tuple(step for step in steps or () if not step.guessed) for steps in (part.migrate, part.seed)
            )
            return replace(part, migrate=migrate, seed=seed)
        image = self._plan.postgres.image if self._in_docker else None

        def placed(steps: tuple[Step, ...] | None) -> tuple[Step, ...]:
            return tuple(
                replace(step, image=image) if step.attempts[0].command.startswith("psql ") else step
                for step in steps or ()
            )

        return replace(
            part,
            env={name: self._access.fill(template) for name, template in part.database.items()} | dict(part.env),
            placeholders={name: value for name, value in part.placeholders.items() if name not in part.database},
            shell=part.shell + postgres.client_shell(self._plan.postgres),
            services=tuple(name for name in part.services if name != POSTGRES),
            migrate=placed(part.migrate),
            seed=placed(part.seed),
        )

    def remaining_placeholders(self) -> dict[str, str]:
        """Those of the plan for which no real value was to be had."""
        parts = self._plan.parts
        real = {name for part in parts for name in part.database} if self._access else set()
        return {name: value for part in parts for name, value in part.placeholders.items() if name not in real}

    def connections(self, *, to_database: bool = True) -> int:
        """How often an install, a migration or a build has talked to a service."""
        asked = [each for label, each in self._running.items() if to_database or label != POSTGRES]
        return sum(self._jobs.sandbox.shared_connections(port) for each in asked for port in each.ports)

    def stop(self, *, saving: bool = False) -> None:
        self.gaps()
        self._stopped, self._running = self._running or self._stopped, {}
        for each in reversed(self._stopped.values()):
            # PostgreSQL is always asked, since with no sandbox its shared memory would outlive it.
            each.job.running.stop(_SHUTDOWN_SECONDS if saving or each.label == POSTGRES else 0)

    def delete_data(self) -> None:
        """While none runs."""
        shutil.rmtree(self._jobs.sandbox.home / SERVICE_DATA, ignore_errors=True)

    def start_again(self, *, empty: bool = False) -> str | None:
        """After `stop`. Why one did not come up, if one did not."""
        if empty:
            self.delete_data()
        before, self._stopped = self._stopped, {}
        failed = [label for label, each in before.items() if not self._start(label, each.service, each.part)]
        return f"{failed[0]} did not start again" if failed else None

    def excuse(self, output: str) -> str | None:
        """For a step or a server that failed with this output."""
        names = ", ".join(gap.what for gap in self.gaps())
        return f"It failed while it lacked {names}." if names and causes.may_lack_service(output) else None

    def gaps(self) -> list[Gap]:
        for each in self._running.values():
            running = each.job.running
            # A limit ends the whole sandbox, and the app answers for that.
            if running.wait(0) is not None and not running.ports() and not running.exceeded and each.ports:
                self._lose(each.label, f"{each.label} stopped while the app ran. See {each.job.log_name}.")
        database = self._running.get(POSTGRES)
        if self._plan.postgres and database and (reason := postgres.misfit(self._plan.postgres, database.job.output())):
            self._lose(POSTGRES, reason)
        return list(self._gaps.values())

    def _lose(self, label: str, reason: str) -> None:
        self._gaps.setdefault(label, missing(label, reason))

    def _start(self, label: str, service: Service, part: Part) -> bool:
        try:
            started = _Running(label, service, part, self._launch(service, part, is_ours=label == POSTGRES))
        except NotAvailableError as error:
            self._lose(label, f"The app needs {label}. {error}")
            return False
        self._running[label] = started
        if failure := self._await(started):
            del self._running[label]
            started.job.running.stop()
            output = started.job.output()
            said = causes.missing_program(output) or logs.excerpt(output).partition("\n")[0]
            self._lose(
                label, f"{label} {failure}. {said.rstrip('.') + '. ' if said else ''}See {started.job.log_name}."
            )
            return False
        started.ports = started.job.running.ports()
        for port in started.ports:
            self._jobs.sandbox.share_port(port)
        return True

    def _launch(self, service: Service, part: Part, *, is_ours: bool) -> Job:
        image = service.image if self._in_docker else None
        if image and not is_ours:
            return self._jobs.start_image(part, image, service.env, service.arguments)
        if not service.command:
            raise NotAvailableError(
                f"Its image {service.image} needs `--sandbox docker`. Without that, give it a `command`."
            )
        data = f'export SERVICE_DATA="$HOME/{SERVICE_DATA}/{part.name}"; mkdir -p "$SERVICE_DATA"\n'
        port = {"PORT": str(service.port)} if service.port else {}
        return self._jobs.start(part, "service", ".", service.command, port | service.env, data, image=image)

    def _await(self, started: _Running) -> str | None:
        """Why it did not get ready, as a clause."""
        service, running = started.service, started.job.running
        deadline = time.monotonic() + self._start_seconds
        check = None
        try:
            while time.monotonic() < deadline:
                status, ports = running.wait(_POLL_SECONDS), running.ports()
                if status is not None and not ports:
                    return running.exceeded or f"exited with status {status} before it was ready"
                if not (service.port in ports if service.port else ports or service.ready):
                    continue
                if service.ready:
                    check = check or self._check(started, service.ready)
                    if check.running.wait(_POLL_SECONDS) == 0:
                        return None
                elif started.label != POSTGRES or postgres.READY in started.job.output():
                    return None
        finally:
            if check:
                check.running.stop()
        wanted = f"`{service.ready}` to succeed" if check else f"port {service.port}" if service.port else "a port"
        return f"was not ready: {self._start_seconds:g} s of waiting for {wanted} went by"

    def _check(self, started: _Running, ready: str) -> Job:
        """It runs where the service does, since that is where its client is."""
        image = started.service.image if self._in_docker else None
        loop = f"until (\n{ready}\n); do sleep 0.1; done"
        return self._jobs.start(started.part, "ready", ".", loop, started.service.env, image=image)
