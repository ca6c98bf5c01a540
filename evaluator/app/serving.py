"""Installs, builds and starts a plan in a sandbox. What goes wrong with the app becomes evidence, not an exception."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from evaluator.app import logs
from evaluator.app.building import Builder
from evaluator.app.jobs import Jobs
from evaluator.app.plan import Plan
from evaluator.app.preparing import open_layers, prepare, refill
from evaluator.app.resetting import Resetter
from evaluator.app.servers import Servers, Started
from evaluator.app.services.running import Services
from evaluator.app.starting import Answer
from evaluator.model.app import AppEvidence
from evaluator.model.config import Limits
from evaluator.progress import Progress
from evaluator.sandbox.folder import private_folder
from evaluator.sandbox.protocol import Sandbox

_MOST_ROUTES_TRIED = 8


@dataclass(frozen=True)
class ServedApp:
    url: str | None
    """Where a browser behind the sandbox's proxy opens the app. None if it could not be built or started."""
    servers: Servers
    _built: AppEvidence
    _services: Services | None = None

    def evidence(self) -> AppEvidence:
        """How things stand now. Call it inside the context, after the pages have been visited."""
        servers, gaps = self.servers.reports()
        missing = self._services.gaps() if self._services else []
        return self._built.model_copy(
            update={
                "servers": servers,
                "services": self._services.names if self._services else [],
                "missing_services": [gap.what for gap in missing],
                "gaps": missing + self._built.gaps + gaps,
                "notes": list(dict.fromkeys(self._built.notes)),
            }
        )


@contextmanager
def serve_app(
    plan: Plan,
    sandbox: Sandbox,
    run_folder: Path,
    limits: Limits,
    progress: Progress,
    *,
    resettable: bool = False,
    cache: bool = False,
) -> Iterator[ServedApp]:
    """The app runs until the context ends. Raises MachineError if no registry can be reached.

    If it is `resettable`, a copy of its built files is kept, from which `Servers.reset` restores them. With `cache`, an
    install or build is taken from an earlier run that had the same inputs.
    """
    notes = [*sandbox.notes, *(note for part in plan.parts for note in part.notes)]
    evidence = AppEvidence(stack=plan.stack, sandbox=sandbox.name, notes=notes)
    jobs = Jobs(sandbox, run_folder)
    services = Services(plan, jobs, limits.start_seconds, progress)
    builder = Builder(jobs, evidence, limits, progress, services.excuse)
    with ExitStack() as stack:
        stack.callback(services.stop)
        parts, needs_refill = prepare(plan, builder, open_layers(builder, jobs, progress) if cache else None, services)
        evidence.placeholders = services.remaining_placeholders()
        resetters = []
        if resettable and parts:
            store = stack.enter_context(private_folder())
            resetters = [Resetter(sandbox, store, services, partial(refill, builder, parts) if needs_refill else None)]
        servers = Servers(jobs, limits.start_seconds, builder.install_output, resetters, excuse=services.excuse)
        stack.callback(servers.stop)
        for part in parts:
            if part.start is None:
                continue
            command = part.start if isinstance(part.start, str) else part.start(jobs.copy.at(part.folder))
            progress("Starting the app" if len(plan.parts) == 1 else f"Starting {part.name}")
            started = servers.start(part, command, wants_page=part.entry or len(plan.parts) == 1)
            evidence.notes += logs.announced(started.startup, "note")
        yield ServedApp(_url(plan, servers.started, sandbox), servers, evidence, services)


def _url(plan: Plan, started: list[Started], sandbox: Sandbox) -> str | None:
    if any(each.port is None and each.report()[0].failure for each in started):
        return None
    entries = [each for each in started if each.part.entry] or started
    answers = [(each.outcome, each) for each in entries if isinstance(each.outcome, Answer)]
    if not answers:
        return None
    answer, entry = min(answers, key=lambda pair: (not pair[0].is_page, pair[1].part.role == "server", pair[0].rank))
    path = next(iter(logs.announced(entry.startup, "base")), entry.part.base)
    if answer.status == 404 and path == entry.part.base:
        replies = ((route, sandbox.http_status(answer.port, route)) for route in plan.routes[:_MOST_ROUTES_TRIED])
        path = next((route for route, reply in replies if reply and Answer(answer.port, *reply).is_page), path)
    return f"http://localhost:{answer.port}" + ("" if path == "/" else f"/{path.lstrip('/')}")
