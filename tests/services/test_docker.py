"""Services and the cache under Docker. No image is pulled: PostgreSQL's is made of this machine's programs."""

import subprocess
from pathlib import Path

import pytest

from evaluator.app.services.binaries import find_postgres
from evaluator.sandbox import Backend
from tests.app.apps import package, served
from tests.sandbox.engine import NODE_IMAGE, import_image, need_docker

pytestmark = pytest.mark.docker

NOTES = {
    "package.json": package("pg@8", start="node server.js", build="touch built"),
    "schema.sql": "CREATE TABLE notes (body text); INSERT INTO notes VALUES ('seeded');",
    "server.js": """
const pool = new (require("pg").Pool)({ connectionString: process.env.DATABASE_URL });
require("http").createServer(async (request, response) => {
  if (request.url === "/add") await pool.query("INSERT INTO notes VALUES ('added')");
  response.end((await pool.query("TABLE notes")).rows.map((row) => row.body).join());
}).listen(3000);
""",
}
RELAY = """
require("http").createServer(async (_request, response) =>
  response.end(await (await fetch("http://localhost:9000")).text())).listen(3000);
"""


@pytest.fixture
def postgres_image(postgres):
    need_docker()
    folder = find_postgres()
    ask = [folder / "pg_config", "--sharedir", "--pkglibdir"]
    share, modules = map(Path, subprocess.check_output(ask, text=True).splitlines())
    import_image(
        "postgres:17",
        programs=[
            *(folder / name for name in ("initdb", "postgres", "psql")),
            *(modules / f"{name}.so" for name in ("plpgsql", "dict_snowball")),
        ],
        trees=[share, Path("/usr/share/zoneinfo")],
        changes=[f"ENV PATH={folder}:/usr/bin:/bin", "VOLUME /var/lib/postgresql/data"],
    )


@pytest.mark.build
def test_postgres_runs_in_a_container_and_a_second_run_is_cached(tmp_path, postgres_image):
    with served(tmp_path / "first", NOTES, backend=Backend.DOCKER, resettable=True, cache=True) as site:
        assert site.get("/add") == (200, "seeded,added")
        assert (site.app.servers.restart(), site.get()) == (None, (200, "seeded,added"))
        assert (site.app.servers.reset(), site.get()) == (None, (200, "seeded"))
        assert site.app.evidence().gaps == []
    with served(tmp_path / "second", NOTES, backend=Backend.DOCKER, cache=True) as site:
        assert site.get() == (200, "seeded")
        cached = {step.phase: step.cached for step in site.app.evidence().steps}
    assert cached == {"install": True, "build": True, "migrate": False}


def test_an_image_is_a_service_and_one_that_cannot_be_had_is_named(tmp_path):
    need_docker()
    program = "require('http').createServer((_, response) => response.end(process.env.WORD)).listen(9000)"
    services = {
        "words": {
            "image": NODE_IMAGE,
            "arguments": ["node", "-e", program],
            "env": {"WORD": "hello"},
            "port": 9000,
            "ready": "true",
        },
        "absent": {"image": "no-such-image:1"},
    }
    files = {"package.json": package(start="node server.js"), "server.js": RELAY}
    with served(tmp_path, files, backend=Backend.DOCKER, services=services) as site:
        assert site.get() == (200, "hello")
        evidence = site.app.evidence()
    assert (evidence.services, evidence.missing_services) == (["words"], ["absent"])
    assert "no-such-image:1" in evidence.gaps[0].reason
