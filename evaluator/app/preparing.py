"""Takes the parts of a plan from their source to where they can start, with the services in their places in between."""

import os
from collections.abc import Iterator
from contextlib import suppress

from evaluator.app.building import Builder
from evaluator.app.caches.layers import Layers
from evaluator.app.caches.tree import IS_SUPPORTED
from evaluator.app.jobs import Jobs
from evaluator.app.plan import Part, Plan
from evaluator.app.services.running import Services
from evaluator.model.app import BuildPhase
from evaluator.progress import Progress
from evaluator.sandbox import Backend

_PRERENDERING = ("Next.js", "Nuxt", "SvelteKit", "Astro")
"""Their builds may read the database. Any other build comes first, since its migrations may have to be compiled."""
_FILLING: tuple[BuildPhase, ...] = ("migrate", "seed")


def open_layers(builder: Builder, jobs: Jobs, progress: Progress) -> Layers | None:
    """With no sandbox there is no cache: the app could write to it, and its paths differ from run to run."""
    if IS_SUPPORTED and jobs.sandbox.name != Backend.NONE and not os.environ.get("EVALUATOR_NO_CACHE"):
        with suppress(OSError):
            return Layers(builder, jobs, progress)
    return None


def prepare(plan: Plan, builder: Builder, layers: Layers | None, services: Services) -> tuple[list[Part], bool]:
    """The parts with their variables that are ready to start, and whether filling them touched more than PostgreSQL.

    A back end that the environment cannot build leaves the others running.
    """
    # Front ends first, since a server's build may take in theirs.
    parts = layers.install_ahead(plan.parts[::-1]) if layers else list(plan.parts[::-1])
    services.start_database()
    ready = [services.equip(part) for part in parts]
    if layers and (plan.postgres or plan.services):
        layers.beside((plan.postgres, plan.services, services.names), services.connections)
    runner = layers or builder
    if ready := _run(runner, ready, "install"):
        services.start_others()
    prerenders = any(stack in part.stack for part in ready for stack in _PRERENDERING)
    for phase in (*_FILLING, "build") if prerenders else ("build", *_FILLING):
        ready = _run(runner, ready, phase)
    return ready[::-1], services.connections(to_database=False) > 0


def refill(builder: Builder, parts: list[Part]) -> str | None:
    """Migrates and seeds once more, off the record. Why that failed, if it did."""
    for part, phase in _fillings(parts):
        if steps := builder.succeeded(part, phase):
            report = builder.carry_out(part, phase, steps)
            if report.outcome != "done":
                return f"`{steps[report.done].attempts[0].command}` failed"
    return None


def _fillings(parts: list[Part]) -> Iterator[tuple[Part, BuildPhase]]:
    for phase in _FILLING:
        yield from {part.steps(phase): (part, phase) for part in reversed(parts)}.values()


def _run(runner: Builder | Layers, parts: list[Part], phase: BuildPhase) -> list[Part]:
    ready = list(parts)
    # A migration that all parts share runs with the programs of a server.
    for part in reversed(parts) if phase in _FILLING else parts:
        outcome = runner.run(part, phase)
        if outcome == "excused" and phase in _FILLING:
            continue
        if outcome == "failed" or (outcome == "excused" and (part.entry or part.role != "server")):
            return []
        if outcome == "excused":
            ready.remove(part)
    return ready
