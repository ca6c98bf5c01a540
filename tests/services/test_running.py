"""Real services beside an app in the sandbox, and what becomes of an app that lacks one."""

import json
from urllib.parse import quote

import pytest

from tests.app.apps import package, served

pytestmark = pytest.mark.slow

SHELL = {
    "server.js": """
require("http").createServer((request, response) => {
  const command = decodeURIComponent(request.url.slice(1)) || "true";
  require("child_process").exec(command, (_error, out, errors) => response.end((out + errors).trim()));
}).listen(3000);
"""
}
"""Answers a path with what that command prints."""
COUNTER = {
    "counter.js": """
let count = 0;
require("http").createServer((request, response) => response.end(String(count += request.url === "/up")))
  .listen(process.env.PORT);
"""
}
COUNT = """node -e 'fetch("http://localhost:9000/{}").then((r) => r.text()).then(console.log)'"""
START = "node server.js"
SCHEMA = {"schema.sql": "CREATE TABLE notes (body text);", "seed.sql": "INSERT INTO notes VALUES ('seeded');"}


def shell(site, command):
    return site.get(f"/{quote(command)}")[1]


def sql(site, statement):
    return shell(site, f'psql "$DATABASE_URL" -qAtc "{statement}"')


def test_the_database_is_private_outlives_a_restart_and_is_put_back_by_a_reset(tmp_path, postgres):
    account = {"env": {"POSTGRES_USER": 'o"dd', "POSTGRES_PASSWORD": "it's @/:", "POSTGRES_DB": "my shop"}}
    with (
        served(tmp_path / "one", SHELL | SCHEMA, start=START, services={"postgres": account}, resettable=True) as site,
        served(tmp_path / "two", SHELL | SCHEMA, start=START, services={"postgres": True}) as other,
    ):
        assert sql(site, "SELECT current_user, current_database()") == 'o"dd|my shop'
        sql(site, "INSERT INTO notes VALUES ('added')")
        assert site.app.servers.restart() is None
        assert (sql(site, "TABLE notes"), sql(other, "TABLE notes")) == ("seeded\nadded", "seeded")
        assert site.app.servers.reset() is None
        assert sql(site, "TABLE notes") == "seeded"
        evidence = site.app.evidence()
    assert [step.phase for step in evidence.steps] == ["migrate", "seed"]
    assert (evidence.services[0].split()[0], evidence.gaps) == ("PostgreSQL", [])


def test_a_command_service_is_seeded_again_after_a_reset(tmp_path):
    counter = {"command": "node counter.js", "port": 9000, "ready": COUNT.format("")}
    recipe = {"start": START, "seed": COUNT.format("up"), "services": {"counter": counter}}
    with served(tmp_path, SHELL | COUNTER, resettable=True, **recipe) as site:
        assert shell(site, COUNT.format("up")) == "2"
        assert site.app.servers.reset() is None
        assert shell(site, COUNT.format("")) == "1"
        assert (site.app.evidence().services, site.app.evidence().gaps) == (["counter"], [])


def test_a_service_that_stops_is_named(tmp_path):
    services = {"counter": {"command": 'echo $$ >"$HOME/pid"; exec node counter.js', "port": 9000}}
    with served(tmp_path, SHELL | COUNTER, start=START, services=services) as site:
        shell(site, 'pid=$(cat "$HOME/pid"); kill $pid; while kill -0 $pid; do sleep 0.05; done')
        [gap] = site.app.evidence().gaps
    assert (gap.what, "stopped while the app ran" in gap.reason) == ("counter", True)


@pytest.mark.parametrize(
    ("service", "reason"),
    [({"command": "no-such-server"}, "has no `no-such-server`"), ({"image": "rabbitmq:4"}, "--sandbox docker")],
)
def test_an_app_that_fails_for_a_missing_service_is_not_blamed(tmp_path, service, reason):
    with served(
        tmp_path, {"server.js": "require('net').connect(9000)"}, services={"queue": service}, start=START
    ) as site:
        evidence = site.app.evidence()
    assert (evidence.missing_services, evidence.servers[0].failure) == (["queue"], None)
    assert reason in evidence.gaps[0].reason


def test_a_missing_service_excuses_no_other_crash(tmp_path):
    services = {"queue": {"image": "rabbitmq:4"}}
    with served(tmp_path, {"server.js": "null.length"}, services=services, start=START) as site:
        assert "exited with status 1" in site.app.evidence().servers[0].failure


def test_a_declared_migration_that_fails_is_the_apps_fault(tmp_path, postgres):
    with served(tmp_path, SHELL, start=START, migrate="psql -c 'CREATE TABEL a'", services={"postgres": True}) as site:
        [step] = site.app.evidence().steps
        assert (site.app.url, step.phase, step.exit_status) == (None, "migrate", 1)
    assert "syntax error" in step.excerpt


def test_a_guess_that_fails_is_not_and_nor_is_a_missing_extension(tmp_path, postgres):
    files = SHELL | {"package.json": package(start=START, migrate="exit 3", seed="exit 4")}
    with served(tmp_path, files, services={"postgres": True}) as site:
        sql(site, "CREATE EXTENSION no_such_thing")
        evidence = site.app.evidence()
    assert evidence.steps == []
    assert [gap.what for gap in evidence.gaps] == ["PostgreSQL", "The migration of Node"]
    assert "lacks the extension `no_such_thing`" in evidence.gaps[0].reason
    assert "Set `migrate`" in evidence.gaps[1].reason
    assert "without its sample data" in evidence.notes[0]


def test_a_build_that_read_the_database_is_not_cached(tmp_path, postgres):
    recipe = {"start": START, "build": "psql -c 'SELECT 1'", "services": {"postgres": True}}
    for _ in range(2):
        with served(tmp_path, SHELL, cache=True, **recipe) as site:
            assert [(step.exit_status, step.cached) for step in site.app.evidence().steps] == [(0, False)]


NEON = """
const { neon, neonConfig, Pool } = require("@neondatabase/serverless");
neonConfig.webSocketConstructor = require("ws");
const sql = neon(process.env.DATABASE_URL);
async function talk() {
  const long = "é".repeat(100000);
  const pool = new Pool({ connectionString: process.env.DATABASE_URL });
  await pool.query("INSERT INTO notes VALUES ($1)", [long]);
  const back = await pool.query("SELECT body FROM notes WHERE body <> 'seeded'");
  await pool.end();
  const failed = await sql.transaction([sql`DELETE FROM notes`, sql`SELECT 1 / 0`]).catch((error) => error.code);
  const [[count], [level]] = await sql.transaction(
    [sql`SELECT count(*)::int AS n FROM notes`, sql`SHOW transaction_isolation`], { isolationLevel: "RepeatableRead" });
  const [values] = await sql`SELECT ${null}::text AS a, ${"it's"} AS b, ${[1, 2]}::int[] AS c, ${true}::bool AS d`;
  return { same: back.rows[0].body === long, failed, ...count, ...level, ...values };
}
require("http").createServer(async (request, response) =>
  response.end(request.url === "/talk" ? JSON.stringify(await talk()) : "")).listen(3000);
"""


@pytest.mark.build
def test_neons_driver_reaches_the_database_over_http_and_websockets(tmp_path, postgres):
    files = {"package.json": package("@neondatabase/serverless@1.0.2", "ws@8", start=START), "server.js": NEON}
    with served(tmp_path, files | SCHEMA) as site:
        answer = json.loads(site.get("/talk")[1])
    assert answer == {
        "same": True,
        "failed": "22012",
        "n": 2,
        "transaction_isolation": "repeatable read",
        "a": None,
        "b": "it's",
        "c": [1, 2],
        "d": True,
    }
