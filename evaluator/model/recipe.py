"""How to run an app: the part of `evaluator.yaml` that the app itself may bring."""

import re
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, field_validator, model_validator

from evaluator.model.setting import InnerFolder, Port, Setting, Text

POSTGRES_IMAGE = re.compile(r"(?:.*/)?(?:postgres|postgis|pgvector)(?:[:@].*)?")
_POSTGRES_NAMES = ("postgres", "postgresql")
_POSTGRES_SETTINGS = ("POSTGRES_USER", "POSTGRES_PASSWORD", "POSTGRES_DB")


class Commands(Setting):
    """Shell commands for one part of an app. One that is left out is detected; `false` skips the step."""

    install: Text | Literal[False] | None = None
    build: Text | Literal[False] | None = None
    migrate: Text | Literal[False] | None = None
    """Makes the database's tables."""
    seed: Text | Literal[False] | None = None
    """Fills them."""
    start: Text | None = None
    port: Port | None = None
    """The port to wait for. Without it, the one that the process really listens on is found."""
    env: dict[str, str] = {}
    """Variables for install, build and start."""


class Process(Commands):
    """One of several servers that make up an app, such as a front end or an API."""

    name: Text
    folder: InnerFolder = "."
    """Where its commands run, relative to the app's folder."""
    entry: bool = False
    """Whether the browser opens this one. By default it opens the one that serves a page."""


class Service(Setting):
    """A server that the app relies on, such as a database. It starts afresh for each run."""

    command: Text | None = None
    """A shell command that runs it in the foreground."""
    image: Text | None = None
    """What runs it in the Docker sandbox, in place of `command`."""
    arguments: list[str] = []
    """For the image, in place of its own."""
    port: Port | None = None
    """The port to wait for. Without it, any will do."""
    ready: Text | None = None
    """A shell command that succeeds once it can be used."""
    env: dict[str, str] = {}

    def is_postgres(self, name: str) -> bool:
        """Whether it is the PostgreSQL that the evaluator sets up by itself."""
        return not self.command and bool(name.lower() in _POSTGRES_NAMES or POSTGRES_IMAGE.fullmatch(self.image or ""))


def _as_service(value: object) -> Service | bool:
    """A plain union would answer each mistake in a service with a second error, that it is not true or false."""
    if isinstance(value, str):
        raise ValueError(f"expected true, false, or keys such as `image` and `command`, found `{value}`")
    return value if isinstance(value, bool) else Service.model_validate(value)


def _wanted(services: dict[str, Service | bool]) -> dict[str, Service]:
    return {name: Service() if each is True else each for name, each in services.items() if each is not False}


def _check_service(name: str, service: Service) -> None:
    if not service.is_postgres(name):
        if not (service.command or service.image):
            raise ValueError(f"`{name}` needs a `command` or an `image`. Only `postgres` is built in")
        if service.arguments and not service.image:
            raise ValueError(f"the `arguments` of `{name}` are for an `image`. Write them into its `command`")
        return
    unheeded = [key for key in ("arguments", "ready") if getattr(service, key)]
    if unheeded := unheeded + [key for key in service.env if key not in _POSTGRES_SETTINGS]:
        raise ValueError(
            f"`{unheeded[0]}` has no effect on `{name}`, which takes `image`, `port`, and under `env` "
            + ", ".join(_POSTGRES_SETTINGS)
        )
    for key, value in service.env.items():
        if not (value.isprintable() and 0 < len(value.encode()) < 64):
            raise ValueError(f"{key} of `{name}` must be one line of 1 to 63 bytes")


class Recipe(Commands):
    """How to install, build and start the app."""

    processes: list[Process] = []
    services: dict[str, Annotated[Service | bool, BeforeValidator(_as_service)]] = {}
    """By name. `postgres: true` asks for PostgreSQL, and `false` says that the app does not need a service."""

    @property
    def wanted_services(self) -> dict[str, Service]:
        return _wanted(self.services)

    @field_validator("services")
    @classmethod
    def _can_be_run(cls, services: dict[str, Service | bool]) -> dict[str, Service | bool]:
        wanted = _wanted(services)
        for name, service in wanted.items():
            if not re.fullmatch(r"[A-Za-z0-9][\w-]{0,39}", name, re.A):
                raise ValueError(f"expected a name of up to 40 letters, digits, `-` and `_`, found `{name}`")
            _check_service(name, service)
        if sum(service.is_postgres(name) for name, service in wanted.items()) > 1:
            raise ValueError("only one can be PostgreSQL. Make further databases in `migrate`")
        ports = [service.port for service in wanted.values() if service.port]
        if len(set(ports)) < len(ports):
            raise ValueError("each needs a `port` of its own")
        return services

    @model_validator(mode="after")
    def _one_way_to_start(self) -> Self:
        if self.processes and (self.start or self.port):
            raise ValueError("with `processes`, put `start` and `port` inside each process")
        if len({process.name for process in self.processes}) < len(self.processes):
            raise ValueError("each of `processes` needs a name of its own")
        if sum(process.entry for process in self.processes) > 1:
            raise ValueError("only one of `processes` can be the `entry`")
        return self
