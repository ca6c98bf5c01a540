"""Runs a suite on a cluster whose nodes cannot see the project, and kills one while both are at work."""

import subprocess
import sys
from pathlib import Path

import psutil

from tests.sandbox.support import wait_for
from tests.suite.runner.project import HOLD, SCRIPTED, Project

project = Project(Path(sys.argv[1]))
project.add(*"abcd")
project.steer(
    **dict.fromkeys("abcd", f'echo $$ >>"$STEERING/pids"; echo Project: $(ls {project.folder} | wc -l) files; {HOLD}')
)
pids = project.steering / "pids"
blind = ["bwrap", "--dev-bind", "/", "/", "--tmpfs", project.folder]
nodes = subprocess.Popen(
    [*blind, sys.executable, "-m", "tests.suite.runner.ray_nodes"],
    stdin=subprocess.PIPE,
    stdout=subprocess.PIPE,
    text=True,
)
suite = subprocess.Popen(
    [sys.executable, "-m", "evaluator", *SCRIPTED, "--json", "--ray", nodes.stdout.readline().strip()],
    cwd=project.folder,
)
wait_for(pids.exists)
wait_for(lambda: len(pids.read_text().split()) == 2)
agents = list(map(int, pids.read_text().split()))
print(file=nodes.stdin, flush=True)
assert nodes.stdout.readline() == "killed\n"
# The attempt on the dead node must end by itself, with no word from the caller.
wait_for(lambda: not all(map(psutil.pid_exists, agents)))
project.release()
sys.exit(suite.wait())
