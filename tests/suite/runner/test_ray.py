import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
from importlib.util import find_spec

import pytest

from evaluator.suite.workers.parcels import pack, unpack_evidence
from tests.cli.command import write
from tests.suite.runner.project import REFERENCE, statuses
from tests.tools import need


@pytest.mark.slow
def test_a_suite_outlives_one_of_two_nodes_that_share_no_folder_with_it(tmp_path, request):
    need(find_spec("ray") and shutil.which("bwrap"), "Ray and bubblewrap")
    # Without this file, Ray asks the clouds' metadata services where it runs, even with its usage statistics off.
    write(tmp_path, {"home/ray_bootstrap_config.yaml": "{}", "nsswitch.conf": "hosts: files\n"})
    # Its own network has only a loopback, and every process ends with the scene.
    apart = ["bwrap", "--dev-bind", "/", "/", "--unshare-net", "--unshare-pid", "--proc", "/proc", "--die-with-parent"]
    apart += ["--ro-bind", tmp_path / "nsswitch.conf", "/etc/nsswitch.conf"]  # No name server is asked either.
    with tempfile.TemporaryDirectory(dir="/tmp") as short:  # For the paths of sockets.
        env = {
            "HOME": str(tmp_path / "home"),
            "RAY_TMPDIR": short,
            "RAY_USAGE_STATS_ENABLED": "0",
            "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # Or it finds its own address by the route to a public one.
        }
        ended = subprocess.run(
            [*apart, sys.executable, "-m", "tests.suite.runner.ray_scene", tmp_path],
            cwd=request.config.rootpath,
            env={name: os.environ[name] for name in ("PATH", "EVALUATOR_OFFLINE", "EVALUATOR_CACHE")} | env,
            capture_output=True,
            text=True,
            timeout=400,
        )
    assert ended.returncode == 0, ended.stderr
    assert ended.stdout.startswith("{"), ended.stdout[:1000]
    result = json.loads(ended.stdout)
    assert statuses(result) == dict.fromkeys("abcd", "passed")
    notes = [note for case in result["cases"] for note in case["attempts"][0]["notes"]]
    assert notes.count("It was run again, because its node or worker died.") >= 1
    assert len((tmp_path / "steering/started").read_text().split()) == 5
    for case in result["cases"]:
        log = tmp_path / "project/artifacts" / f"suite-{result['run_id']}" / case["report"]
        assert "Project: 0 files" in log.read_text()


def test_an_address_where_no_cluster_answers_is_a_fault_of_the_environment(project):
    project.add("a")
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        ended = project.call(*REFERENCE, "--ray", f"127.0.0.1:{unused.getsockname()[1]}")
    assert ended.status == 3 and "No Ray cluster answers" in ended.err


def test_only_plain_files_come_back_from_a_node(tmp_path):
    write(tmp_path, {"node/logs/agent.log": "Done."})
    (tmp_path / "node/link").symlink_to(tmp_path)
    unpack_evidence(pack({".": tmp_path / "node"}), tmp_path / "here")
    assert [path.name for path in (tmp_path / "here").rglob("*")] == ["logs", "agent.log"]
