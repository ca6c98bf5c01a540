import os
import shutil
import socket

import pytest

from evaluator.cli.setup import setup
from evaluator.errors import MachineError
from evaluator.machine.browser_setup import download_chromium
from evaluator.machine.packages import SystemPackages


@pytest.fixture
def mock_apt(tmp_path, monkeypatch):
    """An apt-get that has `chromium` alone, and a sudo. Both note their calls in the returned file."""
    calls = tmp_path / "calls"
    scripts = {
        "apt-get": f'for last; do :; done; echo "$last" >> {calls}; [ "$last" = chromium ] || ! echo "E: no $last"',
        "sudo": f'echo sudo >> {calls}; "$@"',
    }
    for name, script in scripts.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / name).chmod(0o755)
    (tmp_path / "env").symlink_to(shutil.which("env"))
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    return calls


@pytest.mark.browser
def test_a_ready_machine_is_reported(capsys):
    setup(check=True)
    output = capsys.readouterr().out
    assert "it drew a page in Liberation Sans" in output
    assert "it ran a command" in output


@pytest.mark.browser
def test_check_reports_every_fault_and_installs_nothing(mock_apt, monkeypatch, capsys):
    monkeypatch.setenv("EVALUATOR_CHROMIUM", "/bin/false")
    monkeypatch.setenv("DOCKER_HOST", f"unix://{mock_apt.parent}/no-engine")
    with pytest.raises(MachineError, match=r"(?s)Chromium: /bin/false does not run.*Sandbox: No sandbox is installed"):
        setup(check=True)
    assert "Node not found" in capsys.readouterr().out
    assert not mock_apt.exists()


def test_the_next_package_is_tried_through_sudo(mock_apt):
    SystemPackages().install("chromium")
    assert mock_apt.read_text().split() == ["sudo", "update", "sudo", "chromium-headless-shell", "sudo", "chromium"]


@pytest.mark.usefixtures("mock_apt")
def test_a_failed_install_quotes_the_package_manager():
    with pytest.raises(MachineError, match="E: no bubblewrap"):
        SystemPackages().install("bubblewrap")


def test_without_sudo_the_command_is_given(mock_apt):
    mock_apt.with_name("sudo").unlink()
    with pytest.raises(MachineError, match=r"As root, run: .*apt-get .* bubblewrap"):
        SystemPackages().install("bubblewrap")


def test_a_failed_download_leaves_the_cache_unlocked(tmp_path, monkeypatch):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setenv("PLAYWRIGHT_DOWNLOAD_HOST", f"http://127.0.0.1:{deaf.getsockname()[1]}")
        monkeypatch.setenv("PLAYWRIGHT_BROWSERS_PATH", str(tmp_path))
        assert not download_chromium()
    assert not (tmp_path / "__dirlock").exists()
