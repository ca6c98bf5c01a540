"""A folder with small triage cases and a scripted agent, which a test steers through files in another folder."""

import json
import os
from contextlib import chdir
from unittest.mock import patch

from typer.testing import CliRunner

from evaluator.cli import app
from evaluator.errors import EvaluatorError
from tests.cli.command import Command, Ended, write

CASE = """\
id: {id}
kind: triage
description: A full disk is told from a slow one.
tags: [{tag}]
input:
  alert: Writes fail with ENOSPC.
expected:
  hypothesis: {{says: disk full}}
  action: {{says: free space}}
  confidence: {{min: 0.6}}
solution: {{hypothesis: {cause}, action: Free some space., confidence: 0.9}}
"""
AGENT = """\
echo "$EVALUATOR_CASE" >>"$STEERING/started"
if [ -f "$STEERING/$EVALUATOR_CASE.sh" ]; then . "$STEERING/$EVALUATOR_CASE.sh"; fi
echo '{"hypothesis": "The disk is full.", "action": "Free some space.", "confidence": 0.9}'
"""
HOLD = 'until [ -f "$STEERING/go" ]; do sleep 0.05; done'
SCRIPTED = ("suite", "cases", "--agent", "scripted", "--sandbox", "none")
REFERENCE = ("suite", "cases", "--agent", "reference")
NO_CI = {"GITHUB_ACTIONS": "", "GITLAB_CI": ""}


class Project:
    def __init__(self, root):
        self.folder, self.steering = root / "project", root / "steering"
        agent = {
            "command": 'sh "$EVALUATOR_AGENT_FILES/agent.sh"',
            "files": ["agent.sh"],
            "env": {"STEERING": str(self.steering)},
        }
        write(self.folder, {"agent.sh": AGENT, "evaluator.yaml": json.dumps({"agents": {"scripted": agent}})})
        write(self.steering, {"started": ""})

    def add(self, *names, tag="regression", cause="The disk is full."):
        """With another `cause`, the agent `reference` fails the case."""
        write(self.folder, {f"cases/{name}.yaml": CASE.format(id=name, tag=tag, cause=cause) for name in names})

    def steer(self, **scripts):
        write(self.steering, {f"{name}.sh": script for name, script in scripts.items()})

    def release(self):
        (self.steering / "go").touch()

    @property
    def started(self):
        return (self.steering / "started").read_text().split()

    def start(self, *arguments):
        return Command(self.folder, *arguments, env=NO_CI)

    def call(self, *arguments):
        """In this process, which saves the start of Python."""
        with chdir(self.folder), patch.dict(os.environ, NO_CI):
            try:
                result = CliRunner().invoke(app, arguments, catch_exceptions=False)
            except EvaluatorError as error:
                return Ended(error.exit_status, "", str(error), self.folder)
        return Ended(result.exit_code, result.stdout, result.stderr, self.folder)


def statuses(result):
    return {case["id"]: case["status"] for case in result["cases"]}
