"""Runs the composite action as far as that can be done without GitHub.

Its shell steps are really run, under their own conditions. A step that uses another action is only recorded.
"""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

from ruamel.yaml import YAML

from tests.ci.github_mock import TOKEN

ROOT = Path(__file__).parents[2]
ACTION = YAML(typ="safe").load(ROOT / "action.yml")
REPORT_URL = "https://example.com/artifacts/1"
_OUTPUTS = {"python": {"python-path": sys.executable}, "upload": {"artifact-url": REPORT_URL}}
_WORD = re.compile(r"'[^']*'|&&|\|\||!(?!=)|[a-z]\w*(?:\.[\w-]+)+")
_OPERATORS = {"&&": " and ", "||": " or ", "!": " not "}


class Job:
    def __init__(self, workspace, temp, event, *, program=None, ref="refs/pull/7/merge", env=None, **inputs):
        """`program` is a script that stands where the evaluator would be installed. Without one, pip installs it."""
        assert inputs.keys() <= ACTION["inputs"].keys()
        self.workspace, self.temp, self.log, self.used = workspace, temp, "", {}
        temp.mkdir(exist_ok=True)
        if program:
            (file := temp / "evaluator-tool/bin/evaluator").parent.mkdir(parents=True, exist_ok=True)
            file.write_text(f"#!/bin/sh\n{program}\n")
            file.chmod(0o755)
        (temp / "event.json").write_text(json.dumps(event))
        (temp / "summary").write_text("")
        github = {"event": event, "token": TOKEN, "run_id": "1", "run_attempt": "1", "action_status": "success"}
        self._context = {"github": github, "runner": {"temp": str(temp)}, "steps": {}}
        defaults = {name: self._filled(spec["default"]) for name, spec in ACTION["inputs"].items()}
        self._context["inputs"] = defaults | inputs
        self._env = {
            **os.environ,
            **{name: value for name, value in (env or {}).items() if name != "GITHUB_TOKEN"},
            "RUNNER_TEMP": str(temp),
            "RUNNER_ENVIRONMENT": "self-hosted",
            "GITHUB_ACTION_PATH": str(ROOT),
            "GITHUB_EVENT_PATH": str(temp / "event.json"),
            "GITHUB_OUTPUT": str(temp / "output"),
            "GITHUB_STEP_SUMMARY": str(temp / "summary"),
            "GITHUB_REF": ref,
        }
        self.status = self._run_steps()
        self.outputs = {name: self._filled(spec["value"]) for name, spec in ACTION["outputs"].items()}
        self.summary = (temp / "summary").read_text()

    def _run_steps(self):
        first_failure = 0
        for step in ACTION["runs"]["steps"]:
            condition = step.get("if", "True").removeprefix("${{").removesuffix("}}")
            if self._value(condition) and (not first_failure or "cancelled()" in condition):
                status, outputs = self._run(step) if "run" in step else self._use(step)
                self._context["steps"][step.get("id")] = {
                    "outputs": outputs,
                    "outcome": "failure" if status else "success",
                }
                first_failure = first_failure or status
                self._context["github"]["action_status"] = "failure" if first_failure else "success"
        return first_failure

    def _use(self, step):
        self.used[step["uses"].partition("@")[0]] = {name: self._filled(value) for name, value in step["with"].items()}
        return 0, _OUTPUTS.get(step.get("id"), {})

    def _run(self, step):
        (self.temp / "output").write_text("")
        done = subprocess.run(
            ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]],
            cwd=self.workspace / self._filled(step.get("working-directory", ".")),
            env=self._env | {name: self._filled(value) for name, value in step.get("env", {}).items()},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=900,
        )
        self.log += done.stdout
        return done.returncode, dict(line.split("=", 1) for line in (self.temp / "output").read_text().splitlines())

    def _filled(self, text):
        def fill(found):
            value = self._value(found[1])
            return str(value).lower() if isinstance(value, bool) else str(value)

        return re.sub(r"\$\{\{(.*?)\}\}", fill, str(text))

    def _value(self, expression):
        def translate(found):
            return found[0] if found[0][0] == "'" else _OPERATORS.get(found[0]) or repr(self._look_up(found[0]))

        return eval(_WORD.sub(translate, expression).strip(), {"cancelled": lambda: False, "format": str.format})

    def _look_up(self, path):
        value = self._context
        for name in path.split("."):
            value = value.get(name, "") if value else ""
        return value
