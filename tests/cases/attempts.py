"""Scripted agents, and what their attempts leave behind."""

import json
import shutil
from pathlib import Path

from evaluator.model.scorecard import Scorecard
from evaluator.run_folder import SCORECARD, read_record
from evaluator.suite.agents import find_agent
from evaluator.suite.attempt import attempt
from evaluator.suite.cases import load_case
from tests.cli.command import write

STARTERS = Path(__file__).parents[2] / "cases"
UNITTEST = "python3 -m unittest"


def starter(name):
    return load_case(STARTERS / name)


def copy_of(name, folder, **replacements):
    """A starter case, with texts of its file replaced."""
    file = shutil.copytree(STARTERS / name, folder / "case") / "case.yaml"
    for old, new in replacements.items():
        file.write_text(file.read_text().replace(f"\n{old}:\n", f"\n{old}:\n  {new}\n"))
    return load_case(file)


def declare(folder, **setting):
    write(folder, {"evaluator.yaml": json.dumps({"agents": {"scripted": setting}})})
    return find_agent("scripted", folder / "evaluator.yaml")


def scripted(folder, *commands, says="Done.", **setting):
    write(folder, {"script.json": json.dumps({"commands": commands, "says": says})})
    shutil.copy(Path(__file__).with_name("scripted_agent.py"), folder)
    command = 'python3 "$EVALUATOR_AGENT_FILES/scripted_agent.py"'
    return declare(folder, command=command, files=["scripted_agent.py", "script.json"], **setting)


def writes(path, text):
    return f"cat > {path} <<'END'\n{text}END"


def solves(case):
    """The commands that write a case's own solution."""
    files = sorted((case.path / "solution").iterdir())
    return [writes(file.name, file.read_text()) for file in files if file.is_file()]


class Tried:
    def __init__(self, case, agent, folder, **options):
        self.out = folder / "out"
        self.attempt = attempt(case, agent, self.out, **options)
        self.unmet = {one.name: one.reason for one in self.attempt.expectations if not one.met}

    @property
    def card(self):
        assert self.attempt.report, self.attempt
        return read_record((self.out / self.attempt.report).with_name(SCORECARD), Scorecard)

    @property
    def rules(self):
        """Of the major and fatal findings."""
        return {finding.rule for finding in self.card.findings if finding.severity != "minor"}

    @property
    def log(self):
        return (self.out / self.attempt.log).read_text()

    def stored(self, name):
        return next(self.out.rglob(name)).read_text()
