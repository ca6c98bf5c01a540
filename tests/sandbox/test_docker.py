"""What is peculiar to Docker: images, containers, and the one stream that carries all connections."""

import hashlib
import json
import os
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from evaluator.cli.setup import setup
from evaluator.errors import MachineError
from evaluator.model.resources import Resources
from evaluator.sandbox import Backend, Command, ImageService, NotAvailableError, open_sandbox, resolve_backend
from evaluator.sandbox.docker import sandbox as docker_sandbox
from evaluator.sandbox.docker.containers import FOLDER_LABEL
from tests.sandbox.engine import NODE_IMAGE, PYTHON_IMAGE, connect, import_image, ready
from tests.sandbox.support import run, serve, socks, socks_get, wait_for

pytestmark = pytest.mark.docker
NODE_SERVER = """node -e 'http.createServer((_, answer) => answer.end("from node")).listen(0, "127.0.0.1")'"""


@pytest.fixture(scope="module", autouse=True)
def backend():
    return ready(Backend.DOCKER)


@pytest.fixture
def api():
    with closing(connect()) as client:
        yield client.api


def containers_of(api, sandbox):
    listed = api.containers(all=True, filters={"label": f"{FOLDER_LABEL}={sandbox.workspace.parent}"})
    return [api.inspect_container(each["Id"]) for each in listed]


def test_the_default_image_has_node_and_python_and_is_built_once(sandbox, app, tmp_path, api):
    assert run(sandbox, tmp_path, "node -p 6*7; python -c 'print(6 * 7)'; command -v npm")[1].split() == [
        *("42", "42", "/usr/local/bin/npm")
    ]
    with open_sandbox(app, Backend.DOCKER) as second:
        assert second.fingerprint == sandbox.fingerprint
        assert containers_of(api, second)[0]["Image"] == containers_of(api, sandbox)[0]["Image"]


def test_a_command_in_another_image_shares_the_files_and_the_loopback(sandbox, tmp_path, api):
    script = f'command -v python3; echo "$(id -un) $PWD $WORD" > ~/guest; exec {NODE_SERVER}'
    running = sandbox.start(Command(script, tmp_path / "log", "api", {"WORD": "é"}, image=NODE_IMAGE))
    (port,) = wait_for(running.ports)
    assert socks_get(sandbox, "localhost", port).endswith("from node")
    assert run(sandbox, tmp_path, "cat ~/guest") == (0, "app /sandbox/app/api é")
    assert running.cpu_seconds() > 0
    containers = containers_of(api, sandbox)
    assert len(containers) >= 2
    for container in containers:
        host = container["HostConfig"]
        assert (host["CapDrop"], host["Privileged"], host["AutoRemove"]) == (["ALL"], False, True)
        assert host["NetworkMode"].partition(":")[0] in ("none", "container")
        assert container["Config"]["User"].partition(":")[0] not in ("", "0")
        assert host["Memory"] and host["PidsLimit"]
        assert not any(Path(mount["Source"]).is_socket() for mount in container["Mounts"])
    running.stop(30)
    assert (running.wait(0), (tmp_path / "log").read_text()) == (143, "")


def test_an_image_without_python_serves_too(app, tmp_path, monkeypatch):
    monkeypatch.setattr(docker_sandbox, "BRIDGE_IMAGE", PYTHON_IMAGE)
    with open_sandbox(app, Backend.DOCKER, image=NODE_IMAGE, resources=Resources(memory_megabytes=64)) as sandbox:
        assert run(sandbox, tmp_path, "command -v python3 || echo none >&2; exit 3") == (3, "none")
        greedy = sandbox.start(Command("node -e 'Buffer.alloc(5e8, 1); setTimeout(Date, 6e4)'", tmp_path / "log"))
        assert greedy.wait(55) == 137
        assert "limits.memory_megabytes" in greedy.exceeded


def test_a_service_starts_with_empty_volumes_and_sees_nothing_of_the_app(sandbox, tmp_path):
    start = ["sh", "-c", 'echo "$WORD $0" >> /data/seen; cat /data/seen; ls /sandbox 2>/dev/null; exit 4']
    import_image("service:1", changes=["VOLUME /data", f"ENTRYPOINT {json.dumps(start)}", 'CMD ["usual"]'])

    def output(name, **options):
        assert (
            sandbox.start_service(ImageService("service:1", tmp_path / name, {"WORD": name}, **options)).wait(60) == 4
        )
        return (tmp_path / name).read_text().splitlines()

    assert output("first") == ["first usual"]
    assert output("second", arguments=["other"]) == ["second other"]


def test_a_connection_that_is_not_read_holds_up_no_other(sandbox, tmp_path):
    data = os.urandom(8 << 20)
    (sandbox.workspace / "large").write_bytes(data)
    running, port = serve(sandbox, tmp_path)

    def download(_):
        with socks(int(sandbox.proxy.rpartition(":")[2]), "localhost", port) as (_, connection):
            connection.sendall(b"GET /large HTTP/1.0\r\n\r\n")
            return hashlib.sha256(connection.makefile("rb").read().partition(b"\r\n\r\n")[2]).digest()

    with socks(int(sandbox.proxy.rpartition(":")[2]), "localhost", port) as (_, stalled), ThreadPoolExecutor() as pool:
        stalled.sendall(b"GET /large HTTP/1.0\r\n\r\n")
        assert set(pool.map(download, range(3))) == {hashlib.sha256(data).digest()}
    running.stop()


def test_a_missing_image_is_named(sandbox, app, tmp_path, monkeypatch):
    with pytest.raises(NotAvailableError, match="docker pull absent:1"):
        sandbox.start_service(ImageService("absent:1", tmp_path / "log"))
    # The tests' engine has a network of its own, with nothing on it.
    monkeypatch.delenv("EVALUATOR_OFFLINE")
    for name in ("127.0.0.1:1/absent:1", "Not a name"):
        with pytest.raises(NotAvailableError, match=f"image {name}: "), open_sandbox(app, Backend.DOCKER, image=name):
            pass


def test_the_loss_of_a_container_is_not_the_commands_failure(app, tmp_path, api):
    with open_sandbox(app, Backend.DOCKER) as sandbox:
        running = sandbox.start(Command("sleep 60", tmp_path / "log"))
        api.kill(containers_of(api, sandbox)[0]["Id"])
        with pytest.raises(MachineError, match="The sandbox ended"):
            running.wait(55)
        with pytest.raises(MachineError, match="could not start a command"):
            sandbox.start(Command("true", tmp_path / "log"))


def test_a_container_that_was_never_started_is_removed_by_the_next_run(sandbox, app, tmp_path, api):
    labels = containers_of(api, sandbox)[0]["Config"]["Labels"]
    gone = labels | {FOLDER_LABEL: str(tmp_path / "gone")}
    foreign = dict.fromkeys(labels, str(tmp_path / "another machine"))
    made = [api.create_container(PYTHON_IMAGE, "true", labels=each)["Id"] for each in (gone, labels, foreign)]
    with open_sandbox(app, Backend.DOCKER):
        pass
    left = [each["Id"] for each in api.containers(all=True) if each["Id"] in made]
    for identity in left:
        api.remove_container(identity)
    assert set(left) == set(made[1:])


def test_the_clients_proxy_password_stays_outside(app, tmp_path, monkeypatch):
    settings = {"proxies": {"default": {"httpProxy": "http://me:made-up-secret@proxy.invalid"}}}
    (tmp_path / "config.json").write_text(json.dumps(settings))
    monkeypatch.setenv("DOCKER_CONFIG", str(tmp_path))
    with open_sandbox(app, Backend.DOCKER) as sandbox:
        status, output = run(sandbox, tmp_path, "env", image=NODE_IMAGE)
    assert status == 0
    assert "made-up-secret" not in output


@pytest.mark.browser
def test_setup_proves_the_engine(capsys, tmp_path, monkeypatch):
    setup(check=True, sandbox="docker")
    assert f"it ran a command in {NODE_IMAGE} with {PYTHON_IMAGE}" in capsys.readouterr().out
    monkeypatch.setenv("DOCKER_HOST", f"unix://{tmp_path}/no-engine")
    with pytest.raises(MachineError, match=r"Sandbox: No Docker engine answers at .*no-engine\. Start Docker"):
        setup(check=True, sandbox="docker")


def test_auto_takes_docker_where_bubblewrap_is_missing_or_forbidden(tmp_path, monkeypatch):
    assert resolve_backend(Backend.AUTO) == Backend.BUBBLEWRAP
    with monkeypatch.context() as elsewhere:
        elsewhere.setattr(sys, "platform", "darwin")
        assert resolve_backend(Backend.AUTO) == Backend.DOCKER
    failing = shutil.which("false")
    monkeypatch.setenv("PATH", str(tmp_path))
    assert resolve_backend(Backend.AUTO) == Backend.DOCKER
    (tmp_path / "bwrap").symlink_to(failing)
    assert resolve_backend(Backend.AUTO) == Backend.DOCKER
