"""The command in a shell: what `--help` costs, completion, and colours."""

import os
import pty
import re
import subprocess
import sys
from pathlib import Path

import pytest

from evaluator.run_folder import SCORECARD, write_record
from tests.cli.command import Command
from tests.report import samples

PROGRAMS = Path(sys.executable).parent
COLOUR = re.compile(r"\x1b\[(\d+;)*[39][0-8][;m]")


def test_help_imports_only_the_commands(tmp_path):
    ended = Command(tmp_path, "--help", env={"PYTHONPROFILEIMPORTTIME": "1"}).finish()
    imported = set(re.findall(r"(?m)\| +([\w.]+)$", ended.err))
    ours = {name for name in imported if name.startswith("evaluator.") and not name.startswith("evaluator.cli")}
    assert (ended.status, ours) == (0, {"evaluator.errors"})
    assert not imported & {"pydantic", "rich", "jinja2", "playwright", "numpy", "requests", "docker", "asyncio"}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("typed", "offered"),
    [("re", ["regrade"]), ("run . --fail", ["--fail-on", "--fail-under"]), ("run . --fail-on m", ["major", "minor"])],
)
def test_bash_completes_commands_flags_and_choices(typed, offered):
    script = f"""
        eval "$(evaluator --show-completion)"
        COMP_WORDS=(evaluator {typed}) COMP_CWORD={len(typed.split())}
        _evaluator_completion evaluator && echo "${{COMPREPLY[@]}}"
    """
    env = os.environ | {"PATH": f"{PROGRAMS}{os.pathsep}{os.environ['PATH']}"}
    assert subprocess.check_output(["bash", "-c", script], env=env, text=True).split() == offered


@pytest.mark.slow
@pytest.mark.parametrize(
    ("is_terminal", "no_color", "coloured"), [(True, "", True), (True, "1", False), (False, "", False)]
)
def test_only_a_terminal_gets_colours_and_not_with_no_color(tmp_path, is_terminal, no_color, coloured):
    write_record(tmp_path / SCORECARD, samples.scorecard())
    program = (
        "import evaluator, evaluator.cli.output as o; o.conclude(evaluator.read_scorecard('.'), 'r', as_json=False)"
    )
    env = {"TERM": "xterm", "NO_COLOR": no_color, "CI": "true", "GITHUB_ACTIONS": "true"}
    reading, writing = pty.openpty() if is_terminal else os.pipe()
    subprocess.run([sys.executable, "-c", program], cwd=tmp_path, env=env, stdout=writing, stderr=subprocess.DEVNULL)
    shown = os.read(reading, 1 << 16).decode()
    os.close(reading), os.close(writing)
    assert ("BROKEN" in shown, bool(COLOUR.search(shown)), "\x1b" in shown) == (True, coloured, is_terminal)
