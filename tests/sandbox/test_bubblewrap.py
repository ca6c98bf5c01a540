"""What is peculiar to bubblewrap: the host's own tools, and hosts on which it cannot work."""

import os
import shutil
import subprocess
import sys

import pytest

from evaluator.errors import MachineError
from evaluator.sandbox import Backend, check_bubblewrap, check_sandbox, open_sandbox
from tests.sandbox.support import run


def program(path, script):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)


@pytest.mark.slow
def test_tools_under_the_home_folder_work_and_the_rest_of_it_is_hidden(app, tmp_path, monkeypatch):
    home = tmp_path / "home"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", home / "env"], check=True)
    next((home / "env").glob("lib/*/site-packages")).joinpath("installed.py").write_text("print('from the venv')")
    program(home / "shims/python3", f'exec {home}/env/bin/python3 "$@"')
    node = home / "nvm/v20"
    (node / "bin").mkdir(parents=True)
    shutil.copy(subprocess.check_output(["node", "-p", "process.execPath"], text=True).strip(), node / "bin/node")
    program(node / "lib/node_modules/pnpm/bin/pnpm.cjs", "echo from pnpm")
    (node / "bin/pnpm").symlink_to("../lib/node_modules/pnpm/bin/pnpm.cjs")
    (home / "nvm/current").symlink_to(node)
    private = [home / "diary", home / "env/pip.conf", node / "etc/npmrc"]
    for path in private:
        path.parent.mkdir(exist_ok=True)
        path.write_text("# private")
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("PIP_FIND_LINKS", str(home))
    monkeypatch.setenv("PATH", f"{home}/shims:{home}/nvm/current/bin:{os.environ['PATH']}")
    with open_sandbox(app) as sandbox:
        tools = run(sandbox, tmp_path, "python -m installed; node -p process.execPath; pnpm")
        _, seen = run(sandbox, tmp_path, f"cat {' '.join(map(str, private))}")
    assert tools == (0, f"from the venv\n{node}/bin/node\nfrom pnpm")
    assert seen.count("No such file") == len(private)


def test_auto_says_what_to_install(app, monkeypatch):
    monkeypatch.setenv("DOCKER_HOST", f"unix://{app}/no-engine")
    monkeypatch.setenv("PATH", str(app))
    with pytest.raises(MachineError, match=r"(?s)install the package bubblewrap.*Start Docker"), open_sandbox(app):
        pass


def test_forbidden_namespaces_get_the_remedy(app, tmp_path, monkeypatch):
    program(tmp_path / "bin/bwrap", "echo 'bwrap: setting up uid map: Permission denied' >&2; exit 1")
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    monkeypatch.setenv("DOCKER_HOST", f"unix://{app}/no-engine")
    for check in (check_bubblewrap, lambda: check_sandbox(Backend.AUTO)):
        with pytest.raises(MachineError, match=r"(?s)uid map: Permission denied.*sysctl"):
            check()
