"""Starting real servers in the sandbox."""

import socket

import psutil
import pytest

from evaluator.model.config import Limits
from tests.app.apps import PAGE, package, served

pytestmark = pytest.mark.slow

HTTP = """const http = require('http');
const page = (q, s) => { s.setHeader('Content-Type', 'text/html'); s.end('<h1>Hello</h1>') };
"""
IMPATIENT = Limits(start_seconds=18)


def node(code):
    return {"package.json": package(start="node server.js"), "server.js": HTTP + code}


@pytest.mark.parametrize("host", ["127.0.0.1", "::1"])
def test_a_server_on_one_loopback_address_is_found(tmp_path, host):
    with served(tmp_path, node(f"http.createServer(page).listen(4567, '{host}')")) as site:
        assert site.app.url == "http://localhost:4567"
        assert site.app.evidence().servers[0].failure is None


def test_a_server_that_warms_up_is_waited_for(tmp_path):
    code = "let asked = 0; http.createServer((q, s) => ++asked < 4 ? s.writeHead(503).end() : page(q, s)).listen(3000)"
    with served(tmp_path, node(code)) as site:
        assert site.get()[0] == 200


def test_a_lasting_500_is_an_answer(tmp_path):
    with served(tmp_path, node("http.createServer((q, s) => s.writeHead(500).end()).listen(3000)")) as site:
        assert site.get()[0] == 500


def test_the_port_with_a_page_wins_even_if_it_opens_later(tmp_path):
    code = "http.createServer((q, s) => s.end('{}')).listen(3000)"
    code += ".once('request', () => http.createServer(page).listen(9000))"
    with served(tmp_path, node(code)) as site:
        assert site.app.url == "http://localhost:9000"


def test_another_program_on_the_apps_port_is_not_mistaken_for_it(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as other:
        port = other.getsockname()[1]
        with served(tmp_path, node(f"http.createServer(page).listen({port})")) as site:
            assert site.get() == (200, "<h1>Hello</h1>")


def test_a_detached_grandchild_does_not_survive(tmp_path):
    marker = str(tmp_path / "grandchild")
    start = f"setsid node -e 'setInterval(() => {{}}, 1000)' {marker} & node server.js"

    def alive():
        return [each for each in psutil.process_iter(["cmdline"]) if marker in (each.info["cmdline"] or [])]

    with served(tmp_path, node("http.createServer(page).listen(3000)"), start=start):
        assert alive()
    assert not alive()


def test_a_crash_at_start_is_quoted(tmp_path):
    with served(tmp_path, node("require('./routes')")) as site:
        [server] = site.app.evidence().servers
        assert (site.app.url, server.failure) == (None, "exited with status 1 before it answered")
        assert server.excerpt.startswith("Error: Cannot find module './routes'")
        assert (server.file, server.line) == ("server.js", 3)
        assert "./routes" in (site.run_folder / server.log).read_text()


def test_a_server_that_never_listens_is_given_up_on_when_idle(tmp_path):
    with served(tmp_path, node("setInterval(() => {}, 1000)"), IMPATIENT) as site:
        assert site.app.url is None
        assert site.app.evidence().servers[0].failure == "opened no port and sat idle for 3 s"


def test_errors_and_a_death_while_serving_are_seen(tmp_path):
    code = """console.error('Error: only at start');
    http.createServer((q, s) => { if (q.url === '/boom') throw new TypeError('no cart'); page(q, s) }).listen(3000)"""
    with served(tmp_path, node(code)) as site:
        assert site.sandbox.http_status(3000, "/boom") is None
        [server] = site.app.evidence().servers
        assert server.failure == "exited with status 1 while it served pages"
        assert [error.splitlines()[0] for error in server.errors] == ["TypeError: no cart"]


def test_a_missing_database_is_a_gap_and_the_front_end_is_still_served(tmp_path):
    files = {"frontend/index.html": PAGE, "backend/index.js": "require('net').connect(5432, () => app.listen(4000))"}
    with served(tmp_path, files) as site:
        evidence = site.app.evidence()
        assert site.get()[0] == 200
        assert [(server.failure, server.unreachable) for server in evidence.servers] == [
            (None, ["PostgreSQL"]),
            (None, []),
        ]
        assert "PostgreSQL" in evidence.gaps[0].reason


def test_a_build_that_runs_out_of_time(tmp_path):
    with served(tmp_path, {"index.html": PAGE}, Limits(build_seconds=0.2), build="tail -f /dev/null") as site:
        assert (site.app.url, site.app.evidence().steps[0].exit_status) == (None, None)


def test_a_recipe_runs_an_unknown_stack(tmp_path):
    recipe = {
        "build": 'echo "$WORD" > index.html',
        "start": "python3 -m http.server 7000",
        "env": {"WORD": "it's $HOME"},
    }
    with served(tmp_path, {"main.go": ""}, **recipe) as site:
        assert site.get() == (200, "it's $HOME\n")


@pytest.mark.parametrize(("recipe", "keeps_data"), [({}, False), ({"start": "python3 -m http.server 4000"}, True)])
def test_a_server_of_the_recipes_may_keep_data_though_only_pages_were_recognised(tmp_path, recipe, keeps_data):
    with served(tmp_path, {"index.html": PAGE}, **recipe) as site:
        assert (site.get()[0], site.app.servers.keep_data) == (200, keeps_data)


def test_a_static_site_is_served_as_a_host_would(tmp_path):
    files = {"index.html": PAGE, "about.html": "<title>Über</title>", "blog/index.html": PAGE, "404.html": "Lost"}
    files |= {"js/app.mjs": "", "font.woff2": "", "old.html": '<meta charset="latin1">', ".env": "A=1"}
    with served(tmp_path, files) as site:
        answers = {
            path: site.sandbox.http_status(8080, path) for path in ("/", "/old.html", "/js/app.mjs", "/font.woff2")
        }
        assert [kind for _, kind in answers.values()] == [
            "text/html; charset=utf-8",
            "text/html",
            "text/javascript; charset=utf-8",
            "font/woff2",
        ]
        assert site.get("/about") == (200, "<title>Über</title>")
        assert site.get("/about.html", Range="bytes=1-5") == (206, "title")
        assert site.sandbox.http_status(8080, "/blog")[0] == 301
        assert {site.get(path) for path in ("/missing", "/js/", "/.env", "/%00")} == {(404, "Lost")}


def test_a_single_page_site_gets_its_views_but_not_missing_assets(tmp_path):
    with served(tmp_path, {"public/index.html": PAGE + "<script>history.pushState({}, '', '/cart')</script>"}) as site:
        statuses = [site.sandbox.http_status(8080, path)[0] for path in ("/cart", "/logo.png", "/api/items")]
        assert statuses == [200, 404, 404]


def test_a_site_without_an_index_opens_at_its_page(tmp_path):
    with served(tmp_path, {"my game.html": PAGE}) as site:
        assert site.app.url == "http://localhost:8080/my%20game.html"
