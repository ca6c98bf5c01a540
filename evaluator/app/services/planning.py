"""Adds to a plan the services that are declared or needed, and a gap for each that is needed and will be missing."""

import re
from dataclasses import replace

from evaluator.app.plan import Part, Plan, Postgres
from evaluator.app.recipe import written_commands
from evaluator.app.services.accounts import find_accounts
from evaluator.app.services.known import POSTGRES, SERVICES, missing
from evaluator.app.services.migrations import makes_tables, with_migrations
from evaluator.app.services.reading import Reading
from evaluator.app.services.usage import Use, other_servers, postgres_use, uses_neon
from evaluator.app.services.variables import database_variables
from evaluator.app.source import Source
from evaluator.model.base import Gap
from evaluator.model.recipe import Recipe, Service

_IMAGE = "postgres:17"
_COMPOSE_IMAGE = re.compile(r"""image:\s*["']?((?:postgres|postgis/postgis|pgvector/pgvector):[\w.-]+)""")
_STARTS_ITS_OWN = {
    POSTGRES: r"\b(?:pg_ctl\w*|initdb)\b|(?<![\w:/@-])postgres -",
    "MongoDB": r"\bmongod\b",
    "MySQL": r"\b(?:mysqld|mariadbd)",
    "Redis": r"\b(?:redis|valkey)-server",
}
_COULD_USE = (
    "The app can use PostgreSQL, and ran with its other store. For PostgreSQL, put `services: {postgres: true}` in "
    "evaluator.yaml."
)


def plan_services(source: Source, parts: list[Part], recipe: Recipe, test_command: str | None = None) -> Plan:
    wanted = recipe.wanted_services
    declared = next((service for name, service in wanted.items() if service.is_postgres(name)), None)
    others = {name: service for name, service in wanted.items() if service is not declared}
    settled = _settled(recipe)
    folders = [part.folder for part in parts]
    readings = {
        index: Reading(
            source.at(part.folder), part, tuple(folder for folder in folders if folder != part.folder), test_command
        )
        for index, part in enumerate(parts)
        if _runs_code(part)
    }
    uses = {index: postgres_use(reading) for index, reading in readings.items() if declared or POSTGRES not in settled}
    users = [index for index, use in uses.items() if use is Use.NEEDED or (declared and use is Use.OPTIONAL)]
    parts = list(parts)
    gaps: dict[str, Gap] = {}
    for index, reading in readings.items():
        part = reading.part
        if index in users or (declared and not users):
            part = with_migrations(reading)
        if index in users or declared:
            part = replace(part, database=database_variables(reading))
        elif uses.get(index) is Use.OPTIONAL:
            part = replace(part, notes=(*part.notes, _COULD_USE))
        gaps |= _lacks(reading, settled)
        parts[index] = replace(part, placeholders=_pointed_at(others, part))
    served = [replace(reading, part=parts[index]) for index, reading in readings.items() if parts[index].database]
    return Plan(tuple(parts), _postgres(served, declared) if served else None, others, tuple(gaps.values()))


def _runs_code(part: Part) -> bool:
    """A page's own code reaches no database, whatever lies in its folder."""
    is_files = part.start is None or part.stack in ("Static site", "Create React App")
    return part.role == "server" or not (is_files or ("vite_preview" in str(part.start) and part.stack == "Vite"))


def _settled(recipe: Recipe) -> set[str]:
    """The known servers on which the recipe has the last word: it names them, or a command of its starts them."""
    commands = " ".join(map(written_commands, (recipe, *recipe.processes)))
    named = {_kind(name, each if isinstance(each, Service) else Service()) for name, each in recipe.services.items()}
    return {name for name, start in _STARTS_ITS_OWN.items() if name in named or re.search(start, commands)}


def _kind(name: str, service: Service) -> str | None:
    words = f"{name} {service.image or ''} {service.command or ''}".lower().replace("valkey", "redis")
    words = words.replace("mariadb", "mysql")
    return next((known.name for known in SERVICES if known.scheme[:5] in words or known.port == service.port), None)


def _lacks(reading: Reading, settled: set[str]) -> dict[str, Gap]:
    remedy = "Declare it under `services` in evaluator.yaml, with a `command` or an `image`."
    return {
        name: missing(name, f"The app needs {name}, which the sandbox does not have. {remedy}")
        for name in other_servers(reading)
        if name not in settled
    }


def _pointed_at(services: dict[str, Service], part: Part) -> dict[str, str]:
    """A made-up address of a declared service becomes its real one."""
    ports = {_kind(name, service): service.port for name, service in services.items()}
    placeholders = dict(part.placeholders)
    for known in (known for known in SERVICES if known.name in ports):
        made_up, real = (
            f"placeholder:placeholder@{known.host}:{known.port}",
            f"localhost:{ports[known.name] or known.port}",
        )
        placeholders = {name: value.replace(made_up, real) for name, value in placeholders.items()}
    return placeholders


def _postgres(readings: list[Reading], declared: Service | None) -> Postgres:
    settings, found = declared or Service(), find_accounts(readings)
    images = [image for reading in readings for image in _COMPOSE_IMAGE.findall(reading.compose)]
    users = [settings.env.get("POSTGRES_USER"), *found.users, "postgres"]
    databases = [settings.env.get("POSTGRES_DB"), *found.databases]
    return Postgres(
        users=tuple(dict.fromkeys(filter(None, users))),
        databases=tuple(dict.fromkeys(filter(None, databases))) or ("app_test" if readings[0].test_command else "app",),
        password=settings.env.get("POSTGRES_PASSWORD"),
        port=settings.port or found.port,
        image=settings.image or next(iter(images), _IMAGE),
        declared=declared is not None,
        has_schema=any(reading.part.migrate or makes_tables(reading) for reading in readings),
        for_neon=any(map(uses_neon, readings)),
    )
