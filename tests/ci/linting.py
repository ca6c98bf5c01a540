"""actionlint, which has shellcheck look at the scripts."""

import os
import shutil
import subprocess
from pathlib import Path

from tests.tools import need


def actionlint(workflow):
    """What it has against the file."""
    path = os.pathsep.join([os.environ["PATH"], str(Path(__file__).parents[2] / ".tools/bin")])
    programs = [shutil.which(name, path=path) for name in ("actionlint", "shellcheck")]
    need(all(programs), "actionlint and shellcheck")
    command = [programs[0], "-shellcheck", programs[1], "-oneline", workflow.name]
    done = subprocess.run(command, cwd=workflow.parent, capture_output=True, text=True)
    return done.stdout + done.stderr or "It failed without a word." * bool(done.returncode)
