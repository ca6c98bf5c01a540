"""Which services an app gets, with which variables and migrations. Nothing runs."""

import pytest

from evaluator.config_file import load_config
from evaluator.errors import InputError
from tests.app.apps import package, plan, write

LISTEN = "require('http').createServer().listen(3000);\n"
PG = "const { Pool } = require('pg');\nnew Pool({ connectionString: process.env.DATABASE_URL });\n" + LISTEN
FLASK = "import os\nfrom flask import Flask\nfrom flask_sqlalchemy import SQLAlchemy\napp = Flask(__name__)\n"
PRISMA = 'datasource db {{\n  provider = "{}"\n  url = env("DATABASE_URL")\n}}'
PRISMA_CLIENT = "const { PrismaClient } = require('@prisma/client');\n" + LISTEN
DJANGO = {"manage.py": "import django", "requirements.txt": "django\npsycopg[binary]"}


def node(code=PG, *dependencies, **scripts):
    return {"package.json": package(*dependencies or ["pg"], start="node server.js", **scripts), "server.js": code}


def flask(address, requirements="flask\npsycopg2-binary"):
    return {"app.py": f"{FLASK}app.config['SQLALCHEMY_DATABASE_URI'] = {address}\n", "requirements.txt": requirements}


def prisma(provider):
    return node(PRISMA_CLIENT, "prisma", "@prisma/client") | {"prisma/schema.prisma": PRISMA.format(provider)}


def commands(steps):
    return [step.attempts[0].command for step in steps or ()]


@pytest.mark.parametrize(
    "files",
    [
        node(),
        node("import { neon } from '@neondatabase/serverless';\n" + LISTEN, "@neondatabase/serverless"),
        node("require('knex')({ client: 'pg' });\n" + LISTEN, "knex", "pg"),
        prisma("postgresql"),
        flask("os.environ['DATABASE_URL']"),
        DJANGO | {"site/settings.py": "DATABASES = {'default': {'ENGINE': 'django.db.backends.postgresql'}}"},
    ],
    ids=["pg", "neon", "knex", "prisma", "sqlalchemy", "django"],
)
def test_an_app_that_talks_to_postgres_gets_it(tmp_path, files):
    planned = plan(tmp_path, files)
    assert planned.postgres
    assert planned.parts[0].database["DATABASE_URL"] in ("postgresql://{address}", "postgresql+psycopg2://{address}")
    assert planned.gaps == ()


@pytest.mark.parametrize(
    "files",
    [
        node(LISTEN, "pg", "drizzle-orm", "@neondatabase/serverless"),
        node("// const pg = require('pg');\n" + LISTEN),
        node(LISTEN) | {"scripts/export.js": PG},
        prisma("sqlite"),
        DJANGO | {"site/settings.py": "DATABASES = {'default': {'ENGINE': 'django.db.backends.sqlite3'}}"},
        {"index.html": "<h1>Hello</h1>", "notes/sample.js": PG.removesuffix(LISTEN)},
    ],
    ids=["a template's leftovers", "a comment", "a script", "prisma on sqlite", "django on sqlite", "a static site"],
)
def test_a_driver_that_the_app_does_not_load_starts_nothing(tmp_path, files):
    planned = plan(tmp_path, files)
    assert (planned.postgres, planned.gaps) == (None, ())


def test_an_app_with_a_second_store_keeps_to_it_unless_told(tmp_path):
    files = flask("os.getenv('DATABASE_URL', 'sqlite:///app.db')")
    detected = plan(tmp_path, files)
    assert detected.postgres is None
    assert "postgres: true" in detected.parts[0].notes[0]
    assert plan(tmp_path, files, services={"postgres": True}).postgres


@pytest.mark.parametrize(
    "recipe",
    [{"services": {"postgres": False}}, {"start": "pg_ctl start && node server.js"}, {"env": {"DATABASE_URL": "x"}}],
)
def test_the_recipe_can_do_without_it(tmp_path, recipe):
    planned = plan(tmp_path, node(), **recipe)
    assert (planned.postgres, planned.gaps) == (None, ())


def test_the_variables_are_those_that_the_app_reads(tmp_path):
    reads = "e.DB_HOST, e.DB_PASS, e.POSTGRES_URL, e.REDIS_URL, e.VITE_DATABASE_URL, e.TEST_DATABASE_URL, e.DB_NAME"
    [part] = plan(tmp_path, node(PG + reads), env={"DB_NAME": "mine"}).parts
    own = {name: value for name, value in part.database.items() if not name.startswith(("PG", "DATABASE"))}
    assert own == {"DB_HOST": "localhost", "DB_PASS": "{password}", "POSTGRES_URL": "postgresql://{address}"}


@pytest.mark.parametrize(
    ("address", "driver", "scheme"),
    [
        ("os.environ['DATABASE_URL']", "psycopg[binary]", "postgresql+psycopg"),
        ("os.environ['DATABASE_URL']", "psycopg2-binary", "postgresql+psycopg2"),
        ("os.environ['DATABASE_URL'].replace('postgresql:', 'postgresql+psycopg:')", "psycopg", "postgresql"),
    ],
)
def test_sqlalchemy_is_told_the_driver_that_is_installed(tmp_path, address, driver, scheme):
    [part] = plan(tmp_path, flask(address, f"flask\n{driver}")).parts
    assert part.database["DATABASE_URL"] == scheme + "://{address}"


def test_accounts_that_are_written_into_the_code_are_made(tmp_path):
    code = "new (require('pg').Pool)({ host: 'localhost', port: 5433, user: 'shop', database: 'orders' });" + LISTEN
    compose = "services:\n  db:\n    image: pgvector/pgvector:pg16\n"
    postgres = plan(tmp_path, node(code) | {"compose.yaml": compose}).postgres
    assert (postgres.users[0], postgres.databases, postgres.port) == ("shop", ("orders",), 5433)
    assert postgres.image == "pgvector/pgvector:pg16"


SQL = "psql --no-psqlrc --file=./"
MIGRATIONS = {
    "scripts": (node(**{"db:migrate": "node m.js", "seed": "node s.js"}), "npm run db:migrate", "npm run seed"),
    "prisma": (prisma("postgresql"), "prisma generate && prisma db push", None),
    "prisma's history": (
        prisma("postgresql") | {"prisma/migrations/1/migration.sql": ""},
        "prisma generate && prisma migrate deploy",
        None,
    ),
    "drizzle with no history": (
        node(PG, "pg", "drizzle-kit", **{"db:migrate": "drizzle-kit migrate"}) | {"drizzle.config.ts": "export {}"},
        "drizzle-kit push",
        None,
    ),
    "knex": (
        node(PG, "pg", "knex") | dict.fromkeys(("knexfile.js", "migrations/1.js", "seeds/1.js"), ";"),
        "knex migrate:latest",
        "knex seed:run",
    ),
    "alembic": (
        flask("os.environ['DATABASE_URL']") | {"alembic.ini": "", "alembic/versions/1.py": "", "seed.py": "pass"},
        "python -m alembic upgrade head",
        "PYTHONPATH=. python ./seed.py",
    ),
    "django": (
        DJANGO | {"a/settings.py": "'django.db.backends.postgresql'", "a/management/commands/seed_data.py": ""},
        "python manage.py migrate --noinput --run-syncdb",
        "python manage.py seed_data",
    ),
    "sql files": (node() | {"db/schema.sql": "", "db/seed.sql": ""}, f"{SQL}db/schema.sql", f"{SQL}db/seed.sql"),
    "numbered files, named in a message": (
        node(PG + "alert('Run 2-b.sql')") | dict.fromkeys(("sql/10-c.sql", "sql/2-b.sql", "sql/2-b.down.sql"), ""),
        f"{SQL}sql/2-b.sql --file=./sql/10-c.sql",
        None,
    ),
    "a file that the app loads": (node(PG + "readFileSync('schema.sql')") | {"schema.sql": ""}, None, None),
    "tables that the app makes": (node(PG + "query('CREATE TABLE a ()')") | {"schema.sql": ""}, None, None),
    "a migration in the build": (node(migrate="node m.js", build="npm run migrate"), None, None),
    "a script that needs Docker": (node(**{"db:setup": "docker compose up"}), None, None),
}


@pytest.mark.parametrize("case", MIGRATIONS)
def test_the_migration_and_the_seed_are_found(tmp_path, case):
    files, migrate, seed = MIGRATIONS[case]
    [part] = plan(tmp_path, files).parts
    assert (commands(part.migrate), commands(part.seed)) == ([migrate] * bool(migrate), [seed] * bool(seed))
    assert not {*commands(part.build)} & {migrate}


def test_what_the_recipe_declares_replaces_what_was_found(tmp_path):
    [part] = plan(tmp_path, MIGRATIONS["scripts"][0], migrate="make tables", seed=False).parts
    assert (commands(part.migrate), part.migrate[0].guessed, part.seed) == (["make tables"], False, ())


def test_another_database_is_named_until_it_is_declared(tmp_path):
    files = node("require('mongoose').connect(process.env.MONGO_URI);\n" + LISTEN, "mongoose")
    [gap] = plan(tmp_path, files).gaps
    assert gap.what == "MongoDB"
    declared = plan(tmp_path, files, services={"store": {"image": "mongo:7", "port": 27018}})
    assert declared.gaps == ()
    assert declared.parts[0].placeholders["MONGO_URI"].startswith("mongodb://localhost:27018/")


@pytest.mark.parametrize(
    ("services", "cause"),
    [
        ("{redis: true}", "needs a `command` or an `image`"),
        ("{'../up': {command: x}}", "expected a name"),
        ("{postgres: {env: {PGDATA: /x}}}", "`PGDATA` has no effect"),
        ("{postgres: true, db: {image: 'postgres:16'}}", "only one can be PostgreSQL"),
        ("{a: {command: x, port: 9000}, b: {command: y, port: 9000}}", "`port` of its own"),
        ("{a: {comand: x}}", "comand"),
        ("{a: {command: x, port: 99999}}", "65535"),
        ("{redis: 'redis:7'}", "keys such as `image`"),
        ("[postgres]", "services"),
    ],
)
def test_a_wrong_service_is_refused_with_its_cause(tmp_path, services, cause):
    with pytest.raises(InputError, match=cause) as refusal:
        load_config(write(tmp_path, {"evaluator.yaml": f"services: {services}"}) / "evaluator.yaml", [])
    assert "\n" not in str(refusal.value)
