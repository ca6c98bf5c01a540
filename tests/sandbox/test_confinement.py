"""The contract that only the confining back ends keep."""

import os
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from evaluator.errors import InputError
from evaluator.sandbox import Backend, hosts, open_sandbox
from tests.sandbox.engine import CONFINING, ready
from tests.sandbox.support import mock_server, run, serve, socks_get

pytestmark = pytest.mark.slow
FETCH = "python -c 'import sys, urllib.request as r; print(r.urlopen(sys.argv[1]).read().decode())'"


@pytest.fixture(scope="module", params=CONFINING)
def backend(request):
    return ready(request.param)


def test_the_hosts_files_are_out_of_sight(sandbox, tmp_path):
    paths = f"'{tmp_path}' '{__file__}' '{sandbox.workspace}' /run /etc/shadow /etc/ssh /etc/ssl/private /etc/pip.conf"
    assert run(sandbox, tmp_path, f'for path in {paths}; do [ ! -e "$path" ] || echo "$path"; done') == (0, "")


def test_only_the_app_home_and_tmp_are_writable(sandbox, tmp_path):
    folders = '. ~ /tmp / /usr /usr/src /etc /sandbox/* "$(python -c "import sys; print(sys.prefix)")/lib"'
    _, output = run(sandbox, tmp_path, f'for path in {folders}; do [ ! -w "$path" ] || echo "$path"; done')
    assert set(output.split()) == {".", sandbox.inner_workspace, sandbox.inner_home, "/tmp"}


def test_commands_have_no_privileges(sandbox, tmp_path):
    _, output = run(sandbox, tmp_path, "id -un; grep -E 'CapEff|CapBnd|NoNewPrivs' /proc/self/status; id -u")
    *facts, user = output.split()
    assert facts == ["app", "CapEff:", "0" * 16, "CapBnd:", "0" * 16, "NoNewPrivs:", "1"]
    assert user != "0"


def test_what_the_host_writes_later_is_the_commands_to_change(sandbox, tmp_path):
    (sandbox.workspace / "later").mkdir()
    (sandbox.workspace / "later/file").write_text("host")
    assert run(sandbox, tmp_path, "echo app >> later/file && rm -r later") == (0, "")


@pytest.mark.parametrize("network", ["loopback", "registries"])
def test_the_only_network_is_a_loopback_that_is_not_the_hosts(sandbox, tmp_path, mock, network):
    script = f"python -c 'import socket; socket.create_connection((\"127.0.0.1\", {mock.server_port}))'"
    assert "ConnectionRefusedError" in run(sandbox, tmp_path, script, network=network)[1]
    assert run(sandbox, tmp_path, "tail -n +2 /proc/net/route | grep -v ^lo", network=network)[1] == ""
    assert mock.requests == []


def test_a_build_reaches_a_server_only_at_a_shared_port(sandbox, tmp_path):
    running, port = serve(sandbox, tmp_path)
    fetch = f"{FETCH} http://localhost:{port}"
    assert run(sandbox, tmp_path, fetch, network="registries")[0] == 1
    sandbox.share_port(port)
    sandbox.share_port(port)
    assert run(sandbox, tmp_path, fetch, network="registries") == (0, "<h1>from the app</h1>")
    assert sandbox.shared_connections(port) == 1
    running.stop()


def test_allowed_and_trusted_hosts(backend, app, tmp_path, mock, monkeypatch):
    """Every name means the mock here, whose address passes for a public one."""
    look_up = socket.getaddrinfo
    monkeypatch.setattr(socket, "getaddrinfo", lambda _host, *rest, **named: look_up("127.0.0.1", *rest, **named))
    monkeypatch.setattr(hosts, "is_public", lambda _: True)
    for name in ("http_proxy", "https_proxy", "all_proxy"):
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.upper(), raising=False)
    with mock_server() as trusted:
        options = {"allowed_hosts": ["api.invalid"], "trusted_hosts": [f"localhost:{trusted.server_port}"]}
        allowed, other = (f"{name}.invalid:{mock.server_port}" for name in ("api", "other"))
        each = f"for host in {allowed} {other} localhost:{trusted.server_port}; do"
        script = f"{each} {FETCH} http://$host >/dev/null 2>&1 && echo yes || echo no; done"
        with open_sandbox(app, backend, **options) as sandbox:
            assert run(sandbox, tmp_path, script, network="registries")[1].split() == ["yes", "no", "yes"]
            assert run(sandbox, tmp_path, script)[1].split() == ["yes", "no", "no"]
            assert socks_get(sandbox, "localhost", trusted.server_port) is None
            assert sandbox.refused_hosts() == ["other.invalid"]
    assert [headers["Host"] for _, headers in mock.requests] == [allowed] * 2


def test_read_only_paths_and_host_programs(backend, app, tmp_path):
    (app / "tests/unit").mkdir(parents=True)
    (app / "tests/unit/golden").write_text("original")
    (tmp_path / "agent").write_text("#!/bin/sh\necho from the host")
    (tmp_path / "agent").chmod(0o755)
    changes = ("echo changed > tests/unit/golden", "rm tests/unit/golden", "mv tests/unit other", "mv tests other")
    script = "".join(f"({change}) 2>/dev/null && echo '{change}'; " for change in changes)
    options = {"read_only": ["tests/unit/golden", "absent"], "programs": [tmp_path / "agent"]}
    with open_sandbox(app, backend, **options) as sandbox:
        result = run(sandbox, tmp_path, f"{script} touch tests/unit/new && agent", network="registries")
        assert result == (0, "from the host")
        assert (sandbox.workspace / "tests/unit/golden").read_text() == "original"
    with pytest.raises(InputError, match="Cannot protect"), open_sandbox(app, backend, read_only=["../home"]):
        pass


ORDINARY_USER = """
import os, sys
from pathlib import Path
from evaluator.model.resources import Resources
from evaluator.sandbox import Backend, Command, open_sandbox
from tests.sandbox.support import serve
os.mkdir("app")
with open_sandbox(Path("app"), Backend(sys.argv[1]), resources=Resources(processes=20)) as sandbox:
    _, port = serve(sandbox, Path(), "mkdir -p a/b; chmod 0 a; python -m http.server 0")
    print(sandbox.http_status(port)[0], (sandbox.workspace / "a").stat().st_uid == os.getuid())
    spawning = sandbox.start(Command("for n in $(seq 300); do sleep 60 & done; wait", Path("log")))
    print(spawning.wait(50), "limits.processes" in spawning.exceeded)
print(sandbox.workspace.parent.exists())
"""


@pytest.mark.skipif(os.geteuid() != 0, reason="every test already runs as an ordinary user")
def test_it_works_for_an_ordinary_user(backend):
    """Root's Python and checkout may lie in closed folders, so the user gets a view with open ones in their place."""
    checkout = Path(__file__).parents[2]
    needed = sorted({Path(sys.prefix), Path(sys.base_prefix), checkout})
    closed = sorted({parent for path in needed for parent in path.parents if not parent.stat().st_mode & 1})
    view = ["bwrap", "--dev-bind", "/", "/", *(word for folder in closed for word in ("--tmpfs", folder))]
    view += [word for path in needed for word in ("--dir", path.parent, "--ro-bind", path, path)]
    groups = "--groups=0" if backend == Backend.DOCKER else "--clear-groups"  # That of the engine's socket.
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        os.chown(folder, 65534, 65534)
        env = {name: os.environ[name] for name in ("DOCKER_HOST", "EVALUATOR_OFFLINE")}
        env |= {"PATH": f"{Path(sys.executable).parent}:{os.defpath}", "HOME": folder, "PYTHONPATH": str(checkout)}
        user = ["setpriv", "--reuid=65534", "--regid=65534", groups, sys.executable, "-c", ORDINARY_USER, backend]
        output = subprocess.check_output([*view, *user], cwd=folder, env=env, text=True)
    assert output.split() == ["200", "True", "137", "True", "False"]
