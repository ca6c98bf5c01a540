"""What will be run for an app. Stacks write these records; `building` and `serving` carry them out."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Literal

from evaluator.app.source import Source
from evaluator.model.app import BuildPhase
from evaluator.model.base import Gap
from evaluator.model.recipe import Service

HELPERS = "$HOME/.evaluator"
"""Where commands find the programs of the `inside` folder."""
SERVICE_DATA = ".services"
"""The folder in the sandbox's home in which services keep their data."""


@dataclass(frozen=True)
class Attempt:
    command: str
    after: str = ""
    """For a fallback: a pattern that the output of the last failed attempt must match."""
    note: str = ""
    """What the report says when this fallback was taken."""


@dataclass(frozen=True)
class Step:
    """One thing to get done, by the first attempt that succeeds. Parts that ask for an equal step share it."""

    folder: str
    attempts: tuple[Attempt, ...]
    preparation: str = ""
    """What it does, if it is the evaluator's own groundwork, whose failure is never the app's: "Fetching pnpm"."""
    shell: str = ""
    """Shell lines that come before each attempt."""
    guessed: bool = False
    """Whether it may be the wrong command, so that its failure alone says nothing about the app."""
    image: str | None = None
    """Under Docker, the image in which it runs, if that is not the app's."""

    @classmethod
    def of(cls, folder: str, command: str, preparation: str = "") -> "Step":
        return cls(folder, (Attempt(command),), preparation)


@dataclass(frozen=True)
class Part:
    """One front end or server of an app."""

    stack: str
    folder: str
    role: Literal["front", "server", "files"]
    """A built front end, a server that may or may not have pages, or plain files."""
    start: str | Callable[[Source], str] | None
    """The command, or how to choose it from the built folder. None for a front end that another part serves."""
    name: str = "app"
    manager: str = ""
    tools: tuple[Step, ...] = ()
    """Fetches the programs that the other commands name."""
    install: tuple[Step, ...] = ()
    build: tuple[Step, ...] = ()
    shell: str = ""
    """Shell lines that come before each command: PATH, and settings that are only known in the sandbox."""
    env: Mapping[str, str] = field(default_factory=dict)
    start_env: Mapping[str, str] = field(default_factory=dict)
    offered_port: int | None = None
    """Handed over as `$PORT`; the next free one if another part holds it."""
    port: int | None = None
    """The only port to wait for."""
    entry: bool = False
    base: str = "/"
    """The path under which its pages live."""
    routes: tuple[str, ...] = ()
    """Its declared routes, below `base`."""
    placeholders: Mapping[str, str] = field(default_factory=dict)
    services: tuple[str, ...] = ()
    """The database servers for which it has a driver."""
    notes: tuple[str, ...] = ()
    migrate: tuple[Step, ...] | None = None
    """None until it is declared or detected."""
    seed: tuple[Step, ...] | None = None
    database: Mapping[str, str] = field(default_factory=dict)
    """The variables that lead it to PostgreSQL, as templates with the fields of `services.postgres.Access`."""

    def steps(self, phase: BuildPhase) -> tuple[Step, ...]:
        return (*self.tools, *self.install) if phase == "install" else getattr(self, phase) or ()


@dataclass(frozen=True)
class Postgres:
    """The PostgreSQL server of a run."""

    users: tuple[str, ...]
    databases: tuple[str, ...]
    """All are made. The first of each is the one that the variables name."""
    password: str | None
    port: int | None
    image: str
    declared: bool
    has_schema: bool
    """Whether a migration or the app's own code is known to make its tables."""
    for_neon: bool
    """Whether the app calls it through Neon's driver."""


@dataclass(frozen=True)
class Plan:
    parts: tuple[Part, ...]
    """In the order in which they start: servers before the front ends that call them."""
    postgres: Postgres | None = None
    services: Mapping[str, Service] = field(default_factory=dict)
    """The other declared services."""
    gaps: tuple[Gap, ...] = ()
    """One for each service that the app needs and that nothing will start."""

    @property
    def stack(self) -> str:
        """What was recognised, for people: "Vite (pnpm) + FastAPI"."""
        labels = [f"{part.stack} ({part.manager})" if part.manager else part.stack for part in reversed(self.parts)]
        return " + ".join(dict.fromkeys(labels))

    @property
    def routes(self) -> list[str]:
        """The concrete routes that the app declares, as paths from the root of its origin."""
        shown = [part for part in self.parts if part.entry or part.start is None]
        if not any(part.entry for part in shown):
            shown = list(self.parts)
        return sorted({part.base.rstrip("/") + route for part in shown for route in part.routes})
