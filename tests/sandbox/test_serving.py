"""The contract for reaching the app."""

import socket

import pytest
from playwright.sync_api import Error, sync_playwright

from evaluator.machine import find_chromium
from evaluator.sandbox import Backend, open_sandbox
from tests.sandbox.support import run, serve, socks_get

pytestmark = pytest.mark.slow

LIVE_SERVER = """
const server = require("http").createServer((request, response) => {
  if (request.url !== "/events") return response.end("page");
  response.writeHead(200, { "Content-Type": "text/event-stream" }).write("data: streamed\\n\\n");
});
server.on("upgrade", (request, socket) => {
  const key = request.headers["sec-websocket-key"] + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11";
  const accept = require("crypto").createHash("sha1").update(key).digest("base64");
  socket.write(`HTTP/1.1 101 OK\\r\\nUpgrade: websocket\\r\\nConnection: Upgrade\\r\\n`);
  socket.write(`Sec-WebSocket-Accept: ${accept}\\r\\n\\r\\n`);
  socket.write(Buffer.from("\\x81\\x06pushed", "latin1"));
});
server.listen(0, "127.0.0.1");
"""


@pytest.mark.parametrize("address", ["127.0.0.1", "::1", "0.0.0.0", "::"])
def test_every_local_name_reaches_a_server_on_any_address(sandbox, tmp_path, address):
    running, port = serve(sandbox, tmp_path, f"python -m http.server 0 --bind {address}")
    assert sandbox.http_status(port, "/not here/é")[0] == 404
    for name in ("localhost", "LOCALHOST.", "127.0.0.1", "::1", "0.0.0.0", "app.localhost"):
        assert "from the app" in socks_get(sandbox, name, port)
    running.stop()


def test_servers_reach_each_other(sandbox, tmp_path):
    running, port = serve(sandbox, tmp_path)
    fetch = f"node -e 'fetch(\"http://localhost:{port}\").then(r => r.text()).then(console.log)'"
    assert run(sandbox, tmp_path, fetch) == (0, "<h1>from the app</h1>")
    running.stop()


def test_another_program_is_never_reached(sandbox, mock):
    assert sandbox.http_status(mock.server_port) is None
    assert socks_get(sandbox, "localhost", mock.server_port) is None
    assert mock.requests == []


def test_the_app_wins_where_another_program_has_its_port(sandbox, tmp_path, mock):
    running, port = serve(sandbox, tmp_path, f"python -m http.server {mock.server_port} --bind ::1")
    assert "from the app" in socks_get(sandbox, "127.0.0.1", port)
    assert mock.requests == []
    running.stop()


def test_a_host_that_is_not_allowed_is_not_even_looked_up(sandbox, monkeypatch):
    asked, look_up = [], socket.getaddrinfo
    monkeypatch.setattr(
        socket, "getaddrinfo", lambda host, *rest, **_: asked.append(host) or look_up("127.0.0.1", *rest)
    )
    assert socks_get(sandbox, "cdn.invalid", 1) is None
    assert "cdn.invalid" not in asked


@pytest.mark.parametrize("answer", ["", 's.write("no HTTP\\n")', 'setInterval(() => s.write("H"), 20)'])
def test_a_server_without_an_http_answer_has_no_status(sandbox, tmp_path, answer):
    script = f"node -e 'net.createServer(s => {{ {answer} }}).listen(0, \"127.0.0.1\")'"
    running, port = serve(sandbox, tmp_path, script)
    assert sandbox.http_status(port, timeout=0.2) is None
    running.stop()


def test_two_sandboxes_have_the_same_port(app, tmp_path):
    with open_sandbox(app) as first, open_sandbox(app, Backend.BUBBLEWRAP) as second:
        for sandbox, word in ((first, "first"), (second, "second")):
            serve(sandbox, tmp_path, f"echo {word} > index.html; python -m http.server 3000")
        assert socks_get(first, "localhost", 3000).endswith("first\n")
        assert socks_get(second, "localhost", 3000).endswith("second\n")


@pytest.mark.browser
def test_chromium_gets_pages_streams_and_websockets(sandbox, tmp_path, mock):
    (sandbox.workspace / "live.js").write_text(LIVE_SERVER)
    running, port = serve(sandbox, tmp_path, "node live.js")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium())
        page = browser.new_page(proxy={"server": sandbox.proxy, "bypass": "<-loopback>"})
        page.goto(f"http://localhost:{port}")
        messages = page.evaluate("""() => Promise.all(
            [new EventSource("/events"), new WebSocket(`ws://${location.host}`)].map((source) => new Promise(
                (done, fail) => Object.assign(source, { onmessage: (m) => done(m.data), onerror: fail }))))""")
        assert messages == ["streamed", "pushed"]
        with pytest.raises(Error, match="ERR_SOCKS_CONNECTION_FAILED"):
            page.goto(f"http://127.0.0.1:{mock.server_port}")
    running.stop()
