"""Finds the commands that make and fill an app's tables."""

import posixpath
import re
import shlex
from collections.abc import Iterator
from dataclasses import replace

from evaluator.app.plan import Part, Step
from evaluator.app.services.reading import Reading
from evaluator.app.source import Source
from evaluator.app.stacks.node import NodeProject

_MIGRATE_SCRIPTS = (
    *("db:migrate:deploy", "migrate:deploy", "db:deploy", "db:migrate", "migrate", "migrate:latest", "migrate:up"),
    *("migration:run", "migrations:run", "db:push", "db:setup", "db:init", "db:schema", "setup:db", "setup-db"),
    *("init:db", "init-db", "initdb"),
)
_SEED_SCRIPTS = ("db:seed", "seed", "seed:db", "seed:run", "prisma:seed")
_MIGRATE_FILE = r"(?:(?:init|setup)[-_]?(?:db|database)|(?:db|database)[-_]?(?:init|setup)|migrate|create[-_]?tables)"
_SEED_FILE = r"seed(?:[-_]?(?:db|data|database))?"
_SCHEMA_SQL = r"(?:schema|init|setup|database|db|tables|create[-_]?tables)"
_SQL_IN_ORDER = r"(?:^|/)(?:migrations/|(?:scripts|sql|db|database)/(?=\d))(?![^/]*(?:[._-]down\b|rollback))[^/]+\.sql$"
_MAKES_TABLES = re.compile(
    r"(?i:CREATE TABLE)|\.sync\(|synchronize\s*:(?!\s*false)|\.create_all\b|generate_schemas"
    r"|\.createTable\(|\bmigrate[.(]"
)
_ROUTE = re.compile(r"(?:^|/)(?:app|pages)/api/")
_READS_FILES = re.compile(r"readFile|\bopen(?:_resource)?\(|read_text|sql\.file|QueryFile")
_DJANGO_MIGRATE = re.compile(r"python \S*manage\.py migrate\b")


def with_migrations(reading: Reading) -> Part:
    """What the recipe declares stays."""
    part = reading.part
    if reading.test_command:
        has_own_way = any(
            re.search(rf"{_MAKES_TABLES.pattern}|\.sql\b|alembic", text) for text in reading.tests.values()
        )
        found = () if has_own_way else _first(reading, _migrations(reading))
        return replace(part, migrate=found if part.migrate is None else part.migrate)
    # Django's stack counts its migration as a build, which suits a file but not a server.
    own = tuple(step for step in part.build if _DJANGO_MIGRATE.match(step.attempts[0].command))
    seed = _first(reading, _seeds(reading)) if part.seed is None else part.seed
    migrate = part.migrate
    if migrate is None:
        migrate = own or _first(reading, _migrations(reading), even_if_repeated=bool(seed))
    return replace(part, migrate=migrate, seed=seed, build=tuple(step for step in part.build if step not in own))


def makes_tables(reading: Reading) -> bool:
    """Whether the app's own code, or a script that it is built or started by, does."""
    return bool(_makes_tables_at_start(reading) or re.search(r"migrat|db push|drizzle-kit push", _run_anyway(reading)))


def _first(reading: Reading, steps: Iterator[Step], *, even_if_repeated: bool = False) -> tuple[Step, ...]:
    step = next(steps, None)
    if step is None:
        return ()
    command = step.attempts[0].command
    script = re.fullmatch(r"\w+ run (\S+)", command)
    body = NodeProject(reading.source).package.scripts.get(script[1], command) if script else command
    is_repeated = body.rpartition("&& ")[2] in _run_anyway(reading)
    return () if is_repeated and not even_if_repeated else (replace(step, guessed=True),)


def _run_anyway(reading: Reading) -> str:
    part, package = reading.part, NodeProject(reading.source).package
    if reading.test_command:
        return " ".join([reading.test_command, package.expanded("pretest"), package.expanded("test")])
    commands = [step.attempts[0].command for step in part.build] + [part.start if isinstance(part.start, str) else ""]
    return " ".join([*commands, *map(package.expanded, ("prebuild", "build", "postbuild", "prestart", "start"))])


def _migrations(reading: Reading) -> Iterator[Step]:
    for folder in reading.folders:
        commands = _node_migrations(folder) if folder.has("package.json") else iter(())
        yield from (Step.of(folder.folder, command) for command in (*commands, *_python_migrations(reading, folder)))
    yield from _programs(reading, _MIGRATE_FILE)
    yield from _sql(reading, first_of=rf"(?:^|/){_SCHEMA_SQL}\.sql$", all_of=_SQL_IN_ORDER)


def _node_migrations(folder: Source) -> Iterator[str]:
    project = NodeProject(folder)
    package = project.package
    if package.uses("prisma") and any(name.endswith(".prisma") for name in folder.files):
        has_history = any(name.endswith("/migration.sql") for name in folder.files)
        yield f"prisma generate && prisma {'migrate deploy' if has_history else 'db push'}"
    has_journal = any(name.endswith("meta/_journal.json") for name in folder.files)
    for name in filter(package.scripts.__contains__, _MIGRATE_SCRIPTS):
        script = package.expanded(name)
        if not re.search(r"\b(?:docker|supabase|wrangler)\b", script) and (has_journal or "kit migrate" not in script):
            yield project.manager.run(name)
    if package.uses("drizzle-kit") and (folder.script("drizzle.config") or folder.has("drizzle.config.json")):
        yield f"drizzle-kit {'migrate' if has_journal else 'push'}"
    has_migrations = any(re.search(r"(?:^|/)migrations/", name) for name in folder.files)
    if has_migrations and package.uses("knex") and folder.script("knexfile"):
        yield "knex migrate:latest"
    if has_migrations and package.uses("sequelize-cli"):
        yield "sequelize-cli db:migrate"
    if has_migrations and package.uses("node-pg-migrate"):
        yield "node-pg-migrate up"


def _python_migrations(reading: Reading, folder: Source) -> Iterator[str]:
    if not any(re.search(r"(?:^|/)versions/[^/]+\.py$", name) for name in folder.files):
        return
    if folder.has("alembic.ini"):
        yield "python -m alembic upgrade head"
    elif "flask_migrate" in reading.imports and isinstance(start := reading.part.start, str):
        named = re.fullmatch(r"(\S+=\S+ )?python (?:-m flask --app (\S+) .*|(?:-m )?(\S+))", start)
        if named:
            yield f"{named[1] or ''}python -m flask --app {named[2] or named[3]} db upgrade"


def _seeds(reading: Reading) -> Iterator[Step]:
    for folder in reading.folders:
        project = NodeProject(folder)
        prisma = project.package.fields.get("prisma")
        commands = [project.manager.run(name) for name in _SEED_SCRIPTS if name in project.package.scripts]
        if (isinstance(prisma, dict) and "seed" in prisma) or re.search(r"\bseed\s*:", folder.script("prisma.config")):
            commands.append("prisma db seed")
        if folder.script("knexfile") and any(re.search(r"(?:^|/)seeds/", name) for name in folder.files):
            commands.append("knex seed:run")
        if project.package.uses("sequelize-cli") and any("seeders/" in name for name in folder.files):
            commands.append("sequelize-cli db:seed:all")
        for name in folder.files if folder.has("manage.py") else ():
            if command := re.search(r"/management/commands/(seed\w*)\.py$", name):
                commands.append(f"python manage.py {command[1]}")
        yield from (Step.of(folder.folder, command) for command in commands)
    yield from _programs(reading, _SEED_FILE)
    yield from _sql(reading, first_of=rf"(?<!migrations)(?:^|/){_SEED_FILE}s?\.sql$")


def _programs(reading: Reading, stem: str) -> Iterator[Step]:
    """Files of such a name that nothing imports, and that are therefore run by hand."""
    suffix, runner = (r"[cm]?js", "node") if reading.part.manager else ("py", "PYTHONPATH=. python")
    for name in sorted(reading.source.files, key=lambda name: name.count("/")):
        found = re.search(rf"(?:^|/)({stem})\.{suffix}$", name, re.I)
        path = reading.source.at(name).folder
        if found and path in reading.files:
            loads = re.compile(rf"""(?:import|from|require\()[^\n]*[ ./]{re.escape(found[1])}\b""")
            if not any(loads.search(text) for other, text in reading.files.items() if other != path):
                yield Step.of(reading.source.folder, f"{runner} {shlex.quote(f'./{name}')}")


def _sql(reading: Reading, *, first_of: str, all_of: str = "(?!)") -> Iterator[Step]:
    """Files that the app does not load by itself. As by hand, an error such as "already exists" is passed over."""
    loaders = "\n".join(text for text in reading.app_files.values() if _READS_FILES.search(text))
    for folder in () if _makes_tables_at_start(reading) else reading.source.lineage:
        listed = sorted(folder.files, key=_naturally)
        first, rest = ([name for name in listed if re.search(pattern, name)] for pattern in (first_of, all_of))
        names = list(dict.fromkeys(first[:1] + rest))
        if names and not any(posixpath.basename(name) in loaders for name in names):
            yield Step.of(folder.folder, shlex.join(["psql", "--no-psqlrc", *(f"--file=./{name}" for name in names)]))


def _makes_tables_at_start(reading: Reading) -> bool:
    """A route that makes them waits for its author to call it."""
    return any(_MAKES_TABLES.search(text) for name, text in reading.app_files.items() if not _ROUTE.search(name))


def _naturally(name: str) -> tuple[int, str]:
    return name.count("/"), re.sub(r"\d+", lambda number: number[0].zfill(20), name)
