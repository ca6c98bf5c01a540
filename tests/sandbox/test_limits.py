"""The contract for limits. Each command stops by itself well before it could harm the machine."""

import shutil
from types import SimpleNamespace

import pytest

from evaluator.errors import InputError, MachineError
from evaluator.model.resources import Resources
from evaluator.sandbox import Backend, Command, open_sandbox
from evaluator.sandbox.disk import DiskMeter
from tests.sandbox.engine import CONFINING, ready
from tests.sandbox.support import processes_with, run, sleeper

pytestmark = pytest.mark.slow
LIMITS = Resources(memory_megabytes=128, processes=40, disk_megabytes=16, log_megabytes=1)


def holding(megabytes):
    return f"python -c 'import time; kept = b\"x\" * ({megabytes} << 20); time.sleep(60)'"


@pytest.fixture(scope="module", params=CONFINING)
def limited(request, tmp_path_factory):
    with open_sandbox(tmp_path_factory.mktemp("app"), ready(request.param), resources=LIMITS) as sandbox:
        yield sandbox


@pytest.mark.parametrize(
    ("script", "limit"),
    [
        (holding(500), "128 MB of memory (limits.memory_megabytes)"),
        (f"for n in 1 2 3; do {holding(50)} & done; wait", "limits.memory_megabytes"),
        ("for n in $(seq 400); do setsid sleep 60 & done; wait", "40 processes and threads (limits.processes)"),
        ("head -c 40000000 /dev/zero > ~/large", "16 MB of disk (limits.disk_megabytes)"),
        ("head -c 40000000 /dev/zero > large; sleep 60", "limits.disk_megabytes"),
    ],
    ids=["memory", "memory of several", "processes", "disk at the end", "disk meanwhile"],
)
def test_a_limit_ends_every_command_and_the_sandbox_goes_on(limited, tmp_path, script, limit):
    sleep, mark = sleeper()
    bystander = limited.start(Command(sleep, tmp_path / "bystander"))
    running = limited.start(Command(f"echo began; {script}", tmp_path / "log", network="registries"))
    assert (running.wait(55), bystander.wait(55)) == (137, 137)
    assert limit in running.exceeded
    assert bystander.exceeded == running.exceeded
    assert not processes_with(mark)
    assert (tmp_path / "log").read_text().startswith("began")
    for folder in (limited.home, limited.workspace):
        (folder / "large").unlink(missing_ok=True)
    assert run(limited, tmp_path, "echo again") == (0, "again")


def test_temporary_files_count(backend, app, tmp_path):
    with open_sandbox(app, backend, resources=LIMITS) as sandbox:
        running = sandbox.start(Command('head -c 40000000 /dev/zero > "${TMPDIR:-/tmp}/large"', tmp_path / "log"))
        assert running.wait(55) == 137
        assert "limits.disk_megabytes" in running.exceeded


def test_what_forks_share_or_never_touch_does_not_count(limited, tmp_path):
    """Their resident sizes add up to three times the limit, and they are still there when the command ends."""
    program = """
import mmap, os, time
kept, reserved = b"x" * (40 << 20), mmap.mmap(-1, 1 << 30)
for _ in range(8):
    if os.fork() == 0:
        time.sleep(60)
        os._exit(0)
"""
    running = limited.start(Command(f"python -c '{program}'", tmp_path / "log"))
    assert (running.wait(55), running.exceeded) == (0, None)
    running.stop()


def test_the_log_is_cut_at_its_limit(limited, tmp_path):
    status, output = run(limited, tmp_path, "yes | head -c 5000000")
    assert status == 0
    assert f"[{5000000 - (1 << 20) - (256 << 10)} bytes of output left out] (limits.log_megabytes)" in output


def test_a_source_past_the_disk_limit_is_refused_before_it_is_copied(app):
    with (app / "video").open("wb") as file:
        file.truncate(17 << 20)
    refusal = pytest.raises(InputError, match=r"more than the 16 MB that `limits\.disk_megabytes` allows")
    with refusal, open_sandbox(app, Backend.NONE, resources=LIMITS):
        pass


def test_a_file_with_several_names_counts_once_and_a_link_is_not_followed(app, tmp_path):
    (tmp_path / "outside").write_bytes(b"x" * (4 << 20))
    (app / "link").symlink_to(tmp_path)
    (app / "first").write_bytes(b"x" * (1 << 20))
    (app / "second").hardlink_to(app / "first")
    assert DiskMeter(app, 1 << 30).used_bytes() >> 20 == 1


@pytest.mark.parametrize(
    ("free", "script", "is_full"),
    [
        (0, "exit 1", True),
        (0, "true", False),
        (50 << 20, "echo 'npm error code ENOSPC'; exit 1", True),
        (50 << 20, "echo 'ENOSPC: System limit for number of file watchers reached'; exit 1", False),
        (50 << 30, "echo 'No space left on device'; exit 1", False),
    ],
)
def test_only_a_disk_that_is_short_of_room_excuses_a_failure(sandbox, tmp_path, monkeypatch, free, script, is_full):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=free))
    running = sandbox.start(Command(script, tmp_path / "log"))
    if is_full:
        with pytest.raises(MachineError, match="is full"):
            running.wait(55)
    else:
        assert running.wait(55) is not None


def test_a_log_that_cannot_be_written_is_the_machines_failure(sandbox, tmp_path):
    (tmp_path / "log").symlink_to("/dev/full")
    with pytest.raises(MachineError, match="could not be written: No space left"):
        sandbox.start(Command("echo words", tmp_path / "log")).wait(55)
