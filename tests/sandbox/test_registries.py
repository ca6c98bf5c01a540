"""What install and build may reach. Every host here is a mock on the loopback."""

import socket
from contextlib import closing

import pytest

from evaluator.sandbox import hosts, open_sandbox
from evaluator.sandbox.outbound import Outbound, RefusedError
from evaluator.sandbox.registries import PUBLIC_HOSTS, download_hosts, find_registries
from evaluator.sandbox.registry_proxy import RegistryProxy
from evaluator.sandbox.relay import Server
from evaluator.sandbox.toolchain import Toolchain
from tests.sandbox.engine import CONFINING, ready
from tests.sandbox.support import mock_server, run


def through_proxy(outbound, request):
    proxy = RegistryProxy(outbound)
    with (
        closing(Server(socket.socket(), proxy.serve)) as server,
        socket.create_connection(("127.0.0.1", server.port), 30) as client,
    ):
        client.sendall(request.encode())
        return client.makefile().readline().strip(), proxy


@pytest.fixture
def names_mean_loopback(monkeypatch):
    look_up = socket.getaddrinfo
    monkeypatch.setattr(socket, "getaddrinfo", lambda _host, *rest, **named: look_up("127.0.0.1", *rest, **named))


@pytest.mark.slow
def test_an_install_reaches_its_registry_and_no_other_port(backend, app, tmp_path, mock, monkeypatch):
    monkeypatch.setenv("npm_config_registry", f"http://user:made-up-secret@localhost:{mock.server_port}/")
    monkeypatch.setenv("PIP_INDEX_URL", f"http://localhost:{mock.server_port}/simple")
    with mock_server() as other, open_sandbox(app, backend) as sandbox:
        fetch = f"python -c 'import urllib.request as r; r.urlopen(\"http://127.0.0.1:{other.server_port}\")'"
        script = f"npm view --no-update-notifier thing; {fetch}; env"
        _, output = run(sandbox, tmp_path, script, network="registries")
        assert (sandbox.refused_hosts(), sandbox.unreachable_hosts()) == (["127.0.0.1"], [])
    assert [line for line, _ in mock.requests] == ["GET /thing HTTP/1.1"]
    assert other.requests == []
    assert "403" in output
    assert "made-up-secret" not in output


def test_settings_come_from_files_without_their_credentials(tmp_path, monkeypatch):
    page = tmp_path / "index/simple/thing/index.html"
    wheel = tmp_path / "index/files/thing.whl"
    for path in (page, wheel):
        path.parent.mkdir(parents=True)
        path.write_text('<a href="../../files/thing.whl#sha256=0">thing</a>')
    (tmp_path / "npmrc").write_text(
        "@team:registry=https://team.invalid:8443/\n//team.invalid:8443/:_authToken=made-up-secret\n"
        "https-proxy=http://me:made-up-secret@proxy.invalid:3128\n"
    )
    (tmp_path / "pip.conf").write_text(
        f"[global]\nindex-url = https://me:made-up-secret@index.invalid/simple\n"
        f"extra-index-url = {page.parent.parent.as_uri()}\n"
    )
    for name in ("PIP_INDEX_URL", "PIP_EXTRA_INDEX_URL", "https_proxy", "HTTPS_PROXY"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("npm_config_userconfig", str(tmp_path / "npmrc"))
    monkeypatch.setenv("PIP_CONFIG_FILE", str(tmp_path / "pip.conf"))
    found = find_registries(Toolchain())
    assert found.endpoints >= {("team.invalid", 8443), ("index.invalid", 443)}
    assert (PUBLIC_HOSTS["pip"][0], 443) not in found.endpoints
    assert found.npmrc == "@team:registry=https://team.invalid:8443/\n"
    assert "made-up-secret" not in str(found.env)
    assert "proxy.invalid" in found.upstream["https"]
    assert wheel.parent in found.files


def test_the_working_directory_cannot_name_a_registry(app, monkeypatch):
    (app / "package.json").write_text("{}")
    (app / ".npmrc").write_text("@own:registry=https://own.invalid/")
    monkeypatch.chdir(app)
    assert ("own.invalid", 443) not in find_registries(Toolchain()).endpoints


def test_the_download_hosts_are_allowed_for_https_alone_and_not_offline(monkeypatch):
    assert download_hosts() == ()
    monkeypatch.delenv("EVALUATOR_OFFLINE")
    assert [hosts.is_allowed("nodejs.org", port, download_hosts()) for port in (443, 22)] == [True, False]


def test_a_registry_that_does_not_answer_is_remembered():
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        host, port = deaf.getsockname()
        status, proxy = through_proxy(Outbound(registries=[(host, port)]), f"CONNECT {host}:{port} HTTP/1.1\r\n\r\n")
    assert (status.split()[1], list(proxy.unreachable), list(proxy.refused)) == ("502", [host], [])


@pytest.mark.parametrize("garbage", ["\r\n\r\n", "GET / HTTP/1.1\r\n\r\n", "CONNECT a:b HTTP/1.1\r\n\r\n"])
def test_garbage_is_dropped(garbage):
    assert through_proxy(Outbound(), garbage)[0] == ""


@pytest.mark.usefixtures("names_mean_loopback")
def test_an_allowed_name_must_have_a_public_address(mock, monkeypatch):
    outbound = Outbound(["*.cdn.invalid"])
    with pytest.raises(RefusedError):
        outbound.tunnel("a.cdn.invalid", mock.server_port)
    monkeypatch.setattr(hosts, "is_public", lambda _: True)
    status, _ = through_proxy(outbound, f"GET http://a.cdn.invalid:{mock.server_port}/x?y HTTP/1.1\r\nHost: b\r\n\r\n")
    assert status.split()[1] == "200"
    assert mock.requests == [
        ("GET /x?y HTTP/1.1", {"Host": f"a.cdn.invalid:{mock.server_port}", "Connection": "close"})
    ]


@pytest.mark.usefixtures("names_mean_loopback")
@pytest.mark.parametrize("request_line", ["CONNECT index.invalid:80 HTTP/1.1", "GET http://index.invalid/a HTTP/1.1"])
def test_the_callers_proxy_is_used_with_its_password(mock, request_line):
    outbound = Outbound(
        registries=[("index.invalid", 80)], upstream={"all": f"http://a:b@127.0.0.1:{mock.server_port}"}
    )
    assert through_proxy(outbound, f"{request_line}\r\n\r\n")[0].split()[1] == "200"
    assert [(line, headers["Proxy-Authorization"]) for line, headers in mock.requests] == [(request_line, "Basic YTpi")]


@pytest.mark.build
@pytest.mark.parametrize("confining", CONFINING)
def test_npm_and_pip_install_from_the_configured_registries(confining, app, tmp_path):
    script = "npm install is-number && python -m venv env && env/bin/pip install six && env/bin/python -c 'import six'"
    with open_sandbox(app, ready(confining)) as sandbox:
        status, output = run(sandbox, tmp_path, script, network="registries")
        assert status == 0, output
        assert (sandbox.workspace / "node_modules/is-number/package.json").exists()
        assert sandbox.refused_hosts() == []
